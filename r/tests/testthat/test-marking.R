submissions <- function(...) {
  folder <- tempfile()
  dir.create(folder)
  files <- list(...)
  for (name in names(files)) writeLines(files[[name]], file.path(folder, name))
  folder
}

test_that("quitting, looping and reseeding submissions leave the marker's R alone", {
  skip_without_engine()
  skip_on_os("windows")
  folder <- submissions(
    first.R = c("set.seed(42)", "move <- function(board) which(board == 0)[1]"),
    first_too.py = "def move(board): return list(board).index(0)",
    quits.R = "base::quit()",
    loops.py = "while True: pass"
  )
  out <- tempfile()
  set.seed(1)
  state <- .Random.seed

  marks <- nt_mark(folder, out = out, weights = c(speed = 0), limits = c(load = 2), seed = 1)
  grades <- marks$grades

  expect_equal(grades$submission, c("first", "first_too", "loops", "quits"))
  expect_equal(grades$status, c("ok", "ok", "timeout on loading", "crash on loading"))
  expect_equal(grades$rank, c(1, 1, 3, 3))
  expect_equal(read.csv(file.path(out, "grades.csv"))$grade, grades$grade)
  expect_identical(.Random.seed, state)
})

test_that("a check prints its feedback", {
  skip_without_engine()
  skip_on_os("windows")
  folder <- submissions(bot.R = "move <- function(board) which(board == 0)[1] - 1")

  expect_output(print(nt_check(file.path(folder, "bot.R"))), "Your answers count from 0")
})

test_that("weights need names", {
  skip_without_engine()
  expect_error(nt_mark(tempdir(), weights = c(1, 2)), "by name", class = "noughts_error")
})

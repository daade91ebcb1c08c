skip_without_engine()

lines <- rbind(matrix(1:9, 3), t(matrix(1:9, 3)), c(1, 5, 9), c(3, 5, 7))
one_step_wins <- c(20311 / 22680, 529 / 756)
any_of <- function(cells) cells[sample(length(cells), 1)]

one_step <- function(cells, me, you) {
  free <- which(!cells %in% c(me, you))
  for (mark in c(me, you)) {
    two <- rowSums(matrix(cells[lines] %in% mark, 8)) == 2
    found <- intersect(free, lines[two, ])
    if (length(found)) {
      return(any_of(found))
    }
  }
  any_of(free)
}

expect_exact_wins <- function(agent, wins) {
  rates <- nt_evaluate(agent)
  testthat::expect_identical(rates$method, c("exact", "exact"))
  testthat::expect_equal(rates$win, wins)
}

test_that("ties that sample() breaks are summed, and the side is told", {
  expect_exact_wins(function(board, side = 1) one_step(board, side, 3 - side), one_step_wins)
  weighted <- function(board) sample(9, 1, prob = board == 0)
  expect_exact_wins(weighted, c(737 / 1260, 121 / 420))
  expect_identical(body(base::sample.int)[[1]], body(sample.int)[[1]])
  expect_identical(environment(sample.int), .BaseNamespaceEnv)
})

test_that("any other draw rules out a table, even if the state is put back", {
  draws <- list(
    function() runif(1), function() withr::with_seed(as.integer(Sys.time()), runif(1)),
    function() withr::with_preserve_seed(rnorm(1)), function() sample(9)
  )
  for (draw in draws) {
    rarely <- function(board) {
      if (identical(board, c(1, 2, 1, 2, 0, 0, 0, 0, 0))) draw()
      first_free(board)
    }
    expect_identical(nt_audit(rarely, n_games = 5, seed = 1)$summary$method[[1]], "sampled")
  }
})

test_that("a function is asked afresh in every call", {
  place <- 1
  bot <- nt_agent(function(board) if (board[[place]] == 0) place else which(board == 0))
  before <- nt_evaluate(bot)$win[[1]]
  place <- 5
  expect_equal(c(before, nt_evaluate(bot)$win[[1]]), c(17 / 28, 97 / 140))
})

test_that("matrices, NA and new boards are conventions, named or detected", {
  new_board <- function(grid) {
    stopifnot(is.matrix(grid), all(grid %in% c("X", "O", NA)))
    grid[one_step(grid, "O", "X")] <- "O"
    grid
  }
  reading <- list(symbols = c("O", "X", NA), view = "mover", shape = "grid", answer = "board")
  bot <- nt_agent(new_board, convention = reading)
  expect_exact_wins(bot, one_step_wins)
  expect_identical(nt_agent(new_board, convention = bot$convention)$convention, bot$convention)
  expect_message(found <- nt_agent(new_board, convention = "detect"), "is read with")
  expect_identical(found$convention, bot$convention)
  expect_error(nt_evaluate(new_board), 'convention = list(symbols = c("O", "X", NA)', fixed = TRUE)
})

test_that("a matrix's cells are numbered down its columns, as R numbers them", {
  bot <- nt_agent(function(grid) which(grid == 0)[[2]], convention = list(shape = "grid"))
  expect_identical(nt_policy(bot, nt_board(game = nt_game(3, 4)))[, "a2"], c(a2 = 1))
})

test_that("a file is judged on its entry without its game loop, and may forfeit", {
  path <- withr::local_tempfile(fileext = ".R")
  writeLines(c(
    "pick <- function() list(score = 0, move = if (state[[5]] == 0) 5 else NA)",
    "repeat if (nzchar(readline('Move? '))) break"
  ), path)
  reading <- list(variable = "state", pick = "move")
  expect_message(
    bot <- nt_agent(path, entry = "pick", convention = reading, on_error = "forfeit"), "keyboard"
  )
  expect_equal(nt_evaluate(bot)$forfeit, c(1, 1))
  expect_equal(unname(nt_policy(bot, "X../.../...")[, "b2"]), 1)
  expect_equal(nt_evaluate(nt_tabulate(bot))$forfeit, c(1, 1))
})

test_that("a rate just short of 1 does not print as 1", {
  rates <- nt_evaluate(nt_agent("perfect", mistake_rate = 1e-7), "perfect")
  expect_output(print(rates), "0[.]99999989 +(0[.]0000001|1[.]09.*e-)")
})

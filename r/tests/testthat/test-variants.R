skip_without_engine()

misere <- nt_game(misere = TRUE)
gravity <- nt_game(gravity = TRUE)
as_x <- function(rates) unlist(rates[1, c("win", "draw", "loss")], use.names = FALSE)

test_that("a game names its variants, and a plain one is as it was", {
  expect_output(print(nt_game(6, 7, 4, gravity = TRUE)), "<game 6x7, k=4, gravity>")
  expect_output(print(nt_game(misere = TRUE, gravity = TRUE)), "k=3, misere, gravity>")
  expect_identical(unclass(nt_game()), list(rows = 3L, cols = 3L, k = 3L))
  expect_error(nt_game(3, 3, 3, TRUE), class = "rlib_error_dots_nonempty")
  expect_error(nt_game(misere = NA), "true or false", class = "noughts_error")
})

test_that("misere has its known values", {
  expect_identical(nrow(nt_positions(misere)), 5478L)
  expect_equal(as_x(nt_evaluate("random", game = misere)), c(121 / 420, 8 / 63, 737 / 1260))
  expect_equal(as_x(nt_evaluate("perfect", "perfect", game = misere)), c(0, 1, 0))
  expect_identical(nt_policy("perfect", nt_board(game = misere))[1, "b2"], c(b2 = 1))
  expect_identical(nt_winner("XXX/OO./...", game = misere), 2L)
})

test_that("gravity has its known values, for an R function too", {
  expect_identical(nrow(nt_positions(gravity)), 694L)
  rates <- c(18851 / 34992, 3355 / 17496, 9431 / 34992)
  expect_equal(as_x(nt_evaluate("random", game = gravity)), rates)
  any_open <- function(board) which(board == 0 & c(board[4:9], 1, 1, 1) != 0)
  expect_equal(as_x(nt_evaluate(any_open, game = gravity)), rates)
  expect_equal(as_x(nt_evaluate("perfect", "perfect", game = gravity)), c(0, 1, 0))
  expect_identical(nrow(nt_positions(nt_game(4, 4, 4, gravity = TRUE))), 161029L)
})

test_that("Connect Four has its known positions, and takes a column's letter", {
  boards <- list(nt_board(game = nt_game(6, 7, 4, gravity = TRUE)))
  for (count in c(7, 49, 238)) {
    boards <- unique(unlist(lapply(boards, \(b) lapply(letters[1:7], nt_move, board = b)), FALSE))
    expect_length(boards, count)
  }
  expect_error(nt_move(boards[[1]], "g1"), class = "noughts_error")
})

test_that("a variant stays with its tables, its models and its saved files", {
  games <- nt_simulate(200, game = misere, seed = 1)
  path <- nt_save(games, withr::local_tempfile(fileext = ".noughts"))
  expect_identical(nt_load(path), games)
  fit <- glm(winner == 1 ~ factor(X5), binomial, nt_positions(games))
  expect_identical(nt_agent(fit)$game, misere)
  expect_error(nt_evaluate(fit, game = nt_game()), "misere", class = "noughts_error")
})

skip_without_engine()

test_that("a count may be a double or an integer, but must be whole and present", {
  expect_identical(nt_simulate(10, seed = 1), nt_simulate(10L, seed = 1L))
  expect_error(nt_simulate(10.5), "whole number.*10.5", class = "noughts_error")
  expect_error(nt_simulate(NA), "not NA", class = "noughts_error")
  expect_error(nt_simulate(5, seed = NA_real_), "seed.*not NA", class = "noughts_error")
  expect_error(nt_evaluate("random", n_games = NA), "not NA", class = "noughts_error")
})

test_that("a seed past 32 bits is exact, and one that R cannot hold is refused", {
  big <- nt_simulate(20, seed = 3000000000)
  expect_identical(big, nt_simulate(20, seed = 3000000000))
  for (other in c(3000000001, 2^31 - 1, 2^32 - 3000000000)) {
    expect_false(identical(big$moves, nt_simulate(20, seed = other)$moves))
  }
  expect_error(nt_simulate(1, seed = 2^60), "2\\^53", class = "noughts_error")
})

test_that("set.seed() fixes the default seed", {
  first <- withr::with_seed(4, nt_simulate(20))
  expect_identical(first, withr::with_seed(4, nt_simulate(20)))
  expect_false(identical(first, withr::with_seed(5, nt_simulate(20))))
})

test_that("an error names the user's call", {
  error <- expect_error(nt_evaluate("randm"), "Did you mean 'random'", class = "noughts_error")
  expect_identical(conditionCall(error), quote(nt_evaluate("randm")))
})

test_that("matrices are read as they are printed", {
  numbers <- matrix(0, 3, 3)
  numbers[1, 2] <- 1
  marks <- matrix(".", 3, 3)
  marks[1, 2] <- "X"
  expect_identical(nt_text(numbers), ".X./.../...")
  expect_identical(nt_text(marks), ".X./.../...")

  wide <- matrix(0, 3, 4)
  wide[1, 4] <- 1
  expect_identical(nt_text(wide, game = nt_game(3, 4)), "...X/..../....")
})

test_that("indices start at 1, and play that goes on has the winner NA", {
  expect_identical(nt_move(nt_board(), 1), nt_board("X../.../..."))
  expect_identical(nt_move(nt_board(), 2), nt_move(nt_board(), "b1"))
  expect_error(nt_move(nt_board(), 0), "1 to 9", class = "noughts_error")
  expect_identical(nt_winner(c("XXX/OO./...", "X../.../...")), c(1L, NA))
  expect_identical(which(nt_legal_moves("XO./.../..X")), 3:8)
  expect_identical(nt_mover("X../.../..."), 2L)
  expect_error(nt_board(c(NA, rep(0, 8))), class = "noughts_error")
})

test_that("one-item vectors stay vectors", {
  expect_identical(nt_policy("random", "XOX/XOO/OX.")[1, "c3"], c(c3 = 1))
  expect_error(nt_tournament("random"), "not 1", class = "noughts_error")
  expect_identical(dim(nt_encode("X../.../...")), c(1L, 18L))
})

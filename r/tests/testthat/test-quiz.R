test_that("a quiz of an R function agrees with the solver", {
  leftmost <- function(board) which(board[1:7] == 0)[1]
  player <- nt_agent(leftmost, convention = list(answer = "column"), game = "connect_four")

  found <- nt_quiz(player, positions = c("", "4453", "121212", "232323"))

  expect_equal(found$summary$stage, c("opening", "all"))
  expect_equal(found$summary$mistake_rate, c(2 / 4, 2 / 4))
  expect_equal(found$summary$missed_wins, c(1 / 2, 1 / 2))
  expect_setequal(found$mistakes$move, "a6")
  expect_output(print(found), "asked once")
})

test_that("a quiz of several agents has pairs, a figure and broom's shapes", {
  found <- nt_quiz(list(weak = "random", "perfect"), n_positions = 30)
  rates <- found$summary$mistake_rate

  expect_equal(found$pairs$difference, rates[[4]])
  expect_equal(autoplot(found)$data$mistake_rate, rates)
  expect_equal(generics::tidy(found)$estimate, rates)
  expect_equal(generics::glance(found)$agent, c("weak", "perfect"))
  expect_identical(summary(found), found$summary)
})

test_that("an R function that keeps state is refused", {
  history <- list()
  keeping <- function(board) {
    history[[length(history) + 1]] <<- board
    which(board == 0)[1]
  }

  expect_error(nt_quiz(keeping), "it changes `history`", class = "noughts_error")
})

test_that("the solver teaches a network from R, and labels each position by its best move", {
  solved <- nt_dataset("solved", game = "connect_four", n_positions = 200, seed = 1)
  pupil <- nt_train_from_solver(
    game = "connect_four", n_positions = 300, exclude = solved, steps = 5, hidden = 8,
    curve = FALSE, seed = 1, n_jobs = 1
  )
  deeper <- nt_agent(pupil, depth = 2)
  found <- nt_quiz(list(pupil = deeper, bundled = "network"), n_positions = 100)

  results <- solved[startsWith(names(solved), "result_")]
  best_for_mover <- apply(results, 1, max, na.rm = TRUE)
  expect_equal(solved$value, ifelse(solved$ply %% 2 == 0, best_for_mover, -best_for_mover))
  expect_equal(generics::glance(found)$agent, c("pupil", "bundled"))
  expect_gt(found$pairs$difference_low, 0)
})

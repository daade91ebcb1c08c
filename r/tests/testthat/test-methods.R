skip_without_engine()
skip_if_not_installed("generics")

games <- nt_simulate(400, seed = 1)
rates <- nt_evaluate("random")
runs <- nt_sweep("q", seeds = 1:3, settings = list(episodes = c(100, 1000)))

test_that("summaries agree with base R's own sums", {
  wins <- prop.test(sum(games$winner == 1), 400, correct = FALSE)
  x_wins <- unlist(summary(games)[c("x_win", "x_win_low", "x_win_high")], use.names = FALSE)
  expect_equal(x_wins, unname(c(wins$estimate, wins$conf.int)))
  expect_equal(summary(games)$mean_moves, mean(lengths(strsplit(games$moves, " "))))
  expect_equal(summary(rates)$win, (737 / 1260 + 121 / 420) / 2)

  means <- summary(runs)
  seeds <- t.test(runs$win[runs$episodes == 1000 & runs$seat == "O"])
  last <- unlist(means[4, c("episodes", "win", "win_low", "win_high")], use.names = FALSE)
  expect_equal(last, unname(c(1000, seeds$estimate, seeds$conf.int)))
  expect_s3_class(summary(nt_positions(games)), "table")
})

test_that("every result has a summary, a tidy table and one row at a glance", {
  results <- list(
    games, rates, runs, nt_compare("corner", "random"), nt_audit("corner"), nt_review(games),
    nt_tournament(c("corner", "random")), nt_agent("corner"), nt_train_q(episodes = 100, seed = 1),
    nt_agent("aggressive")$evaluator, nt_study("corner", seed = 1)
  )
  for (result in results) {
    expect_gt(nrow(summary(result)), 0)
    expect_gt(nrow(generics::tidy(result)), 0)
    expect_identical(class(generics::glance(result)), c("tbl_df", "tbl", "data.frame"))
    expect_identical(nrow(generics::glance(result)), 1L)
  }
  tidied <- generics::tidy(rates)
  expect_identical(tidied$term, rep(c("win", "draw", "loss"), 2))
  expect_equal(tidied$estimate[tidied$seat == "O"], c(121 / 420, 8 / 63, 737 / 1260))
  expect_identical(generics::glance(runs)$n_runs, 6L)
})

test_that("plot() draws a result's figure, and leaves other tables to base R", {
  withr::local_pdf(NULL)
  expect_identical(expect_invisible(plot(rates))$data, autoplot(rates)$data)
  expect_equal(plot(runs, "episodes")$data$win, summary(runs)$win)
  expect_s3_class(plot(nt_board("X../.../...")), "ggplot")
  expect_null(plot(nt_positions(games)[c("ply", "winner")]))
})

test_that("predict() gives probabilities or the likeliest class", {
  net <- nt_agent("aggressive")$evaluator
  boards <- c("XXX/OO./...", "X../.../...")
  chances <- predict(net, boards, type = "prob")
  expect_identical(chances, predict(net, boards))
  classes <- predict(net, boards, type = "class")
  expect_identical(as.integer(classes), unname(apply(chances, 1, which.max)))
  expect_error(predict(net, boards, type = "link"), "prob")
  move <- predict(nt_agent("one_step"), c("XX./OO./...", boards[[1]]), type = "class")
  expect_identical(as.character(move), c("c1", NA))
})

test_that("a board prints as a board, keeps its game, and is otherwise a vector", {
  board <- nt_move(nt_board(game = nt_game(2, 3, 2)), "b1")
  expect_identical(capture.output(nt_move(board, 4)), c("  a b c", "1 . X .", "2 O . ."))
  cells <- c(0L, 1L, 0L, 0L, 0L, 0L)
  expect_identical(board * 2L, cells * 2L)
  expect_identical(which(board == 0), which(cells == 0))
  expect_identical(matrix(board, 2), matrix(cells, 2))
  expect_equal(data.frame(cell = board)$cell, board)
  expect_true(all.equal(board, cells))
})

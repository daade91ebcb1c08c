test_that("Q-learning gives an unbeatable agent whose curve survives saving", {
  skip_without_engine()
  learner <- nt_train_q(seed = 1)
  file <- tempfile(fileext = ".noughts")
  nt_save(learner, file)

  expect_equal(nt_audit(learner)$summary$unbeatable, c(TRUE, TRUE))
  expect_s3_class(learner$curve, "tbl_df")
  expect_equal(nt_load(file)$curve, learner$curve)
})

test_that("set.seed() fixes a training, and an R function can spar", {
  skip_without_engine()
  curve <- function(seed) {
    set.seed(seed)
    nt_train_q(opponent = first_free, episodes = 500)$curve
  }

  expect_equal(curve(1), curve(1))
  expect_false(identical(curve(1)$win, curve(2)$win))
})

test_that("scikit-learn's models take R's games and numbers", {
  skip_without_engine()
  tree <- nt_train_classifier("decision_tree", nt_simulate(3000, seed = 1), max_depth = 8, seed = 1)
  scores <- nt_train_score_model("tree_regressor", max_leaf_nodes = 5000, seed = 1)

  expect_gt(mean(nt_evaluate(tree)$win), mean(nt_evaluate("random")$win))
  expect_equal(nt_evaluate(scores)$loss, c(0, 0))
})

test_that("each Keras player improves on its first weights", {
  skip_without_engine()
  learners <- list(
    nt_train_self_play(generations = 4, n_games = 500, steps = 100, hidden = 64, seed = 1),
    nt_train_search(generations = 3, n_games = 64, training_iterations = 16, steps = 40, seed = 1),
    nt_train_imitation(teachers = "combined", positions = 1000, epochs = 60, seed = 1)
  )

  for (learner in learners) {
    expect_gt(mean(tail(learner$curve$win, 2)), mean(head(learner$curve$win, 2)))
  }
})

test_that("the predict-win network learns to judge boards, which does not teach it to play", {
  skip_without_engine()
  learner <- nt_train_predict_win(opener = first_free, opening = 0, epochs = 400, seed = 1)

  expect_gt(learner$metrics$accuracy[[1]], 0.99)
})

test_that("a bad setting is a classed error", {
  skip_without_engine()

  expect_error(nt_train_q(episode = 10), "Did you mean 'episodes'", class = "noughts_error")
  expect_error(nt_train_q(10), "needs its name", class = "noughts_error")
  expect_error(nt_train_classifier("tree"), "no model called", class = "noughts_error")
  expect_error(nt_train_predict_win(opener = NULL), "opening = 0", class = "noughts_error")
})

test_that("a data set arrives with its missing values", {
  skip_without_engine()
  positions <- nt_dataset("positions")

  expect_equal(nrow(positions), 5478)
  expect_equal(sum(is.na(positions$mover)), 958)
  expect_equal(sum(is.na(positions$best_moves)), 958)
})

skip_without_engine()

test_that("the mechanics keep their shapes, with the faults corrected", {
  board <- make_move(rep(0, 9), 2, 2)
  expect_identical(board, c(0, 2, rep(0, 7)))
  expect_identical(possible_moves(board), c(1L, 3:9))
  expect_error(make_move(board, 1, 2), "b1.*O has taken", class = "noughts_error")
  expect_identical(random_move(c(1, 2, 1, 1, 2, 2, 2, 1, 0)), 9L)
  expect_output(grid <- print_board(board))
  expect_identical(grid[1, 2], 2)

  expect_null(evaluate_win(board))
  expect_identical(evaluate_win(c(2, 2, 2, rep(0, 6))), 2)
  expect_identical(evaluate_win(c(1, 2, 1, 1, 2, 2, 2, 1, 1)), 0)
  expect_identical(evaluate_win(c(1, 2, 2, 1, 2, 1, 1, 1, 2)), 1)
})

test_that("simulate_game() starts with a blank row", {
  history <- withr::with_seed(1, simulate_game())
  expect_identical(class(history), "data.frame")
  expect_named(history, c(paste0("X", 1:9), "winner"))
  expect_true(all(is.na(history[1, 1:9])))
  expect_identical(evaluate_win(unlist(history[nrow(history), 1:9])), history$winner[[1]])
})

test_that("one-hot columns do not depend on the order in which values appear", {
  boards <- data.frame(rbind(c(2, 1, rep(0, 7)), c(1, 2, rep(0, 7))))
  features <- oneHotEncoding(boards)
  expect_identical(colnames(features), paste0("X", rep(1:9, each = 2), "_", 1:2))
  expect_equal(unname(features), unname(nt_encode(boards)))
  expect_equal(unname(oneHotEncoding(boards[2, ])[1, ]), unname(features[2, ]))
  expect_identical(colnames(oneHotEncoding(cbind(boards, winner = 1)))[[1]], "winner")
})

test_that("training drops the blank rows, with a message", {
  boards_df <- withr::with_seed(1, do.call(rbind, replicate(30, simulate_game(), FALSE)))
  expect_message(
    model <- nt_train_evaluator(boards_df, hidden = 32, epochs = 1, seed = 1),
    "Dropped 30 rows"
  )
  expect_identical(model$settings$hidden, list(32L))
  expect_identical(model$settings$n_games, 30L)
  forecast <- evaluate_board_position(c(1, rep(0, 8)), boards_df, model)
  expect_equal(forecast, unname(predict(model, "X../.../...")[1, ]))
})

# A model whose only belief is that whoever holds c3 wins.
corner_model <- function() {
  keras <- reticulate::import("keras")
  model <- keras$Sequential(list(keras$Input(list(18L)), keras$layers$Dense(3L, "softmax")))
  weights <- matrix(0, 18, 3)
  weights[17, 2] <- weights[18, 3] <- 5
  model$set_weights(list(weights, array(c(0, 0, 0))))
  model
}

test_that("AI_move() uses the caller's Keras model, for either player, and breaks ties", {
  model <- corner_model()
  expect_identical(AI_move(rep(0, 9), 1), 9L)
  expect_identical(AI_move(rep(0, 9), 2), 9L)
  expect_identical(AI_move(rep(0, 9), 2, "defensive"), 9L)
  ties <- withr::with_seed(1, replicate(20, AI_move(c(rep(0, 8), 1), 2)))
  expect_gt(length(unique(ties)), 1)
  expect_identical(AI_move(c(1, 2, 1, 1, 2, 2, 0, 1, 2), 1), 7L)
  expect_equal(nt_policy(model, ".../.../...")[1, "c3"], c(c3 = 1))
})

test_that("with no model, game() uses the bundled evaluator, and wins at its true rate", {
  winners <- withr::with_seed(1, replicate(300, game()))
  expect_lt(abs(mean(winners == 1) - nt_evaluate("aggressive")$win[[1]]), 0.05)
  expect_error(game(ai_mode = "bold"), "no style", class = "noughts_error")
})

test_that("the tables give the engine's answers on every position", {
  positions <- nt_positions(nt_game())
  boards <- asplit(as.matrix(positions[1:9]), 1)
  boards <- lapply(boards, as.vector)
  winners <- vapply(boards, function(board) evaluate_win(board) %||% NA_real_, numeric(1))
  expect_identical(winners, as.numeric(positions$winner))
  open <- is.na(winners)
  legal <- unname(nt_legal_moves(positions[open, 1:9]))
  expect_identical(t(vapply(boards[open], \(b) 1:9 %in% possible_moves(b), logical(9))), legal)
})

test_that("what is no plain board or move is read, or refused, by the engine", {
  grid <- rbind(c(0, 1, 0), 0, 0)
  expect_identical(possible_moves(grid), c(1L, 3:9))
  expect_identical(make_move(grid, 2, "c3"), c(0, 1, rep(0, 6), 2))
  expect_identical(make_move(nt_board(), 1L, 1L), c(1, rep(0, 8)))
  for (board in list(c(3, rep(0, 8)), c(NA, rep(0, 8)), c(0.5, rep(0, 8)), rep(0, 8), NULL)) {
    expect_error(evaluate_win(board), class = "noughts_error")
  }
  for (move in list(0, 10, 1.5, NA, TRUE, 1:2)) {
    expect_error(make_move(rep(0, 9), 1, move), class = "noughts_error")
  }
  expect_error(make_move(rep(0, 9), 3, 1), "player", class = "noughts_error")
})

test_that("random games have the true rates", {
  winners <- withr::with_seed(1, replicate(5000, game(ai_on = FALSE)))
  expect_gt(chisq.test(table(winners), p = c(8 / 63, 737 / 1260, 121 / 420))$p.value, 0.001)
})

test_that("game() and AI_move() play the caller's glm or function", {
  positions <- nt_positions(nt_simulate(300, seed = 1))
  model <- glm(winner == 1 ~ factor(X5), binomial, positions)
  expect_identical(AI_move(rep(0, 9), 1), 5L)
  chance <- predict(model, data.frame(X5 = 0), type = "response")
  expect_equal(evaluate_board_position(rep(0, 9))[[2]], unname(chance))
  wins <- sum(withr::with_seed(1, replicate(300, game())) == 1)
  truth <- nt_evaluate(nt_agent(model, style = "aggressive"))$win[[1]]
  expect_gt(binom.test(wins, 300, truth)$p.value, 0.001)

  model <- function(board) max(which(board == 0))
  expect_identical(AI_move(rep(0, 9), 2), 9L)
  expect_identical(AI_move(c(rep(0, 8), 2), 1), 8L)
  expect_message(game(ai_mode = "defensive"), "ai_mode changes nothing")
  expect_error(AI_move(c(1, rep(0, 8)), 1), "out of turn", class = "noughts_error")
  expect_error(evaluate_board_position(), "does not forecast", class = "noughts_error")
})

test_that("a model that is no agent is refused, and a package's model() is not the caller's", {
  dead <- unserialize(serialize(reticulate::py_eval("object()"), NULL))
  for (model in list(lm(dist ~ speed, cars), NULL, 3, "mine", cars, dead)) {
    expect_error(game(), "`model` cannot play", class = "noughts_error")
    expect_error(AI_move(rep(0, 9), 1), "`model` cannot play", class = "noughts_error")
  }
  expect_contains(0:2, game(ai_on = FALSE))
  rm(model)
  withr::local_environment(list2env(list(model = function(...) stop("not an agent"))))
  expect_contains(0:2, game())
})

# The article's 600 evaluation games, one game() call at a time, beside the same games with one
# Keras predict() for each candidate move. Run it in `make shell`, with Rscript.
library(noughts)
set.seed(1)
model <- nt_train_evaluator(seed = 1)
saved <- utils::unzip(nt_save(model, tempfile()), "model.keras", exdir = tempdir())
keras_model <- reticulate::import("keras")$models$load_model(saved)

predicted_move <- function(board, ai_mode) {
  moves <- possible_moves(board)
  if (length(moves) == 1) {
    return(moves)
  }
  scores <- vapply(moves, function(move) {
    chances <- keras_model$predict(nt_encode(make_move(board, 1, move)), verbose = 0L)
    if (ai_mode == "aggressive") chances[[2]] else -chances[[3]]
  }, numeric(1))
  moves[[which.max(scores)]]
}

slow_game <- function(ai_on = TRUE, ai_mode = "aggressive") {
  board <- rep(0, 9)
  player <- 1
  while (is.null(evaluate_win(board))) {
    move <- if (ai_on && player == 1) predicted_move(board, ai_mode) else random_move(board)
    board <- make_move(board, player, move)
    player <- 3 - player
  }
  evaluate_win(board)
}

seconds_for <- function(play, rounds) {
  system.time(for (round in seq_len(rounds)) {
    play(ai_on = FALSE)
    play(ai_mode = "aggressive")
    play(ai_mode = "defensive")
  })[["elapsed"]]
}

rounds <- as.integer(c(commandArgs(TRUE), 200)[[1]]) # of the slow games, which are scaled to 200
invisible(slow_game())
ours <- seconds_for(game, 200)
theirs <- seconds_for(slow_game, rounds) * 200 / rounds
cat(sprintf("game(): %.2f s; with predict(): %.0f s; ratio %.0f\n", ours, theirs, theirs / ours))

# The article's work in R, each part beside its peer, in CPU time. Run it in `make shell`, as
# `Rscript tests/benchmarks/article.R [part] [rounds]`. The parts are calls, script and games.
library(noughts)
set.seed(1)
arguments <- commandArgs(TRUE)
parts <- if (length(arguments)) arguments[[1]] else c("calls", "script", "games")
rounds <- as.integer(c(arguments[-1], 3)[[1]])

cpu <- function(code) {
  spent <- system.time(code)
  sum(spent[c("user.self", "sys.self", "user.child", "sys.child")], na.rm = TRUE)
}

# The mechanics, beside plain R that checks nothing ----

winning_lines <- list(1:3, 4:6, 7:9, c(1, 4, 7), c(2, 5, 8), c(3, 6, 9), c(1, 5, 9), c(3, 5, 7))
plain <- list(
  possible_moves = function(board) which(board == 0),
  evaluate_win = function(board) {
    for (line in winning_lines) {
      if (board[line[1]] != 0 && all(board[line] == board[line[1]])) {
        return(board[line[1]])
      }
    }
    if (all(board != 0)) 0
  },
  make_move = function(board, player, move) {
    if (board[move] == 0) board[move] <- player
    board
  }
)

microseconds <- function(fun, boards, with_move) {
  moves <- vapply(boards, function(board) which(board == 0)[[1]], numeric(1))
  run <- function() {
    for (at in seq_along(boards)) {
      if (with_move) fun(boards[[at]], 1, moves[[at]]) else fun(boards[[at]])
    }
  }
  1e6 * min(replicate(rounds + 1, cpu(run()))) / length(boards)
}

if ("calls" %in% parts) {
  positions <- nt_positions(nt_game())
  boards <- lapply(asplit(as.matrix(positions[is.na(positions$winner), 1:9]), 1), as.double)
  for (name in names(plain)) {
    time <- function(fun, n) microseconds(fun, sample(boards, n, TRUE), name == "make_move")
    times <- c(time(get(name), 30000), time(plain[[name]], 30000))
    cat(sprintf(
      "%s(): %.1f us; plain R %.1f us; ratio %.1f\n", name, times[1], times[2], times[1] / times[2]
    ))
  }
}

# The example script, beside Python that only fits the same rows with Keras ----

bare_keras <- "
import sys, keras, numpy as np
rows = np.loadtxt(sys.argv[1], delimiter=',', dtype=int)
rows = np.random.default_rng(1).permutation(rows)
x, y = np.eye(3)[rows[:, :9]][:, :, 1:].reshape(-1, 18), np.eye(3)[rows[:, 9]]
hidden = [keras.layers.Dense(9, 'relu', kernel_initializer='uniform') for _ in range(2)]
model = keras.Sequential([keras.Input((18,)), *hidden, keras.layers.Dense(3, 'softmax')])
model.compile('rmsprop', 'categorical_crossentropy', metrics=['accuracy'])
cut = int(0.8 * len(x))
model.fit(x[:cut], y[:cut], epochs=20, batch_size=100, validation_split=0.2, verbose=0)
model.evaluate(x[cut:], y[cut:], verbose=0)
"

if ("script" %in% parts) {
  set.seed(1)
  rows <- do.call(rbind, lapply(1:5001, function(i) simulate_game()[-1, ]))
  files <- c(tempfile(fileext = ".py"), tempfile(fileext = ".csv"))
  writeLines(bare_keras, files[[1]])
  utils::write.table(rows, files[[2]], sep = ",", row.names = FALSE, col.names = FALSE)
  run <- function(...) cpu(stopifnot(system2(..., stdout = FALSE, stderr = FALSE) == 0))
  example <- shQuote(system.file("examples", "workflow.R", package = "noughts"))
  times <- replicate(rounds, c(
    run(file.path(R.home("bin"), "Rscript"), example), run(reticulate::py_exe(), shQuote(files))
  ))
  times <- apply(times, 1, stats::median)
  cat(sprintf(
    "workflow.R: %.1f s; bare Keras: %.1f s; ratio %.2f\n", times[1], times[2], times[1] / times[2]
  ))
}

# The 600 evaluation games, beside the same with one Keras predict() for each candidate move ----

if ("games" %in% parts) {
  model <- nt_train_evaluator(seed = 1)
  saved <- utils::unzip(nt_save(model, tempfile()), "model.keras", exdir = tempdir())
}
keras_model <- if ("games" %in% parts) reticulate::import("keras")$models$load_model(saved)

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
  cpu(for (round in seq_len(rounds)) {
    play(ai_on = FALSE)
    play(ai_mode = "aggressive")
    play(ai_mode = "defensive")
  })
}

if ("games" %in% parts) {
  invisible(slow_game())
  ours <- seconds_for(game, 200)
  theirs <- seconds_for(slow_game, rounds) * 200 / rounds
  cat(sprintf("game(): %.2f s; with predict(): %.0f s; ratio %.0f\n", ours, theirs, theirs / ours))
}

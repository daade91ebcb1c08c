#' The evaluator article's functions
#'
#' The ten functions of a public Keras tic-tac-toe project
#' (`JohMueller/tic_tac_toe_AI` on GitHub), under the same names, arguments and return shapes.
#' As there, they play on the 3 by 3 board and accept either player on any board. A script written
#' for them needs only `library(noughts)`, and [nt_train_evaluator()] in place of its Keras code.
#' `system.file("examples", "workflow.R", package = "noughts")` is such a script.
#'
#' These faults of the originals are corrected:
#' * One-hot columns have one fixed order, not the order in which values first appear.
#' * `AI_move()` plays for the given player, and returns one cell on a tie.
#' * An illegal move is an error, not a skipped turn.
#' * `print_board()` shows the board the right way round.
#'
#' `AI_move()` and `game()` use the caller's variable `model` if it is an evaluator or a Keras
#' model with 18 inputs and 3 outputs, and otherwise the evaluator that comes with the package.
#'
#' @param board,board_to_evaluate Nine cells, row by row: 0 empty, 1 X, 2 O.
#' @param player 1 or 2.
#' @param move A cell from 1 to 9, or its name.
#' @param dataframe A table of boards.
#' @param variables The columns that hold the cells.
#' @param boards_df Not used, since the encoding no longer depends on the data.
#' @param model An evaluator or a Keras model.
#' @param ai_mode `"aggressive"`, `"defensive"` or `"balanced"`.
#' @param ai_on Whether X is the network. O always plays at random.
#' @returns
#' * `make_move()`: the new board.
#' * `possible_moves()`: the empty cells. `random_move()` and `AI_move()`: one of them.
#' * `evaluate_win()`: 1, 2, 0 for a draw, or `NULL` while play goes on. `game()`: the winner.
#' * `print_board()`: the board as a matrix, invisibly.
#' * `simulate_game()`: a data frame of `X1` to `X9` and `winner`; the first row's cells are `NA`.
#' * `oneHotEncoding()`: a matrix of any other columns, then `X1_1`, `X1_2` and so on.
#' * `evaluate_board_position()`: the probabilities of a draw, an X win and an O win.
#' @examplesIf nt_available()
#' board <- make_move(rep(0, 9), player = 1, move = 5)
#' print_board(board)
#' simulate_game()[-1, ]
#' table(replicate(20, game(ai_on = FALSE)))
#' @name article
NULL

#' @rdname article
#' @export
make_move <- function(board, player, move) engine("article_move", board, player, move)

#' @rdname article
#' @export
possible_moves <- function(board) engine("article_free_cells", board)

#' @rdname article
#' @export
random_move <- function(board) one_of(engine("article_free_cells", board))

#' @rdname article
#' @export
evaluate_win <- function(board) engine("article_winner", board)

#' @rdname article
#' @export
print_board <- function(board) print(engine("article_grid", board))

#' @rdname article
#' @export
simulate_game <- function() as.data.frame(engine("article_history", as_seed(NULL)))

#' @rdname article
#' @export
oneHotEncoding <- function(dataframe, variables = 1:9) { # nolint: object_name_linter.
  dataframe <- as.data.frame(dataframe)
  if (is.character(variables)) variables <- match(variables, names(dataframe))
  if (!all(variables %in% seq_along(dataframe))) {
    abort_noughts("`variables` must pick columns of `dataframe`.")
  }
  features <- engine("article_one_hot", as.matrix(dataframe[variables]))
  colnames(features) <- paste0("X", rep(variables, each = 2), "_", 1:2)
  as.matrix(cbind(dataframe[-variables], features))
}

#' @rdname article
#' @export
evaluate_board_position <- function(board_to_evaluate = c(0, 0, 0, 0, 1, 0, 0, 0, 0),
                                    boards_df, model) {
  if (missing(model)) model <- model_in(parent.frame())
  engine("article_forecast", board_to_evaluate, model)
}

#' @rdname article
#' @export
AI_move <- function(board, player, ai_mode = "aggressive") { # nolint: object_name_linter.
  one_of(engine("article_best_cells", board, player, ai_mode, model_in(parent.frame())))
}

#' @rdname article
#' @export
game <- function(ai_on = TRUE, ai_mode = "aggressive") {
  engine("article_game", ai_on, ai_mode, model_in(parent.frame()), as_seed(NULL))
}

model_in <- function(frame) {
  model <- get0("model", frame)
  if (inherits(model, c("nt_evaluator", "python.builtin.object"))) model
}

# sample() would read a single number as a range.
one_of <- function(cells) if (length(cells) > 1) cells[[sample.int(length(cells), 1)]] else cells

#' Train an agent by playing
#'
#' None of these learners sees the solver.
#'
#' * `nt_train_self_play()` retrains the Keras evaluator on its own games, to play with no
#'   lookahead. Settings: `generations`, `n_games`, `steps`, `batch_size`, `hidden`,
#'   `learning_rate`, `exploration`, `caution` and `curve`.
#' * `nt_train_q()` fills a table by Q-learning, on a board of up to 16 cells. Settings: `episodes`,
#'   `epsilon`, `learning_rate`, `discount`, `draw_reward` and `curve`.
#' * `nt_train_search()` trains a policy-and-value network on its own tree search, on any board.
#'   Settings: `generations`, `n_games`, `training_iterations`, `iterations`, `exploration`,
#'   `noise`, `memory`, `steps`, `batch_size`, `layers`, `filters`, `learning_rate` and `curve`.
#'
#' @param ... Changes to the learner's settings, by name.
#' @param opponent The sparring partner: any agent, or `"self"`.
#' @inheritParams nt_simulate
#' @returns An agent, with its `settings` and a `curve`: a tibble of its rates against random play
#'   as training went on. That has `agent`, `step`, `unit` (of the steps), `seat`, `win`, `draw`,
#'   `loss`, `worst_loss`, `method`, `n_games`, `win_low`, `win_high`, `draw_low`, `draw_high`,
#'   `loss_low` and `loss_high`.
#' @examplesIf nt_available()
#' learner <- nt_train_q(seed = 1)
#' nt_audit(learner)$summary
#' tail(learner$curve)
#' @export
nt_train_self_play <- function(..., game = NULL, seed = NULL) {
  check_named(...)
  engine("train_self_play", ..., game = game, seed = as_seed(seed))
}

#' @rdname nt_train_self_play
#' @export
nt_train_q <- function(..., opponent = "one_step", game = NULL, seed = NULL) {
  check_named(...)
  opponent <- as_agent(opponent, substitute(opponent))
  engine("train_q", ..., opponent = opponent, game = game, seed = as_seed(seed))
}

#' @rdname nt_train_self_play
#' @export
nt_train_search <- function(..., game = NULL, seed = NULL) {
  check_named(...)
  engine("train_search", ..., game = game, seed = as_seed(seed))
}

#' Train classifiers to copy the winners of games
#'
#' Each seat has one scikit-learn model for the row and one for the column. The agent plays the free
#' cell with the highest product of their probabilities.
#'
#' @param model `"decision_tree"`, `"random_forest"`, `"gradient_boosting"`, `"ada_boost"`,
#'   `"gaussian_nb"`, `"bernoulli_nb"`, `"logistic"` or `"svc"`.
#' @param games Games from [nt_simulate()] or [nt_read_games()].
#' @param ... The model's own parameters in scikit-learn, such as `max_depth`.
#' @param n_games Without `games`, how many random ones to play: 5,000 by default.
#' @inheritParams nt_simulate
#' @returns An agent.
#' @examplesIf nt_available()
#' nt_evaluate(nt_train_classifier("decision_tree", seed = 1))
#' @export
nt_train_classifier <- function(model, games = NULL, ..., n_games = NULL, game = NULL,
                                seed = NULL) {
  check_named(...)
  engine(
    "train_classifier", model, games, ...,
    n_games = n_games, game = game, seed = as_seed(seed)
  )
}

#' Train the predict-position or the predict-win network
#'
#' * `nt_train_imitation()` trains a network with an output for each cell to copy other players.
#'   Settings: `positions`, `hidden`, `epochs`, `learning_rate` and `curve`.
#' * `nt_train_predict_win()` trains a network on finished boards to tell whether X won, and lets it
#'   play the endgame. Settings: `opening` (0 lets it play alone), `hidden`, `epochs`,
#'   `learning_rate`, `test` and `curve`.
#'
#' @param games Games to learn from, in place of the teachers or of every finished board.
#' @param teachers An agent or a list of them. By default `minimax`, `mcts` and `combined`.
#' @param opener The agent that plays until the network takes over.
#' @inheritParams nt_train_self_play
#' @inherit nt_train_self_play return
#' @examplesIf nt_available()
#' pupil <- nt_train_imitation(teachers = "combined", positions = 1000, epochs = 100, seed = 1)
#' nt_evaluate(pupil)
#' @export
nt_train_imitation <- function(games = NULL, ..., teachers = NULL, game = NULL, seed = NULL) {
  check_named(...)
  teachers <- as_agents(teachers, substitute(teachers))
  engine("train_imitation", games, ..., teachers = teachers, game = game, seed = as_seed(seed))
}

#' @rdname nt_train_imitation
#' @export
nt_train_predict_win <- function(games = NULL, ..., opener = "combined", game = NULL, seed = NULL) {
  check_named(...)
  if (is.null(opener)) {
    abort_noughts("`opener` must be an agent. To let the network play alone, use `opening = 0`.")
  }
  opener <- as_agent(opener, substitute(opener))
  engine("train_predict_win", games, ..., opener = opener, game = game, seed = as_seed(seed))
}

#' Fit a model to the minimax scores
#'
#' @param model `"linear"`, `"logistic"`, `"tree_regressor"`, `"tree_classifier"`,
#'   `"mlp_regressor"` or `"mlp_classifier"`.
#' @param ... The model's own parameters in scikit-learn, such as `max_leaf_nodes`.
#' @param test The share of the symmetry classes to hold out.
#' @inheritParams nt_simulate
#' @returns An agent that plays for the board with the highest predicted score.
#' @examplesIf nt_available()
#' nt_evaluate(nt_train_score_model("tree_classifier", test = 0.2, seed = 1))
#' @export
nt_train_score_model <- function(model, ..., test = 0, game = NULL, seed = NULL) {
  check_named(...)
  engine("train_score_model", model, ..., test = test, game = game, seed = as_seed(seed))
}

#' The data sets
#'
#' @param name `"positions"` for every position with its true value and best moves, `"finished"`
#'   for the boards on which a game ends, or `"scores"` for the minimax scores.
#' @param ... Not used.
#' @param game A board of up to 12 cells, from [nt_game()].
#' @returns A tibble.
#' * `"positions"` has `board`, `X1` to `X9`, `ply`, `symmetry_class`, `mover`, `result`, `value`,
#'   `best_moves`, `random_draw`, `random_x_win` and `random_o_win`.
#' * `"finished"` has `board`, `X1` to `X9`, `ply`, `symmetry_class`, `winner` and `x_won`.
#' * `"scores"` has `X0` to `X8`, `O0` to `O8`, `IsO` (whether O moved last) and `score`.
#' @examplesIf nt_available()
#' table(nt_dataset("finished")$winner)
#' @export
nt_dataset <- function(name, ..., game = NULL) {
  rlang::check_dots_empty()
  engine("dataset", name, game = game)
}

check_named <- function(..., .call = rlang::caller_env()) {
  if (!all(nzchar(rlang::names2(list(...))))) {
    abort_noughts("Every setting needs its name, as in `seed = 1`.", .call)
  }
}

#' Train the Keras evaluator by self-play
#'
#' The network trains on its own games and then on its own losing lines, and plays with no
#' lookahead. It uses the rules, and never the solver's values.
#'
#' @param ... Not used.
#' @param generations How many times it plays games and fits the network to them.
#' @param n_games The games in a generation. By default 10,000 on 3x3, and fewer on larger boards.
#' @param steps The steps of Adam in a generation; a round takes half as many. By default 660 on
#'   3x3, 1,280 on 4x4, and at most 2,000.
#' @param batch_size The boards in a step.
#' @param hidden The width of each hidden layer.
#' @param learning_rate Adam's first learning rate, which falls to zero along a cosine.
#' @param exploration The share of random moves in its games.
#' @param caution The most weight that a target gives to the opponent's best reply.
#' @param rounds After the generations, it tries every reply to find the games that it can lose, and
#'   trains on those. It does so until none is left, but at most this many times.
#' @param budget The most positions in a seat that one such search may ask about. By default it is
#'   500,000 on 4x4, and less where there are more moves.
#' @param curve Whether to judge it as training goes on. It learns the same either way.
#' @inheritParams nt_simulate
#' @returns An agent, with its `settings` and two tibbles.
#' * `curve` has its rates against random play as training went on: `agent`, `step`, `unit` (of the
#'   steps), `seat`, `win`, `draw`, `loss`, `worst_loss`, `method`, `n_games`, `win_low`,
#'   `win_high`, `draw_low`, `draw_high`, `loss_low` and `loss_high`. On a large board it also has
#'   `mistake_rate`, with its `_low` and `_high`, from the game's quiz.
#' * `metrics` has the last search for losing lines: `seat`, `rounds`, `positions`, `losing_lines`,
#'   and `finished`, which tells that none is left.
#' @examplesIf nt_available()
#' brief <- nt_train_self_play(generations = 1, n_games = 50, steps = 10, rounds = 0, seed = 1)
#' brief$metrics
#' @export
nt_train_self_play <- function(..., generations = 30, n_games = NULL, steps = NULL,
                               batch_size = 256, hidden = c(96, 96, 96), learning_rate = 0.005,
                               exploration = 0.5, caution = 0.9, rounds = 20, budget = NULL,
                               curve = TRUE, game = NULL, seed = NULL) {
  check_named(...)
  engine(
    "train_self_play", ...,
    generations = generations, n_games = n_games, steps = steps, batch_size = batch_size,
    hidden = hidden, learning_rate = learning_rate, exploration = exploration, caution = caution,
    rounds = rounds, budget = budget, curve = curve, game = game, seed = as_seed(seed)
  )
}

#' Fill a table of move values by Q-learning
#'
#' It works on a board of up to 16 cells, and never sees the solver's values.
#'
#' @param opponent The sparring partner: any agent, or `"self"`.
#' @param episodes The games that it plays, changing seats after each.
#' @param epsilon The share of its moves that are random.
#' @param learning_rate How far an update moves a value towards its target.
#' @param discount What a value is multiplied by for each move that it lies ahead.
#' @param draw_reward What a draw is worth to X, where a win is 100 and a loss is -100.
#' @inheritParams nt_train_self_play
#' @returns An agent, with its `settings` and a `curve` like that of [nt_train_self_play()].
#' @examplesIf nt_available()
#' learner <- nt_train_q(seed = 1)
#' nt_audit(learner)$summary
#' tail(learner$curve)
#' @export
nt_train_q <- function(..., opponent = "one_step", episodes = 2e6, epsilon = 0.3, learning_rate = 1,
                       discount = 0.9, draw_reward = 10, curve = TRUE, game = NULL, seed = NULL) {
  check_named(...)
  opponent <- as_agent(opponent, substitute(opponent))
  engine(
    "train_q", ...,
    opponent = opponent, episodes = episodes, epsilon = epsilon,
    learning_rate = learning_rate, discount = discount, draw_reward = draw_reward, curve = curve,
    game = game, seed = as_seed(seed)
  )
}

#' Train a policy-and-value network on its own tree search
#'
#' It works on any board, and never sees the solver's values.
#'
#' @param n_games The games in a generation.
#' @param training_iterations The iterations of search for each move in those games.
#' @param iterations The iterations of search for each move of the trained agent.
#' @param exploration The constant in PUCT's exploration term.
#' @param noise The share of Dirichlet noise in the root's priors, during training.
#' @param memory How many of the latest generations' games are fitted.
#' @param steps The steps of Adam in a generation.
#' @param layers The number of 3x3 convolutions.
#' @param filters The filters in each of them.
#' @inheritParams nt_train_self_play
#' @inherit nt_train_q return
#' @examplesIf nt_available()
#' brief <- nt_train_search(generations = 1, n_games = 4, steps = 2, layers = 1, seed = 1)
#' brief$curve
#' @export
nt_train_search <- function(..., generations = 12, n_games = 256, training_iterations = 48,
                            iterations = 200, exploration = 1.5, noise = 0.25, memory = 3,
                            steps = 200, batch_size = 128, layers = 3, filters = 32,
                            learning_rate = 0.005, curve = TRUE, game = NULL, seed = NULL) {
  check_named(...)
  engine(
    "train_search", ...,
    generations = generations, n_games = n_games, training_iterations = training_iterations,
    iterations = iterations, exploration = exploration, noise = noise, memory = memory,
    steps = steps, batch_size = batch_size, layers = layers, filters = filters,
    learning_rate = learning_rate, curve = curve, game = game, seed = as_seed(seed)
  )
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
#' `nt_train_imitation()` trains a network with an output for each cell to copy other players.
#' `nt_train_predict_win()` trains a network on finished boards to tell whether X won, and lets it
#' play the endgame.
#'
#' @param games Games to learn from, in place of the teachers or of every finished board.
#' @param teachers An agent or a list of them. By default `minimax`, `mcts` and `combined`.
#' @param positions How many positions from random games each teacher moves in: 10,000 by default.
#' @param epochs The steps of Adam, each of which uses every row.
#' @param learning_rate Adam's learning rate.
#' @param opener The agent that plays until the network takes over.
#' @param opening The number of moves after which it takes over: two thirds of the cells by default.
#'   With 0 it plays alone.
#' @param test The share of the symmetry classes to hold out.
#' @inheritParams nt_train_self_play
#' @returns An agent, with its `settings`, its accuracy in `metrics`, and a `curve` like that of
#'   [nt_train_self_play()].
#' @examplesIf nt_available()
#' pupil <- nt_train_imitation(teachers = "combined", positions = 1000, epochs = 100, seed = 1)
#' nt_evaluate(pupil)
#' @export
nt_train_imitation <- function(games = NULL, ..., teachers = NULL, positions = NULL, hidden = 256,
                               epochs = 5000, learning_rate = 0.01, curve = TRUE, game = NULL,
                               seed = NULL) {
  check_named(...)
  teachers <- as_agents(teachers, substitute(teachers))
  engine(
    "train_imitation", games, ...,
    teachers = teachers, positions = positions, hidden = hidden,
    epochs = epochs, learning_rate = learning_rate, curve = curve, game = game, seed = as_seed(seed)
  )
}

#' @rdname nt_train_imitation
#' @export
nt_train_predict_win <- function(games = NULL, ..., opener = "combined", opening = NULL,
                                 hidden = 64, epochs = 5000, learning_rate = 0.01, test = 0,
                                 curve = TRUE, game = NULL, seed = NULL) {
  check_named(...)
  if (is.null(opener)) {
    abort_noughts("`opener` must be an agent. To let the network play alone, use `opening = 0`.")
  }
  opener <- as_agent(opener, substitute(opener))
  engine(
    "train_predict_win", games, ...,
    opener = opener, opening = opening, hidden = hidden, epochs = epochs,
    learning_rate = learning_rate, test = test, curve = curve, game = game, seed = as_seed(seed)
  )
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

#' Train a Keras network on the solver's results
#'
#' The network learns the true result of every move on some positions. It is taught by the solver,
#' and is not self-taught. `nt_agent(net, depth = 3)` makes it look further ahead.
#'
#' @param n_positions How many positions to solve, as `nt_dataset("solved")` does. On a large board,
#'   none is in the game's quiz.
#' @param exclude Further positions that it must not see, nor their mirror images, such as your own
#'   test set: boards, or anything that [nt_read_positions()] takes.
#' @param steps The steps of Adam. By default, enough to see each position six times, and at least
#'   2,000.
#' @param rounds The most times that it then tries every reply to its own moves, and is taught the
#'   positions of the games that it loses. `metrics` tells whether any such game is left.
#' @param budget The most positions in one such search, in each seat: five million by default.
#' @param game The rules, from [nt_game()] or by name, on a board of up to 64 cells.
#' @param n_jobs How many cores solve the positions, or -1 for all. It learns the same with any.
#' @inheritParams nt_train_self_play
#' @returns An agent, with its `settings` and a `curve` like that of [nt_train_self_play()].
#' @examplesIf nt_available()
#' pupil <- nt_train_from_solver(steps = 300, hidden = 64, curve = FALSE, seed = 1)
#' nt_evaluate(pupil)
#' @export
nt_train_from_solver <- function(..., n_positions = 6e5, exclude = NULL, steps = NULL,
                                 batch_size = 512, hidden = c(256, 256, 256), learning_rate = 0.004,
                                 rounds = 0, budget = NULL, curve = TRUE, game = NULL, seed = NULL,
                                 n_jobs = -1) {
  check_named(...)
  engine(
    "train_from_solver", ...,
    n_positions = n_positions, exclude = exclude, steps = steps, batch_size = batch_size,
    hidden = hidden, learning_rate = learning_rate, rounds = rounds, budget = budget, curve = curve,
    game = game, seed = as_seed(seed), n_jobs = n_jobs
  )
}

#' The data sets
#'
#' @param name `"positions"` for every position with its true value and best moves, `"finished"`
#'   for the boards on which a game ends, `"scores"` for the minimax scores, or `"solved"` for a
#'   sample of positions with the true result of every move.
#' @param ... Not used.
#' @param game The rules, from [nt_game()] or by name. The board may have up to 64 cells for
#'   `"solved"`, and otherwise up to 12.
#' @param n_positions For `"solved"`, how many positions: 10,000 by default, or all that there are.
#' @param seed For `"solved"`, fixes the positions.
#' @param n_jobs For `"solved"`, how many cores to use, or -1 for all. The table is the same.
#' @returns A tibble.
#' * `"positions"` has `board`, `X1` to `X9`, `ply`, `symmetry_class`, `mover`, `result`, `value`,
#'   `best_moves`, `random_draw`, `random_x_win` and `random_o_win`.
#' * `"finished"` has `board`, `X1` to `X9`, `ply`, `symmetry_class`, `winner` and `x_won`.
#' * `"scores"` has `X0` to `X8`, `O0` to `O8`, `IsO` (whether O moved last) and `score`.
#' * `"solved"` has `board`, `X1` to `X9`, `ply`, `mover`, `value`, `best_moves`, and the mover's
#'   result after each move: `result_a1` and so on or, under gravity, `result_1` and so on.
#' @examplesIf nt_available()
#' table(nt_dataset("finished")$winner)
#' @export
nt_dataset <- function(name, ..., game = NULL, n_positions = NULL, seed = NULL, n_jobs = 1) {
  rlang::check_dots_empty()
  seed <- if (identical(name, "solved")) as_seed(seed) else seed
  engine("dataset", name, game = game, n_positions = n_positions, seed = seed, n_jobs = n_jobs)
}

check_named <- function(..., .call = rlang::caller_env()) {
  if (!all(nzchar(rlang::names2(list(...))))) {
    abort_noughts("Every setting needs its name, as in `seed = 1`.", .call)
  }
}

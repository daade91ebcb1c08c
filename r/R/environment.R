#' An environment to train your own learner in
#'
#' `nt_make_env()` makes the environment, `nt_reset()` begins a game, and `nt_step()` makes your
#' move and then the opponent's. An action is a cell's number from 1, row by row, or with gravity a
#' column's. The reward is 1 for a win, -1 for a loss and otherwise 0.
#'
#' Each call from R takes far longer than a move does, so use `n_envs` for any long training.
#'
#' @param opponent The agent that replies. On up to 12 cells an exact one is tabulated at once, so
#'   make a new environment to play a model that has since been trained further.
#' @param ... Not used.
#' @param seat Yours: `"X"`, `"O"`, or `"both"` for either at random in each game.
#' @param n_envs Play this many games side by side. A game that ends is then replaced by a new one
#'   in the same step.
#' @param convention A named list with the `symbols`, `view` and `shape` of an observation, as for
#'   [nt_agent()]. By default an observation has two numbers for each cell, as [nt_encode()] gives.
#' @param on_illegal What an illegal move does. With `"forfeit"` it loses the game; `"warn"` does
#'   that too, with a warning the first time; `"raise"` is an error, and changes nothing.
#' @param game The rules, from [nt_game()], if the opponent does not tell.
#' @param seed Fixes the seats and the opponent's moves. For `nt_make_env()` it comes by default
#'   from R's generator, and `nt_reset()` by default goes on with the same random numbers.
#' @param env An environment.
#' @param action Your move or, with `n_envs`, one for each game.
#' @returns `nt_make_env()` returns an environment, with its `convention` and `game`. Give both to
#'   [nt_agent()] to make an agent of a function or model that plays in it.
#'
#'   `nt_reset()` returns a list of the `observation`, a logical `action_mask`, your `seat` (1 for
#'   X, 2 for O) and whether your move was `illegal`. `nt_step()` adds the `reward` and whether the
#'   game has `terminated`. With `n_envs`, each has a row or an element for each game. Where a
#'   game has just ended, `observation`, `action_mask` and `seat` are those of the next one:
#'   `final_obs` holds its last observation, and `final_info$seat` the seat that earned `reward`.
#' @examplesIf nt_available()
#' env <- nt_make_env("random", seed = 1)
#' first_free <- function(observation) which(colSums(matrix(observation, 2)) == 0)[[1]]
#' state <- nt_reset(env)
#' while (!isTRUE(state$terminated)) state <- nt_step(env, first_free(state$observation))
#' state$reward
#' nt_evaluate(nt_agent(first_free, convention = env$convention))
#' @export
nt_make_env <- function(opponent = "random", ..., seat = "X", n_envs = NULL, convention = NULL,
                        on_illegal = "warn", game = NULL, seed = NULL) {
  rlang::check_dots_empty()
  opponent <- as_agent(opponent, substitute(opponent))
  env <- engine(
    "env", opponent,
    seat = seat, n_envs = n_envs, convention = convention, on_illegal = on_illegal, game = game,
    seed = as_seed(seed)
  )
  structure(env, class = "nt_env")
}

#' @rdname nt_make_env
#' @export
nt_reset <- function(env, ..., seed = NULL) {
  rlang::check_dots_empty()
  engine("env_reset", env_handle(env), seed = if (!is.null(seed)) as_seed(seed))
}

#' @rdname nt_make_env
#' @export
nt_step <- function(env, action) {
  engine("env_step", env_handle(env), as.vector(action))
}

#' @export
print.nt_env <- function(x, ...) {
  print(x$handle)
  invisible(x)
}

env_handle <- function(env, call = rlang::caller_env()) {
  if (!inherits(env, "nt_env")) {
    abort_noughts("`env` must be an environment from `nt_make_env()`.", call)
  }
  if (!identical(attr(env$handle, "nt_keeper")$session, the$session)) {
    abort_noughts("An environment cannot be saved or sent to a worker. Make it again.", call)
  }
  env$handle
}

#' Judge a Keras model after each epoch
#'
#' This callback adds the model's exact rates to each epoch's logs, as `win_x`, `loss_x`, `win_o`
#' and `loss_o`. List it before any callback that reads them. Where the rates have to be sampled,
#' the logs also hold their 95% intervals, as `win_x_low`, `win_x_high` and so on.
#'
#' @param opponent The agent that the model is judged against.
#' @param convention How the model reads a board and answers, as for [nt_agent()].
#' @param quiz Also log `mistake_rate`, over the positions of the game's [nt_quiz()], with its
#'   interval. On a large board it goes on falling long after every game against random is won.
#' @param n_games Games to play in each seat. By default the rates are computed on boards of up to
#'   about 16 cells, and otherwise 1,000 games are played.
#' @param seed Repeats any games that are played.
#' @inheritParams nt_make_env
#' @returns A Keras callback, for the `callbacks` of `fit()`.
#' @examplesIf nt_available()
#' judge <- nt_judge_callback()
#' keras <- reticulate::import("keras")
#' model <- keras$Sequential(list(keras$Input(list(18L)), keras$layers$Dense(3L, "softmax")))
#' model$compile("adam", "sparse_categorical_crossentropy")
#' rows <- nt_positions(nt_simulate(100, seed = 1))
#' fitted <- model$fit(nt_encode(rows), array(rows$winner), callbacks = list(judge), verbose = 0L)
#' fitted$history$win_x
#' @export
nt_judge_callback <- function(opponent = "random", ..., convention = NULL, quiz = FALSE,
                              n_games = NULL, game = NULL, seed = NULL) {
  rlang::check_dots_empty()
  if (isTRUE(getOption("noughts.python_is_host"))) {
    abort_noughts("Keras cannot be used from R inside Python. Call `judge_callback()` in Python.")
  }
  opponent <- as_agent(opponent, substitute(opponent))
  handle <- engine(
    "judge_callback", opponent,
    convention = convention, quiz = quiz, n_games = n_games, game = game, seed = as_seed(seed)
  )
  reticulate::import("noughts.bridges.r.references")$lent(live_id(handle))
}

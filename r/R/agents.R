#' Make an agent
#'
#' Every function that takes an agent calls this for you, so use it only to set options.
#'
#' A function agent is `function(board)` or `function(board, player)`. It returns a cell's number
#' from 1 or its name, several equally good cells, a logical mask, or a probability for each cell.
#' If it draws random numbers or keeps state, it is judged by playing games.
#'
#' A model is anything with a `predict()` method that reads the columns of [nt_positions()] or
#' [nt_encode()]. It gives the probabilities of a draw, an X win and an O win, or only that of an
#' X win, which O then minimises.
#'
#' @param source A built-in name (see `nt_list_agents()`), a function, a model, an evaluator, or
#'   the path of an `.R`, `.py`, `.noughts` or `.keras` file.
#' @param ... Options: `style` and `depth` for a model, `exact` for a function, or a built-in
#'   agent's own.
#' @param name What results call it.
#' @param mistake_rate The probability of playing a random move instead.
#' @param random_opening Whether the first move of the game is random.
#' @inheritParams nt_game
#' @returns `nt_agent()` returns an agent, and `nt_list_agents()` a tibble.
#' @examplesIf nt_available()
#' nt_agent("mcts", iterations = 200)
#'
#' positions <- nt_positions(nt_simulate(2000, seed = 1))
#' fit <- glm(winner == 1 ~ factor(X1) + factor(X3) + factor(X5), binomial, positions)
#' nt_evaluate(fit)
#' @export
nt_agent <- function(source, ..., name = NULL, game = NULL, mistake_rate = 0,
                     random_opening = FALSE) {
  engine(
    "agent", as_agent(source, substitute(source)), ...,
    name = name, game = game, mistake_rate = mistake_rate, random_opening = random_opening
  )
}

#' @rdname nt_agent
#' @export
nt_list_agents <- function() engine("list_agents")

#' An agent's move probabilities
#'
#' @inheritParams nt_evaluate
#' @inheritParams nt_game
#' @returns A matrix with a row for each board and a column for each cell.
#' @examplesIf nt_available()
#' nt_policy("one_step", "XX./.O./...")
#' @export
nt_policy <- function(agent, boards, ..., game = NULL, seed = NULL) {
  rlang::check_dots_empty()
  agent <- as_agent(agent, substitute(agent))
  as.matrix(engine("policy", agent, boards, game = game, seed = as_seed(seed)))
}

#' The agent that beats another most often
#'
#' @param never_lose Whether the reply must take no risk of losing.
#' @inheritParams nt_evaluate
#' @returns An agent.
#' @examplesIf nt_available()
#' nt_evaluate(nt_best_reply("random"))
#' @export
nt_best_reply <- function(agent, ..., never_lose = FALSE, game = NULL) {
  rlang::check_dots_empty()
  engine("best_reply", as_agent(agent, substitute(agent)), never_lose = never_lose, game = game)
}

#' Save and load
#'
#' Agents and evaluators live in the engine, so `saveRDS()` cannot keep them. These files open in
#' Python too, and loading one never runs code from it.
#'
#' @param thing An evaluator, a built-in or trained agent, games or a result.
#' @param path A file, by custom ending in `.noughts`.
#' @returns `nt_save()` returns `path`, invisibly. `nt_load()` returns what was saved.
#' @examplesIf nt_available()
#' path <- nt_save(nt_best_reply("corner"), tempfile(fileext = ".noughts"))
#' nt_load(path)
#' @export
nt_save <- function(thing, path) {
  engine("save", thing, path)
  invisible(path)
}

#' @rdname nt_save
#' @export
nt_load <- function(path) engine("load", path)

#' Make an agent
#'
#' Every function that takes an agent calls this for you, so use it only to set options.
#'
#' A function agent is `function(board)` or `function(board, player)`. It returns a cell's number
#' from 1 or its name, several equally good cells, a logical mask, a probability for each cell,
#' or a named list of the cells' chances. A parameter called `moves` gets the cells played so far.
#' Ties that it breaks with `sample()` are followed exactly. If it draws other random numbers or
#' keeps state, it is judged by playing games.
#'
#' A model reads the columns of [nt_positions()] or [nt_encode()], and gives the probabilities of a
#' draw, an X win and an O win, or that of one side's win. Besides anything with a plain `predict()`
#' method, that includes ranger, glmnet and xgboost models, parsnip fits and workflows. A message
#' says which convention and which game were assumed for it, unless you give them.
#'
#' @section Conventions:
#' A function or model that was not written for noughts needs a `convention`: `"detect"`; `"cs50"`
#' or `"connectx"`, for a Python file written for CS50's course or Kaggle's ConnectX; or a list with
#' any of these entries.
#'
#' * `symbols`: what stands for X, O and an empty cell, such as `c("X", "O", NA)`.
#' * `view`: `"fixed"`, or `"mover"` if the first symbol is always the side to move.
#' * `shape`: `"flat"`, `"grid"` (a matrix), `"text"` or `"planes"`.
#' * `answer`: `"cell"`, `"row_col"`, `"column"`, `"board"`, `"scores"`, `"probabilities"`,
#'   `"value"` or `"outcome"`.
#' * `first_cell`: where its numbers start, 1 or 0.
#' * `origin`: `"top"`, or `"bottom"` if its first row is the bottom one.
#' * `classes`: what each of a model's outputs is the chance of, from `"draw"`, `"X"` and `"O"`.
#' * `arguments`, `variable`, `pick`: the call's arguments, a global that holds the board, and the
#'   part of the answer that is the move.
#' * `encode`, `predict`: your own functions. For a model, `encode(positions)` makes its new data
#'   from a table of positions, and `predict(model, newdata)` gives its outputs.
#'
#' @param source A built-in name (see `nt_list_agents()`), a function, a model, an evaluator, a
#'   named list from boards to moves, or the path of an `.R`, `.py`, `.json`, `.noughts`, `.keras`,
#'   `.h5` or `.pkl` file. A model may be a Keras model or a PyTorch module from reticulate.
#' @param ... Not used.
#' @param name What results call it.
#' @param entry The function to take from a file, if it is not called `move`.
#' @param adapter For a class, or a program with a board of its own: `function(program, player)`,
#'   which is called before each game and returns the move function. `program` is the environment of
#'   the loaded file, and `player` is 1 or 2. It may also be the path of a file that defines
#'   `start`, in the program's language.
#' @param convention How a board goes in and what comes out. See below.
#' @param on_error What an error or an illegal move does: `"raise"` (the default) stops the work,
#'   `"forfeit"` loses that game, and `"random"` plays any legal move instead.
#' @param mistake_rate The probability of playing a random move instead.
#' @param random_opening Whether the first move of the game is random.
#' @param exact For your own code, whether its answer depends on the board alone. By default that is
#'   found by asking it. `FALSE` has it play real games, and `TRUE` skips the checks.
#' @param style For an evaluator or a model, `"aggressive"`, `"defensive"` or `"balanced"` (the
#'   default).
#' @param depth How many moves ahead it looks. A model and the networks look one by default, and
#'   `"minimax"` looks to the end.
#' @param iterations For `"mcts"`, the playouts for each move, 1,000 by default.
#' @param exploration For `"mcts"`, the weight of UCB1's exploration term, 1.414 by default.
#' @param fork_first For `"combined"`, try a fork before a win or a block. It is off by default.
#' @param forks For `"minimax"`, score a win by fork double. It is off by default.
#' @inheritParams nt_game
#' @returns `nt_agent()` returns an agent: a list with its `name`, its `game` if it has one, and the
#'   `convention` in use. `nt_list_agents()` returns a tibble of `agent`, `options` and
#'   `description`.
#' @examplesIf nt_available()
#' nt_agent("mcts", iterations = 200)
#'
#' first_gap <- function(grid) which(is.na(grid), arr.ind = TRUE)[1, ]
#' habits <- list(symbols = c("X", "O", NA), shape = "grid", answer = "row_col")
#' nt_evaluate(nt_agent(first_gap, convention = habits))
#'
#' positions <- nt_positions(nt_simulate(2000, seed = 1))
#' fit <- glm(winner == 1 ~ factor(X1) + factor(X3) + factor(X5), binomial, positions)
#' nt_evaluate(fit)
#' @export
nt_agent <- function(source, ..., name = NULL, game = NULL, entry = NULL, convention = NULL,
                     on_error = NULL, mistake_rate = 0, random_opening = FALSE, exact = NULL,
                     style = NULL, depth = NULL, iterations = NULL, exploration = NULL,
                     fork_first = NULL, forks = NULL, adapter = NULL) {
  as_source <- if (is.null(adapter)) as_agent else as_program
  engine(
    "agent", as_source(source, substitute(source)), ...,
    name = name, game = game, entry = entry, convention = convention, on_error = on_error,
    mistake_rate = mistake_rate, random_opening = random_opening, exact = exact, style = style,
    depth = depth, iterations = iterations, exploration = exploration, fork_first = fork_first,
    forks = forks, adapter = adapter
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

#' @rdname nt_policy
#' @param object An agent.
#' @param newdata One board or several.
#' @param type `"prob"` for the probabilities, or `"class"` for a factor of the likeliest move.
#' @export
predict.nt_agent <- function(object, newdata, type = c("prob", "class"), ...) {
  of_type(nt_policy(object, newdata, ...), type)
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

#' Ask a slow agent once about each board
#'
#' The result is exact about the answers that were given: an agent that draws random numbers might
#' give others next time.
#'
#' @param n_threads How many questions may be open at once. An R function allows only 1.
#' @param checkpoint A folder that keeps each answer as it arrives. A later call asks only the rest.
#' @inheritParams nt_evaluate
#' @returns An agent that plays those answers, and that [nt_save()] can write.
#' @examplesIf nt_available()
#' frozen <- nt_tabulate(function(board) which(board == 0)[1])
#' nt_evaluate(frozen)
#' @export
nt_tabulate <- function(agent, ..., game = NULL, n_threads = 1, checkpoint = NULL, seed = NULL) {
  rlang::check_dots_empty()
  engine(
    "tabulate", as_agent(agent, substitute(agent)),
    game = game, n_threads = n_threads, checkpoint = checkpoint, seed = as_seed(seed)
  )
}

#' Save and load
#'
#' These files open in Python too, and loading one never runs code from it.
#'
#' Agents and evaluators also survive `saveRDS()`, a saved workspace, a cached chunk and the trip to
#' or from a worker, even those made of R functions and models, which `nt_save()` refuses.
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

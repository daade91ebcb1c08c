#' Render a report
#'
#' `nt_report()` writes one self-contained web page about any agents, with a board to play them
#' on. It trains nothing. `nt_report_workflow()` trains the original evaluator from R, step by
#' step, and draws its win rates with ggplot2; it also needs knitr and rmarkdown. Both need Quarto.
#'
#' @param out The page's path, ending in `.html`.
#' @param agents A list or character vector of agents. By default, the bundled evaluator's two
#'   styles beside some rule-based agents.
#' @param title The page's title.
#' @param sweep A result of [nt_sweep()], to show the spread over training seeds.
#' @inheritParams nt_evaluate
#' @returns The page's path, invisibly.
#' @examplesIf interactive() && nt_available()
#' page <- nt_report(tempfile(fileext = ".html"), agents = c("one_step", "combined"))
#' browseURL(page)
#' @export
nt_report <- function(out, ..., agents = NULL, title = NULL, sweep = NULL, game = NULL,
                      n_games = NULL, seed = NULL, n_jobs = 1) {
  rlang::check_dots_empty()
  invisible(engine(
    "report", out,
    agents = as_agents(agents, substitute(agents)), title = title, sweep = sweep, game = game,
    n_games = n_games, seed = as_seed(seed), n_jobs = n_jobs
  ))
}

#' @rdname nt_report
#' @export
nt_report_workflow <- function(out, ..., seed = 1) {
  rlang::check_dots_empty()
  rlang::check_installed(c("knitr", "rmarkdown"), "to render this report.")
  engine("need_keras")
  settings <- list(
    QUARTO_R = R.home("bin"), R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep)
  )
  invisible(engine("workflow_report", out, as_seed(seed), settings))
}

#' Play in the console
#'
#' Type a cell's name such as `b2` (on the 3 by 3 board, also 1 to 9), `hint`, `undo` or `quit`.
#'
#' @param opponent Anything that [nt_agent()] takes, or `"human"` for a second person.
#' @param seat `"X"` to move first, or `"O"`.
#' @inheritParams nt_simulate
#' @returns Invisibly, the winner (1, 2, or 0 for a draw), or `NULL` if the game was left.
#' @examplesIf interactive() && nt_available()
#' nt_play("one_step")
#' @export
nt_play <- function(opponent = "perfect", ..., seat = "X", game = NULL, seed = NULL) {
  rlang::check_dots_empty()
  opponent <- as_agent(opponent, substitute(opponent))
  sitting <- engine("sitting", opponent, seat = seat, game = game, seed = as_seed(seed))
  input <- if (!interactive()) file("stdin", "r")
  on.exit(if (!is.null(input)) close(input))
  turn <- engine("respond", sitting, NULL)
  repeat {
    cat(turn$text, "\n", sep = "")
    if (is.null(turn$prompt)) {
      return(invisible(turn$winner))
    }
    if (!is.null(input)) cat(turn$prompt)
    line <- if (is.null(input)) readline(turn$prompt) else readLines(input, 1)
    turn <- engine("respond", sitting, if (length(line)) line else "quit")
  }
}

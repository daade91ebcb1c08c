#' Mark a folder of submissions
#'
#' `nt_mark()` grades each `.py` and `.R` file in a folder. Each defines `move(board)` or
#' `move(board, player)`. `nt_check()` gives one file the same grade and feedback, before it is
#' handed in.
#'
#' Every file runs in a process of its own, so a loop, `quit()` or `set.seed()` in it harms nobody
#' else. It runs with your rights: this is no security sandbox.
#'
#' @param folder Where the submissions are.
#' @param file One submission.
#' @param out For `nt_mark()`, a folder for `grades.csv`, `report.html` and a page for each file in
#'   `feedback/`. For `nt_check()`, an `.html` file. `NULL` writes nothing.
#' @param weights Changes to `c(validity = 20, soundness = 50, strength = 25, speed = 5)`. They are
#'   then scaled to sum to 100.
#' @param limits Changes to `c(load = 10, move = 5, total = 600, memory = 2000)`, in seconds and
#'   megabytes. The first three moves of a game get 24, 6 and 2 times `move`.
#' @param game A board of up to 12 cells, from [nt_game()].
#' @param n_jobs How many submissions run at once; -1 is one for each core.
#' @inheritParams nt_evaluate
#' @returns A list of three tibbles. The result of `nt_check()` prints as its feedback.
#' * `grades` has a row for each file, the best first: `submission`, `status`, `rank`, `grade`,
#'   `unbeatable`, `method`, `grade_low`, `grade_high`, `validity`, `soundness`, `strength`,
#'   `speed`, `seconds_per_move` and `language`.
#' * `seats` has each file's results as X and as O: `submission`, `seat`, `unbeatable`,
#'   `losing_line`, `failed_boards`, and the rates, method and intervals of [nt_evaluate()].
#' * `feedback` has `submission` and `text`.
#' @examplesIf nt_available() && .Platform$OS.type == "unix"
#' folder <- tempfile()
#' dir.create(folder)
#' writeLines("move <- function(board) which(board == 0)[1]", file.path(folder, "first_free.R"))
#' nt_mark(folder)
#' nt_check(file.path(folder, "first_free.R"))
#' @export
nt_mark <- function(folder, ..., out = NULL, weights = NULL, limits = NULL, game = NULL,
                    seed = NULL, n_jobs = -1) {
  rlang::check_dots_empty()
  engine(
    "mark", folder,
    out = out, weights = as_settings(weights), limits = as_settings(limits), game = game,
    seed = as_seed(seed), n_jobs = n_jobs
  )
}

#' @rdname nt_mark
#' @export
nt_check <- function(file, ..., out = NULL, weights = NULL, limits = NULL, game = NULL,
                     seed = NULL) {
  rlang::check_dots_empty()
  engine(
    "check", file,
    out = out, weights = as_settings(weights), limits = as_settings(limits), game = game,
    seed = as_seed(seed)
  )
}

as_settings <- function(values) if (length(values)) as.list(values)

#' @export
print.nt_marks <- function(x, ..., n = Inf) {
  print(x$grades, ..., n = n)
  invisible(x)
}

#' @export
print.nt_feedback <- function(x, ...) {
  cat(x$feedback$text, sep = "\n")
  invisible(x)
}

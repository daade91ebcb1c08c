# A board is an integer vector that prints as a board, and remembers a game other than the default.

new_board <- function(made) {
  structure(made$cells, game = made$game, class = c("nt_board", "integer"))
}

#' @export
print.nt_board <- function(x, ...) {
  game <- attr(x, "game") %||% list(rows = 3, cols = 3)
  if (length(x) != game$rows * game$cols || !all(x %in% 0:2)) {
    print(as.vector(x), ...)
    return(invisible(x))
  }
  labels <- list(format(seq_len(game$rows)), letters[seq_len(game$cols)])
  marks <- matrix(c(".", "X", "O")[x + 1], game$rows, byrow = TRUE, dimnames = labels)
  print(marks, quote = FALSE)
  invisible(x)
}

# The result of a calculation is no board.
#' @export
Ops.nt_board <- function(e1, e2) {
  e1 <- plain_cells(e1)
  if (!missing(e2)) e2 <- plain_cells(e2)
  NextMethod()
}

plain_cells <- function(x) if (inherits(x, "nt_board")) as.vector(x) else x

#' @export
t.nt_board <- function(x) t(as.vector(x))

#' @export
`dim<-.nt_board` <- function(x, value) `dim<-`(as.vector(x), value)

#' @export
all.equal.nt_board <- function(target, current, ...) {
  all.equal(plain_cells(target), plain_cells(current), ...)
}

#' @exportS3Method ggplot2::autoplot
autoplot.nt_board <- function(object, ...) nt_plot(object, ...) # nolint: object_name_linter.

#' @export
plot.nt_board <- function(x, y = NULL, ...) plot.nt_result(x, y, ...)

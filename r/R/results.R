# How results print.

#' @export
print.nt_record <- function(x, ...) {
  for (name in names(Filter(is.data.frame, unclass(x)))) {
    cat(cli::rule(left = name), "\n", sep = "")
    print(x[[name]], ...)
  }
  invisible(x)
}

#' @export
print.nt_handle <- function(x, ...) {
  cat(attr(x, "nt_title"), "\n", sep = "")
  if (NROW(x[["metrics"]])) print(x[["metrics"]], ...)
  invisible(x)
}

#' @export
print.nt_game <- function(x, ...) {
  cat(sprintf("<game %dx%d, k=%d>\n", x$rows, x$cols, x$k))
  invisible(x)
}

# An exact table prints without the columns that only a sample needs.
#' @export
print.nt_table <- function(x, ...) {
  shown <- tibble::as_tibble(unclass(x))
  sampling <- grepl("_low$|_high$|^n_games$|^p_value$", names(shown))
  hide <- any(sampling) && identical(unique(shown[["method"]]), "exact")
  old <- options(pillar.sigfig = getOption("pillar.sigfig", 4))
  on.exit(options(old))
  unused <- endsWith(names(shown), "forfeit") & vapply(shown, is_all_zero, logical(1))
  shown[] <- lapply(shown, short_of_one)
  print(shown[!(hide & sampling) & !unused], ...)
  invisible(x)
}

is_all_zero <- function(column) is.numeric(column) && isTRUE(all(column == 0))

# A rate just short of 1 gets the digits that show it. The last few are only rounding.
short_of_one <- function(column) {
  gaps <- if (is.double(column) && !is.object(column)) 1 - column
  gaps <- gaps[which(gaps > 1e-13 & gaps < 1e-3)]
  if (length(gaps)) tibble::num(column, digits = 1 - floor(log10(min(gaps)))) else column
}

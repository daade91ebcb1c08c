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
  size <- sprintf("%dx%d, k=%d", x$rows, x$cols, x$k)
  cat("<game ", toString(c(size, names(Filter(isTRUE, unclass(x))))), ">\n", sep = "")
  invisible(x)
}

# An exact table prints without the columns that only a sample needs.
#' @export
print.nt_table <- function(x, ...) {
  shown <- without_classes(x)
  sampling <- grepl("_low$|_high$|^n_games$|^p_value$", names(shown))
  hide <- any(sampling) && identical(unique(shown[["method"]]), "exact")
  old <- options(pillar.sigfig = getOption("pillar.sigfig", 4))
  on.exit(options(old))
  unused <- endsWith(names(shown), "forfeit") & vapply(shown, is_all_zero, logical(1))
  groups <- names(shown) %in% names(attr(x, "groups"))
  shown[!groups] <- lapply(shown[!groups], short_of_one)
  print(shown[groups | !(hide & sampling) & !unused], ...)
  invisible(x)
}

is_all_zero <- function(column) is.numeric(column) && isTRUE(all(column == 0))

# A rate just short of 1 gets the digits that show it. The last few are only rounding.
short_of_one <- function(column) {
  gaps <- if (is.double(column) && !is.object(column)) 1 - column
  gaps <- gaps[which(gaps > 1e-13 & gaps < 1e-3)]
  if (length(gaps)) tibble::num(column, digits = 1 - floor(log10(min(gaps)))) else column
}

# Crossing to the Python chunks of a document, as `r.bot`. reticulate calls these methods.
# nolint start: object_name_linter.

#' @exportS3Method reticulate::r_to_py
r_to_py.nt_result <- function(x, convert = FALSE) {
  if (is.data.frame(x)) {
    return(NextMethod())
  }
  engine("set_aside", x)
  guests(convert)$handed_over()
}

#' @exportS3Method reticulate::r_to_py
r_to_py.nt_game <- r_to_py.nt_result

#' @exportS3Method reticulate::r_to_py
r_to_py.nt_board <- function(x, convert = FALSE) reticulate::r_to_py(as.vector(x), convert)

#' @exportS3Method reticulate::r_to_py
r_to_py.nt_table <- function(x, convert = FALSE) {
  table <- reticulate::r_to_py(as.data.frame(x), convert)
  if (!is.null(attr(x, "nt_game")) && !is_mixed(x)) {
    engine("copy_board", x[0, 0], table)
  }
  table
}

# nolint end

guests <- function(convert) reticulate::import("noughts.bridges.r.guests", convert = convert)

# The R function that Python was given as `r.bot`.
take_function <- function() as_agent(guests(TRUE)$handed_over(), NULL, NULL)

# The engine's tables behave as tibbles only once that package is loaded, which the import ensures.
#' @keywords internal
#' @importFrom rlang %||%
#' @importFrom tibble tibble
"_PACKAGE"

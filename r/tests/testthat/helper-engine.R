# In CI a missing engine is a failure.
skip_without_engine <- function() {
  if (!nzchar(Sys.getenv("CI"))) testthat::skip_if_not(nt_available(), "The engine does not start")
}

first_free <- function(board) which(board == 0)[1]

# Build the R package's tarball and check it. A warning fails, as an error does.
source_folder <- normalizePath("r")
setwd(tempdir())
r <- file.path(R.home("bin"), "R")

stopifnot(system2(r, c("CMD", "build", shQuote(source_folder))) == 0)
Sys.setenv(NOT_CRAN = "true")
skipped <- c("--no-manual", "--no-vignettes") # building has just run the vignette
status <- system2(r, c("CMD", "check", skipped, Sys.glob("noughts_*.tar.gz")))

for (log in Sys.glob("noughts.Rcheck/tests/testthat.Rout*")) writeLines(tail(readLines(log), 60))
verdict <- grep("^Status:", readLines("noughts.Rcheck/00check.log"), value = TRUE)
if (status != 0 || grepl("ERROR|WARNING", verdict)) quit(status = 1)

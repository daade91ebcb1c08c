# Lint every R file that git tracks, with the R chunks of the reports and the vignette.
patterns <- shQuote(c("*.R", "*.r", "*.Rmd", "reports/workflow.qmd"))
files <- system2("git", c("ls-files", patterns), stdout = TRUE)
options(lintr.linter_file = normalizePath(".lintr"))
lints <- Filter(length, lapply(files, lintr::lint))
for (found in lints) print(found)
cat("lintr:", length(files), "files,", sum(lengths(lints)), "lints\n")
if (!length(files) || length(lints)) quit(status = 1)

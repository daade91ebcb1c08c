# Bringing the engine into the package from a clone without links, as Git makes on Windows.
# bootstrap.R sources this file before a build, so it uses nothing but base R.

engine_parts <- c(
  "data/connect_four.csv", "data/evaluator.noughts", "data/network.noughts", "reports",
  "r/DESCRIPTION", "r/NAMESPACE", "r/R"
)

# Copy the engine from the clone around the working folder to `target`, unless links lead to it.
bundle_engine <- function(target) {
  linked <- "inst/python/noughts"
  whole <- all(file.exists(file.path(linked, "bundled", engine_parts)))
  in_clone <- all(file.exists(file.path("..", c("python/noughts/__init__.py", engine_parts))))
  # An earlier build's copy may be out of date.
  if (whole && !(in_clone && file.exists(file.path(linked, "COPIED")))) {
    return(invisible())
  }
  if (!in_clone) {
    stop(
      "This copy of noughts' r folder lacks the engine, because the clone has no links. ",
      "In the clone, run remotes::install_local(\".\", subdir = \"r\", build = FALSE).",
      call. = FALSE
    )
  }
  unlink(target, recursive = TRUE)
  code <- setdiff(list.files("../python/noughts"), "bundled")
  copy_parts("../python/noughts", code, target)
  copy_parts("..", engine_parts, file.path(target, "bundled"))
  writeLines("Copied from the clone for a build.", file.path(target, "COPIED"))
}

copy_parts <- function(from, parts, to) {
  for (part in parts) {
    inside <- list.files(file.path(from, part), recursive = TRUE)
    files <- if (dir.exists(file.path(from, part))) file.path(part, inside) else part
    files <- files[!grepl("__pycache__|/_output/|^reports/replication", files)]
    for (folder in unique(dirname(file.path(to, files)))) dir.create(folder, FALSE, TRUE)
    stopifnot(file.copy(file.path(from, files), file.path(to, files)))
  }
}

# R runs this while it installs. A configure script would need Rtools on Windows.
if (basename(Sys.getenv("R_PACKAGE_DIR")) == "noughts" && dir.exists("inst/python")) {
  bundle_engine(file.path(Sys.getenv("R_PACKAGE_DIR"), "python", "noughts"))
}

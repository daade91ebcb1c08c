# Starting the engine when R is the host. When Python is the host, none of this runs.

# What the engine needs, apart from the large libraries that are fetched on first use.
python_packages <- c(
  "beautifulsoup4>=4.13", "h5py>=3.11", "jinja2>=3.1", "joblib>=1.4", "liac-arff>=2.5",
  "numba>=0.61", "numpy>=2.0", "openpyxl>=3.1", "pandas>=2.2", "plotnine>=0.15", "psutil>=6",
  "pyarrow>=17", "pyfive>=1.0", "rich>=13", "scikit-learn>=1.6", "scipy>=1.13", "typer>=0.16",
  "gymnasium>=1.1", "bitbully-databases>=0.0.2", "ipython>=7.34"
)
keras_packages <- c("keras>=3.12", "tensorflow>=2.19")
late_packages <- list(
  keras = keras_packages, tensorflow = keras_packages, distributed = "distributed>=2025.1"
)

# reticulate prefers an old r-reticulate environment to its own, even if the variable is unset.
managed_advice <- paste(
  "To have everything fetched instead, restart R and first run",
  "Sys.setenv(RETICULATE_PYTHON = \"managed\")."
)

.onLoad <- function(libname, pkgname) {
  # reticulate must never be loaded inside rpy2: the process would hang at exit.
  if (!isTRUE(getOption("noughts.python_is_host"))) {
    reticulate::py_require(python_packages, python_version = ">=3.11")
  }
}

start_python <- function(call) {
  if (!is.null(the$transport)) {
    return(invisible())
  }
  home <- system.file("python", package = "noughts")
  module <- tryCatch(
    reticulate::import_from_path("noughts.api.dispatch", path = home, convert = FALSE),
    error = function(error) {
      abort_noughts(
        c(
          "The engine did not start.",
          i = "Run `nt_setup()` to see what is missing.", i = managed_advice
        ),
        call, parent = error
      )
    }
  )
  as_bytes <- reticulate::import_builtins(convert = FALSE)$bytes
  module$r_is_host(function(request) serve(reticulate::py_to_r(request)))
  the$adopt <- function(object) reticulate::py_to_r(module$adopt(object))
  dispatch <- module$dispatch
  the$transport <- function(request) reticulate::py_to_r(dispatch(as_bytes(request)))
  reg.finalizer(the, function(env) try(engine("stop_idle_workers"), silent = TRUE), onexit = TRUE)
}

# Add a large library to the Python that reticulate manages. Tells whether it was added.
provide <- function(module) {
  packages <- late_packages[[module]]
  if (is.null(packages) || !is_managed()) {
    return(FALSE)
  }
  cli::cli_inform("Fetching {.pkg {packages}} for Python. The first time takes a while.")
  reticulate::py_require(packages)
  TRUE
}

#' Check the set-up
#'
#' noughts carries its engine, which runs in Python. With no Python configured, reticulate fetches
#' one on first use. `nt_available()` tells whether the engine starts, and `nt_setup()` lists what
#' it needs, with advice for each part that is missing.
#'
#' @returns `nt_available()` returns `TRUE` or `FALSE`. `nt_setup()` returns a tibble with the
#'   columns `part`, `found`, `needed_for` and `advice`.
#' @examplesIf nt_available()
#' nt_setup()
#' @export
nt_available <- function() {
  tryCatch(engine("ping"), error = function(error) FALSE)
}

#' @rdname nt_available
#' @export
nt_setup <- function() {
  has_python <- !is.null(the$transport) ||
    isTRUE(tryCatch(reticulate::py_available(initialize = TRUE), error = function(error) FALSE))
  parts <- rbind(
    setup_rows("Python", has_python, "everything", python_advice()),
    if (has_python) library_rows(python_packages, "everything"),
    if (has_python) library_rows(keras_packages, "networks"),
    setup_rows(
      "Quarto", nzchar(Sys.which(Sys.getenv("QUARTO_PATH", "quarto"))), "reports",
      "Install it from quarto.org, or set QUARTO_PATH."
    )
  )
  # A printed tibble would cut the advice short.
  lacking <- parts[!parts$found, ]
  if (nrow(lacking)) rlang::inform(paste0(lacking$part, " is missing. ", lacking$advice))
  parts
}

setup_rows <- function(part, found, needed_for, advice) {
  found <- unname(found)
  tibble::tibble(part, found, needed_for, advice = ifelse(found, NA_character_, advice))
}

python_advice <- function() {
  if (nzchar(Sys.getenv("RETICULATE_PYTHON"))) {
    return("Unset RETICULATE_PYTHON so that reticulate fetches one, or point it at Python 3.11+.")
  }
  "reticulate could not fetch one. Go online, or set RETICULATE_PYTHON to a Python 3.11+."
}

library_rows <- function(wanted, needed_for) {
  names <- sub("[>=].*", "", wanted)
  modules <- c(
    beautifulsoup4 = "bs4", `bitbully-databases` = "bitbully_databases", ipython = "IPython",
    `liac-arff` = "arff", `scikit-learn` = "sklearn"
  )[names]
  found <- vapply(ifelse(is.na(modules), names, modules), has_module, logical(1))
  pip <- paste0("Run pip install \"", wanted, "\" in that Python. ", managed_advice)
  setup_rows(names, found, needed_for, if (is_managed()) "It is fetched on first use." else pip)
}

is_managed <- function() {
  !isTRUE(getOption("noughts.python_is_host")) && isTRUE(reticulate::py_config()$ephemeral)
}

# Looks for a module without importing it.
has_module <- function(name) {
  if (isTRUE(getOption("noughts.python_is_host"))) {
    return(engine("has_module", name))
  }
  tryCatch(
    !is.null(reticulate::import("importlib.util")$find_spec(name)),
    error = function(error) FALSE
  )
}

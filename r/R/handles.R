# Agents and evaluators live in the engine, and R holds handles to them.
#
# R cannot be told when an object is serialized, by saveRDS(), a cache or a worker. So from the
# start a handle carries what it takes to make its object again: the bytes of a saved file or, for
# one that holds code, the call that made it. A copy uses that the first time that it is needed.

# An environment keeps its identity in a fork, and loses it when it is serialized.
the$session <- new.env(parent = emptyenv())

keeper <- function(id) hold(new.env(parent = emptyenv()), id)

hold <- function(holder, id) {
  holder$id <- id
  holder$session <- the$session
  reg.finalizer(holder, release)
  holder
}

# Tells Python to let go of an object once R has.
release <- function(holder) the$released <- c(the$released, holder$id)

bare_handle <- function(holder) structure(list(), class = "nt_handle", nt_keeper = holder)

live_id <- function(handle) {
  holder <- attr(handle, "nt_keeper")
  if (!identical(holder$session, the$session)) {
    hold(holder, remade(holder))
  }
  holder$id
}

remade <- function(holder) {
  if (is.null(holder$recipe)) {
    abort_noughts(
      c(
        "This agent or evaluator is no longer in memory, and R could not save it.",
        i = "Make it again. To keep one that holds Python code, use `nt_tabulate()` on it first."
      ),
      NULL
    )
  }
  recipe <- holder$recipe
  if (!is.null(holder$file)) recipe[[2]] <- paste0(restored_file(holder$file), holder$file$options)
  # Its notes and warnings were given when it was first made.
  made <- suppressMessages(suppressWarnings(do.call(ask_engine, c(recipe, list(.call = NULL)))))
  attr(made, "nt_id")
}

# Give a new handle its recipe. `made_by` is the engine's call that made it, if there was one.
make_lasting <- function(handle, made_by = NULL) {
  holder <- attr(handle, "nt_keeper")
  wraps <- identical(made_by[[1]], "agent")
  source <- if (wraps) made_by[[2]]
  file <- if (wraps && rlang::is_string(source)) engine("agent_file", source)
  # An agent that only wraps something from R costs nothing to keep, or to make again.
  saved <- if (!wraps || !is.null(file) || is_python(source)) engine("snapshot", handle)
  if (!is.null(saved)) {
    holder$recipe <- list("restore", saved)
  } else if (!is.null(made_by)) {
    recipe <- lapply(made_by, without_python)
    if (!has_python(recipe)) holder$recipe <- recipe
    if (!is.null(file)) holder$file <- kept_file(file, source)
  }
  for (name in names(Filter(function(part) inherits(part, "nt_handle"), unclass(handle)))) {
    inner <- attr(handle[[name]], "nt_keeper")
    inner$recipe <- list("field", bare_handle(holder), name)
  }
  handle
}

is_python <- function(value) inherits(value, "python.builtin.object")

has_python <- function(value) {
  plain <- rlang::is_bare_list(value) || inherits(value, "nt_roster")
  is_python(value) || (plain && any(vapply(value, has_python, logical(1))))
}

# reticulate's objects do not outlive the session, but a Keras model can be kept as its file.
without_python <- function(value) {
  saved <- if (is_python(value)) engine("snapshot", value)
  if (is.null(saved)) {
    return(value)
  }
  bare_handle(list2env(list(recipe = list("restore", saved)), parent = emptyenv()))
}

kept_file <- function(file, source) {
  list(
    path = normalizePath(file), options = substring(source, nchar(file) + 1), bytes = bytes_of(file)
  )
}

bytes_of <- function(path) readBin(path, "raw", file.size(path))

# The file itself, beside those that it imports, unless it has since been edited or moved.
restored_file <- function(file) {
  if (file.exists(file$path) && identical(bytes_of(file$path), file$bytes)) {
    return(file$path)
  }
  path <- file.path(tempfile("noughts"), basename(file$path))
  dir.create(dirname(path))
  writeBin(file$bytes, path)
  path
}

# R's forks do not tell Python, whose TensorFlow and workers have then lost their threads.
notice_fork <- function() {
  started_here <- is.null(the$pid)
  the$pid <- Sys.getpid()
  in_child <- isNamespaceLoaded("parallel") && .Platform$OS.type == "unix" &&
    get("isChild", asNamespace("parallel"))()
  if (!started_here || in_child) engine("notice_fork")
}

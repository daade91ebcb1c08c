# The one way to the engine. A request and its reply are each one serialize()d list, so both
# transports, reticulate and rpy2, carry nothing but bytes and cannot alter a value.

the <- new.env(parent = emptyenv())
the$objects <- new.env(parent = emptyenv()) # R objects that Python holds, by id
the$count <- 0
the$released <- character() # Python objects that R no longer holds

#' Call one of the engine's functions
#'
#' @param .name A name in Python's `noughts.__all__`, or in its `api/r/calls.py`.
#' @param ... Its arguments. Named ones that are `NULL` are left to their defaults.
#' @param .call The user's call, for errors.
#' @noRd
engine <- function(.name, ..., .call = rlang::caller_env()) {
  arguments <- list(...)
  start_python(.call)
  named <- nzchar(rlang::names2(arguments))
  options <- Filter(Negate(is.null), arguments[named])
  request <- list(.name, to_wire(unname(arguments[!named])), to_wire(options))
  reply <- exchange(request)
  if (!is.null(reply$needs) && provide(reply$needs)) {
    reply <- exchange(request)
  }
  for (note in reply$notes) rlang::inform(note, class = "noughts_note")
  for (caution in reply$warnings) rlang::warn(caution, class = "noughts_warning")
  if (isTRUE(reply$interrupted)) rlang::interrupt()
  if (!is.null(reply$error)) abort_noughts(reply$error, .call)
  from_wire(reply$value)
}

exchange <- function(request) {
  released <- the$released
  the$released <- character()
  reply <- unserialize(the$transport(pack(c(request, list(as.list(released))))))
  forget(reply$released)
  reply
}

# Version 2 has no compact forms of vectors, which keeps the reader in Python small.
pack <- function(value) serialize(value, NULL, version = 2)

forget <- function(ids) {
  if (length(ids)) rm(list = unlist(ids), envir = the$objects)
}

abort_noughts <- function(message, call = rlang::caller_env(), ...) {
  rlang::abort(message, class = "noughts_error", call = call, ...)
}

# The default seed comes from R's generator, so set.seed() works.
as_seed <- function(seed, call = rlang::caller_env()) {
  if (is.numeric(seed) && isTRUE(any(seed > 2^53))) {
    abort_noughts("`seed` must be at most 2^53: R cannot hold a larger one exactly.", call)
  }
  if (is.null(seed)) sample.int(.Machine$integer.max, 1) else seed
}

# Name a function or model after the variable that holds it.
as_agent <- function(agent, expression) {
  if (!is.symbol(expression) || is.atomic(agent) || inherits(agent, engine_classes)) {
    return(agent)
  }
  structure(list(agent, as.character(expression)), class = "nt_labelled")
}

as_agents <- function(agents, expression) {
  if (is.character(agents)) agents <- as.list(agents)
  if (!rlang::is_bare_list(agents)) {
    return(if (!is.null(agents)) list(as_agent(agents, expression)))
  }
  written <- if (rlang::is_call(expression, c("list", "c"))) as.list(expression)[-1]
  if (length(written) != length(agents)) written <- vector("list", length(agents))
  pairs <- Map(list, rlang::names2(agents), Map(as_agent, agents, written))
  structure(unname(pairs), class = "nt_roster")
}

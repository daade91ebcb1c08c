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
  value <- from_wire(ask_engine(.name, ..., .call = .call))
  lasts <- inherits(value, c("nt_agent", "nt_evaluator"))
  if (lasts) make_lasting(value, list(.name, ...)) else value
}

ask_engine <- function(.name, ..., .call) {
  arguments <- with_own_game(list(...), .call)
  start_python(.call)
  if (!identical(the$pid, Sys.getpid())) notice_fork()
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
  reply$value
}

# Where a call takes a game and none is given, a board brings its own.
with_own_game <- function(arguments, call) {
  if (!"game" %in% names(arguments) || !is.null(arguments[["game"]])) {
    return(arguments)
  }
  for (value in arguments) {
    if (is_mixed(value)) {
      abort_noughts(
        "This table joins rows from different games. Keep those of one, and give it as `game`.",
        call
      )
    }
    if (inherits(value, "nt_board") && !is.null(attr(value, "game"))) {
      arguments$game <- attr(value, "game")
    }
  }
  arguments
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

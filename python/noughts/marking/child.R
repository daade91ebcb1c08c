# The program that runs one R submission. runner.py describes what it reads and writes.
# It is one expression over the base environment, so a submission's names cannot replace its own.

local(envir = new.env(parent = baseenv()), {
  arguments <- commandArgs(trailingOnly = TRUE)
  caller <- new.env(parent = baseenv())
  for (file in c("dice.R", "caller.R")) sys.source(file.path(arguments[[1]], file), caller)
  options(keep.source = TRUE)
  # In another locale, accented letters would reach the feedback as escapes.
  for (locale in c("C.UTF-8", "en_US.UTF-8")) {
    if (!l10n_info()[["UTF-8"]]) suppressWarnings(Sys.setlocale("LC_CTYPE", locale))
  }
  most_items <- 400
  most_calls <- 60

  # channels.py describes the two ways: pipes, given by their numbers, and files.
  piped <- grepl("^[0-9]+$", arguments[[4]])
  # Each use opens its end afresh, as a submission may call closeAllConnections().
  with_end <- function(address, mode, use) {
    connection <- file(paste0(if (piped) "/dev/fd/", address), mode, raw = TRUE)
    on.exit(close(connection))
    use(connection)
  }

  received <- 0L
  receive <- function() {
    received <<- received + 1L
    address <- paste0(arguments[[4]], if (!piped) received)
    while (!piped && !file.exists(address)) Sys.sleep(0.001)
    with_end(address, "r", function(end) readLines(end, 1))
  }

  send <- function(...) {
    fields <- c(...)
    pairs <- if (length(fields)) paste0("\"", names(fields), "\":", fields, collapse = ",")
    line <- paste0("{", pairs, "}")
    with_end(arguments[[5]], if (piped) "w" else "a", function(end) writeLines(line, end))
  }

  json_text <- function(text, limit = 4000) {
    units <- iconv(enc2utf8(text), "UTF-8", "UTF-16BE", sub = "?", toRaw = TRUE)[[1]]
    bytes <- matrix(as.character(units[seq_len(min(length(units), 2 * limit))]), 2)
    paste0("\"", paste(sprintf("\\u%s%s", bytes[1, ], bytes[2, ]), collapse = ""), "\"")
  }

  json <- function(answer) {
    if (is.null(answer)) {
      return("null")
    }
    answer <- answer[seq_len(min(length(answer), most_items))]
    if (is.list(answer)) {
      items <- vapply(answer, json, "")
      if (is.null(names(answer))) {
        return(paste0("[", paste(items, collapse = ","), "]"))
      }
      return(paste0("{", paste0(lapply(names(answer), json_text), ":", items, collapse = ","), "}"))
    }
    items <- if (is.character(answer)) {
      vapply(answer, json_text, "", limit = 400)
    } else if (is.logical(answer)) {
      tolower(answer)
    } else {
      sub("Inf", "Infinity", sprintf("%.17g", as.numeric(answer)), fixed = TRUE)
    }
    items[is.na(answer)] <- "NaN"
    if (length(items) == 1) items[[1]] else paste0("[", paste(items, collapse = ","), "]")
  }

  # The calls that were made from the submission's own lines, innermost last.
  calls <- list()
  remember_calls <- function(error) calls <<- sys.calls()
  describe_call <- function(call) {
    place <- attr(call, "srcref")
    origin <- attr(place, "srcfile")$filename
    if (identical(origin, arguments[[2]])) {
      sprintf("  %s, line %d: %s", basename(origin), place[[1]], trimws(as.character(place)[[1]]))
    }
  }

  failure <- function(message) {
    lines <- unique(unlist(lapply(utils::tail(calls, most_calls), describe_call)))
    heading <- if (length(lines)) "Traceback (most recent call last):"
    trace <- paste(c(heading, lines, paste("Error:", message)), collapse = "\n")
    c(error = json_text(message), trace = json_text(trace))
  }

  answer <- function(move, word) {
    ends <- seq(2, nchar(word), 2)
    request <- unserialize(as.raw(strtoi(substring(word, ends - 1, ends), 16L)))
    calls <<- list()
    began <- unclass(Sys.time())
    asked <- caller$ask_function(move, request[3], request[[1]], request[[2]])
    reply <- asked$replies[[1]]
    send(
      if (is.null(reply$error)) c(answer = json(reply$answer)) else failure(reply$error),
      board = json(reply$board), draws = json(reply$draws), loose = json(asked$loose),
      seconds = sprintf("%.6f", unclass(Sys.time()) - began)
    )
  }

  serve <- function(move) {
    traced <- function(...) withCallingHandlers(move(...), error = remember_calls)
    while (length(line <- receive())) {
      for (word in strsplit(line, " ")[[1]]) answer(traced, word)
    }
  }

  set.seed(0)
  send()
  loaded <- tryCatch(
    withCallingHandlers(
      caller$load_function(arguments[[2]], arguments[[3]]),
      error = remember_calls
    ),
    error = function(error) send(failure(conditionMessage(error)))
  )
  if (is.list(loaded)) {
    send(parameters = json(caller$parameters_of(loaded$fun)), skipped = json(loaded$skipped))
    serve(loaded$fun)
  }
})

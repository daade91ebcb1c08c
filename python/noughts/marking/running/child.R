# The program that runs one R submission. runner.py describes what it reads and writes.
# It is one expression over the base environment, so a submission's names cannot replace its own.

local(envir = new.env(parent = baseenv()), {
  arguments <- commandArgs(trailingOnly = TRUE)
  caller <- new.env(parent = baseenv())
  for (file in c("dice.R", "reach.R", "caller.R", "adapter.R")) {
    sys.source(file.path(arguments[[1]], file), caller)
  }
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
    connection <- file(paste0(if (piped) "/dev/fd/", address), mode, raw = piped)
    on.exit(close(connection))
    use(connection)
  }

  taken <- 0
  next_bytes <- function(end) {
    seek(end, taken)
    bytes <- readBin(end, "raw", 65536)
    taken <<- taken + length(bytes)
    bytes
  }

  receive <- function() {
    if (piped) {
      return(with_end(arguments[[4]], "r", function(end) readLines(end, 1)))
    }
    line <- raw()
    tries <- 0
    while (!length(line) || line[[length(line)]] != charToRaw("\n")) {
      # A nap lasts 15 ms on Windows, and in a game the next question comes much sooner.
      if ((tries <- tries + 1) > 30) Sys.sleep(0.001)
      line <- c(line, with_end(arguments[[4]], "rb", next_bytes))
    }
    trimws(rawToChar(line))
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
    if (is.numeric(answer) && length(answer) == 1 && is.finite(answer)) { # by far the commonest
      return(sprintf("%.17g", as.numeric(answer)))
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

  from_hex <- function(line) {
    digits <- matrix(match(utf8ToInt(line), utf8ToInt("0123456789abcdef")) - 1L, 2)
    unserialize(as.raw(16L * digits[1, ] + digits[2, ]))
  }

  # The time of day, and the CPU time of R and of the processes that it has waited for.
  clocks <- function() c(unclass(Sys.time()), sum(unclass(proc.time())[-3], na.rm = TRUE))

  # Each reply leaves at once, but for the last, which waits to tell what was seen.
  answer <- function(move, traced, seed, watched, seconds, questions) {
    left <- length(questions)
    fields <- NULL
    spent <- c(0, 0)
    # Only the call is timed, as our looks at what it has changed are not the student's work.
    timed <- function(...) {
      began <- clocks()
      on.exit(spent <<- clocks() - began)
      traced(...)
    }
    each <- function(reply) {
      fields <<- c(
        seconds = sprintf("%.6f", spent[[1]]), cpu = sprintf("%.6f", spent[[2]]),
        if (is.null(reply$error)) c(answer = json(reply$answer)) else failure(reply$error),
        board = json(reply$board), draws = json(reply$draws)
      )
      if ((left <<- left - 1) > 0) send(fields)
      calls <<- list()
    }
    limit <- if (seconds > 0) seconds
    asked <- caller$ask_function(move, questions, seed, watched, limit, each, timed)
    send(fields, seen = json(asked$seen))
  }

  serve <- function(move) {
    traced <- function(...) withCallingHandlers(move(...), error = remember_calls)
    while (length(line <- receive())) do.call(answer, c(move, traced, from_hex(line)))
  }

  # In place of the function's name there may be a course's adapter.
  load <- function(file, entry) {
    if (!startsWith(entry, "adapter=")) {
      return(caller$load_function(file, entry))
    }
    program <- caller$load_program(file)
    start <- caller$load_function(sub("adapter=", "", entry, fixed = TRUE), "start")$fun
    list(fun = caller$adapted(start, list(program$home, program$home)), skipped = program$skipped)
  }

  set.seed(0)
  send()
  if (!length(receive())) quit() # the word to load
  loaded <- tryCatch(
    withCallingHandlers(
      load(arguments[[2]], arguments[[3]]),
      error = remember_calls
    ),
    error = function(error) send(failure(conditionMessage(error)))
  )
  if (is.list(loaded)) {
    send(
      parameters = json(caller$parameters_of(loaded$fun)), skipped = json(loaded$skipped),
      drew = json(caller$drew_as_it_loaded(loaded$fun))
    )
    serve(loaded$fun)
  }
})

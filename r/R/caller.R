# Loading and calling users' move functions. Base R only, so that a bare Rscript can source it.

# Evaluate `code` with R's generator seeded, then put the generator back as it was.
# Returns the value, and whether the generator was used.
with_borrowed_generator <- function(seed, code) {
  state <- function() get0(".Random.seed", globalenv(), inherits = FALSE)
  before <- state()
  on.exit(if (is.null(before)) {
    RNGkind("default", "default", "default")
    rm(".Random.seed", envir = globalenv())
  } else {
    assign(".Random.seed", before, globalenv()) # nolint: object_name_linter.
    sample.int(1, 0) # loads it into the generator, whose own state reticulate writes back later
  })
  set.seed(seed)
  start <- state()
  list(value = code, drew = !identical(start, state()))
}

# A fresh environment for a user's file, in which quit() is an error and not the end of R.
guest_environment <- function() {
  refuse <- function(save = "default", status = 0, ...) {
    stop(errorCondition("quit() was called.", class = "noughts_quit", status = status))
  }
  new.env(parent = list2env(list(quit = refuse, q = refuse), parent = globalenv()))
}

# Parse a file in UTF-8 or Windows-1252, in any locale. source() would stop silently at the first
# letter that it cannot convert.
parse_file <- function(path) {
  lines <- readLines(path, warn = FALSE)
  lines <- iconv(lines, if (all(validUTF8(lines))) "UTF-8" else "CP1252", "UTF-8", sub = "?")
  lines <- sub("^\ufeff", "", lines)
  origin <- if (getOption("keep.source")) srcfilecopy(path, lines) else path
  parse(text = lines, srcfile = origin, encoding = "UTF-8")
}

load_move_function <- function(path) {
  home <- guest_environment()
  code <- parse_file(path)
  before <- setwd(dirname(path)) # so that it finds the files beside it
  on.exit(setwd(before))
  with_borrowed_generator(0, eval(code, home))
  move <- get0("move", home, inherits = FALSE)
  if (!is.function(move)) {
    stop("it must define move(board) or move(board, player).", call. = FALSE)
  }
  move
}

# A second argument gets the player, unless it has a default and another purpose.
takes_player <- function(fun) {
  parameters <- formals(args(fun))
  if (length(parameters) < 2 || "..." %in% names(parameters)[1:2]) {
    return(FALSE)
  }
  required <- is.symbol(parameters[[2]]) && !nzchar(as.character(parameters[[2]]))
  required || names(parameters)[[2]] %in% c("player", "mark", "me", "turn")
}

# Ask about each row of `boards` in turn. `answers` stops short at the first error.
ask_function <- function(fun, boards, players, seed) {
  answers <- vector("list", nrow(boards))
  done <- 0L
  with_player <- takes_player(fun)
  asked <- with_borrowed_generator(seed, tryCatch(
    for (row in seq_len(nrow(boards))) {
      board <- as.numeric(boards[row, ])
      answer <- if (with_player) fun(board, as.numeric(players[[row]])) else fun(board)
      answers[row] <- list(plain_answer(answer))
      done <- row
    },
    error = conditionMessage
  ))
  list(answers = answers[seq_len(done)], drew = asked$drew, error = asked$value)
}

# A bare vector. A matrix of the board's shape is read row by row, as boards are.
plain_answer <- function(answer) {
  if (is.list(answer)) answer <- unlist(answer)
  if (is.matrix(answer)) answer <- t(answer)
  if (is.null(answer) || is.numeric(answer) || is.logical(answer)) {
    return(as.vector(answer))
  }
  if (is.atomic(answer)) as.character(answer) else paste0("a ", class(answer)[[1]])
}

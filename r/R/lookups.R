# The article's functions are called in tight loops, so they look the rules up in tables that the
# engine writes once. Anything but a plain board goes to the engine, which reads it or says why not.

cell_columns <- stats::setNames(1:9, paste0("X", 1:9))
cell_values <- c(0, 1, 2)
cell_weights <- 3^(0:8)

rule_tables <- function() {
  if (is.null(the$rules)) the$rules <- engine("article_tables", .call = NULL)
  the$rules
}

is_plain_board <- function(board) {
  is.numeric(board) && length(board) == 9L && is.null(dim(board)) &&
    (!is.object(board) || inherits(board, "nt_board"))
}

# A board's row in the tables.
place_of <- function(board, call = sys.frame(sys.parent())) {
  place <- if (is_plain_board(board)) 1 + sum((match(board, cell_values) - 1) * cell_weights)
  if (is.null(place) || is.na(place)) {
    return(place_of(engine("article_board", board, .call = call)))
  }
  place
}

free_cells <- function(place) {
  tables <- rule_tables()
  tables$choices[[tables$choice[[place]]]]
}

is_among <- function(value, allowed) {
  is.numeric(value) && length(value) == 1L && !is.object(value) && !is.na(match(value, allowed))
}

# The board after each move of a random game.
random_places <- function() {
  tables <- rule_tables()
  place <- 1L
  places <- integer()
  while (is.na(tables$winners[[place]])) {
    place <- tables$following[[place, one_of(tables$choices[[tables$choice[[place]]]])]]
    places <- c(places, place)
  }
  places
}

# sample() would read a single number as a range.
one_of <- function(cells) if (length(cells) > 1) cells[[sample.int(length(cells), 1)]] else cells

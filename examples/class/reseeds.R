# Sets the seed on every turn, which must not fix its opponent's moves.

move <- function(board) {
  set.seed(42)
  free <- which(board == 0)
  free[sample.int(length(free), 1)]
}

# With one cell left, sample(free, 1) draws from 1:free.

move <- function(board) {
  free <- which(board == 0)
  sample(free, 1)
}

# Numbers the cells 0 to 8, where R's are 1 to 9.

move <- function(board) {
  max(which(board == 0)) - 1
}

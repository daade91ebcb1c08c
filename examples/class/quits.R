# Resigns by ending R when the centre and the corners are all taken.

move <- function(board) {
  for (cell in c(5, 1, 3, 7, 9)) {
    if (board[cell] == 0) {
      return(cell)
    }
  }
  quit(save = "no")
}

# Wins, blocks, or returns every free cell for the marker to choose among. It prints as it goes.

lines <- rbind(1:3, 4:6, 7:9, c(1, 4, 7), c(2, 5, 8), c(3, 6, 9), c(1, 5, 9), c(3, 5, 7))

completing <- function(board, player) {
  nearly <- lines[rowSums(matrix(board[lines] == player, ncol = 3)) == 2, ]
  unique(nearly[board[nearly] == 0])
}

move <- function(board, player) {
  cat("Thinking about", board, "\n")
  for (cells in list(completing(board, player), completing(board, 3 - player))) {
    if (length(cells) > 0) {
      return(cells)
    }
  }
  which(board == 0)
}

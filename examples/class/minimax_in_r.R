# The algorithm of minimax.py, so it gets the same grade.

lines <- rbind(1:3, 4:6, 7:9, c(1, 4, 7), c(2, 5, 8), c(3, 6, 9), c(1, 5, 9), c(3, 5, 7))
known <- rep(NA_real_, 3^9)

score <- function(cell, board, player) {
  board[cell] <- player
  key <- sum(board * 3^(0:8))
  if (is.na(known[key])) {
    own <- board == player
    known[key] <<- if (any(own[lines[, 1]] & own[lines[, 2]] & own[lines[, 3]])) {
      1
    } else if (all(board != 0)) {
      0
    } else {
      -max(vapply(which(board == 0), score, 0, board, 3 - player))
    }
  }
  known[key]
}

move <- function(board, player) {
  free <- which(board == 0)
  free[which.max(vapply(free, score, 0, board, player))]
}

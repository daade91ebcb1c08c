"""Raises an error once the centre and the corners are all taken."""


def favourites(board):
    return [cell for cell in (4, 0, 2, 6, 8) if board[cell] == 0]


def move(board):
    return favourites(board)[0]

"""Numbers the cells 1 to 9, where Python's are 0 to 8."""


def move(board):
    return max(cell for cell in range(1, 10) if board[cell - 1] == 0)

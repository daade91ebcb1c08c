"""A Connect Four agent as Kaggle's ConnectX takes it. It looks two moves ahead."""

ROWS, COLUMNS = 6, 7
FROM_THE_CENTRE = (3, 2, 4, 1, 5, 0, 6)


def landing_row(board, column):
    """Give the row where a disc would come to rest, or -1 if the column is full."""
    return board[column::COLUMNS].count(0) - 1


def would_win(board, row, column, mark):
    """Tell whether a disc in this cell would make four in a row."""
    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
        length = 1
        for sign in (1, -1):
            r, c = row + sign * down, column + sign * right
            while 0 <= r < ROWS and 0 <= c < COLUMNS and board[r * COLUMNS + c] == mark:
                length += 1
                r, c = r + sign * down, c + sign * right
        if length >= 4:
            return True
    return False


def agent(observation, configuration):
    """Win, or block, or take the most central column that does not open a win for the other."""
    board, me = observation.board, observation.mark
    moves = [(landing_row(board, c), c) for c in FROM_THE_CENTRE if board[c] == 0]
    for mark in (me, 3 - me):
        for row, column in moves:
            if would_win(board, row, column, mark):
                return column
    for row, column in moves:
        if row == 0 or not would_win(board, row - 1, column, 3 - me):
            return column
    return moves[0][1]

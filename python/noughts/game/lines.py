"""The rules as kernels over boards (n, cells) and winning lines (lines, k). Nothing is checked."""

import numpy as np

from noughts.base.compiled import Array, inline, kernel

EMPTY, X, O = 0, 1, 2  # noqa: E741
DRAW, PLAYING = 0, -1
SEATS = {X: "X", O: "O"}

# Why a board cannot arise in play, by the code that `faults` gives it.
FAULTS = (
    "",
    "X moves first, so X has as many marks as O, or one more",
    "both players have a line",
    "play went on after the game was won",
)


@inline
def _owner(board: Array, lines: Array, line: int) -> int:
    mark: int = board[lines[line, 0]]
    for step in range(1, lines.shape[1]):
        if board[lines[line, step]] != mark:
            mark = EMPTY
            break
    return mark


@kernel
def winners(boards: Array, lines: Array) -> Array:
    """Give X, O, DRAW or PLAYING for each board."""
    result = np.empty(len(boards), np.int8)
    for row in range(len(boards)):
        board = boards[row]
        winner = DRAW
        for mark in board:
            if mark == EMPTY:
                winner = PLAYING
                break
        for line in range(len(lines)):
            owner = _owner(board, lines, line)
            if owner != EMPTY:
                winner = owner
                if owner == X:
                    break
        result[row] = winner
    return result


@kernel
def faults(boards: Array, lines: Array) -> Array:
    """Give each board's index into FAULTS: 0 where a game can reach it."""
    result = np.zeros(len(boards), np.int8)
    through = np.zeros(boards.shape[1], np.int32)
    for row in range(len(boards)):
        board = boards[row]
        lead = complete = owners = shared = 0
        for cell in range(len(board)):
            lead += int(board[cell] == X) - int(board[cell] == O)
            through[cell] = 0
        for line in range(len(lines)):
            owner = _owner(board, lines, line)
            if owner != EMPTY:
                owners |= owner
                complete += 1
                for cell in lines[line]:
                    through[cell] += 1
                    shared = max(shared, through[cell])
        if lead < 0 or lead > 1:
            result[row] = 1
        elif owners == X | O:
            result[row] = 2
        # The winner moved last, and that one move made every line.
        elif complete and (owners != O - lead or shared < complete):
            result[row] = 3
    return result


@inline
def _gaps(board: Array, lines: Array, line: int, player: int) -> tuple[int, int, int]:
    """Count a line's empty cells and give the last two. A blocked line counts as having none."""
    count, last, previous = 0, 0, 0
    for step in range(lines.shape[1]):
        cell = lines[line, step]
        if board[cell] == EMPTY:
            count, last, previous = count + 1, cell, last
        elif board[cell] != player:
            count = 0
            break
    return count, last, previous


@kernel
def winning_moves(boards: Array, players: Array, lines: Array) -> Array:
    """Mask the cells that complete a line for each board's player."""
    result = np.zeros(boards.shape, np.bool_)
    for row in range(len(boards)):
        board = boards[row]
        for line in range(len(lines)):
            count, cell, _ = _gaps(board, lines, line, players[row])
            if count == 1:
                result[row, cell] = True
    return result


def movers(boards: Array) -> Array:
    """Give the player whose turn it is on each board."""
    return np.asarray(X + np.count_nonzero(boards, axis=-1) % 2, dtype=np.int8)


def other(players: Array) -> Array:
    """Give each player's opponent."""
    return np.asarray(X + O - players, dtype=np.int8)


def successors(boards: Array, players: Array) -> tuple[Array, Array, Array]:
    """Play every empty cell: gives each new board's parent row, its cell, and the new boards."""
    parents, cells = np.nonzero(boards == EMPTY)
    children = boards[parents]
    children[np.arange(len(children)), cells] = players[parents]
    return parents, cells, children


def board_keys(boards: Array) -> Array:
    """Give each board a value that sorts, and that only an equal board shares."""
    cells = boards.shape[1]
    if cells <= 39:  # 3**39 fits an int64, and integers sort far faster than rows
        return np.asarray(boards @ 3 ** np.arange(cells, dtype=np.int64))
    return np.ascontiguousarray(boards).view(f"V{cells}").ravel()


def distinct(boards: Array) -> tuple[Array, Array]:
    """Give the different boards of a batch, and each row's index among them."""
    _, first, inverse = np.unique(board_keys(boards), return_index=True, return_inverse=True)
    return boards[first], inverse

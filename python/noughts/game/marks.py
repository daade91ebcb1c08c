"""Marks, seats and results, and what is true of boards (n, cells) under any rules."""

import numpy as np

from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError, shown

EMPTY, X, O = 0, 1, 2  # noqa: E741
DRAW, PLAYING = 0, -1
SEATS = {X: "X", O: "O"}


def seats_of(seat: object) -> tuple[int, ...]:
    """Read a user's choice of seat: X or 1, O or 2, or both."""
    named = {"x": (X,), "1": (X,), "o": (O,), "2": (O,), "both": (X, O)}
    written = str(seat).strip().lower().removesuffix(".0")
    if written not in named:
        raise NoughtsError(f"seat must be 'X', 'O' or 'both', not {shown(seat)}.")
    return named[written]


def movers(boards: Array) -> Array:
    """Give the player whose turn it is on each board."""
    return np.asarray(X + np.count_nonzero(boards, axis=-1) % 2, dtype=np.int8)


def other(players: Array) -> Array:
    """Give each player's opponent."""
    return np.asarray(X + O - players, dtype=np.int8)


def board_keys(boards: Array) -> Array:
    """Give each board a value that sorts, and that only an equal board shares."""
    cells = boards.shape[1]
    if cells <= 39:  # 3**39 fits an int64, and integers sort far faster than rows
        return np.asarray(boards @ 3 ** np.arange(cells, dtype=np.int64))
    return np.ascontiguousarray(boards).view(f"V{cells}").ravel()


def distinct(boards: Array) -> tuple[Array, Array]:
    """Give the different boards of a batch, and each row's index among them."""
    keys, inverse = np.unique(board_keys(boards), return_inverse=True)
    rows = np.empty(len(keys), np.intp)  # any of equal rows will do, and the first is slow to find
    rows[inverse] = np.arange(len(boards))
    return boards[rows], inverse

"""Two simple agents with known exact rates, compiled as a user might compile them.

Each wins if it can and otherwise blocks, on the lowest such cell. Failing that, `Lowest` takes the
lowest legal cell, and `Lines` the one with the most promising lines through it. They do not know
gravity.
"""

import numba
import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from noughts.game.geometry import lines_of


@numba.njit
def urgent(own, theirs, lines):
    """The cells, as bits, that complete a line of `own`."""
    cells = 0
    for line in lines:
        gap = line & ~own
        cells |= gap if gap & (gap - 1) == 0 else 0
    return cells & ~theirs


@numba.njit
def promising(board, me, lines):
    scores = np.zeros(len(board), np.int64)
    for line in lines:
        own = theirs = 0
        for cell in line:
            own, theirs = own + (board[cell] == me), theirs + (board[cell] == 3 - me)
        for cell in line:  # the 1 breaks ties by the number of lines
            scores[cell] += 1 + 100 * (4**own * (theirs == 0) + 4**theirs * (own == 0))
    return np.argmax(scores * (board == 0))


@numba.njit
def choose(boards, lines, masks, by_lines):
    policy = np.zeros(boards.shape, np.bool_)
    for row in range(len(boards)):
        x = o = lead = 0
        for cell in range(boards.shape[1]):
            mark = boards[row, cell]
            x, o, lead = (
                x | (mark & 1) << cell,
                o | (mark >> 1) << cell,
                lead + (mark & 1) - (mark >> 1),
            )
        own, theirs = (o, x) if lead else (x, o)
        cells = urgent(own, theirs, masks) or urgent(theirs, own, masks)
        if by_lines and not cells:
            policy[row, promising(boards[row], 1 + lead, lines)] = True
        else:
            policy[row, trailing_zeros(cells or ~(x | o))] = True
    return policy


class Lowest:
    name, by_lines = "lowest", False

    def __init__(self):
        self.asked = 0

    def policy(self, boards, game):
        self.asked += len(boards)
        lines = lines_of(game)
        return choose(boards, lines, (1 << lines).sum(axis=1), self.by_lines)


class Lines(Lowest):
    name, by_lines = "lines", True

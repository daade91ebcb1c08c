"""The lines that each player has begun, and that the other has not yet blocked."""

import numpy as np

from noughts.base.compiled import Array, kernel
from noughts.game.geometry import Settings, lines_of
from noughts.game.marks import EMPTY, O, X

MOST_GAPS = 2


def begun_lines(boards: Array, game: Settings) -> Array:
    """Count such lines through each empty cell, (n, 2, MOST_GAPS, cells).

    The second axis is X and then O. The third is lines that lack one mark, and then two.
    """
    return _begun_lines(lines_of(game), np.ascontiguousarray(boards))


@kernel
def _begun_lines(lines: Array, boards: Array) -> Array:
    counts = np.zeros((len(boards), 2, MOST_GAPS, boards.shape[1]), np.uint8)
    length = lines.shape[1]
    for row in range(len(boards)):
        for line in range(len(lines)):
            crosses = 0
            noughts = 0
            for step in range(length):
                crosses += boards[row, lines[line, step]] == X
                noughts += boards[row, lines[line, step]] == O
            gaps = length - crosses - noughts
            if (crosses > 0) == (noughts > 0) or not 1 <= gaps <= MOST_GAPS:
                continue
            for step in range(length):
                cell = lines[line, step]
                if boards[row, cell] == EMPTY:
                    counts[row, int(noughts > 0), gaps - 1, cell] += 1
    return counts

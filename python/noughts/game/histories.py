"""An order of moves that leads to a board."""

import numpy as np
from numpy.random import Generator

from noughts.base.compiled import Array
from noughts.game.boards import legal_cells
from noughts.game.geometry import Settings
from noughts.game.lines import X


def some_history(board: Array, game: Settings, start: list[int], rng: Generator) -> list[int]:
    """Go on at random from the moves in `start` to an unfinished board. Gives [] if none does."""
    dead_ends: set[frozenset[int]] = set()

    def onward(moves: list[int]) -> list[int]:
        so_far = np.zeros_like(board)
        so_far[moves] = board[moves]
        if np.array_equal(so_far, board):
            return moves
        if frozenset(moves) not in dead_ends:
            own = legal_cells(so_far, game) & (board == X + len(moves) % 2)
            for cell in rng.permutation(np.flatnonzero(own)).tolist():
                if found := onward([*moves, cell]):
                    return found
            dead_ends.add(frozenset(moves))
        return []

    return onward(start)

"""Random play that seldom misses a win or a block, and so reaches positions worth asking about."""

import numpy as np
from numpy.random import Generator

from noughts.base.compiled import Array
from noughts.game.boards import holding_moves, legal_cells, winning_moves
from noughts.game.geometry import Settings
from noughts.game.marks import movers

_CARELESS = 0.05  # the share of moves that take no heed of a threat


def careful_moves(boards: Array, game: Settings, rng: Generator) -> Array:
    """Draw a cell to play on each unfinished board."""
    sound = wins_or_holds(boards, game)
    careful = sound.any(axis=1) & (rng.random(len(boards)) > _CARELESS)
    choices = np.where(careful[:, None], sound, legal_cells(boards, game))
    totals = choices.cumsum(axis=1, dtype=np.int16)
    return np.asarray((totals > rng.integers(totals[:, -1:])).argmax(axis=1))


def wins_or_holds(boards: Array, game: Settings) -> Array:
    """Mask the moves that win at once or, if there is none, those that do not lose at once."""
    wins = winning_moves(boards, movers(boards), game)
    return np.where(wins.any(axis=1, keepdims=True), wins, holding_moves(boards, game))

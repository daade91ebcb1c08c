"""Boards to try a reading on."""

import numpy as np

from noughts.agents.base import draw_moves, evenly
from noughts.base.compiled import Array
from noughts.base.seeds import generator
from noughts.game.boards import legal_cells, winners
from noughts.game.lines import PLAYING, distinct, movers
from noughts.game.rules import Game


def random_boards(game: Game) -> Array:
    """Give the different unfinished boards of a fixed set of random games."""
    rng, seen = generator(0), []
    boards = np.zeros((min(400, 20_000 // game.cells), game.cells), np.int8)
    while len(boards := boards[winners(boards, game) == PLAYING]):
        seen.append(boards.copy())
        cells = draw_moves(evenly(legal_cells(boards, game)), rng)
        boards[np.arange(len(boards)), cells] = movers(boards)
    return distinct(np.concatenate(seen))[0]

"""Moves that lower a position's true value."""

import numpy as np
import pandas as pd

from noughts.base.compiled import Array
from noughts.game.lines import SEATS, movers
from noughts.game.notation import board_texts, move_texts
from noughts.game.positions import graph_of
from noughts.game.rules import Game

VALUE_NAMES = np.array(["loss", "draw", "win"])
FORFEIT_WORD = "forfeit"


def move_costs(boards: Array, game: Game, *, forfeit: bool = False) -> Array:
    """Give the score that each move gives away under best play: 0, 1/2 or 1. (n, cells).

    With `forfeit`, a last column has the cost of giving no move.
    """
    values = _move_values(boards, game)[:, : game.cells + forfeit]
    return np.asarray(np.where(values >= -1, values.max(axis=1, keepdims=True) - values, 0) / 2)


def _move_values(boards: Array, game: Game) -> Array:
    return np.column_stack([graph_of(game).move_values(boards), np.full(len(boards), -1, np.int8)])


def describe_moves(boards: Array, cells: Array, game: Game) -> pd.DataFrame:
    """Tabulate a move on each board: seat, board, move, better, before, after and cost.

    The cell after the last stands for a forfeit.
    """
    values = _move_values(boards, game)
    before, after = values.max(axis=1, initial=-1), values[np.arange(len(cells)), cells]
    better = np.where(values[:, :-1] == before[:, None], np.arange(game.cells), -1)
    texts = {
        "seat": np.array(["", *SEATS.values()])[movers(boards)],
        "board": board_texts(boards, game.cols),
        "move": np.array([*game.names, FORFEIT_WORD])[cells],
        "better": move_texts(better, game.names),
        "before": VALUE_NAMES[before + 1],
        "after": VALUE_NAMES[after + 1],
    }
    return pd.DataFrame(texts, dtype="str").assign(cost=(before - after) / 2)

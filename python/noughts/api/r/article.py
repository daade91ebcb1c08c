"""The engine's side of the evaluator article's R functions.

Like the originals, they accept either player on any 3x3 board, and return doubles.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pandas as pd

from noughts.agents.chooser import Chooser
from noughts.api.catalogue import bundled_evaluator
from noughts.api.simulating import simulate
from noughts.base.checks import flag, whole
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError, shown
from noughts.game import lines
from noughts.game.notation import board_texts, cell_columns
from noughts.game.parsing import parse_boards
from noughts.game.rules import Game, cell_index, lines_of
from noughts.learning.encoding import one_hot
from noughts.learning.evaluator import Evaluator, output_width
from noughts.learning.networks import is_keras_model
from noughts.simulation.games import replay

GAME = Game()


def _board(value: object) -> Array:
    board = parse_boards(value, GAME.rows, GAME.cols).ravel()
    if len(board) != GAME.cells:
        raise NoughtsError(f"Expected one board, but {len(board) // GAME.cells} arrived.")
    return board


def _text(board: Array) -> str:
    return board_texts(board[None], GAME.cols)[0]


def _move(value: object, player: object, move: object) -> Array:
    board, cell = _board(value), cell_index(GAME, move, first=1)
    if board[cell]:
        owner = lines.SEATS[board[cell]]
        raise NoughtsError(
            f"{GAME.names[cell]} cannot be played on {_text(board)}: {owner} has taken it."
        )
    board[cell] = whole(player, "player", most=2)
    return board.astype(np.float64)


def _winner(value: object) -> float | None:
    winner = lines.winners(_board(value)[None], lines_of(GAME))[0]
    return None if winner == lines.PLAYING else float(winner)


def _history(seed: int) -> dict[str, Array]:
    games = simulate(1, seed=seed)
    boards = np.vstack([np.full(GAME.cells, np.nan), replay(games)[0]])
    columns = dict(zip(cell_columns(GAME.cells), boards.T, strict=True))
    return columns | {"winner": np.full(len(boards), float(games.winners[0]))}


def _one_hot(cells: Array) -> Array:
    numbers = pd.DataFrame(cells).apply(pd.to_numeric, errors="coerce").to_numpy(np.float64)
    missing = pd.isna(cells)
    for value in cells[~missing & ~np.isin(numbers, (0, 1, 2))][:1]:
        raise NoughtsError(f"A cell holds {shown(value)}. Use 0 for empty, 1 for X and 2 for O.")
    return np.where(missing.repeat(2, axis=1), np.nan, one_hot(numbers))


def _as_evaluator(model: object) -> Evaluator | None:
    if isinstance(model, Evaluator):
        return model if model.game == GAME else None
    try:
        fits = is_keras_model(model) and output_width(model, GAME) == 3
    except NoughtsError:
        return None
    return Evaluator(model, GAME) if fits else None


@lru_cache(maxsize=8)
def _chooser(model: object, style: str) -> Chooser:
    """Kept between calls, so that a game costs table look-ups instead of calls to Keras."""
    return Chooser(_as_evaluator(model) or bundled_evaluator(), style=style)


def _forecast(board: object, model: object) -> Array:
    evaluator = bundled_evaluator() if model is None else _as_evaluator(model)
    if evaluator is None:
        raise NoughtsError(
            "model must come from nt_train_evaluator(), or be a Keras model with 18 inputs "
            "and 3 outputs."
        )
    return evaluator.forecast(_board(board)[None]).ravel()


def _best_cells(value: object, player: object, style: object, model: object) -> Array:
    board, players = _board(value), np.array([whole(player, "player", most=2)], np.int8)
    if board.all():
        raise NoughtsError(f"There is no move to make on {_text(board)}")
    return np.flatnonzero(_chooser(model, str(style)).choose_for(board[None], players)) + 1


def _game(ai_on: object, style: object, model: object, seed: int) -> float:
    x = _chooser(model, str(style)) if flag(ai_on, "ai_on") else "random"
    return float(simulate(1, x=x, seed=seed).winners[0])


CALLS: dict[str, Callable[..., object]] = {
    "article_move": _move,
    "article_free_cells": lambda board: np.flatnonzero(_board(board) == lines.EMPTY) + 1,
    "article_winner": _winner,
    "article_grid": lambda board: _board(board).reshape(GAME.rows, GAME.cols).astype(np.float64),
    "article_history": _history,
    "article_one_hot": _one_hot,
    "article_forecast": _forecast,
    "article_best_cells": _best_cells,
    "article_game": _game,
}

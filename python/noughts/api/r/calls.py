"""What R calls besides the public functions: methods, with R's indices and missing values."""

import contextlib
import importlib.util
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from noughts.api.playing import interactive_game
from noughts.api.r import article, copies, environments, reports
from noughts.api.reading import read_games
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError, shown
from noughts.base.seeds import generator, resolve_seed
from noughts.base.workers import stop_idle_workers
from noughts.bridges.r import guests
from noughts.bridges.r.from_r import Roster
from noughts.game.marks import PLAYING
from noughts.game.notation import cell_columns
from noughts.game.parsing import BoardLike
from noughts.game.rules import Game, GameLike, cell_index
from noughts.intake.seating import Named, seated
from noughts.learning.encoding import feature_names
from noughts.learning.keras.evaluator import Evaluator
from noughts.learning.keras.networks import load_keras
from noughts.reporting.figures import figure_of
from noughts.reporting.ggplot2 import for_r
from noughts.simulation.games import Games, game_of, with_game
from noughts.simulation.interactive import InteractiveGame

GAME_COLUMNS = ["game", "x", "o", "moves", "winner"]


def restored(value: Any) -> Any:
    """Turn back into the engine's own types what R holds as a list or a tibble."""
    if isinstance(value, Roster):
        return [Named(name, source) for name, source in value]
    if isinstance(value, pd.DataFrame) and "game" in value.attrs:
        if list(value.columns) == GAME_COLUMNS:
            with contextlib.suppress(NoughtsError):  # an edited table is for its reader to judge
                return read_games(value, game=game_of(value, None))
    return value


def _rule(name: str, boards: object, *, game: Game | None = None) -> object:
    return getattr(game_of(boards, game), name)(boards)


def _winner(boards: BoardLike, *, game: Game | None = None) -> pd.Series:
    winners = pd.Series(np.atleast_1d(game_of(boards, game).winner(boards)), dtype="Int8")
    return winners.mask(winners == PLAYING)


def _board(board: BoardLike | None, *, game: Game | None = None) -> object:
    game = game_of(board, game)
    return _on(game, game.board(board))


def _move(board: BoardLike, move: object, *, game: Game | None = None) -> object:
    game = game_of(board, game)
    cells = game.board(board)
    return _on(game, game.play(cells, cell_index(game, move, first=1, board=cells)))


def _on(game: Game, cells: Array) -> dict[str, object]:
    return {"cells": cells, "game": None if game == Game() else game}


def _figure(
    result: object,
    *,
    kind: str | None = None,
    board: BoardLike | None = None,
    game: GameLike | None = None,
    seed: int | None = None,
) -> object:
    """A table of games may have gained or lost columns."""
    if isinstance(result, pd.DataFrame) and {"moves", "winner"} <= set(result.columns):
        result = read_games(result, game=game_of(result, game))
    return for_r(figure_of(result, kind, board, game, seed))


def _policy(
    source: object, boards: BoardLike, *, game: Game | None = None, seed: int
) -> pd.DataFrame:
    (player,), game = seated([source], game)
    policy = player.policy(boards, game, rng=generator(resolve_seed(seed)))
    return pd.DataFrame(np.atleast_2d(policy), columns=game.names)


def _predict(evaluator: Evaluator, boards: BoardLike) -> pd.DataFrame:
    return pd.DataFrame(np.atleast_2d(evaluator.predict(boards)), columns=["draw", "X", "O"])


def _positions(source: object, *, game: Game | None = None) -> pd.DataFrame:
    if isinstance(source, Game):
        table = pd.DataFrame(source.positions(), columns=cell_columns(source.cells))
        return with_game(table, source).assign(winner=_winner(table, game=source))
    if not isinstance(source, Games | pd.DataFrame):
        raise NoughtsError(f"Expected games or a board from nt_game(), not {shown(source)}.")
    return read_games(source, game=game).positions()


def _respond(table: InteractiveGame, line: str | None) -> dict[str, object]:
    text = table.begin() if line is None else table.respond(line)
    return {"text": text, "prompt": table.prompt, "winner": table.winner}


def _need_keras() -> None:
    """Loading Keras takes seconds, so it is tried only for its error, which has R fetch it."""
    if not all(map(importlib.util.find_spec, ("keras", "tensorflow"))):
        load_keras()


CALLS: dict[str, Callable[..., object]] = {
    "stop_idle_workers": stop_idle_workers,
    "ping": lambda: True,
    "has_module": lambda name: importlib.util.find_spec(name) is not None,
    "need_keras": _need_keras,
    "rule": _rule,
    "winner": _winner,
    "board": _board,
    "move": _move,
    "policy": _policy,
    "predict": _predict,
    "positions": _positions,
    "feature_names": feature_names,
    "figure": _figure,
    "field": lambda thing, name: getattr(thing, name),
    "snapshot": copies.snapshot,
    "restore": copies.restore,
    "agent_file": copies.agent_file,
    "notice_fork": copies.notice_fork,
    "set_aside": guests.set_aside,
    "copy_board": lambda source, table: table.attrs.update(source.attrs),
    "interactive_game": interactive_game,
    "respond": _respond,
    **reports.CALLS,
    **article.CALLS,
    **environments.CALLS,
}

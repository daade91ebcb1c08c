"""Reading a source through its three stages: opening, layout and meaning."""

import os
import re
from dataclasses import replace

import numpy as np
import pandas as pd

from noughts.base.errors import NoughtsError, shown, warn
from noughts.base.paths import PathLike
from noughts.files.reading.contents import read_as
from noughts.files.reading.layout.columns import assigned, implied_game, told_columns, with_own_game
from noughts.files.reading.layout.header import tabled
from noughts.files.reading.meaning.boards import Options
from noughts.files.reading.opening.sources import opened
from noughts.game.columns import is_columns
from noughts.game.rules import Game, GameLike, checked_game
from noughts.simulation.games import Games

Source = PathLike | pd.DataFrame | Games


def is_position(value: object) -> bool:
    """Tell one board or several from a file, a table or an agent."""
    if isinstance(value, str):
        written = is_columns(value) or re.fullmatch(r"[-XOxo._ /\r\n]{2,}", value)
        return bool(written) and not os.path.isfile(value)
    return isinstance(value, list | tuple | np.ndarray | pd.Series)


def read_training_data(source: Source, *, game: GameLike | None = None) -> Games | pd.DataFrame:
    """Read games if the source lists moves, and otherwise positions."""
    return read(source, "games or positions", Options(checked_game(game)))


def read(
    source: Source,
    wanted: str,
    options: Options,
    columns: object = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Games | pd.DataFrame:
    """Read a source as "games", "positions" or "games or positions"."""
    told = told_columns(columns)
    for name, value in (("sheet", sheet), ("encoding", encoding)):
        if not isinstance(value, str | None):
            raise NoughtsError(f"{name} must be a name, not {shown(value)}.")
    found = opened(source, sheet=sheet, encoding=encoding)
    if isinstance(found, Games):
        if options.game not in (None, found.game):
            raise NoughtsError(f"These games were played on {found.game}, not on {options.game}.")
        return found
    names = [name for some in told.values() for name in some]
    table = tabled(found, {*names, *":".join(names).split(":")} - {""})
    table = with_own_game(table, options.game)
    known = table.game or options.game or implied_game(table)
    game = known or Game()
    table = assigned(table, told, game) if told else table
    result = read_as(wanted, table, game, replace(options, game=known))
    for note in found.notes:
        warn(note)
    return result


def as_games_if_listed(data: Games | pd.DataFrame, game: GameLike | None) -> Games | pd.DataFrame:
    """Take a table with a row for each game, and no boards, as games."""
    if not isinstance(data, pd.DataFrame):
        return data
    if "moves" not in data or "board" in data or "X1" in data:
        return data
    return read(data, "games", Options(checked_game(game)))

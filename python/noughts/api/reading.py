"""Reading people's games and positions, and reviewing the games."""

import warnings
from collections.abc import Callable
from typing import TypeVar

import pandas as pd

from noughts.analysis.review import Review, review_games
from noughts.api.agents import checked_game
from noughts.base.checks import flag, whole
from noughts.base.errors import NoughtsError, shown
from noughts.base.paths import PathLike
from noughts.files.reading.contents import as_either, as_games, as_positions
from noughts.files.reading.positions import Options
from noughts.files.reading.sheet import Sheet
from noughts.files.reading.sources import opened
from noughts.files.reading.symbols import given_meaning
from noughts.game.rules import Game
from noughts.simulation.games import Games

Source = PathLike | pd.DataFrame | Games
T = TypeVar("T")


def read_games(
    source: Source,
    *,
    game: Game | None = None,
    first_cell: int | None = None,
    symbols: object = None,
    skip_bad: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Games:
    """Read finished games, replaying each one to check it and to find its winner.

    A warning says how numbers were understood, and which rows were skipped or mislabelled.

    Args:
        source: A CSV, TSV, text, ARFF, xlsx, JSON, Parquet or `.noughts` file, or a data frame.
        game: The board, if the source does not tell it and it is not 3x3.
        first_cell: 0 or 1: where numbered cells, rows and columns start. By default, whichever
            makes the games legal.
        symbols: Where boards are written, those for X, O and an empty cell, such as `(1, -1, 0)`.
            By default, whichever make the boards possible.
        skip_bad: Leave out and list the games that break the rules, instead of refusing the file.
        sheet: The worksheet's name, if a workbook has several with data.
        encoding: A text file's encoding, if it is not Unicode or Windows-1252.
    """
    options = _options(game, first_cell, symbols, skip_bad)
    return _read(source, as_games, options, sheet, encoding)


def read_positions(
    source: Source,
    *,
    game: Game | None = None,
    first_cell: int | None = None,
    symbols: object = None,
    skip_bad: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read boards as columns X1 to X9 (0 empty, 1 X, 2 O), keeping the source's other columns.

    A `winner` column becomes 1, 2 or 0 for a draw. A source that holds only moves gives the board
    after each. `attrs["game"]` is the board's `[rows, cols, k]`. The options are `read_games`'s.
    """
    options = _options(game, first_cell, symbols, skip_bad)
    found = _read(source, as_positions, options, sheet, encoding)
    return found.positions() if isinstance(found, Games) else found


def read_training_data(source: Source, *, game: Game | None = None) -> Games | pd.DataFrame:
    """Read games if the source lists moves, and otherwise positions."""
    return _read(source, as_either, Options(checked_game(game)), None, None)


def review(
    source: Source,
    *,
    game: Game | None = None,
    first_cell: int | None = None,
    symbols: object = None,
    skip_bad: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Review:
    """Tell each player's results, and the move that lost each game.

    `source` is games, or anything that `read_games` reads with the same options.
    """
    options = _options(game, first_cell, symbols, skip_bad)
    return review_games(_read(source, as_games, options, sheet, encoding))


def _options(game: Game | None, first_cell: object, symbols: object, skip_bad: object) -> Options:
    first = None if first_cell is None else whole(first_cell, "first_cell", least=0, most=1)
    return Options(checked_game(game), first, given_meaning(symbols), flag(skip_bad, "skip_bad"))


def _read(
    source: Source,
    read: Callable[[Sheet, Options], T],
    options: Options,
    sheet: str | None,
    encoding: str | None,
) -> T | Games:
    for name, value in (("sheet", sheet), ("encoding", encoding)):
        if not isinstance(value, str | None):
            raise NoughtsError(f"{name} must be a name, not {shown(value)}.")
    found = opened(source, sheet=sheet, encoding=encoding)
    if isinstance(found, Games):
        if options.game not in (None, found.game):
            raise NoughtsError(f"These games were played on {found.game}, not on {options.game}.")
        return found
    result = read(found, options)
    for note in found.notes:
        warnings.warn(note, stacklevel=3)
    return result

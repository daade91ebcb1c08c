"""Which board a table is about."""

import numpy as np

from noughts.base.errors import NoughtsError
from noughts.files.reading.sheet import Sheet
from noughts.files.reading.words import number_in
from noughts.files.tables import BOARD_COLUMNS
from noughts.game.rules import Game

OTHER_BOARD = "For another board, give game= (--board and --k in a command)."


def known_game(sheet: Sheet, given: Game | None) -> Game | None:
    """Give the board that the caller, the metadata or the columns name. They must agree."""
    own = _in_columns(sheet) or sheet.game
    for other in (sheet.game, given):
        if own and other and own != other:
            raise sheet.error(f"it is about the board {own}, not {other}.")
    return own or given


def board_places(sheet: Sheet) -> list[int]:
    """Find the columns rows, cols and k, if all three are there."""
    places = [place for name in BOARD_COLUMNS if (place := sheet.find(name)) is not None]
    return places if len(places) == len(BOARD_COLUMNS) else []


def _in_columns(sheet: Sheet) -> Game | None:
    places = board_places(sheet)
    if not places or not len(sheet):
        return None
    sizes = np.column_stack([sheet.column(place).map(number_in, np.int64) for place in places])
    rows = np.flatnonzero((sizes >= 0).all(axis=1))
    if not len(rows):
        raise sheet.error("rows, cols and k must be whole numbers.", 0)
    for row in rows[(sizes[rows] != sizes[rows[0]]).any(axis=1)][:1]:
        raise sheet.error("the board changes here. Keep each board in a file of its own.", row)
    try:
        return Game(*sizes[rows[0]].tolist())
    except NoughtsError as error:
        raise sheet.error(str(error), rows[0]) from error

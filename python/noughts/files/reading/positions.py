"""A table of positions: checked boards, and the other columns as they were."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from noughts.base.compiled import Array
from noughts.base.errors import shown
from noughts.base.frames import TEXT
from noughts.files.reading import labels
from noughts.files.reading.board import board_places
from noughts.files.reading.cells import Cells
from noughts.files.reading.sheet import Sheet
from noughts.files.reading.symbols import OURS, UNKNOWN, Meaning, meanings, reading_of
from noughts.files.reading.verdicts import Reading, chosen, note_rows, note_skipped, overlong
from noughts.files.reading.words import MISSING, clean, plain
from noughts.game import lines as rules
from noughts.game.notation import cell_columns
from noughts.game.rules import Game, lines_of
from noughts.simulation.games import with_game

# With no leading zero and few enough digits, a number loses nothing by ceasing to be text.
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})([.,]\d+)?(e[+-]?\d{1,3})?|-?inf")
_COUNT = re.compile(r"0|[1-9][0-9]{0,14}")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Options:
    """What the caller has settled about a table."""

    game: Game | None = None
    first_cell: int | None = None
    meaning: Meaning | None = None
    skip_bad: bool = False


def read_boards(
    sheet: Sheet, cells: Cells, game: Game, options: Options
) -> tuple[Reading, Meaning]:
    """Settle what the symbols mean. Refuses impossible boards, unless they may be skipped."""
    possible = [options.meaning] if options.meaning else meanings(cells)
    if options.meaning and len(cells.places) > game.cells:
        possible = [OURS]  # one-hot columns have no symbols
    cells = replace(cells, faults=[overlong(sheet), *cells.faults])
    readings = [reading_of(cells, one, game, guessed=len(possible) > 1) for one in possible]
    reading = chosen(sheet, readings, skip_bad=options.skip_bad)
    return reading, possible[readings.index(reading)]


def boardless(sheet: Sheet, reading: Reading) -> Array:
    """Mask, and own up to leaving out, the rows whose cells are all missing."""
    absent = (reading.values[:, 0] == UNKNOWN) & ~reading.bad
    rows = np.flatnonzero(absent)
    summary = f"dropped {len(rows):,} row{'s' * (len(rows) > 1)} whose cells are all missing"
    note_rows(sheet, summary, ((row, "no board.") for row in rows[:3]), len(rows))
    return np.asarray(absent)


def positions_of(sheet: Sheet, cells: Cells, game: Game, options: Options) -> pd.DataFrame:
    """Give the table with X1, X2 and so on in place of the columns that held its boards."""
    reading, meaning = read_boards(sheet, cells, game, options)
    note_skipped(sheet, reading, "row")
    keep = ~(reading.bad | boardless(sheet, reading))
    if not keep.any():
        raise sheet.error("it holds no positions.")
    sheet, boards = (
        (sheet, reading.values) if keep.all() else (sheet.take(keep), reading.values[keep])
    )
    names = cell_columns(game.cells)
    columns: dict[str, object] = {}
    used = {*cells.places, *board_places(sheet)}
    for place in range(sheet.width):
        if place == min(cells.places):
            columns |= dict(zip(names, boards.T, strict=True))
        elif sheet.header and sheet.keys[place] == "winner" and place == sheet.find("winner"):
            columns["winner"] = _winners(
                sheet, place, rules.winners(boards, lines_of(game)), meaning
            )
        elif place not in used:
            columns[_free_name(sheet, place, {*names, *columns})] = _kept(sheet, place)
    table = pd.DataFrame(columns)
    return with_game(table, game)


def _free_name(sheet: Sheet, place: int, taken: set[str]) -> str:
    name = (sheet.header[place] if sheet.header else "") or f"column_{place + 1}"
    while name in taken:
        name += f"_{place + 1}"
    return name


def _winners(sheet: Sheet, place: int, truth: Array, meaning: Meaning) -> object:
    """Give 1, 2 or 0. A finished board has the winner that the rules give it."""
    column = sheet.column(place)
    winners = labels.read_winners(column, truth, meaning)
    for row in np.flatnonzero(winners == labels.UNKNOWN)[:1]:
        cause = f"{sheet.place(row)} holds {shown(column[row])}, which is not X, O or a draw"
        sheet.note(f"left the winner column as it is: {cause}.")
        return _kept(sheet, place)
    firsts = np.unique(column.codes, return_index=True)[1]
    for row in firsts[winners[firsts] == rules.O]:
        if clean(column[row]) in ("0", "1", "-1"):
            sheet.note(f"read {clean(column[row])} in the winner column as a win for O.")
    wrong = labels.disagreeing(winners, truth)
    labels.note_overruled(sheet, column, np.arange(len(sheet)), truth, wrong)
    winners = np.where(truth == rules.PLAYING, winners, truth)
    blank = winners == labels.BLANK
    return pd.arrays.IntegerArray(winners, blank) if blank.any() else winners


def _kept(sheet: Sheet, place: int) -> object:
    """Give a column that is not ours to judge: numbers or truth values if all are, else text."""
    values = sheet.table.iloc[:, place]
    if sheet.typed:
        return values.array
    column = sheet.column(place)
    if all(map(_COUNT.fullmatch, column.words)):
        return column.map(int, np.int64)
    words = [plain(word).strip() for word in column.words]
    present = [word for word in words if word not in MISSING]
    commas = [word for word in present if "," in word]
    unclear = commas and all(map(_THOUSANDS.fullmatch, commas))
    if present and all(map(_NUMBER.fullmatch, present)) and not unclear:
        numbers = [None if word in MISSING else word.replace(",", ".") for word in words]
        return pd.to_numeric(pd.Series(numbers, dtype=object)).to_numpy()[column.codes]
    if set(words) <= {"true", "false"}:
        return np.array([word == "true" for word in words])[column.codes]
    return pd.array([sheet.text(word) or None for word in column.words], dtype=TEXT)[column.codes]

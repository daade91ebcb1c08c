"""What stands beside boards and moves: winners, checked against the rules, and other columns."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from noughts.base.compiled import Array
from noughts.base.errors import shown
from noughts.base.frames import TEXT
from noughts.base.words import counted
from noughts.files.reading.layout.cells import Cells
from noughts.files.reading.layout.columns import board_places
from noughts.files.reading.meaning.boards import OURS, Meaning, Options, boardless, read_boards
from noughts.files.reading.meaning.verdicts import note_rows, note_skipped
from noughts.files.reading.sheet import Sheet
from noughts.files.reading.words import MISSING, Column, clean, plain
from noughts.game import boards as rules
from noughts.game.marks import DRAW, PLAYING, O, X
from noughts.game.notation import cell_columns
from noughts.game.rules import Game
from noughts.simulation.games import with_game

BLANK, UNKNOWN = -2, -3
MOST_SHOWN = 20
_RESULTS = {X: "X won", O: "O won", DRAW: "it is a draw"}
_WORDS = {
    **dict.fromkeys(("x", "cross", "crosses", "first", "1-0"), X),
    **dict.fromkeys(("o", "nought", "noughts", "second", "0-1"), O),
    **dict.fromkeys(("draw", "drawn", "d", "tie", "tied", "-", "nobody", "1/2-1/2"), DRAW),
}
_OURS = {"1": X, "2": O, "0": DRAW, "-1": PLAYING}
_SIGNED = {"1": X, "-1": O, "0": DRAW}
_SCORES = {"1": X, "0": O, "0.5": DRAW, "0,5": DRAW}
# With no leading zero and few enough digits, a number loses nothing by ceasing to be text.
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})([.,]\d+)?(e[+-]?\d{1,3})?|-?inf")
_COUNT = re.compile(r"0|[1-9][0-9]{0,14}")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")


def read_winners(column: Column, truth: Array, meaning: Meaning | None = None) -> Array:
    """Read labels as X, O, DRAW, PLAYING, BLANK or UNKNOWN, with the numbering that fits best.

    `truth` is what the rules say, and `meaning` how the same table writes its marks.
    """
    words = [re.sub(r"^player[ _]?|[ _]?(wins?|won)$", "", clean(w[:100])) for w in column.words]
    numberings = [_OURS, _SIGNED, *([_SCORES] if {"0.5", "0,5"} & set(words) else [])]
    if meaning is not None:
        numberings.insert(0, {meaning.x: X, meaning.o: O, meaning.empty[0]: DRAW})

    def read(numbering: dict[str, int]) -> Array:
        known = _WORDS | numbering | dict.fromkeys(MISSING, BLANK)
        return np.array([known.get(word, UNKNOWN) for word in words], np.int8)[column.codes]

    def misfits(labels: Array) -> tuple[int, int]:
        return int((labels == UNKNOWN).sum()), int(disagreeing(labels, truth).sum())

    return min(map(read, numberings), key=misfits)


def disagreeing(labels: Array, truth: Array) -> Array:
    """Mask the labels that the rules contradict."""
    return np.asarray((truth != PLAYING) & (labels != BLANK) & (labels != truth))


def note_overruled(sheet: Sheet, column: Column, rows: Array, truth: Array, wrong: Array) -> None:
    """Say where the rules replaced a label. Item `i` of the other arguments is in `rows[i]`."""
    items = np.flatnonzero(wrong)
    causes = (
        (rows[item], f"the winner is given as {shown(column[item])}, but {_RESULTS[truth[item]]}.")
        for item in items[:MOST_SHOWN]
    )
    summary = f"the rules overrule {counted(len(items), 'winner')}"
    note_rows(sheet, summary, causes, len(items))


def note_unread(sheet: Sheet, column: Column, rows: Array, unread: Array) -> None:
    """Own up to labels that name neither a result nor a player, and so were not checked."""
    if unread.any():
        item, count = int(unread.argmax()), int(unread.sum())
        sheet.note(
            f"could not read {counted(count, 'winner')}, as in {shown(column[item])} on "
            f"{sheet.place(rows[item])}. The winners come from the rules."
        )


def _winners(sheet: Sheet, place: int, truth: Array, meaning: Meaning) -> object:
    """Give 1, 2 or 0. A finished board has the winner that the rules give it."""
    column = sheet.column(place)
    winners = read_winners(column, truth, meaning)
    for row in np.flatnonzero(winners == UNKNOWN)[:1]:
        cause = f"{sheet.place(row)} holds {shown(column[row])}, which is not X, O or a draw"
        sheet.note(f"left the winner column as it is: {cause}.")
        return kept(sheet, place)
    firsts = np.unique(column.codes, return_index=True)[1]
    for row in firsts[winners[firsts] == O]:
        if clean(column[row]) in ("0", "1", "-1"):
            sheet.note(f"read {clean(column[row])} in the winner column as a win for O.")
    wrong = disagreeing(winners, truth)
    note_overruled(sheet, column, np.arange(len(sheet)), truth, wrong)
    winners = np.where(truth == PLAYING, winners, truth)
    blank = winners == BLANK
    return pd.arrays.IntegerArray(winners, blank) if blank.any() else winners


def free_name(sheet: Sheet, place: int, taken: Collection[str]) -> str:
    """Name a column as the file does, unless noughts needs that name."""
    name = (sheet.header[place] if sheet.header else "") or f"column_{place + 1}"
    while name in taken:
        name += f"_{place + 1}"
    return name


def kept(sheet: Sheet, place: int) -> Any:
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


def positions_of(sheet: Sheet, cells: Cells, game: Game, options: Options) -> pd.DataFrame:
    """Give the table with X1, X2 and so on in place of the columns that held its boards."""
    reading, meaning, _ = read_boards(sheet, cells, game, options)
    note_skipped(sheet, reading, "row")
    keep = ~(reading.bad | boardless(sheet, reading))
    if not keep.any():
        raise sheet.error("it holds no positions.")
    rows = slice(None) if keep.all() else keep
    boards = reading.values[rows]
    return with_boards(sheet.take(rows), boards, cells.places, game, meaning, options.view)


def with_boards(
    sheet: Sheet,
    boards: Array,
    places: list[int],
    game: Game,
    meaning: Meaning = OURS,
    view: str | None = None,
) -> pd.DataFrame:
    """Put boards in place of the columns that they came from, and keep the others."""
    names, used = cell_columns(game.cells), {*places, *board_places(sheet)}
    columns: dict[str, object] = {}
    for place in range(sheet.width):
        if place == min(places):
            columns |= dict(zip(names, boards.T, strict=True))
        elif "winner" not in sheet.keys[place : place + 1] or place != sheet.find("winner"):
            if place not in used:
                columns[free_name(sheet, place, {*names, *columns})] = kept(sheet, place)
        elif view == "mover":
            sheet.note("its winners may be the mover's too, so they are left as written_winner.")
            columns["written_winner"] = kept(sheet, place)
        else:
            columns["winner"] = _winners(sheet, place, rules.winners(boards, game), meaning)
    return with_game(pd.DataFrame(columns), game)

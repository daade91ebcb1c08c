"""Winners as people write them, checked against the rules."""

import re

import numpy as np

from noughts.base.compiled import Array
from noughts.base.errors import shown
from noughts.files.reading.sheet import Sheet
from noughts.files.reading.symbols import Meaning
from noughts.files.reading.verdicts import note_rows
from noughts.files.reading.words import MISSING, Column, clean
from noughts.game.lines import DRAW, PLAYING, O, X

BLANK, UNKNOWN = -2, -3
MOST_SHOWN = 20
_RESULTS = {X: "X won", O: "O won", DRAW: "it is a draw"}
_WORDS = {
    **dict.fromkeys(("x", "cross", "crosses", "1-0"), X),
    **dict.fromkeys(("o", "nought", "noughts", "0-1"), O),
    **dict.fromkeys(("draw", "drawn", "d", "tie", "tied", "-", "nobody", "1/2-1/2"), DRAW),
}
_OURS = {"1": X, "2": O, "0": DRAW, "-1": PLAYING}
_SIGNED = {"1": X, "-1": O, "0": DRAW}
_SCORES = {"1": X, "0": O, "0.5": DRAW, "0,5": DRAW}


def read_winners(column: Column, truth: Array, meaning: Meaning | None = None) -> Array:
    """Read labels as X, O, DRAW, PLAYING, BLANK or UNKNOWN, with the numbering that fits best.

    `truth` is what the rules say, and `meaning` how the same table writes its marks.
    """
    words = [_bare(word) for word in column.words]
    numberings = [_OURS, _SIGNED, *([_SCORES] if {"0.5", "0,5"} & set(words) else [])]
    if meaning is not None:
        numberings.insert(0, {meaning.x: X, meaning.o: O, meaning.empty[0]: DRAW})

    def read(numbering: dict[str, int]) -> Array:
        known = _WORDS | numbering | dict.fromkeys(MISSING, BLANK)
        return np.array([known.get(word, UNKNOWN) for word in words], np.int8)[column.codes]

    def misfits(labels: Array) -> tuple[int, int]:
        return int((labels == UNKNOWN).sum()), int(disagreeing(labels, truth).sum())

    return min(map(read, numberings), key=misfits)


def _bare(word: str) -> str:
    return re.sub(r"^player[ _]?|[ _]?(wins?|won)$", "", clean(word[:100]))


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
    summary = f"the rules overrule {len(items):,} winner{'s' * (len(items) > 1)}"
    note_rows(sheet, summary, causes, len(items))

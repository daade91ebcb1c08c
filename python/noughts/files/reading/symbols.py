"""What a board's symbols mean: every usual meaning is tried against the rules."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from noughts.base.errors import NoughtsError, shown
from noughts.files.reading.cells import Cells
from noughts.files.reading.verdicts import Fault, Reading
from noughts.files.reading.words import EMPTY_MARKS, MISSING, clean, text_of
from noughts.game import lines as rules
from noughts.game.notation import board_texts
from noughts.game.rules import Game, lines_of

UNKNOWN = 3
_NUMBERS = (("1", "2", "0"), ("1", "-1", "0"))


@dataclass(frozen=True)
class Meaning:
    """The symbols for X, for O and for an empty cell. A missing value is the empty text."""

    x: str
    o: str
    empty: tuple[str, ...]

    def mark(self, symbol: str) -> int:
        """Read a symbol as 0, 1, 2 or UNKNOWN."""
        if symbol in self.empty:
            return rules.EMPTY
        return {self.x: rules.X, self.o: rules.O}.get(symbol, UNKNOWN)

    def __str__(self) -> str:
        return f"{self.x} for X, {self.o} for O and {self.empty[0].strip() or 'a blank'} for empty"


OURS = Meaning("1", "2", ("0",))


def given_meaning(symbols: object) -> Meaning | None:
    """Check `symbols=`: those for X, O and an empty cell, in that order or by name."""
    if symbols is None:
        return None
    parts = symbols
    if isinstance(symbols, str):
        parts = symbols.split(",") if "," in symbols else list(symbols)
    elif isinstance(symbols, Mapping):
        named = {str(key).lower(): value for key, value in symbols.items()}
        parts = [named[key] for key in ("x", "o", "empty") if key in named]
    if isinstance(parts, list | tuple | np.ndarray) and len(parts) == 3:
        x, o, empty = (clean(text_of(part)) for part in parts)
        if len({x, o, empty}) == 3 and x and o:
            return Meaning(x, o, ("", " ", empty) if empty in MISSING else (empty,))
    raise NoughtsError(
        f"symbols must be three different ones, for X, O and an empty cell, such as '1,-1,0', "
        f"not {shown(symbols)}."
    )


def meanings(cells: Cells) -> list[Meaning]:
    """List what the symbols might mean, the most usual first."""
    counts = sum(np.bincount(cell, minlength=len(cells.symbols)) for cell in cells.codes.T)
    seen = Counter(dict(zip(cells.symbols, np.asarray(counts).tolist(), strict=True)))
    written = tuple(symbol for symbol in cells.symbols if symbol in EMPTY_MARKS)
    # A blank is an empty cell only where nothing else is: otherwise it is a hole in the data.
    empty = written or ("", "?")
    letters, numbers = seen["x"] + seen["o"], seen["1"] + seen["2"] + seen["-1"]
    if letters > numbers or (written and not numbers):
        found = [Meaning("x", "o", ("0",))] if seen["0"] and not written else []
        found += [Meaning("x", "0", empty)] if seen["0"] and not seen["o"] else []
        return [*found, Meaning("x", "o", empty)]
    if cells.numbered and not seen["-1"] and (seen["0"] or not numbers or not seen[empty[0]]):
        return [OURS]
    three = _NUMBERS[seen["-1"] > seen["2"]]
    found = [Meaning(x, o, (blank,)) for x, o, blank in permutations(three)]
    if seen[empty[0]] and not all(seen[number] for number in three):
        found += [Meaning(x, o, empty) for x, o in permutations(three, 2)]
    return found


def reading_of(cells: Cells, meaning: Meaning, game: Game, *, guessed: bool) -> Reading:
    """Read the boards with one meaning. A row with nothing in any cell is all UNKNOWN."""
    boards = np.array([meaning.mark(symbol) for symbol in cells.symbols], np.int8)[cells.codes]
    unknown = boards.max(axis=1, initial=0) == UNKNOWN
    impossible = rules.faults(boards, lines_of(game))
    if "" in cells.symbols and "" not in meaning.empty:
        rows = np.flatnonzero(unknown)
        absent = rows[(cells.codes[rows] == cells.symbols.index("")).all(axis=1)]
        unknown[absent], impossible[absent] = False, 0

    def bad_symbol(row: int) -> tuple[int, str]:
        cell = int(boards[row].argmax())
        symbol = cells.symbols[cells.codes[row, cell]]
        held = f"holds {shown(symbol)}" if symbol else "has no value"
        advice = "" if guessed else f" Use {meaning}, or give symbols=."
        return row, f"the cell {game.names[cell]} {held}.{advice}"

    def bad_board(row: int) -> tuple[int, str]:
        (text,) = board_texts(boards[row : row + 1], game.cols)
        return row, f"the board {text} is impossible: {rules.FAULTS[impossible[row]]}."

    faults = [*cells.faults, Fault(unknown, bad_symbol), Fault(impossible != 0, bad_board)]
    option = f"symbols='{meaning.x},{meaning.o},{meaning.empty[0]}'"
    return Reading(str(meaning) if guessed else "", option, boards, faults)

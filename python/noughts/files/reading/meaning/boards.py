"""What a board's symbols mean: every usual meaning is tried against the rules."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError, shown
from noughts.base.words import counted
from noughts.files.reading.layout.cells import Cells
from noughts.files.reading.layout.transcripts import game_numbers
from noughts.files.reading.layout.uci import upward
from noughts.files.reading.meaning.verdicts import Reading, chosen, note_rows
from noughts.files.reading.sheet import ROWS_SAMPLED, Fault, Sheet, overlong
from noughts.files.reading.words import EMPTY_MARKS, MISSING, clean, text_of
from noughts.game import marks as rules
from noughts.game.faults import FAULTS, faults
from noughts.game.notation import board_texts
from noughts.game.rules import Game

UNKNOWN = 3
_TURNED = np.array([rules.EMPTY, rules.O, rules.X, UNKNOWN], np.int8)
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


@dataclass(frozen=True)
class Options:
    """What the caller has settled about a table."""

    game: Game | None = None
    first_cell: int | None = None
    meaning: Meaning | None = None
    view: str | None = None
    skip_bad: bool = False
    keep: bool = False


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


def read_boards(
    sheet: Sheet, cells: Cells, game: Game, options: Options, *, games: bool = False
) -> tuple[Reading, Meaning, Array]:
    """Settle what the symbols mean, and refuse impossible boards unless they may be skipped.

    Also masks the rows whose marks were exchanged: with `games`, those of games that O starts.
    """
    counts = sum(np.bincount(cell, minlength=len(cells.symbols)) for cell in cells.codes.T)
    seen = Counter(dict(zip(cells.symbols, np.asarray(counts).tolist(), strict=True)))
    given = OURS if len(cells.places) > game.cells else options.meaning  # one-hot has no symbols
    possible = [given] if given else _meanings(sheet, +seen, cells.numbered)
    cells = replace(cells, faults=[overlong(sheet), *cells.faults])

    def read(view: str, layout: Cells | None = None) -> list[tuple[Reading, Meaning, Array]]:
        guessed = len(possible) > 1
        found = [_reading(sheet, layout or cells, one, game, view, guessed) for one in possible]
        return sorted(found, key=lambda one: int(one[0].bad.sum()))

    found, clue = read(options.view or "fixed"), ""
    if _mostly(found[0][0].bad) and (turned_up := upward(sheet, cells, game)):
        if not _mostly((again := read(options.view or "fixed", turned_up))[0][0].bad):
            sheet.note("each column of its boards was read from the bottom, as in the UCI data.")
            cells, found = turned_up, again
    if (wrong := found[0][0].bad.sum()) and options.view != "mover":
        if (either := read("starter"))[0][0].bad.sum() < wrong and games:
            found = either
        elif not options.view and not read("mover")[0][0].bad.any():
            clue = "If these are the views of the side to move, give view='mover', else 'fixed'."
        elif not either[0][0].bad.any() and either[0][2].sum() > 2:
            clue = "O seems to start some games. Read them with read_games."
    best, meaning, _ = found[0]
    lacking = not (seen[meaning.x] and seen[meaning.o]) and best.faults[-2].mask.sum() > 1
    if not options.meaning and (lacking or 2 * best.bad.sum() > max(2, len(best.bad))):
        usable = options.skip_bad and not best.bad.all()
        if not clue and (usable or _other_symbols_fit(sheet, cells, game, seen, best)):
            clue = f"That is with {meaning}; if the file means otherwise, give symbols=."
    if not (given or options.view or games) and meaning.o == "1" and not best.bad.any():
        turned = replace(meaning, x=meaning.o, o=meaning.x)  # 1 is rarely O, but often the mover
        movers_view = _reading(sheet, cells, turned, game, "mover", True)
        if meaning.x == "-1":  # 1 and -1 are the usual code for that view
            found.append(movers_view)
        elif not movers_view[0].bad.any():
            sheet.note("1 was taken for O. If it is always the side to move, give view='mover'.")
    chosen(sheet, [one[0] for one in found], skip_bad=options.skip_bad, clue=clue)
    return found[0]


def _mostly(mask: Array) -> bool:
    return bool(2 * mask.sum() > len(mask))


def _other_symbols_fit(
    sheet: Sheet, cells: Cells, game: Game, seen: Counter[str], best: Reading
) -> bool:
    """Tell whether any `symbols=` would make more of the first boards possible, and most."""
    sample = replace(cells, codes=cells.codes[:ROWS_SAMPLED], faults=[])
    symbols = [symbol for symbol, _ in seen.most_common(4)] + ["\0"]  # a side may have no mark
    for x, o, empty in permutations(symbols, 3):
        bad = _reading(sheet, sample, Meaning(x, o, (empty,)), game, "fixed", True)[0].bad
        if not _mostly(bad) and bad.sum() < best.bad[:ROWS_SAMPLED].sum():
            return True
    return False


def boardless(sheet: Sheet, reading: Reading) -> Array:
    """Mask, and own up to leaving out, the rows whose cells are all missing."""
    absent = (reading.values[:, 0] == UNKNOWN) & ~reading.bad
    rows = np.flatnonzero(absent)
    summary = f"dropped {counted(len(rows), 'row')} whose cells are all missing"
    note_rows(sheet, summary, ((row, "no board.") for row in rows[:3]), len(rows))
    return np.asarray(absent)


def _meanings(sheet: Sheet, seen: Counter[str], numbered: bool) -> list[Meaning]:
    """List what the symbols might mean, the most usual first."""
    written = tuple(symbol for symbol in seen if symbol in EMPTY_MARKS)
    if len(written) + ("" in seen) > 1 and not seen["o"] + seen["0"] + seen["2"] + seen["-1"]:
        for letter in filter(str.isalpha, written):
            raise sheet.error(f"{letter!r} may be O or an empty cell. Say which with symbols=.")
    # A blank is an empty cell only where nothing else is: otherwise it is a hole in the data.
    empty = written or ("", "?")
    letters, numbers = seen["x"] + seen["o"], seen["1"] + seen["2"] + seen["-1"]
    if letters > numbers or (written and not numbers):
        found = [Meaning("x", "o", ("0",))] if seen["0"] and not written else []
        found += [Meaning("x", "0", empty)] if seen["0"] and not seen["o"] else []
        return [*found, Meaning("x", "o", empty)]
    if numbered and not seen["-1"] and (seen["0"] or not numbers or not seen[empty[0]]):
        return [OURS]
    three = _NUMBERS[seen["-1"] > seen["2"]]
    found = [Meaning(x, o, (blank,)) for x, o, blank in permutations(three)]
    if seen[empty[0]] and not all(seen[number] for number in three):
        found += [Meaning(x, o, empty) for x, o in permutations(three, 2)]
    return found


def _reading(
    sheet: Sheet, cells: Cells, meaning: Meaning, game: Game, view: str, guessed: bool
) -> tuple[Reading, Meaning, Array]:
    """Read the boards with one meaning. A row with nothing in any cell is all UNKNOWN."""
    boards = np.array([meaning.mark(symbol) for symbol in cells.symbols], np.int8)[cells.codes]
    turned = np.zeros(len(boards), bool)
    if view == "mover":
        turned = rules.movers(boards) == rules.O
    elif view == "starter":
        first, games = np.count_nonzero(boards, axis=1) == 1, game_numbers(sheet)
        games = np.cumsum(first) if games is None else games
        turned = np.isin(games, games[first & (boards.max(axis=1) == rules.O)])
    boards[turned] = _TURNED[boards[turned]]
    unknown = boards.max(axis=1, initial=0) == UNKNOWN
    impossible = faults(boards % UNKNOWN, game)  # the rules take nothing but marks
    if "" in cells.symbols and "" not in meaning.empty:
        rows = np.flatnonzero(unknown)
        absent = rows[(cells.codes[rows] == cells.symbols.index("")).all(axis=1)]
        unknown[absent], impossible[absent] = False, 0

    def bad_symbol(row: int) -> tuple[int, str]:
        cell = int(boards[row].argmax())
        symbol = cells.symbols[cells.codes[row, cell]]
        held = f"holds {shown(symbol)}" if symbol else "has no value"
        advice = "" if guessed else f" Use {meaning}."
        return row, f"the cell {game.names[cell]} {held}.{advice}"

    def bad_board(row: int) -> tuple[int, str]:
        (text,) = board_texts(boards[row : row + 1], game.cols)
        return row, f"the board {text} is impossible: {FAULTS[impossible[row]]}."

    found = [*cells.faults, Fault(unknown, bad_symbol), Fault(impossible != 0, bad_board)]
    option = f"symbols='{meaning.x},{meaning.o},{meaning.empty[0]}'"
    said = str(meaning) * guessed
    if view == "mover":
        said = said.replace("for X", "for the mover").replace("for O", "for the other")
        option = f"view='mover', {option}"
    return Reading(said, option, boards, found), meaning, turned

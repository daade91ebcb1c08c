"""Finding the moves in a table with a row a game."""

import re

import numpy as np

from noughts.base.compiled import Array
from noughts.files.reading.cells import ROWS_SAMPLED, Symbols
from noughts.files.reading.moves import Transcript, is_move, split_lists
from noughts.files.reading.names import MOVE_NUMBER
from noughts.files.reading.sheet import Sheet, check_shape
from noughts.files.reading.verdicts import Fault, overlong
from noughts.files.reading.words import MARKS, clean
from noughts.game.rules import Game

O_FIRST = "O moves first, but in noughts X always does. Swap the marks."


def row_a_game(sheet: Sheet, game: Game) -> Transcript | None:
    """Find a column that lists each game's moves, or a column for each move."""
    listed, numbered = sheet.find("moves"), _numbered(sheet)
    if len(numbered) > 2:  # a column called moves beside these only counts them
        tokens, words = _from_columns(sheet, numbered)
    elif listed is not None and not _counts_moves(sheet, listed):
        check_shape(sheet.name, len(sheet), game.cells)
        column = sheet.column(listed)
        tokens, words = split_lists(column.words, game.cells + 1)
        tokens = tokens[column.codes]
    else:
        return None
    column_first = any(re.search(r"col(umn)?_row", sheet.keys[place]) for place in numbered)
    return Transcript(tokens, words, _own_rows(sheet), _faults(sheet), column_first)


def bare_moves(sheet: Sheet, game: Game) -> Transcript | None:
    """Read a table with no header and nothing but moves in it."""
    if sheet.header is not None and sheet.width > 1:
        return None
    tokens, words = split_lists(_whole_rows(sheet.take(slice(ROWS_SAMPLED))), game.cells + 1)
    moves = np.array([is_move(word) for word in words] + [False])[tokens]
    marks = np.array([clean(word) in MARKS for word in words] + [True])[tokens]
    # Positions written as numbers use only three of them, and no game can.
    if 2 * moves[:, 0].sum() < len(tokens) or (moves & ~marks).sum() <= len(tokens):
        return None
    check_shape(sheet.name, len(sheet), game.cells)
    tokens, words = split_lists(_whole_rows(sheet), game.cells + 1)
    return Transcript(tokens, words, _own_rows(sheet), _faults(sheet))


def _whole_rows(sheet: Sheet) -> list[str]:
    columns = [
        sheet.column(place).map(lambda word: word.strip() or "?", object)
        for place in range(sheet.width)
    ]
    return [" ".join(row).rstrip("? ") for row in zip(*columns, strict=True)]


def _numbered(sheet: Sheet) -> list[int]:
    """Find columns such as move1 and move2, in the order of their numbers."""
    matches = {
        at: match for at, key in enumerate(sheet.keys) if (match := MOVE_NUMBER.fullmatch(key))
    }
    places = sorted(matches, key=lambda place: int(matches[place][1]))
    numbers = [int(matches[place][1]) for place in places]
    if len(places) > 2:
        if numbers[0] > 1 or np.any(np.diff(numbers) != 1):
            raise sheet.error(
                "its move columns skip or repeat a number. Name them move1, move2, ..."
            )
        if (matches[places[0]][2] or "").split("_")[0] == "o":
            raise sheet.error(O_FIRST)
    return places


def _counts_moves(sheet: Sheet, place: int) -> bool:
    return all(0 < len(clean(word)) < 3 for word in sheet.column(place, ROWS_SAMPLED).words)


def _from_columns(sheet: Sheet, places: list[int]) -> tuple[Array, list[str]]:
    vocabulary = Symbols()
    columns = [sheet.column(place).map(vocabulary.__getitem__, np.int32) for place in places]
    return np.column_stack(columns), list(vocabulary)


def _own_rows(sheet: Sheet) -> Array:
    return np.arange(len(sheet))[:, None]


def _faults(sheet: Sheet) -> list[Fault]:
    place = sheet.find("first")
    if place is None:
        return [overlong(sheet)]
    first = sheet.column(place).map(clean, object)
    wrong = first == "o"
    if (named := sheet.find("o")) is not None and (other := sheet.find("x")) is not None:
        o, x = (sheet.column(one).map(clean, object) for one in (named, other))
        wrong |= (first == o) & (first != x)
    return [overlong(sheet), Fault(wrong, lambda row: (row, O_FIRST))]

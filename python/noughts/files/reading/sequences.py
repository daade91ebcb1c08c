"""Finding the moves in a table with a row a move, or with the board after each move."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from noughts.base.compiled import Array
from noughts.files.reading.cells import Cells, Symbols, from_text, holds_boards
from noughts.files.reading.layouts import O_FIRST
from noughts.files.reading.moves import NO_MOVE, Transcript
from noughts.files.reading.names import ROLES
from noughts.files.reading.positions import Options, boardless, read_boards
from noughts.files.reading.sheet import Sheet, check_shape
from noughts.files.reading.symbols import Meaning
from noughts.files.reading.verdicts import Fault, overlong
from noughts.files.reading.words import EMPTY_MARKS, clean, number_in
from noughts.game.lines import SEATS, O, X
from noughts.game.rules import Game


@dataclass(frozen=True, eq=False)
class Order:
    """`rows` (games, moves) holds the sheet's row for each move, padded with -1."""

    rows: Array

    def spread(self, values: Array, padding: int) -> Array:
        """Lay out a value a row as (games, moves)."""
        return np.asarray(np.append(values, np.array(padding, values.dtype))[self.rows])

    def fault(self, wrong: Array, cause: str) -> Fault:
        """Blame each game on its first move that is masked in `wrong` (games, moves)."""
        wrong = wrong & (self.rows >= 0)
        return Fault(wrong.any(axis=1), lambda item: (self.rows[item, wrong[item].argmax()], cause))

    def of_rows(self, fault: Fault) -> Fault:
        """Blame each game on its first row that has a fault."""
        whole = self.fault(self.spread(fault.mask, False), "")
        return Fault(whole.mask, lambda item: fault.explain(whole.explain(item)[0]))


def row_a_move(sheet: Sheet, game: Game) -> Transcript | None:
    """Find a column of moves, with another that numbers the games or the moves."""
    written, plies = _written_moves(sheet), _plies(sheet)
    if written is None or (plies is None and sheet.find("game") is None):
        return None
    games = _game_numbers(sheet)
    if games is None and plies is not None:
        games = np.cumsum(np.diff(plies, prepend=plies[0]) < 0)
    order = _ordered(sheet, np.asarray(games), plies, np.arange(len(sheet)), game)
    faults = [order.of_rows(overlong(sheet)), *_turn_faults(sheet, order)]
    if plies is not None:
        numbers = order.spread(plies, -1)
        steps = np.diff(numbers, prepend=numbers[:, :1] - 1)
        cause = "the move's number does not follow the one before it in its game."
        faults.append(order.fault((steps != 1) | (numbers < 0), cause))
    tokens, words = written
    return Transcript(order.spread(tokens, NO_MOVE), words, order.rows, faults)


def board_a_move(sheet: Sheet, cells: Cells, game: Game, options: Options) -> Transcript:
    """Work out the moves from the board after each."""
    reading, _ = read_boards(sheet, cells, game, options)
    marks = np.count_nonzero(reading.values, axis=1)
    rows = np.flatnonzero(~boardless(sheet, reading) & ((marks > 0) | reading.bad))
    games = _game_numbers(sheet)
    if not (marks[rows] == 1).any():
        raise sheet.error("it holds positions, not whole games. Read it with read_positions.")
    if games is None:
        games = np.cumsum(marks == 1)
    order = _ordered(sheet, games, marks, rows, game, by_ply=sheet.find("game") is not None)
    tokens, wrong = np.full(order.rows.shape, NO_MOVE, np.int32), np.zeros(order.rows.shape, bool)
    before = np.zeros((len(tokens), game.cells), np.int8)
    for ply, column in enumerate(order.rows.T):
        items = np.flatnonzero(column >= 0)
        after = reading.values[column[items]]
        changed = after != before[items]
        tokens[items, ply], before[items] = changed.argmax(axis=1), after
        wrong[items, ply] = (changed.sum(axis=1) != 1) | (marks[column[items]] != ply + 1)
    cause = "the board is not one move on from the last. For positions, use read_positions."
    faults = [*map(order.of_rows, reading.faults), order.fault(wrong, cause)]
    return Transcript(tokens, list(game.names), order.rows, faults)


def board_faults(sheet: Sheet, transcript: Transcript, moves: Array, game: Game) -> list[Fault]:
    """Check any boards of x and o that stand beside the moves: each is before or after its move."""
    order, faults = Order(transcript.rows), []
    letters = Meaning("x", "o", tuple(EMPTY_MARKS))
    for place, key in enumerate(sheet.keys):
        if key.replace("_", "") in ROLES["board"] and holds_boards(sheet, place, game):
            cells = from_text(sheet, place, game)
            if {"x", "o"} <= set(cells.symbols) <= {"x", "o", *EMPTY_MARKS}:
                boards = np.array(list(map(letters.mark, cells.symbols)), np.int8)[cells.codes]
                wrong = _unlike(boards, order.rows, moves) & ~order.spread(cells.faults[0].mask, 0)
                faults.append(order.fault(wrong, f"the board in {key} does not match the moves."))
    return faults


def _unlike(boards: Array, rows: Array, moves: Array) -> Array:
    wrong = np.zeros(rows.shape, bool)
    played = np.zeros((len(rows), boards.shape[1]), np.int8)
    for ply in range(rows.shape[1]):
        items = np.flatnonzero(moves[:, ply] >= 0)
        written = boards[rows[items, ply]]
        not_before = (written != played[items]).any(axis=1)
        played[items, moves[items, ply]] = X + ply % 2
        wrong[items, ply] = not_before & (written != played[items]).any(axis=1)
    return wrong


def _written_moves(sheet: Sheet) -> tuple[Array, list[str]] | None:
    move, row, col = (sheet.find(role) for role in ("move", "row", "col"))
    vocabulary = Symbols()
    if row is not None and col is not None:
        parts = [sheet.column(place).map(clean, object) for place in (row, col)]
        pairs = (vocabulary[f"{down}-{across}"] for down, across in zip(*parts, strict=True))
        return np.fromiter(pairs, np.int32), list(vocabulary)
    if move is None:
        return None
    return sheet.column(move).map(vocabulary.__getitem__, np.int32), list(vocabulary)


def _plies(sheet: Sheet) -> Array | None:
    place = sheet.find("ply")
    if place is None:
        return None
    plies = sheet.column(place).map(number_in, np.int64)
    return None if sheet.keys[place] == "turn" and plies.max() <= O else plies


def _game_numbers(sheet: Sheet) -> Array | None:
    """Number the games in the order that they first appear. A blank continues the game above."""
    place = sheet.find("game")
    if place is None:
        return None
    column = sheet.column(place)
    names = pd.Series([word.strip() or None for word in column.words], dtype=object)
    numbers = pd.factorize(names)[0][column.codes]
    return np.asarray(
        numbers[np.maximum.accumulate(np.where(numbers < 0, 0, np.arange(len(sheet))))]
    )


def _ordered(
    sheet: Sheet, games: Array, plies: Array | None, rows: Array, game: Game, *, by_ply: bool = True
) -> Order:
    """Sort rows into games. One move more than the board holds is enough to refuse a game."""
    keys = (plies[rows], games[rows]) if by_ply and plies is not None else (games[rows],)
    rows = rows[np.lexsort(keys)]
    starts = np.diff(games[rows], prepend=games[rows[0]] - 1) != 0
    items = np.cumsum(starts) - 1
    places = np.arange(len(rows)) - np.flatnonzero(starts)[items]
    check_shape(sheet.name, int(items[-1]) + 1, game.cells)
    table = np.full((items[-1] + 1, game.cells + 1), -1, np.int32)
    fits = places <= game.cells
    table[items[fits], places[fits]] = rows[fits]
    return Order(table)


def _turn_faults(sheet: Sheet, order: Order) -> list[Fault]:
    """Check any column that says whether X or O made the move."""
    seats = {name.lower(): seat for seat, name in SEATS.items()}
    plies, faults = np.arange(order.rows.shape[1]), []
    for place, key in enumerate(sheet.keys):
        if key in ROLES["mover"]:
            column = sheet.column(place).map(lambda word: seats.get(clean(word), 0), np.int8)
            wrong = order.spread(column, 0) == O - plies % 2
            faults.append(order.fault(wrong & (plies == 0), O_FIRST))
            faults.append(order.fault(wrong, "the same player moves twice running."))
    return faults

"""Reading what a user's function or table gave as move probabilities."""

import re
from collections.abc import Iterator, Mapping
from numbers import Real
from typing import Any

import numpy as np

from noughts.agents.base import best_by_ratio
from noughts.agents.foreign.base import BadAnswerError, IllegalAnswerError
from noughts.agents.foreign.callers import Reply
from noughts.agents.foreign.conventions import FIRST_CELL, Convention, token
from noughts.agents.foreign.guest import untensored
from noughts.agents.foreign.showing import (
    cell_from_origin,
    container_of,
    from_origin,
    in_view,
    symbols_on,
)
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError, shown
from noughts.game.boards import legal_cells
from noughts.game.marks import movers
from noughts.game.notation import board_texts
from noughts.game.rules import ColumnError, Game, cell_index, cell_range, column_cell, why_illegal

_MOVE = re.compile(r"[a-zA-Z]?\d+")
_NUMBER = re.compile(r"\s*[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\s*")
_SINGLE = (int, float, str, type(None))
# Chances that were rounded to two places may miss a sum of 1 by this much.
_ROUNDING = 0.05


class Reader:
    """Reads one function's replies under one convention."""

    def __init__(self, name: str, language: str, convention: Convention, game: Game) -> None:
        self.name = name
        self.language = language
        self.convention = convention
        self.game = game
        self.first = convention.first_cell

    def read(self, reply: Reply, board: Array) -> Array | BadAnswerError:
        """Give a policy (cells,), or the error that names the board."""
        if reply.failure is not None:
            return self.failed(reply, board)
        try:
            legal = legal_cells(board[None], self.game)[0]
            policy = self._policy(reply, board, legal)
            if (wrong := policy * ~legal).any():
                raise NoughtsError(why_illegal(board, int(np.flatnonzero(wrong)[0]), self.game))
        except NoughtsError as error:
            return self.failed(reply, board, str(error))
        return policy

    def failed(self, reply: Reply, board: Array, problem: str = "") -> BadAnswerError:
        """Word the error for a call that raised one, or whose answer has a problem."""
        (text,) = board_texts(board[None], self.game.cols)
        if reply.failure is not None:
            error = BadAnswerError(f"{self.name} failed on {text} with {reply.failure.message}")
            error.__cause__ = reply.failure.cause
            return error
        stop = "" if text.endswith(".") else "."  # an empty last cell already looks like one
        said = _in_words(reply.answer, self.language)
        kind = BadAnswerError if reply.answer is None else IllegalAnswerError
        return kind(f"{self.name} returned {said} on {text}{stop} {problem}")

    def picked(self, answer: Any) -> Any:
        """Take the part of an answer such as (score, move) that the convention points to."""
        pick = self.convention.pick
        if isinstance(pick, tuple):
            return [self._part(answer, one) for one in pick]
        return answer if pick is None else self._part(answer, pick)

    def _part(self, answer: Any, pick: int | str) -> Any:
        try:
            if isinstance(pick, str):
                return answer[pick] if isinstance(answer, Mapping) else getattr(answer, pick)
            parts = list(answer.values()) if isinstance(answer, Mapping) else answer
            if isinstance(parts, list | tuple | np.ndarray) and pick >= FIRST_CELL[self.language]:
                return parts[pick - FIRST_CELL[self.language]]
        except (LookupError, TypeError, AttributeError):
            pass
        raise NoughtsError(f"It has no part {shown(pick)} to pick.")

    def _policy(self, reply: Reply, board: Array, legal: Array) -> Array:
        answer = self.picked(reply.answer)
        kind = self.convention.answer
        if kind in ("scores", "probabilities"):
            numbers = self._numbers(answer, board)
            return np.asarray(by_cell(numbers[None], legal[None], kind, tie=0)[0])
        if kind == "board":
            cells = [self._changed_cell(answer, reply.board, board)]
        elif (chances := self._chances_by_move(answer, board)) is not None:
            return chances
        elif kind == "row_col":
            cells = self._pairs(flattened(answer))
        elif kind == "column":
            cells = [column_cell(board, column, self.game) for column in self._columns(answer)]
        elif (per_cell := self._per_cell(values := flattened(answer))) is not None:
            return per_cell
        else:
            cells = [self._cell(value, board) for value in values]
        if not cells:
            raise NoughtsError("It must give at least one cell.")
        policy = np.zeros(self.game.cells)
        policy[cells] = 1
        return policy if len(cells) == 1 else np.asarray(policy / policy.sum())

    def _cell(self, value: object, board: Array | None = None) -> int:
        game = self.game
        own = self.first == FIRST_CELL[self.language]
        value = _as_number(value)
        try:
            cell = cell_index(game, value, first=self.first, board=board)
        except ColumnError:
            raise
        except NoughtsError:
            where = f"In {self.language}" if own else "Under this convention"
            raise NoughtsError(f"{where}, cells are {cell_range(game, self.first)}.") from None
        if isinstance(value, str):  # a name is ours, whatever the convention
            return cell
        if self.language == "R" and self.convention.shape == "grid":
            cell = cell % game.rows * game.cols + cell // game.rows  # R counts down the columns
        return self._upright(cell)

    def _upright(self, cell: int) -> int:
        return cell_from_origin(cell, self.convention, self.game)

    def _index(self, value: object, size: int, what: str) -> int:
        value = _as_number(value)
        if isinstance(value, Real) and not isinstance(value, bool):
            if float(value).is_integer() and 0 <= float(value) - self.first < size:
                return int(float(value)) - self.first
        raise NoughtsError(f"{what} are {self.first} to {size - 1 + self.first}.")

    def _pairs(self, values: list[object]) -> list[int]:
        if len(values) % 2:
            raise NoughtsError("It must give a row and a column.")
        rows = self.game.rows
        cols = self.game.cols
        return [
            self._upright(self._index(row, rows, "Rows") * cols + self._index(col, cols, "Columns"))
            for row, col in zip(values[::2], values[1::2], strict=True)
        ]

    def _columns(self, answer: object) -> list[int]:
        return [self._index(one, self.game.cols, "Columns") for one in flattened(answer)]

    def _changed_cell(self, answer: object, left: object, board: Array) -> int:
        """Find the change in the board that came back, or else in the one that it was given."""
        convention = self.convention
        players = movers(board[None])
        before = symbols_on(in_view(board[None], players, convention)[0], convention, self.game)
        after = next(filter(None, (self._board(one) for one in (answer, left))), before)
        if convention.shape == "text":
            before = [str(symbol) for symbol in before]
        changed = [cell for cell in range(len(before)) if token(after[cell]) != before[cell]]
        if len(changed) != 1:
            raise NoughtsError(f"It must change one cell of the board, not {len(changed)}.")
        return self._upright(changed[0])

    def _board(self, value: object) -> list[object] | None:
        items: list[object] = list(value) if isinstance(value, str) else flattened(value)
        items = items[container_of(self.convention) == "padded" :]
        return items if len(items) == self.game.cells else None

    def _chances_by_move(self, answer: object, board: Array) -> Array | None:
        """Read a mapping from moves to chances. None means another answer, as {"move": 1} is."""
        if not isinstance(answer, Mapping) or not are_chances(answer):
            return None
        words = [key for key in answer if isinstance(key, str) and not _MOVE.fullmatch(key)]
        if not all(map(self._is_column_letter, words)):
            return None
        numbers = self._numbers(answer, board)
        return np.asarray(numbers / numbers.sum())

    def _numbers(self, answer: object, board: Array) -> Array:
        """Read a number for each cell, or a mapping in which a move that is left out has 0."""
        try:
            values = np.array([token(one) for one in flattened(answer)], np.float64)
        except (TypeError, ValueError):
            raise NoughtsError("It must give a number for each cell.") from None
        if not isinstance(answer, Mapping):
            return np.asarray(spread(values[None], self.convention, self.game)[0])
        if len(values) != len(answer):
            raise NoughtsError("It must give one number for each move.")
        numbers = np.zeros(self.game.cells)
        numbers[self._keyed_cells(list(answer), board)] = values
        return numbers

    def _keyed_cells(self, keys: list[object], board: Array) -> list[int]:
        """Under gravity, keys that are all columns stand for the cells where marks would land."""
        cells = []
        columns = []
        for key in keys:
            if len(pair := flattened(key)) == 2:
                cells += self._pairs(pair)
            elif self._is_column_letter(key):
                cells.append(self._cell(f"{key}1"))
                columns.append(cells[-1])
            else:
                cells.append(self._cell(key))
                if not isinstance(_as_number(key), str):
                    columns.append(self._upright(cells[-1]))  # the number that it gave
        game = self.game
        if not game.gravity or len(columns) < len(keys) or max(columns, default=0) >= game.cols:
            return cells
        # A column has its top cell's number, and a full one keeps that cell, which is taken.
        return [one if board[one] else column_cell(board, one, game) for one in columns]

    def _is_column_letter(self, key: object) -> bool:
        return self.game.gravity and f"{key}1".lower() in self.game.names[: self.game.cols]

    def _per_cell(self, values: list[object]) -> Array | None:
        """Read one value for each cell as a mask or probabilities. None means a list of cells."""
        if len(values) != self.game.cells:
            return None
        values = list(map(_as_number, values))
        if any(isinstance(one, str | None) for one in values):
            return None
        try:
            numbers = np.array(values, dtype=np.float64)
        except (TypeError, ValueError):
            return None
        if all(isinstance(value, bool | np.bool_) for value in values):
            if not numbers.any():
                raise NoughtsError("A mask must mark at least one cell.")
        elif np.array_equal(np.sort(numbers), np.arange(len(numbers)) + self.first):
            return None
        elif not (numbers.min() >= 0 and abs(numbers.sum() - 1) < 1e-5):
            raise NoughtsError("One number for each cell must be probabilities that sum to 1.")
        return from_origin(numbers / numbers.sum(), self.convention, self.game)


def _as_number(value: object) -> object:
    """A number given as text is a number."""
    if not (isinstance(value, str) and _NUMBER.fullmatch(value)):
        return value
    number = float(value)
    return int(number) if number.is_integer() else number


def are_chances(answer: object) -> bool:
    """Tell whether an answer's numbers are none of them negative, and sum to 1."""
    values: list[Any] = flattened(answer)
    if not all(isinstance(value, Real) and float(value) >= 0 for value in values):
        return False
    return bool(abs(sum(values) - 1) <= _ROUNDING)


def spread(numbers: Array, convention: Convention, game: Game) -> Array:
    """Give a number for each cell, (n, cells), from one for each cell or for each column."""
    if numbers.shape[1] not in (game.cells, game.cols if game.gravity else game.cells):
        raise NoughtsError(f"It must give {game.cells} numbers, not {numbers.shape[1]}.")
    return from_origin(np.tile(numbers, game.cells // numbers.shape[1]), convention, game)


def by_cell(numbers: Array, legal: Array, kind: str, *, tie: float) -> Array:
    """Play the best legal cell by `scores`, or the legal cells by their `probabilities`."""
    known = legal & ~np.isnan(numbers)
    if kind == "scores" and known.any(axis=1).all():
        return best_by_ratio(np.nan_to_num(numbers, posinf=1e300, neginf=-1e300), known, tie)
    shares = np.where(known, numbers, 0)
    totals = shares.sum(axis=1, keepdims=True)
    if (shares < 0).any() or not (np.isfinite(totals) & (totals > 0)).all():
        raise NoughtsError(f"It must give {kind} for the legal moves.")
    return np.asarray(shares / totals)


def flattened(answer: object) -> list[object]:
    """List the items of an answer, however they are nested or wrapped."""
    return [answer] if type(answer) is int else list(_items(answer, 4))


def _items(value: Any, depth: int) -> Iterator[object]:
    if isinstance(value, np.ndarray | np.generic):
        yield from value.ravel().tolist()
    elif isinstance(value, _SINGLE) or not depth:
        yield value
    elif isinstance(value, Mapping):
        yield from _items(list(value.values()), depth)
    elif isinstance(value, list | tuple | set | frozenset | range):
        if isinstance(value, range):
            value = value[:1000]
        for item in value:
            yield from _items(item, depth - 1)
    elif hasattr(value, "__array__"):
        yield from np.asarray(untensored(value)).ravel().tolist()
    else:
        yield value


def _in_words(answer: object, language: str) -> str:
    if answer is None and language == "R":
        return "NULL"
    if isinstance(answer, float) and language == "R":
        return "NA" if np.isnan(answer) else f"{answer:g}"
    return shown(answer)

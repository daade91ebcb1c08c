"""Reading what a user's function returned as move probabilities."""

from dataclasses import dataclass

import numpy as np

from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError, shown
from noughts.game.lines import SEATS
from noughts.game.notation import board_texts
from noughts.game.rules import Game, cell_index, cell_range

FIRST_CELL = {"Python": 0, "R": 1}


@dataclass(frozen=True)
class Failure:
    """An error that a function raised instead of answering."""

    message: str
    cause: BaseException | None = None


class BadAnswerError(NoughtsError):
    """A function failed on a board, or returned something that is not a legal move."""


def read_answer(answer: object, board: Array, game: Game, name: str, language: str) -> Array:
    """Turn a cell, several cells, a mask or probabilities into a policy (cells,)."""
    try:
        if isinstance(answer, Failure):
            raise NoughtsError(answer.message)
        policy = _as_policy(answer, game, language)
        for cell in np.flatnonzero(policy * board)[:1]:
            raise NoughtsError(f"{SEATS[board[cell]]} has already taken {game.names[cell]}.")
    except NoughtsError as error:
        (text,) = board_texts(board[None], game.cols)
        if isinstance(answer, Failure):
            raise BadAnswerError(f"{name} failed on {text} with {error}") from answer.cause
        said = _in_words(answer, language)
        stop = "" if text.endswith(".") else "."  # an empty last cell already looks like one
        raise BadAnswerError(f"{name} returned {said} on {text}{stop} {error}") from None
    return policy


def _as_policy(answer: object, game: Game, language: str) -> Array:
    try:
        items = np.array(list(answer) if isinstance(answer, set | frozenset) else answer, object)
    except ValueError:
        items = np.array(None)
    values = items.ravel().tolist()
    if len(values) == game.cells and not any(isinstance(value, str | None) for value in values):
        per_cell = _per_cell(values, FIRST_CELL[language])
        if per_cell is not None:
            return per_cell
    if not values:
        raise NoughtsError("It must give at least one cell.")
    policy = np.zeros(game.cells)
    try:
        policy[[cell_index(game, value, first=FIRST_CELL[language]) for value in values]] = 1
    except NoughtsError:
        cells = cell_range(game, FIRST_CELL[language])
        raise NoughtsError(f"In {language}, cells are {cells}.") from None
    return np.asarray(policy / policy.sum())


def _per_cell(values: list[object], first: int) -> Array | None:
    """Read one value for each cell as a mask or probabilities. None means a list of every cell."""
    try:
        numbers = np.array(values, dtype=np.float64)
    except (TypeError, ValueError):
        return None
    if all(isinstance(value, bool | np.bool_) for value in values):
        if not numbers.any():
            raise NoughtsError("A mask must mark at least one cell.")
    elif np.array_equal(np.sort(numbers), np.arange(len(numbers)) + first):
        return None
    elif not (numbers.min() >= 0 and abs(numbers.sum() - 1) < 1e-5):
        raise NoughtsError("One number for each cell must be probabilities that sum to 1.")
    return np.asarray(numbers / numbers.sum())


def _in_words(answer: object, language: str) -> str:
    if answer is None and language == "R":
        return "NULL"
    if isinstance(answer, float) and language == "R":
        return "NA" if np.isnan(answer) else f"{answer:g}"
    return shown(answer)

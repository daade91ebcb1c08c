"""Moves that lower a position's true value."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from noughts.agents.base import Attempt
from noughts.agents.playing import FORFEIT_WORD
from noughts.base import limits
from noughts.base.compiled import Array
from noughts.game.codes import has_cheap_graph
from noughts.game.histories import Opening, board_after
from noughts.game.marks import SEATS, X, movers
from noughts.game.notation import board_texts, move_texts
from noughts.game.positions import built_graph
from noughts.game.rules import Game
from noughts.game.solver import LOSS, WIN, TooHardError, move_values, searchable, solver_of

VALUE_NAMES = np.array(["loss", "draw", "win"])
_STEPS_A_QUESTION = 5000  # that the search could take in the time that asking does


def move_costs(boards: Array, game: Game, *, forfeit: bool = False) -> Array:
    """Give the score that each move gives away under best play: 0, 1/2 or 1. (n, cells).

    With `forfeit`, a last column has the cost of giving no move.
    """
    values = _with_forfeit(move_values(boards, game))[:, : game.cells + forfeit]
    return np.asarray(np.where(values >= -1, values.max(axis=1, keepdims=True) - values, 0) / 2)


def _with_forfeit(values: Array) -> Array:
    return np.column_stack([values, np.full(len(values), -1, np.int8)])


def describe_moves(
    boards: Array, cells: Array, game: Game, known: Array | None = None
) -> pd.DataFrame:
    """Tabulate a move on each board: seat, board, move, better, before, after and cost.

    The cell after the last stands for a forfeit. `known` has the moves' values, if they are.
    """
    values = _with_forfeit(move_values(boards, game) if known is None else known)
    before = values.max(axis=1, initial=-1)
    after = values[np.arange(len(cells)), cells]
    better = np.where(values[:, :-1] == before[:, None], np.arange(game.cells), -1)
    texts = {
        "seat": np.array(["", *SEATS.values()])[movers(boards)],
        "board": board_texts(boards, game.cols),
        "move": np.array([*game.names, FORFEIT_WORD])[cells],
        "better": move_texts(better, game.names),
        "before": VALUE_NAMES[before + 1],
        "after": VALUE_NAMES[after + 1],
    }
    return pd.DataFrame(texts, dtype="str").assign(cost=(before - after) / 2)


class Mistakes:
    """Counts an agent's mistakes as its answers come in, and keeps the worst."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.count = 0
        self._boards = np.zeros((0, game.cells), np.int8)
        self._facts = np.zeros((0, 4))  # cell, probability, cost, frequency

    def add(self, boards: Array, attempt: Attempt, visits: Array) -> None:
        """Take the answers for some boards, and each board's chance."""
        policy = attempt.chances
        costs = move_costs(boards, self.game, forfeit=True)
        rows, cells = np.nonzero(policy * costs)
        chances = policy[rows, cells]
        found = np.column_stack([cells, chances, costs[rows, cells], chances * visits[rows]])
        facts = np.concatenate([self._facts, found])
        order = worst_first(facts[:, 2], facts[:, 3])
        self._boards = np.concatenate([self._boards, boards[rows]])[order]
        self._facts = facts[order]
        self.count += len(rows)

    def table(self) -> pd.DataFrame:
        """Describe the worst, with their probability and frequency."""
        listed = describe_moves(self._boards, self._facts[:, 0].astype(np.int64), self.game)
        return listed.assign(probability=self._facts[:, 1], frequency=self._facts[:, 3])


def worst_first(costs: Array, frequencies: Array) -> Array:
    """Order mistakes by cost and then frequency, and cut the list."""
    # Rounding keeps symmetric positions, whose sums differ in the last bit, in a fixed order.
    return np.lexsort((-frequencies.astype(np.float32), -costs))[: limits.MISTAKES_LISTED]


class Slip(NamedTuple):
    """A mistake in one game: its ply (from 0), its board, its move, and every move's value."""

    ply: int
    board: Array
    cell: int
    values: Array

    @property
    def loses(self) -> bool:
        """Whether it left the game lost."""
        return bool(_with_forfeit(self.values[None])[0, self.cell] == LOSS)


def describe_slips(slips: Sequence[Slip], game: Game) -> pd.DataFrame:
    """Tabulate mistakes as `describe_moves` does."""
    shape = len(slips), game.cells
    boards = np.array([slip.board for slip in slips], np.int8).reshape(shape)
    values = np.array([slip.values for slip in slips], np.int8).reshape(shape)
    return describe_moves(boards, np.array([slip.cell for slip in slips], np.int64), game, values)


class Tracer:
    """Asks the solver about the positions of single games, within one allowance of work."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.left = limits.REVIEW_STEPS if searchable(game) else 0

    @property
    def spent(self) -> bool:
        """Whether the allowance is used up."""
        return self.left <= 0

    def slips(self, moves: Sequence[int], seat: int, first: int = 0) -> Iterator[Slip]:
        """Yield a seat's mistakes in a game, from its end back to ply `first`.

        Raises TooHardError at the first position that the solver cannot see through.
        """
        for ply in reversed(range(first, len(moves))):
            if X + ply % 2 != seat:
                continue
            board = board_after(tuple(moves[:ply]), self.game)
            with self._paying():
                if self._is_lost(board):  # where no move is a mistake
                    continue
                values = move_values(board[None], self.game, limits.GLANCE_STEPS)
            if _with_forfeit(values)[0, moves[ply]] < values.max():
                yield Slip(ply, board, int(moves[ply]), values[0])

    def slips_in_sight(self, moves: Sequence[int], seat: int, first: int = 0) -> list[Slip]:
        """List a seat's mistakes in a game, from its end as far back as the solver sees."""
        found = []
        with suppress(TooHardError):
            for slip in self.slips(moves, seat, first):
                found.append(slip)
        return found

    def gives_a_win_away(self, board: Array, cells: Array) -> Array:
        """Mask those of some moves that are known to let a won game go."""
        with suppress(TooHardError), self._paying():
            (values,) = move_values(board[None], self.game, limits.GLANCE_STEPS)
            return np.asarray(
                (values.max() == WIN) & (_with_forfeit(values[None])[0, cells] != WIN)
            )
        return np.zeros(len(cells), np.bool_)

    def _is_lost(self, board: Array) -> bool:
        """By search this takes far less than every move's value."""
        if has_cheap_graph(self.game):
            return bool(move_values(board[None], self.game).max() == LOSS)
        must_win = np.zeros(1, np.bool_)
        can_draw, _ = solver_of(self.game).can(board[None], must_win, limits.GLANCE_STEPS)
        return not can_draw[0]

    @contextmanager
    def _paying(self) -> Iterator[None]:
        if has_cheap_graph(self.game):
            yield
            return
        if self.spent:
            raise TooHardError("The solver's allowance is used up.")
        solver = solver_of(self.game)
        before = solver.steps
        try:
            yield
        finally:
            self.left -= _STEPS_A_QUESTION + solver.steps - before


def value_at_a_glance(game: Game, opening: Opening) -> int | None:
    """Give the value of the position after an opening to its mover, if the solver soon finds it."""
    if not searchable(game):
        return None
    board = board_after(opening, game)[None]
    try:
        if has_cheap_graph(game) or built_graph(game):
            return int(move_values(board, game).max())
        return int(solver_of(game).solve(board, limits.GLANCE_STEPS)[0][0])
    except TooHardError:
        return None


def forced_loser(game: Game, opening: Opening) -> int | None:
    """Give the seat that loses from an opening with best play, if the solver can soon tell."""
    mover = X + len(opening) % 2
    return {WIN: 3 - mover, LOSS: mover}.get(value_at_a_glance(game, opening) or 0)


def fatal(slips: Iterator[Slip] | Sequence[Slip]) -> Slip | None:
    """Blame the last move into a lost position: after any earlier one, the loser was let off."""
    return next((slip for slip in slips if slip.loses), None)

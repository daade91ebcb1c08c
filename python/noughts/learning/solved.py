"""Positions from careful random games, each with the true result of every move."""

import contextlib
import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from noughts.base import limits
from noughts.base.compiled import Array
from noughts.base.errors import Note, NoughtsError, warn
from noughts.base.progress import progress
from noughts.base.seeds import generator
from noughts.base.workers import Workers
from noughts.game.boards import winners
from noughts.game.careful_play import careful_moves
from noughts.game.codes import has_cheap_graph, has_graph
from noughts.game.marks import PLAYING, board_keys, distinct, movers
from noughts.game.puzzles import puzzles_of
from noughts.game.rules import Game
from noughts.game.solver import ILLEGAL, WIN, Solver, TooHardError, move_values, require_searchable
from noughts.game.symmetry import canonical

# A task plays some games and solves their positions. A game gives about this many.
_POSITIONS_A_GAME = 8
_FEWEST_GAMES = 100
_MOST_GAMES = 8000
_MOST_TASKS = 32  # in a wave
# With a smaller share of new positions in a wave, there are few left that such games reach.
_FEWEST_NEW = 0.05


class Solved(NamedTuple):
    """Boards (n, cells), and each move's value to its mover, as `move_values` gives them."""

    boards: Array
    values: Array

    def take(self, rows: Array | slice) -> "Solved":
        """Keep some rows."""
        return Solved(self.boards[rows], self.values[rows])


class _Task(NamedTuple):
    game: Game
    n_games: int
    seed: int
    number: int


class Sieve:
    """Lets each symmetry class through once, but none of `exclude` or of a large board's quiz."""

    def __init__(self, game: Game, exclude: Array | None = None) -> None:
        self.game = game
        self._seen: set[object] = set()
        if exclude is not None:
            self.new_rows(exclude)
        if not has_graph(game):
            self.new_rows(puzzles_of(game).boards)

    def new_rows(self, boards: Array) -> Array:
        """Give the row of the first board of each class that has not come before."""
        rows = []
        for row, key in enumerate(board_keys(canonical(boards, self.game)).tolist()):
            if key not in self._seen:
                self._seen.add(key)
                rows.append(row)
        return np.array(rows, np.intp)


def joined(parts: list[Solved]) -> Solved:
    """Put sets of positions end to end."""
    boards = np.concatenate([part.boards for part in parts])
    values = np.concatenate([part.values for part in parts])
    return Solved(boards, values)


def solved_positions(
    game: Game, count: int, seed: int, workers: Workers, exclude: Array | None = None
) -> Solved:
    """Give `count` unfinished positions in a random order, or as many as can be found.

    No two are mirror images. None is one of `exclude`, or of a large board's quiz, or their image.
    """
    require_searchable(game, "Solving positions", "Train on games instead.")
    sieve = Sieve(game, exclude)
    if has_cheap_graph(game):
        every = _every_position(game, seed)
        found = every.take(sieve.new_rows(every.boards))
    else:
        found = _from_games(game, count, seed, workers, sieve)
    if not len(found.boards):
        raise NoughtsError(f"No position of {game} was found that is solved and not excluded.")
    return found.take(generator(seed, "order").permutation(len(found.boards))[:count])


def _every_position(game: Game, seed: int) -> Solved:
    boards = generator(seed, "positions").permutation(game.positions())
    boards = boards[winners(boards, game) == PLAYING]
    return Solved(boards, move_values(boards, game))


def _from_games(game: Game, count: int, seed: int, workers: Workers, sieve: Sieve) -> Solved:
    """Run waves of tasks until there are enough. No wave depends on the number of workers."""
    n_games = int(np.clip(count // (8 * _POSITIONS_A_GAME), _FEWEST_GAMES, _MOST_GAMES))
    parts: list[Solved] = []
    found = 0
    with progress("Solving positions", count) as advance:
        while found < count:
            needed = math.ceil((count - found) / (n_games * _POSITIONS_A_GAME))
            numbers = range(len(parts), len(parts) + min(needed, _MOST_TASKS))
            tasks = [_Task(game, n_games, seed, number) for number in numbers]
            solved = 0
            new = 0
            for part in workers.map(_solve_games, tasks):
                parts.append(part.take(sieve.new_rows(part.boards)))
                solved += len(part.boards)
                new += len(parts[-1].boards)
                advance(len(parts[-1].boards))
            found += new
            if found < count and new <= _FEWEST_NEW * solved:
                warn(f"Only {found:,} positions were found, as the games kept repeating.", Note)
                break
    return joined(parts)


def _solve_games(task: _Task) -> Solved:
    """A solver of its own makes a task's result the same wherever it runs."""
    rng = generator(task.seed, "games", task.number)
    solver = Solver(task.game)
    allowance = task.n_games * limits.LESSON_STEPS
    plies = _boards_by_ply(task.game, task.n_games, rng)
    # What the solver learns about later positions shortens the search of earlier ones.
    solved = joined([_solve_some(boards, solver, allowance) for boards in reversed(plies)])
    return solved.take(rng.permutation(len(solved.boards)))


def _boards_by_ply(game: Game, n_games: int, rng: Generator) -> list[Array]:
    """Fewer are kept of each later ply, since a move is harder to judge the earlier it comes."""
    plies: list[Array] = []
    boards = np.zeros((n_games, game.cells), np.int8)
    while len(boards):
        kept = math.ceil(len(boards) * (1 - len(plies) / game.cells))
        plies.append(rng.permutation(distinct(boards[:kept])[0]))
        cells = careful_moves(boards, game, rng)
        boards[np.arange(len(boards)), cells] = movers(boards)
        boards = boards[winners(boards, game) == PLAYING]
    return plies


def _solve_some(boards: Array, solver: Solver, allowance: int) -> Solved:
    """Solve the first boards, until the solver has taken its allowance of steps."""
    values = np.full(boards.shape, ILLEGAL, np.int8)
    began = solver.steps
    done = 0
    with contextlib.suppress(TooHardError):
        while done < len(boards) and solver.steps - began < allowance:
            spent = solver.steps - began
            affordable = done * (allowance - spent) // (spent + 1)
            some = boards[done : done + max(1, min(affordable, 3 * done))]
            parents, cells, scores = solver.move_scores(some, allowance, WIN)
            values[done + parents, cells] = scores
            done += len(some)
    return Solved(boards[:done], values[:done])

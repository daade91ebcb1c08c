"""Agents that follow a fixed list of rules."""

import numpy as np
from numpy.random import Generator

from noughts.agents.base import Agent, best_of, call_name, evenly, first_that_applies
from noughts.base.checks import flag
from noughts.base.compiled import Array
from noughts.game.lines import EMPTY, forking_moves, movers, other, winning_moves
from noughts.game.rules import Game, graph_of, lines_of, require_solvable


class Random(Agent):
    """Play any free cell."""

    name = "random"

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        return evenly(boards == EMPTY)


class Corner(Agent):
    """Take a free corner, otherwise any cell."""

    name = "corner"

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        return first_that_applies(_free_corners(boards, game), boards == EMPTY)


class Centre(Agent):
    """Take the centre, otherwise any cell."""

    name = "centre"

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        return first_that_applies(_free_centres(boards, game), boards == EMPTY)


class OneStep(Agent):
    """Win if possible, otherwise block, otherwise play anywhere."""

    name = "one_step"

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        return first_that_applies(*_wins_and_blocks(boards, game), boards == EMPTY)


class Combined(Agent):
    """Win, block, fork, take the centre, take a corner, or else play anywhere."""

    def __init__(self, *, fork_first: bool = False) -> None:
        self.fork_first = flag(fork_first, "fork_first")
        self.name = call_name("combined", fork_first=self.fork_first or None)

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        wins, blocks = _wins_and_blocks(boards, game)
        forks = forking_moves(boards, movers(boards), lines_of(game))
        tactics = (forks, wins, blocks) if self.fork_first else (wins, blocks, forks)
        return first_that_applies(
            *tactics, _free_centres(boards, game), _free_corners(boards, game), boards == EMPTY
        )


class Perfect(Agent):
    """Play any move that keeps the game's true value."""

    name = "perfect"

    def check(self, game: Game) -> None:
        require_solvable(game, "The perfect agent", "Use mcts, or minimax with a depth.")

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        return best_of(graph_of(game).move_values(boards), boards)


def _wins_and_blocks(boards: Array, game: Game) -> tuple[Array, Array]:
    mover, lines = movers(boards), lines_of(game)
    return winning_moves(boards, mover, lines), winning_moves(boards, other(mover), lines)


def _free_corners(boards: Array, game: Game) -> Array:
    return _free_among(boards, game, [0, game.rows - 1], [0, game.cols - 1])


def _free_centres(boards: Array, game: Game) -> Array:
    """A side of even length has two middle cells."""
    rows, cols = ([(side - 1) // 2, side // 2] for side in (game.rows, game.cols))
    return _free_among(boards, game, rows, cols)


def _free_among(boards: Array, game: Game, rows: list[int], cols: list[int]) -> Array:
    grid = np.zeros((game.rows, game.cols), np.bool_)
    grid[np.ix_(rows, cols)] = True
    return np.asarray((boards == EMPTY) & grid.ravel())

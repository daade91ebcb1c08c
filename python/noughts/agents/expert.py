"""A player that is nearly perfect, quick, and hard to beat even from a lost position."""

from contextlib import suppress

import numpy as np
from numpy.random import Generator

from noughts.agents.base import Agent
from noughts.agents.mcts import Mcts
from noughts.base import limits
from noughts.base.compiled import Array
from noughts.game.boards import successors
from noughts.game.rules import Game
from noughts.game.solver import (
    ILLEGAL,
    LOSS,
    WIN,
    Solver,
    TooHardError,
    finished_values,
    require_searchable,
)


class Expert(Agent):
    """Play the move that mcts likes best, unless the solver soon finds a better one."""

    name = "expert"
    inexact = Mcts.inexact

    def check(self, game: Game) -> None:
        require_searchable(game, "The expert agent", "Use lines.")

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        visits = Mcts().visits(boards, game, rng)
        cells = [_checked(board, row, game) for board, row in zip(boards, visits, strict=True)]
        return np.eye(game.cells)[cells]


def _checked(board: Array, visits: Array, game: Game) -> int:
    """Solve the moves from the most visited down, and keep the first with the best value."""
    _, cells, children = successors(board[None], game)
    values = finished_values(children, game)
    order = np.argsort(-visits[cells], kind="stable")
    solver = Solver(game)  # a table that other work has filled would change what is too hard
    best = order[0]
    best_value = LOSS
    with suppress(TooHardError):
        for row in order:
            if values[row] == ILLEGAL:
                steps = limits.EXPERT_STEPS - solver.steps
                (reply,), _ = solver.scores(children[row : row + 1], steps, LOSS, -best_value)
                values[row] = -reply
            if values[row] > best_value:
                best = row
                best_value = int(values[row])
            if best_value == WIN:
                break
    return int(cells[best])

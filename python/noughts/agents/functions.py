"""Users' functions and policy objects as agents."""

import copy
from typing import Any

import numpy as np
from numpy.random import Generator

from noughts.agents.answers import read_answer
from noughts.agents.base import Agent
from noughts.agents.callers import Caller
from noughts.agents.detection import keeps_no_state, table_if_exact
from noughts.agents.tables import Table, keep_table
from noughts.base.checks import flag
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError
from noughts.game.rules import Game, solvable


class FunctionAgent(Agent):
    """Ask a function for each move. With `exact=None`, find out by asking whether it is exact."""

    plays_in_order = True

    def __init__(self, caller: Caller, name: str, *, exact: bool | None = None) -> None:
        self.caller, self.name, self.portable = caller, name, caller.portable
        self.declared = None if exact is None else flag(exact, "exact")
        self.findings: dict[tuple[Game, int], Table | None] = {}

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        return self.ask(boards, game, int(rng.integers(2**31)))[0]

    def ask(self, boards: Array, game: Game, seed: int) -> tuple[Array, bool]:
        """Give the policies, and whether the function used a global random generator."""
        answers, drew = self.caller(boards, seed)
        rows = [
            read_answer(answer, board, game, self.name, self.caller.language)
            for answer, board in zip(answers, boards, strict=False)
        ]
        return np.array(rows), drew

    def exact_on(self, game: Game, seat: int) -> bool:
        if self.declared is not None or not solvable(game):
            return bool(self.declared)
        if (game, seat) not in self.findings:
            self.findings[game, seat] = table_if_exact(self.ask, game, seat)
        table = self.findings[game, seat]
        if table is not None:
            keep_table(self, table)
        return table is not None

    def in_batches(self, game: Game, seat: int) -> Agent:
        stateless = (
            self.declared if self.declared is not None else keeps_no_state(self.ask, game, seat)
        )
        twin = copy.copy(self)
        twin.plays_in_order = not stateless
        return twin


class PolicyAgent(Agent):
    """Check the answers of a user's object that has `policy(boards, game, *, rng)`."""

    def __init__(self, source: Any) -> None:
        self.source = source
        self.name = str(getattr(source, "name", type(source).__name__))

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        policy = np.asarray(self.source.policy(boards.copy(), game, rng=rng), dtype=np.float64)
        if policy.shape != boards.shape:
            raise NoughtsError(
                f"{self.name}.policy() must return an array of shape {boards.shape}, "
                f"not {policy.shape}."
            )
        totals = policy.sum(axis=1)
        sound = (abs(totals - 1) < 1e-5) & ((policy == 0) | ((policy > 0) & (boards == 0))).all(1)
        for row in np.flatnonzero(~sound)[:1]:
            raise NoughtsError(
                f"{self.name}.policy() on {game.text(boards[row])} must give probabilities "
                f"that sum to 1 over the empty cells."
            )
        return np.asarray(policy / totals[:, None])

    def exact_on(self, game: Game, seat: int) -> bool:
        return bool(getattr(self.source, "exact", False))

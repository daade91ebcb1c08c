"""Random moves mixed into any agent's play."""

import copy
from collections.abc import Hashable

import numpy as np
from numpy.random import Generator

from noughts.agents.base import Agent, call_name, evenly
from noughts.base.checks import flag, real
from noughts.base.compiled import Array
from noughts.game.lines import EMPTY
from noughts.game.rules import Game


class Noisy(Agent):
    """Play as `inner`, but at random with probability `mistake_rate`, and on the empty board."""

    def __init__(
        self, inner: Agent, *, mistake_rate: float = 0, random_opening: bool = False
    ) -> None:
        self.inner = inner
        self.mistake_rate = real(mistake_rate, "mistake_rate")
        self.random_opening = flag(random_opening, "random_opening")
        base, _, options = inner.name.partition(":")
        added = call_name(
            "", mistake_rate=self.mistake_rate or None, random_opening=self.random_opening or None
        )
        self.name = inner.name + added.replace(":", ",") if options else base + added
        self.game, self.portable = inner.game, inner.portable
        self.plays_in_order = inner.plays_in_order

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        policy = evenly(boards == EMPTY)
        own = boards.any(axis=1) if self.random_opening else np.ones(len(boards), np.bool_)
        if own.any():
            intended = self.inner.choose(boards[own], game, rng)
            policy[own] = self.mistake_rate * policy[own] + (1 - self.mistake_rate) * intended
        return policy

    def exact_on(self, game: Game, seat: int) -> bool:
        return self.inner.exact_on(game, seat)

    def in_batches(self, game: Game, seat: int) -> Agent:
        twin = copy.copy(self)
        twin.inner = self.inner.in_batches(game, seat)
        twin.plays_in_order = twin.inner.plays_in_order
        return twin

    def check(self, game: Game) -> None:
        self.inner.check(game)

    def stamp(self) -> Hashable:
        return self.inner.stamp()

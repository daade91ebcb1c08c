"""Random moves mixed into any agent's play."""

import copy
from collections.abc import Callable, Hashable
from typing import Self

import numpy as np
from numpy.random import Generator

from noughts.agents.base import Agent, Attempt, Probe, call_name, stand_for
from noughts.agents.playing import any_move
from noughts.base.checks import flag, real
from noughts.base.compiled import Array
from noughts.game.histories import Opening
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
        self.game = inner.game
        self.portable = inner.portable
        stand_for(self, inner)
        self.convention = inner.convention
        self.usual_game = inner.usual_game

    def begin(self, seat: int, opening: Opening) -> None:
        self.inner.begin(seat, opening)

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        return self._mixed(boards, game, lambda own: Agent.attempt(self.inner, own, game, rng))[0]

    def attempt(
        self, boards: Array, game: Game, rng: Generator, probe: Probe | None = None
    ) -> Attempt:
        return self._mixed(boards, game, lambda own: self.inner.attempt(own, game, rng, probe))

    def _mixed(self, boards: Array, game: Game, ask: Callable[[Array], Attempt]) -> Attempt:
        policy, forfeits = any_move(boards, game)
        own = boards.any(axis=1) if self.random_opening else np.ones(len(boards), np.bool_)
        if own.any():
            intended = ask(boards[own])
            kept = 1 - self.mistake_rate
            policy[own] = self.mistake_rate * policy[own] + kept * intended.policy
            forfeits[own] = kept * intended.forfeits
        return Attempt(policy, forfeits)

    def afresh(self) -> Self:
        if (inner := self.inner.afresh()) is self.inner:
            return self
        twin = copy.copy(self)
        twin.inner = inner
        return twin

    def check(self, game: Game) -> None:
        self.inner.check(game)

    def stamp(self) -> Hashable:
        return self.inner.stamp()

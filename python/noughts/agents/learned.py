"""What every trained agent carries, and the two that are made of other agents."""

from collections.abc import Callable, Hashable, Mapping
from types import MappingProxyType
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.random import Generator

from noughts.agents.base import Agent, Attempt, Probe, stand_for
from noughts.agents.chooser import Chooser, Forecaster
from noughts.base.checks import whole
from noughts.base.compiled import Array
from noughts.game.histories import Opening
from noughts.game.rules import Game


class Learned(Agent):
    """An agent with a record of its training.

    Attributes:
        settings: How it was trained, the seed included.
        curve: Its rates against random as training went on, if it was trained in steps.
        metrics: How well its model fits the data, if it was fitted to a fixed set.
    """

    settings: Mapping[str, Any] = MappingProxyType({})
    curve: pd.DataFrame | None = None
    metrics: pd.DataFrame | None = None

    def recorded(
        self,
        settings: Mapping[str, Any],
        curve: pd.DataFrame | None = None,
        metrics: pd.DataFrame | None = None,
    ) -> Self:
        """Return the same agent with a record of its training."""
        twin = self.renamed(self.name)
        twin.settings = dict(settings)
        twin.curve = curve
        twin.metrics = metrics
        return twin


def metrics_of(agent: Learned) -> list[dict[Any, Any]]:
    """List the rows of an agent's metrics: the training rows', then any test rows'."""
    return [] if agent.metrics is None else agent.metrics.to_dict("records")


class LearnedChooser(Chooser, Learned):
    """A chooser whose evaluator was trained for play."""


class Handover(Learned):
    """Play as `opener` for a game's first `opening` moves, and then by `evaluator`."""

    game: Game

    def __init__(self, opener: Agent, evaluator: Forecaster, opening: int) -> None:
        self.opener = opener
        self.evaluator = evaluator
        self.game = evaluator.game
        self.opening = whole(opening, "opening", least=0, most=self.game.cells)
        self.finisher = Chooser(evaluator)
        self.name = f"{opener.name}, then {self.finisher.name}"
        self.portable = opener.portable and evaluator.portable
        stand_for(self, opener)
        opener.check(self.game)

    def begin(self, seat: int, opening: Opening) -> None:
        self.opener.begin(seat, opening)

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        return self._joined(boards, lambda one, own: Agent.attempt(one, own, game, rng)).policy

    def attempt(
        self, boards: Array, game: Game, rng: Generator, probe: Probe | None = None
    ) -> Attempt:
        return self._joined(boards, lambda one, own: one.attempt(own, game, rng, probe))

    def _joined(self, boards: Array, ask: Callable[[Agent, Array], Attempt]) -> Attempt:
        early = np.count_nonzero(boards, axis=1) < self.opening
        policy = np.empty(boards.shape)
        forfeits = np.empty(len(boards))
        for rows, agent in ((early, self.opener), (~early, self.finisher)):
            if rows.any():
                policy[rows], forfeits[rows] = ask(agent, boards[rows])
        return Attempt(policy, forfeits)

    def afresh(self) -> Self:
        if (opener := self.opener.afresh()) is self.opener:
            return self
        twin = self.renamed(self.name)
        twin.opener = opener
        return twin

    def stamp(self) -> Hashable:
        return self.opener.stamp(), self.evaluator.stamp()

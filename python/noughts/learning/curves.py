"""Learning curves. Recording one only reads the agent, and has random numbers of its own."""

import itertools
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd

from noughts.agents.base import Agent
from noughts.analysis.exact import RANDOM
from noughts.analysis.examination import examine
from noughts.analysis.matches import evaluate
from noughts.analysis.quiz import Answered, Paper
from noughts.analysis.trial import Trial
from noughts.base.errors import NoughtsError
from noughts.base.seeds import child_seed, generator
from noughts.game.codes import has_cheap_graph, has_graph
from noughts.game.marks import SEATS
from noughts.game.puzzles import puzzles_of
from noughts.game.rules import Game

POINTS = 20
SAMPLED_GAMES = 200
MISTAKE_COLUMNS = ("mistake_rate", "mistake_rate_low", "mistake_rate_high")


@dataclass(frozen=True)
class Curve:
    """Collects an agent's rates, in a row for each step and seat."""

    unit: str
    trial: Trial
    opponent: Agent = RANDOM
    wanted: bool = True
    quiz: bool = False
    points: list[pd.DataFrame] = field(default_factory=list)

    @classmethod
    def of(cls, unit: str, game: Game, seed: int, *, wanted: bool) -> Self:
        """Judge against random: exactly up to 12 cells, where a table costs less than training.

        On a large board, where any learner soon beats random play, it is quizzed as well.
        """
        n_games = None if has_cheap_graph(game) else SAMPLED_GAMES
        trial = Trial(game, n_games, child_seed(seed, "curve"))
        return cls(unit, trial, wanted=wanted, quiz=wanted and _needs_a_quiz(game))

    def add(self, step: int, agent: Agent) -> None:
        """Judge the agent as it is after `step` units of training."""
        if not self.wanted:
            return
        rates = evaluate(agent, self.opponent, self.trial)
        rates = rates.drop(columns=["opponent", "forfeit", "distinct_games", "reason"])
        if self.opponent.name != RANDOM.name:
            rates["opponent"] = self.opponent.name
        worst = [
            examine(agent, seat, self.trial).worst_loss if method == "exact" else np.nan
            for seat, method in zip(SEATS, rates["method"], strict=True)
        ]
        rates.insert(list(rates).index("method"), "worst_loss", worst)
        rates.insert(1, "unit", self.unit)
        rates.insert(1, "step", step)
        if self.quiz:
            rates = rates.assign(**self._mistake_rate(agent))
        self.points.append(rates)

    def _mistake_rate(self, agent: Agent) -> dict[str, float]:
        """Give the rate and its interval, over all the positions of the game's quiz."""
        game = self.trial.game
        paper = Paper(puzzles_of(game), game)
        attempt = agent.attempt(paper.boards, game, generator(self.trial.seed, "quiz"))
        overall = paper.marked([Answered(agent.name, attempt)]).summary.iloc[-1]
        return {name: float(overall[name]) for name in MISTAKE_COLUMNS}

    def table(self) -> pd.DataFrame | None:
        """Give agent, step, unit, seat, win, draw, loss, worst_loss, method and the intervals."""
        return pd.concat(self.points, ignore_index=True) if self.points else None


def stages(total: int) -> list[range]:
    """Cut training into stretches that start short, since most is learned early."""
    ends = np.unique(np.ceil(total * np.linspace(0, 1, POINTS + 1) ** 2 - 1e-9).astype(int))
    return [range(start, stop) for start, stop in itertools.pairwise(ends.tolist())]


def _needs_a_quiz(game: Game) -> bool:
    if has_graph(game):
        return False
    try:
        puzzles_of(game)
    except NoughtsError:  # no position was found on which the move matters
        return False
    return True

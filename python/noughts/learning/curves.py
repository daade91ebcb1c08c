"""Learning curves. Recording one only reads the agent, and has random numbers of its own."""

import itertools

import numpy as np
import pandas as pd

from noughts.agents.base import Agent
from noughts.agents.tables import tabulate
from noughts.analysis.exact import RANDOM
from noughts.analysis.matches import Trial, evaluate
from noughts.analysis.reply import worst_loss
from noughts.base.seeds import child_seed
from noughts.game.codes import is_small
from noughts.game.lines import SEATS
from noughts.game.rules import Game

POINTS = 20
SAMPLED_GAMES = 200


class Curve:
    """Collects an agent's rates against random, in a row for each step and seat.

    They are exact up to 12 cells. Beyond, a table for each point would cost more than training.
    """

    def __init__(self, unit: str, game: Game, seed: int, *, wanted: bool) -> None:
        self.unit, self.wanted = unit, wanted
        n_games = None if is_small(game) else SAMPLED_GAMES
        self.trial = Trial(game, n_games, child_seed(seed, "curve"))
        self.points: list[pd.DataFrame] = []

    def add(self, step: int, agent: Agent) -> None:
        """Judge the agent as it is after `step` units of training."""
        if not self.wanted:
            return
        rates = evaluate(agent, RANDOM, self.trial).drop(columns=["opponent", "forfeit"])
        worst = [
            worst_loss(tabulate(agent, self.trial.game, seat)) if method == "exact" else np.nan
            for seat, method in zip(SEATS, rates["method"], strict=True)
        ]
        rates.insert(list(rates).index("method"), "worst_loss", worst)
        rates.insert(1, "unit", self.unit)
        rates.insert(1, "step", step)
        self.points.append(rates)

    def table(self) -> pd.DataFrame | None:
        """Give agent, step, unit, seat, win, draw, loss, worst_loss, method and the intervals."""
        return pd.concat(self.points, ignore_index=True) if self.points else None


def stages(total: int) -> list[range]:
    """Cut training into stretches that start short, since most is learned early."""
    ends = np.unique(np.ceil(total * np.linspace(0, 1, POINTS + 1) ** 2 - 1e-9).astype(int))
    return [range(start, stop) for start, stop in itertools.pairwise(ends.tolist())]

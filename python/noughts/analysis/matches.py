"""One pairing's result, exact where it can be, and an agent's rates in both seats."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from noughts.agents.base import Agent
from noughts.agents.rules import Perfect
from noughts.agents.tables import can_tabulate, tabulate
from noughts.agents.wrappers import Noisy
from noughts.analysis.exact import exact_result
from noughts.analysis.statistics import Result
from noughts.base.frames import TEXT
from noughts.base.seeds import child_seed
from noughts.base.workers import HERE, Workers
from noughts.game.lines import DRAW, SEATS, O, X
from noughts.game.rules import Game
from noughts.simulation.simulate import count_results, pair

DEFAULT_GAMES = 1000

_SLIPPING = [Noisy(Perfect(), mistake_rate=tenths / 10) for tenths in range(11)]
_COUNT = pd.Int64Dtype()


@dataclass(frozen=True)
class Trial:
    """How pairings are judged. `n_games=None` means exactly, wherever the agents allow it."""

    game: Game
    n_games: int | None
    seed: int

    def is_exact(self, x: Agent, o: Agent) -> bool:
        """Tell whether a pairing will be computed rather than played."""
        x.check(self.game)
        o.check(self.game)
        return not self.n_games and can_tabulate(x, self.game, X) and can_tabulate(o, self.game, O)

    def result(self, x: Agent, o: Agent, *labels: str, workers: Workers = HERE) -> Result:
        """Judge one pairing. The labels say what is played, and choose its games."""
        if self.is_exact(x, o):
            return exact_result(tabulate(x, self.game, X), tabulate(o, self.game, O))
        n_games, seed = self.n_games or DEFAULT_GAMES, child_seed(self.seed, *labels)
        pairing = pair(x, o, self.game, self.n_games, forfeits=True)
        wins, forfeits = count_results(pairing, n_games, seed, workers)
        return Result(wins / n_games, n_games, (forfeits[0] / n_games, forfeits[1] / n_games))

    def in_seat(
        self, agent: Agent, opponent: Agent, seat: int, *labels: str, workers: Workers = HERE
    ) -> Result:
        """Judge an agent in one seat."""
        x, o = (agent, opponent) if seat == X else (opponent, agent)
        return self.result(x, o, SEATS[seat], *labels, workers=workers)


def evaluate(agent: Agent, opponent: Agent, trial: Trial, workers: Workers = HERE) -> pd.DataFrame:
    """Tabulate an agent's wins, draws and losses as X and as O."""
    results = {seat: trial.in_seat(agent, opponent, seat, workers=workers) for seat in SEATS}
    rates = {
        "win": [result.share(seat) for seat, result in results.items()],
        "draw": [result.share(DRAW) for result in results.values()],
        "loss": [result.share(3 - seat) for seat, result in results.items()],
    }
    # Typed columns: inferring the types would take longer than the exact calculation.
    columns = {
        "agent": pd.array([agent.name] * 2, TEXT),
        "opponent": pd.array([opponent.name] * 2, TEXT),
        "seat": pd.array(list(SEATS.values()), TEXT),
        **{name: np.array([rate.value for rate in both]) for name, both in rates.items()},
        "method": pd.array([result.method for result in results.values()], TEXT),
        "n_games": pd.array([result.n_games for result in results.values()], _COUNT),
        **{
            f"{name}_{end}": np.array([getattr(rate, end) for rate in both])
            for name, both in rates.items()
            for end in ("low", "high")
        },
        "forfeit": np.array([result.forfeits[seat - X] for seat, result in results.items()]),
    }
    return pd.DataFrame(columns, copy=False)


def by_mistake_rate(agent: Agent, trial: Trial) -> pd.DataFrame:
    """Evaluate an agent against a perfect player whose mistake rate goes from 0 to 1."""
    return pd.concat(
        [
            evaluate(agent, opponent, trial).assign(mistake_rate=opponent.mistake_rate)
            for opponent in _SLIPPING
        ],
        ignore_index=True,
    )

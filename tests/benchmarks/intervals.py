"""How often a tournament's 95% intervals hold the truth, for agents of known strength.

The truth is computed exactly on 3x4, by following every game from every opening. Each seed then
plays a small tournament.
"""

import itertools

import numpy as np
import pandas as pd

import noughts as nt
from noughts.analysis.standings import standings
from noughts.analysis.tournament import round_robin
from noughts.analysis.trial import trial_of
from noughts.base.workers import HERE

GAME = nt.Game(3, 4, 3)
SEEDS = 200
# How often the agents move at random, the moves in an opening, and the games in a pairing.
CASES = {
    "deterministic, 100 of 1,320 openings": (0, 3, 100),
    "nearly deterministic, 100 of 1,320 openings": (0.02, 3, 100),
    "nearly deterministic, all 132 openings": (0.02, 2, 528),
    "random, 100 of 1,320 openings": (0.5, 3, 100),
    "random, no openings": (0.5, 0, 100),
}


class FirstOf(nt.Agent):
    """Of the moves that another agent likes, take the first in a fixed order."""

    def __init__(self, name, order):
        self.likes = nt.agent(name)
        self.order = order

    def policy(self, boards, game, *, rng=None):
        liked = self.likes.policy(boards, game) > 0
        return np.eye(game.cells)[(liked * self.order).argmax(axis=1)]


def deterministic_agents():
    rng = np.random.default_rng(0)
    return {
        name: nt.agent(FirstOf(name, 1 + rng.permutation(GAME.cells)), exact=True)
        for name in ("random", "one_step", "combined")
    }


def every_opening(moves):
    return [" ".join(line) for line in itertools.permutations(GAME.names, moves)]


def played(agents, **terms):
    """Give a tournament's standings, without timing its agents."""
    players = [one.renamed(name) for name, one in agents.items()]
    results = round_robin(players, trial_of(GAME, **terms), HERE)
    return standings(results, dict.fromkeys(agents, np.nan), GAME).set_index("agent")


def coverage(agents, mistake_rate, moves, n_games, seeds):
    """Give the shares of the intervals for scores and for ratings that hold the truth."""
    agents = {name: nt.agent(one, mistake_rate=mistake_rate) for name, one in agents.items()}
    truth = played(agents, n_games=None, seed=0, openings=every_opening(moves) if moves else None)
    assert set(truth["method"]) == {"exact"}
    found = pd.concat(
        played(agents, n_games=n_games, seed=seed, openings=moves) for seed in range(seeds)
    )
    assert set(found["method"]) == {"sampled"}
    truth = truth.loc[found.index]
    return {
        name: truth[name].between(found[f"{name}_low"], found[f"{name}_high"]).mean()
        for name in ("score", "elo")
    }


if __name__ == "__main__":
    players = deterministic_agents()
    for case, terms in CASES.items():
        held = coverage(players, *terms, SEEDS)
        print(f"{case:45} scores {held['score']:.1%}  ratings {held['elo']:.1%}", flush=True)

"""Elo ratings, from a Bradley-Terry fit to a round robin's scores.

The chance that one agent scores against another is logistic in the difference of their ratings. A
draw is half a win, every pairing counts equally, and the mean rating is zero.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from noughts.analysis.statistics import Estimate, Result, points_for, weighted_sum
from noughts.base.compiled import Array
from noughts.game.marks import X

_ELO = 400 / math.log(10)  # points for one unit of log-odds
# One game in this many is taken to be drawn, which keeps a clean sweep finite: 1,320 points.
_GAMES_A_DRAW = 1000
# A score near 0 or 1 is moved this many games towards a half, to read the slope of the fit there.
_PADDING = 1


def ratings(names: Sequence[str], results: Mapping[tuple[str, str], Result]) -> list[Estimate]:
    """Rate each agent, from the result of each pairing by the names of its X and its O.

    The interval is that of a linear approximation to the fit. Games that a result leaves unknown
    widen it, as far as the agent's losing them all or winning them all would move its rating.
    """
    pairings = list(results.values())
    sides = np.zeros((len(results), len(names)))  # 1 for each pairing's X, and -1 for its O
    for row, (x, o) in enumerate(results):
        sides[row, [names.index(x), names.index(o)]] = 1, -1
    scores = np.array([result.shares @ points_for(X) for result in pairings])
    unknown = np.array([result.unknown for result in pairings])
    fitted = _fit(sides, scores)
    noise = _sampling_errors(sides, scores, pairings)

    found = []
    for agent, rating in enumerate(fitted):
        low = min(rating, noise[agent].low)
        high = max(rating, noise[agent].high)
        open_games = unknown * np.abs(sides[:, agent])
        if open_games.any():
            all_won = (sides[:, agent] > 0).astype(float)
            low += _fit(sides, scores + open_games * (1 - all_won - scores))[agent] - rating
            high += _fit(sides, scores + open_games * (all_won - scores))[agent] - rating
        found.append(Estimate(float(rating), float(low), float(high)))
    return found


def _fit(sides: Array, scores: Array) -> Array:
    """Find the ratings under which each agent's expected score is the one that it made."""
    from scipy.optimize import root

    shares = scores + (0.5 - scores) / _GAMES_A_DRAW

    def surplus(strengths: Array) -> Array:
        # The likelihood's gradient. The last term holds the mean at zero.
        return np.asarray(sides.T @ (_chances(sides, strengths) - shares) + strengths.sum())

    def slopes(strengths: Array) -> Array:
        return _information(sides, strengths) + 1

    found = root(surplus, np.zeros(sides.shape[1]), jac=slopes, method="lm", tol=1e-12)
    return np.asarray(_ELO * found.x)


def _chances(sides: Array, strengths: Array) -> Array:
    """Give the expected score of each pairing's X, from strengths in log-odds."""
    return np.asarray((1 + np.tanh(sides @ strengths / 2)) / 2)


def _information(sides: Array, strengths: Array) -> Array:
    chances = _chances(sides, strengths)
    return np.asarray(sides.T @ (sides * (chances * (1 - chances))[:, None]))


def _sampling_errors(sides: Array, scores: Array, pairings: list[Result]) -> list[Estimate]:
    """Give each rating's interval for the sampling of games alone."""
    games = np.array([result.n_games or math.inf for result in pairings])
    opponents = sides.shape[1] - 1
    padded = scores + (0.5 - scores) * _PADDING / (games * opponents + _PADDING)
    centres = _fit(sides, padded)
    information = _information(sides, centres / _ELO)
    slopes = _ELO * np.linalg.pinv(information, hermitian=True) @ sides.T  # by each score
    followed = [replace(result, unknown=0) for result in pairings]
    found = []
    for centre, by_score in zip(centres, slopes, strict=True):
        terms = [
            (one, slope * points_for(X)) for one, slope in zip(followed, by_score, strict=True)
        ]
        linear = weighted_sum(terms)
        reach = (linear.high - linear.low) / 2
        found.append(Estimate(centre, centre - reach, centre + reach))
    return found

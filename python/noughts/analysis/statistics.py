"""Intervals, tests and sample sizes. Every interval is a 95% one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from noughts.base.compiled import Array

NORMAL = NormalDist()
Z = NORMAL.inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    """A value and its interval, which is a single point if the value is exact."""

    value: float
    low: float
    high: float
    p_value: float = math.nan  # against a true value of zero


@dataclass(frozen=True, eq=False)
class Result:
    """The shares of draws, X wins and O wins in one pairing. `n_games` is None if exact.

    `forfeits` are the shares of the games that X and that O gave away, which are among the wins.
    If a share of the games, `unknown`, was not followed, the shares are those of the rest.
    """

    shares: Array
    n_games: int | None = None
    forfeits: tuple[float, float] = (0.0, 0.0)
    unknown: float = 0.0

    @property
    def method(self) -> str:
        """Say how it was found."""
        return method_of(self)

    def share(self, winner: int) -> Estimate:
        """Give an outcome's share: with Wilson's interval if sampled, and limits if bounded."""
        value = float(self.shares[winner])
        if self.n_games is None:
            low = value * (1 - self.unknown)
            return Estimate(value, low, min(1.0, low + self.unknown))
        return Estimate(value, *wilson(round(value * self.n_games), self.n_games))

    def variance(self, points: Array) -> float:
        """Give the variance of one game's points, where each outcome earns `points`."""
        return max(0.0, float(self.shares @ points**2 - (self.shares @ points) ** 2))


def method_of(*results: Result) -> str:
    """Label a figure that rests on these results."""
    if any(result.n_games is not None for result in results):
        return "sampled"
    return "bounded" if any(result.unknown for result in results) else "exact"


def wilson(successes: int, trials: int) -> tuple[float, float]:
    """Give Wilson's score interval for a proportion."""
    from scipy.stats import binomtest

    low, high = binomtest(successes, trials).proportion_ci(method="wilson")
    return float(low), float(high)


def points_for(seat: int, *, win: float = 1, draw: float = 0.5, loss: float = 0) -> Array:
    """Give what a draw, an X win and an O win are worth to one seat."""
    points = np.full(3, float(draw))
    points[[seat, 3 - seat]] = win, loss
    return points


def weighted_sum(terms: Sequence[tuple[Result, Array]]) -> Estimate:
    """Estimate the sum of the mean points in independent results.

    The interval is Wald's after adding four imaginary games, half at each extreme, spread over the
    sampled results (Agresti and Coull; Price and Bonett). So 200 draws do not claim certainty.
    """
    value = math.fsum(float(result.shares @ points) for result, points in terms)
    sampled = [(result, points) for result, points in terms if result.n_games and np.ptp(points)]
    # The games that a bounded result did not follow may have any outcome.
    gaps = [result.unknown * (points - result.shares @ points) for result, points in terms]
    below, above = (math.fsum(end(gap) for gap in gaps) for end in (min, max))
    if not sampled:
        return Estimate(value, value + below, value + above)
    centre, variance = value, 0.0
    for result, points in sampled:
        counts = result.shares * (result.n_games or 0)
        for extreme in (points == points.min(), points == points.max()):
            counts = counts + extreme / extreme.sum() * 2 / len(sampled)
        padded = Result(counts / counts.sum())
        centre += float((padded.shares - result.shares) @ points)
        variance += padded.variance(points) / counts.sum()
    error = math.sqrt(variance)
    low, high = min(value, centre - Z * error), max(value, centre + Z * error)
    return Estimate(value, low + below, high + above, 2 * NORMAL.cdf(-abs(centre) / error))


def clustered_mean(values: Array, clusters: Array) -> Estimate:
    """Estimate a mean over rows that come in dependent groups, such as one game's positions."""
    mean = float(values.mean())
    residuals = np.bincount(np.unique(clusters, return_inverse=True)[1], values - mean)
    if len(residuals) < 2:
        return Estimate(mean, math.nan, math.nan)
    error = math.sqrt((residuals**2).sum() * len(residuals) / (len(residuals) - 1)) / len(values)
    return Estimate(mean, mean - Z * error, mean + Z * error)


def games_for(
    difference: float, variances: tuple[float, float], *, power: float, alpha: float
) -> float:
    """Count the games that each of two agents must play for a two-sided test to tell them apart."""
    if abs(difference) < 1e-12:
        return math.inf
    spread = sum(variances)
    # Under the null hypothesis both agents play like the mixture of the two.
    pooled = spread + difference**2 / 2
    needed = NORMAL.inv_cdf(1 - alpha / 2) * pooled**0.5 + NORMAL.inv_cdf(power) * spread**0.5
    return float(max(1, math.ceil((needed / difference) ** 2)))


def likely_range(shares: Array, trials: int) -> tuple[Array, Array]:
    """Give the central range that holds at least 95% of the shares seen in `trials` games."""
    from scipy.stats import binom

    low, high = binom.interval(0.95, trials, shares.clip(1e-12, 1 - 1e-12))
    return np.asarray(low) / trials, np.asarray(high) / trials

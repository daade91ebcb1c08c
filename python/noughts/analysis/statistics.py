"""Intervals, tests and sample sizes. Every interval is a 95% one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from noughts.base.compiled import Array

NORMAL = NormalDist()
Z = NORMAL.inv_cdf(0.975)
FEW_DISTINCT = 10


@dataclass(frozen=True)
class Estimate:
    """A value and its interval, which is a single point if the value is exact."""

    value: float
    low: float
    high: float
    p_value: float = math.nan  # against a true value of zero


@dataclass(frozen=True, eq=False)
class ByOpening:
    """A pairing's result from each of its openings, which count equally.

    Attributes:
        shares: (openings, 3) The shares of draws, X wins and O wins.
        repeats: The games from each opening, or None if its shares are exact.
        unplayed: The share of the whole set of openings that these leave out.
    """

    shares: Array
    repeats: int | None
    unplayed: float


@dataclass(frozen=True, eq=False)
class Result:
    """The shares of draws, X wins and O wins in one pairing. `n_games` is None if exact.

    `forfeits` are the shares of the games that X and that O gave away, which are among the wins.
    If a share of the games, `unknown`, was not followed, the shares are those of the rest.
    `distinct` counts the different games, and `commonest` is the share of a sample's commonest.
    """

    shares: Array
    n_games: int | None = None
    forfeits: tuple[float, float] = (0.0, 0.0)
    unknown: float = 0.0
    distinct: float | None = None
    commonest: float = 0.0
    by_opening: ByOpening | None = None

    def says_little(self, cells: int) -> bool:
        """Tell whether it comes from so few different games that it is no measure of strength.

        On a board of few cells even players who vary have few games, so fewer are enough.
        """
        if self.distinct is None:
            return False
        are_few = self.distinct < min(FEW_DISTINCT, max(2, cells // 3))
        if self.n_games is None:
            return are_few
        mostly_repeats = are_few and self.n_games >= 2 * self.distinct
        return mostly_repeats or (self.commonest >= 0.5 and self.n_games >= FEW_DISTINCT)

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
        if self.by_opening is not None:
            found = weighted_sum([(self, np.eye(3)[winner])])
            return Estimate(value, max(0.0, found.low), min(1.0, found.high))
        return Estimate(value, *wilson(round(value * self.n_games), self.n_games))

    def variance(self, points: Array) -> float:
        """Give the variance of one game's points, where each outcome earns `points`."""
        return max(0.0, float(self.shares @ points**2 - (self.shares @ points) ** 2))


def over_openings(exact: Sequence[Result], unplayed: float) -> Result:
    """Give the mean of each opening's exact result. It is a sample if the openings are one."""
    shares = np.array([result.shares for result in exact])
    x_forfeits, o_forfeits = np.mean([result.forfeits for result in exact], axis=0).tolist()
    return Result(
        shares.mean(axis=0),
        n_games=len(exact) if unplayed else None,
        forfeits=(x_forfeits, o_forfeits),
        distinct=math.fsum(result.distinct or 0 for result in exact),
        by_opening=ByOpening(shares, None, unplayed),
    )


def method_of(*results: Result) -> str:
    """Label a figure that rests on these results."""
    if any(result.n_games is not None for result in results):
        return "sampled"
    return "bounded" if any(result.unknown for result in results) else "exact"


def wilson(successes: int, trials: int) -> tuple[float, float]:
    """Give Wilson's score interval for a proportion. SciPy's would take a second to import."""
    failures = trials - successes
    centre = (successes + Z**2 / 2) / (trials + Z**2)
    reach = Z * math.sqrt(successes / trials * failures + Z**2 / 4) / (trials + Z**2)
    low = centre - reach if successes else 0
    high = centre + reach if failures else 1
    return float(low), float(high)


def points_for(seat: int, *, win: float = 1, draw: float = 0.5, loss: float = 0) -> Array:
    """Give what a draw, an X win and an O win are worth to one seat."""
    points = np.full(3, float(draw))
    points[[seat, 3 - seat]] = win, loss
    return points


def weighted_sum(terms: Sequence[tuple[Result, Array]]) -> Estimate:
    """Estimate the sum of the mean points in results that are independent, but for their openings.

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
    centre = value
    variance = _variance_over_openings(sampled)
    for result, points in sampled:
        imaginary = np.zeros(len(points))
        for extreme in (points == points.min(), points == points.max()):
            imaginary += extreme / extreme.sum() * 2 / len(sampled)
        counts = result.shares * (result.n_games or 0) + imaginary
        padded = Result(counts / counts.sum())
        centre += float((padded.shares - result.shares) @ points)
        if result.by_opening is None:
            variance += padded.variance(points) / counts.sum()
        else:
            variance += imaginary @ (points - padded.shares @ points) ** 2 / counts.sum() ** 2
    error = math.sqrt(variance)
    low = min(value, centre - Z * error)
    high = max(value, centre + Z * error)
    return Estimate(value, low + below, high + above, 2 * NORMAL.cdf(-abs(centre) / error))


def _variance_over_openings(terms: Sequence[tuple[Result, Array]]) -> float:
    """Give the variance of a sum over results that were all played from the same openings.

    If those are a sample, all that was played from one opening is a single unit. If they are the
    whole set, the openings add no error, and only the games that were played from each do.
    """
    parts = [(result.by_opening, points) for result, points in terms if result.by_opening]
    if not parts:
        return 0.0
    count = len(parts[0][0].shares)
    unplayed = parts[0][0].unplayed
    within = 0.0
    for part, points in parts:
        if part.repeats is not None and part.repeats > 1:
            spreads = part.shares @ points**2 - (part.shares @ points) ** 2
            within += float(spreads.clip(0).sum()) / (part.repeats - 1) / count**2
    if not unplayed:
        return within
    units = np.sum([part.shares @ points for part, points in parts], axis=0)
    between = float(units.var(ddof=1) if count > 1 else np.ptp(parts[0][1]) ** 2) / count
    # Only exact results make a sample of much of the set any surer than one of little of it.
    all_exact = all(part.repeats is None for part, _ in parts)
    return between * unplayed if all_exact else between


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

"""Short tables that sum up longer ones: games, rates in both seats, and sweeps."""

import math
from typing import Any

import numpy as np
import pandas as pd

from noughts.analysis.statistics import Estimate, Result, method_of, weighted_sum, wilson
from noughts.base.errors import NoughtsError, shown
from noughts.base.frames import TEXT
from noughts.game.marks import DRAW, O, X
from noughts.simulation.games import Games, lengths

OUTCOMES = ("win", "draw", "loss")
_RATES = {"agent", "opponent", "seat", "win", "draw", "loss", "n_games"}
_GAMES = {"x", "o", "moves", "winner"}
# What a draw, a win and a loss count towards each measure.
_POINTS = {"win": (0, 1, 0), "draw": (1, 0, 0), "loss": (0, 0, 1), "score": (0.5, 1, 0)}


def of_games(games: pd.DataFrame) -> pd.DataFrame:
    """Give a row for each pairing, from a row for each game: x, o, length and winner."""
    rows = []
    for (x, o), some in games.groupby(["x", "o"], sort=False, dropna=False):
        counts = np.bincount(some["winner"].to_numpy(np.int64), minlength=3)
        result = Result(counts / len(some), len(some))
        shares = {"x_win": result.share(X), "draw": result.share(DRAW), "o_win": result.share(O)}
        about = {"mean_moves": some["length"].mean(), "method": "sampled", "n_games": len(some)}
        rows.append(_row({"x": x, "o": o}, shares, about))
    return pd.DataFrame(rows).astype({"x": TEXT, "o": TEXT})


def of_rates(rates: pd.DataFrame) -> pd.DataFrame:
    """Give a row for each agent and opponent: the mean of its seats."""
    # Joined results may share a name. The second in either seat is the second agent's.
    copies = rates.groupby(["agent", "opponent", "seat"], dropna=False).cumcount()
    rows = []
    for (agent, opponent, _), seats in rates.assign(copy=copies).groupby(
        ["agent", "opponent", "copy"], sort=False, dropna=False
    ):
        results = [_result(seat) for seat in seats.to_dict("records")]
        means = {
            name: _within_bounds(
                weighted_sum([(one, np.array(points) / len(results)) for one in results])
            )
            for name, points in _POINTS.items()
        }
        labels = {"agent": agent, "opponent": opponent, "seats": " and ".join(seats["seat"])}
        about = {"method": method_of(*results), "n_games": seats["n_games"].sum(min_count=1)}
        rows.append(_row(labels, means, about))
    return pd.DataFrame(rows).astype({"n_games": "Int64"})


def settings_of(sweep: pd.DataFrame) -> list[str]:
    """Name the columns of a sweep, or of its summary, that hold settings."""
    names = [str(name) for name in sweep.columns]
    start = max((names.index(one) for one in ("learner", "seed") if one in names), default=-1)
    return names[start + 1 : names.index("agent")]


def of_sweep(sweep: pd.DataFrame) -> pd.DataFrame:
    """Give a row for each combination of settings, agent and seat: the mean over its seeds."""
    before = [str(name) for name in sweep.columns[: list(sweep).index("agent")] if name != "seed"]
    keys = list(dict.fromkeys([*before, "agent", "opponent", "seat"]))
    runs = sweep.drop_duplicates([*keys, "seed"]).reset_index(drop=True)
    rows = []
    groups = [some for _, some in runs.groupby(keys, sort=False, dropna=False, observed=True)]
    for some in groups:
        means = {name: _over_seeds(some, name) for name in (*OUTCOMES, "accuracy") if name in some}
        rows.append(_row({}, means, {"method": "sampled", "n_seeds": len(some)}))
    labels = runs.loc[[some.index[0] for some in groups], keys].reset_index(drop=True)
    return pd.concat([labels, pd.DataFrame(rows)], axis=1)


def _over_seeds(runs: pd.DataFrame, name: str) -> Estimate:
    """Use Student's t, as seeds are few. Sampled runs that happen to agree claim no certainty."""
    from scipy.stats import t

    values = runs[name].to_numpy(np.float64, na_value=np.nan)
    mean = float(values.mean())
    if len(values) < 2 or math.isnan(mean):
        return Estimate(mean, math.nan, math.nan)
    reach = float(t.ppf(0.975, len(values) - 1) * values.std(ddof=1) / math.sqrt(len(values)))
    low = mean - reach
    high = mean + reach
    if name in OUTCOMES and runs["n_games"].notna().all():
        games = int(runs["n_games"].sum())
        pooled = wilson(round(mean * games), games)
        low = min(low, pooled[0])
        high = max(high, pooled[1])
    return _within_bounds(Estimate(mean, low, high))


def _result(seat: dict[Any, Any]) -> Result:
    n_games = None if pd.isna(seat["n_games"]) else int(seat["n_games"])
    return Result(np.array([seat["draw"], seat["win"], seat["loss"]], np.float64), n_games)


def _within_bounds(rate: Estimate) -> Estimate:
    return Estimate(rate.value, max(0.0, rate.low), min(1.0, rate.high))


def _row(
    labels: dict[str, Any], rates: dict[str, Estimate], about: dict[str, Any]
) -> dict[str, Any]:
    ends = {f"{name}_{end}": getattr(rates[name], end) for name in rates for end in ("low", "high")}
    return labels | {name: rate.value for name, rate in rates.items()} | about | ends


def summed(result: Games | pd.DataFrame) -> pd.DataFrame:
    """Tell what kind of result this is, and sum it up."""
    if isinstance(result, Games) and len(result):
        columns = {"x": result.x, "o": result.o, "winner": result.winners}
        return of_games(pd.DataFrame(columns | {"length": lengths(result)}))
    if isinstance(result, pd.DataFrame) and len(result):
        if set(result.columns) >= _RATES:
            return of_sweep(result) if "seed" in result else of_rates(result)
        if set(result.columns) >= _GAMES:
            if not result["winner"].isin((0, 1, 2)).all():
                raise NoughtsError("Each game's winner must be 1 for X, 2 for O or 0 for a draw.")
            return of_games(result.assign(length=result["moves"].str.count(r"\S+")))
    what = "an empty result" if hasattr(result, "__len__") and not len(result) else shown(result)
    raise NoughtsError(f"There is no summary of {what}. Give games, rates or a sweep, whole.")

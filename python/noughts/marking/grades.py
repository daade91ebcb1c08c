"""From findings to marks. A grade depends on nobody else's submission."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from noughts.agents.tables import tabulate
from noughts.analysis.exact import RANDOM, in_seats, outcome
from noughts.analysis.reply import best_reply
from noughts.analysis.statistics import Estimate, Result, points_for, weighted_sum, wilson
from noughts.base.frames import TEXT
from noughts.game.lines import DRAW, SEATS, X
from noughts.game.rules import Game
from noughts.marking.findings import Findings
from noughts.marking.settings import Scheme

# Speed earns all its marks up to the first of these times for a move, and none from the second.
QUICK_SECONDS, SLOW_SECONDS = 0.01, 1.0
# The most of soundness that an agent with a blunder or a fault can earn.
UNSOUND_SHARE = 0.5
_NOTHING = Estimate(0.0, 0.0, 0.0)


@dataclass(frozen=True, eq=False)
class Graded:
    """A submission's findings, and the points that it earned for each mark."""

    findings: Findings
    points: Mapping[str, Estimate]

    @property
    def grade(self) -> Estimate:
        """The sum, to one decimal. Its interval adds up the marks' own, so it is a wide one."""
        ends = zip(*((one.value, one.low, one.high) for one in self.points.values()), strict=True)
        return Estimate(*(round(math.fsum(end), 1) for end in ends))

    @property
    def seconds_per_move(self) -> float:
        """The mean over the seats in which it moved."""
        return _pace(self.findings)


def graded(findings: Findings, scheme: Scheme) -> Graded:
    """Award the four marks."""
    shares = _shares(findings, scheme.game) if findings.seats else {}
    points = {
        name: _scaled(shares.get(name, _NOTHING), weight) for name, weight in scheme.weights.items()
    }
    return Graded(findings, points)


def _shares(findings: Findings, game: Game) -> dict[str, Estimate]:
    seats = findings.seats
    validity = _mean([seat.legal for seat in seats])
    scores = [(seat.outcome, points_for(seat.seat) / _best_scores(game)) for seat in seats]
    pace = _pace(findings)
    quickness = math.log(SLOW_SECONDS / max(pace, QUICK_SECONDS), SLOW_SECONDS / QUICK_SECONDS)
    return {
        "validity": validity,
        "soundness": _soundness(findings),
        "strength": weighted_sum(scores),
        # Failing quickly is not speed.
        "speed": _scaled(validity, quickness) if quickness > 0 else _NOTHING,
    }


def _soundness(findings: Findings) -> Estimate:
    partial = _scaled(_mean([seat.safe for seat in findings.seats]), UNSOUND_SHARE)
    if not all(seat.sound for seat in findings.seats):
        return partial
    if findings.method == "exact":
        return Estimate(1.0, 1.0, 1.0)
    # A few clean games must not earn what a proof does, and even many can miss a rare blunder.
    proven = [wilson(s.n_games, s.n_games)[0] if s.n_games else 1 for s in findings.seats]
    return Estimate(UNSOUND_SHARE + (1 - UNSOUND_SHARE) * float(np.mean(proven)), partial.low, 1.0)


def _mean(results: list[Result]) -> Estimate:
    return weighted_sum([(result, np.array([1 / len(results), 0])) for result in results])


def _scaled(share: Estimate, weight: float) -> Estimate:
    ends = (share.value, share.low, share.high)
    return Estimate(*(weight * min(1.0, max(0.0, end)) for end in ends))


def _pace(findings: Findings) -> float:
    times = [s.seconds_per_move for s in findings.seats if not math.isnan(s.seconds_per_move)]
    return sum(times) / len(times) if times else math.nan


@cache
def _best_scores(game: Game) -> float:
    """Add up both seats' scores against random for the best player that takes no risk."""
    best = best_reply(RANDOM, game, never_lose=True)
    tables = {s: in_seats(tabulate(best, game, s), tabulate(RANDOM, game, 3 - s)) for s in SEATS}
    return math.fsum(outcome(*tables[seat]) @ points_for(seat) for seat in SEATS)


def grade_table(results: list[Graded]) -> pd.DataFrame:
    """Give a row a submission, the best first. Equal grades share a rank."""
    table = pd.DataFrame(map(_grade_row, results)).astype({"unbeatable": "boolean"})
    table.insert(2, "rank", table["grade"].rank(method="min", ascending=False).astype(np.int64))
    return table.sort_values("rank", kind="stable", ignore_index=True)


def _grade_row(result: Graded) -> dict[str, object]:
    findings, grade = result.findings, result.grade
    return {
        "submission": findings.name,
        "status": findings.status,
        "grade": grade.value,
        "unbeatable": findings.unbeatable,
        "method": findings.method,
        "grade_low": grade.low,
        "grade_high": grade.high,
        **{name: round(points.value, 1) for name, points in result.points.items()},
        "seconds_per_move": result.seconds_per_move,
        "language": findings.language,
    }


def seat_table(results: list[Graded]) -> pd.DataFrame:
    """Give a row for each seat of each submission that loaded, with its rates against random."""
    rates = [f"{name}{end}" for end in ("", "_low", "_high") for name in ("win", "draw", "loss")]
    types = {
        "submission": TEXT,
        "seat": TEXT,
        "unbeatable": "boolean",
        "losing_line": TEXT,
        "failed_boards": "int64",
        "method": TEXT,
        "n_games": "Int64",
        **dict.fromkeys([*rates, "forfeit"], "float64"),
    }
    rows = []
    for findings in (result.findings for result in results):
        for seat in findings.seats:
            shares = [seat.outcome.share(winner) for winner in (seat.seat, DRAW, 3 - seat.seat)]
            rows.append(
                [findings.name, SEATS[seat.seat], seat.unbeatable, seat.losing_line]
                + [len(seat.faults), seat.outcome.method, seat.outcome.n_games]
                + [getattr(share, end) for end in ("value", "low", "high") for share in shares]
                + [seat.outcome.forfeits[seat.seat - X]]
            )
    return pd.DataFrame(rows, columns=list(types)).astype(types)

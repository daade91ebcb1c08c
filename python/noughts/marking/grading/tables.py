"""The gradebook, and the table of seats."""

import math
from dataclasses import astuple

import pandas as pd

from noughts.base.frames import TEXT
from noughts.game.marks import DRAW, SEATS, X
from noughts.marking.grading.alarms import alarm
from noughts.marking.grading.grades import Graded
from noughts.marking.statuses import FIRST_MARKS


def grade_table(results: list[Graded]) -> pd.DataFrame:
    """Give a row a submission, the best first, or with no ranks if there is an alarm."""
    types = {"unbeatable": "boolean", "language": TEXT, "file": TEXT, "id": TEXT}
    table = pd.DataFrame(map(_grade_row, results)).astype(types)
    if raised := alarm([result.evidence for result in results]):
        table.insert(2, "rank", pd.Series(pd.NA, table.index, "Int64"))
        table.attrs["alarm"] = raised.message
        return table
    table.insert(2, "rank", _ranks(table))
    return table.sort_values("rank", kind="stable", ignore_index=True)


def _ranks(table: pd.DataFrame) -> list[int]:
    """Equal grades share a rank. Whatever the weights, no sample is put level with a proof."""
    lowest_proof = table["grade"][table["unbeatable"].fillna(False)].min()
    held = (table["method"] == "sampled") & (table["grade"] >= lowest_proof)
    keys = list(zip(table["grade"].mask(held, lowest_proof), ~held, table["grade"], strict=True))
    return [1 + sum(other > key for other in keys) for key in keys]


def _grade_row(result: Graded) -> dict[str, object]:
    evidence = result.evidence
    grade = result.grade
    points = {name: round(one.value, 1) for name, one in result.points.items()}
    return {
        "submission": evidence.submission.name,
        "status": evidence.status,
        "grade": grade.value,
        "unbeatable": evidence.unbeatable,
        "method": "sampled" if grade.low < grade.high else evidence.method,
        "grade_low": grade.low,
        "grade_high": grade.high,
        **{name: points[name] for name in FIRST_MARKS},
        "seconds_per_move": result.seconds_per_move,
        "language": evidence.submission.program.language,
        "file": evidence.submission.file,
        "id": evidence.submission.id,
        "tactics": points["tactics"],
        "matches": points["matches"],
        "mistake_rate": evidence.tactics.rate.value if evidence.tactics else math.nan,
    }


def match_table(results: list[Graded]) -> pd.DataFrame:
    """Give a row for each submission that loaded and each opponent, over both seats."""
    shares = ["win", "draw", "loss", "forfeit", "score", "score_low", "score_high"]
    types = {"submission": TEXT, "opponent": TEXT, "n_games": "int64"}
    types |= dict.fromkeys(shares, "float64")
    rows = []
    for evidence in (result.evidence for result in results):
        for match in evidence.matches:
            played = [evidence.submission.name, match.opponent, match.n_games]
            rows.append([*played, *match.shares.values(), *astuple(match.score)[:3]])
    return pd.DataFrame(rows, columns=list(types)).astype(types)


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
        "reason": TEXT,
    }
    rows = []
    for evidence in (result.evidence for result in results):
        for seat in evidence.seats:
            shares = [seat.outcome.share(winner) for winner in (seat.seat, DRAW, 3 - seat.seat)]
            rows.append(
                [evidence.submission.name, SEATS[seat.seat], seat.unbeatable, seat.losing_line]
                + [len(seat.faults), seat.outcome.method, seat.sample and seat.sample.n_games]
                + [getattr(share, end) for end in ("value", "low", "high") for share in shares]
                + [seat.outcome.forfeits[seat.seat - X], seat.reason]
            )
    return pd.DataFrame(rows, columns=list(types)).astype(types)

"""What `mark` and `check` return."""

import html
import textwrap
from dataclasses import dataclass

import pandas as pd

from noughts.base.records import Record, as_text
from noughts.marking.statuses import FIRST_MARKS, verdict
from noughts.reporting.wording import points


@dataclass(frozen=True, eq=False, repr=False)
class Marks(Record):
    """The marks of a class.

    Attributes:
        grades: One row for each student, the best first: submission, status, rank, grade,
            unbeatable, method, grade_low, grade_high, validity, soundness, strength, speed,
            seconds_per_move, language, file, id, tactics, matches, mistake_rate. Nobody has a rank
            if most of the class failed in one way.
        seats: One row for each seat of each submission that loaded: submission, seat, unbeatable,
            losing_line, failed_boards, method, n_games, and win, draw and loss against random with
            their intervals, forfeit and reason.
        feedback: One row for each student: submission, text.
        matches: One row for each submission and opponent: submission, opponent, n_games, win, draw,
            loss, forfeit, and score with its interval. It is empty if there were no matches.
        league: With `league=True`, one row for each submission that can move, the best first:
            submission, rank, score and elo with their intervals, forfeit, level_with.
    """

    grades: pd.DataFrame
    seats: pd.DataFrame
    feedback: pd.DataFrame
    matches: pd.DataFrame
    league: pd.DataFrame

    def __repr__(self) -> str:
        table = as_text(self._overview())
        if len(self.league):
            table += f"\n\nThe league\n{as_text(self._standings())}"
        return f"{textwrap.fill(self._alarm(), 100)}\n\n{table}" if self._alarm() else table

    def _repr_html_(self) -> str:
        parts = []
        if self._alarm():
            parts.append(f"<p><b>{html.escape(self._alarm())}</b></p>")
        parts.append(self._overview().to_html(index=False))
        if len(self.league):
            parts.append(f"<p><b>The league</b></p>{self._standings().to_html(index=False)}")
        return "".join(parts)

    def _standings(self) -> pd.DataFrame:
        ratings = self.league[["elo", "elo_low", "elo_high"]].round().astype("int64")
        return self.league[["rank", "submission", "score"]].join(ratings)

    def _alarm(self) -> str:
        return str(self.grades.attrs.get("alarm", ""))

    def _overview(self) -> pd.DataFrame:
        grades = self.grades
        columns = ["submission", "status"] if self._alarm() else ["rank", "submission", "status"]
        marks = grades.attrs.get("marks", FIRST_MARKS)
        ends = grades["grade"], grades["grade_low"], grades["grade_high"]
        return grades[columns].assign(
            verdict=list(map(verdict, grades["unbeatable"], grades["status"])),
            grade=list(map(points, *ends)),
            **{name: grades[name].map("{:.1f}".format) for name in marks},
        )


@dataclass(frozen=True, eq=False, repr=False)
class Feedback(Marks):
    """The marks of one submission. It prints as that submission's feedback."""

    def __repr__(self) -> str:
        return str(self.feedback["text"].iloc[0])

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"

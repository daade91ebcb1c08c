"""What is known about a submission once its process has ended."""

import math
import re
from dataclasses import dataclass, field
from enum import Enum, auto

import pandas as pd

from noughts.agents.foreign.callers import Failure
from noughts.agents.foreign.conventions import Convention
from noughts.analysis.statistics import Estimate, Result, points_for, weighted_sum
from noughts.base.compiled import Array
from noughts.game.marks import O, X
from noughts.marking.collecting.submissions import Submission
from noughts.marking.statuses import FAILED_BUILD, NOTHING

_NO_LIBRARY = re.compile(r"(?:No module named|there is no package called) \W([\w.]+)")


class Sampled(Enum):
    """Why a seat was judged from games."""

    VARIES = auto()  # it keeps state, or its dice cannot be followed
    RATIONS = auto()  # it took too long, or had to be restarted too often
    SIZE = auto()  # it can reach too many positions


@dataclass(frozen=True)
class Sample:
    """The games that a seat was judged from."""

    cause: Sampled
    n_games: int  # against each of two opponents
    independent: int  # the games that those against random are worth, as slow answers are reused


@dataclass(frozen=True, eq=False)
class SeatPlay:
    """A submission's play in one seat. Shares are of games against random.

    A blunder turns a position that is not lost into one that is. Where the board is too large to
    tell, each game that is played out and lost counts as having one.
    """

    seat: int
    outcome: Result  # draws, X wins, O wins; a forfeit is a loss
    legal: Result  # moves that were legal, and that were not
    flaws: Result  # games that were clean, that had a blunder, and that had only a forfeit
    blunders: bool  # one was found, against any opponent
    losing_line: str | None  # played to its end
    faults: list[tuple[Array, Failure]]  # a board and its fault, the most frequent first
    mistakes: pd.DataFrame  # as in an audit, the costliest over many games first
    turning_point: pd.DataFrame  # the blunder that loses the losing line, if it is known
    blunder_boards: Array  # (n, cells), one of each set of mirror images
    wins_missed: float  # the share of its chances to win at once that it gives away, or NaN
    seconds_per_move: float  # NaN if it never moved
    sample: Sample | None
    reason: str | None  # why it was sampled, or what its exact figures assume

    @property
    def unbeatable(self) -> bool | None:
        """None means that no loss was found, which no sample can turn into a proof."""
        if self.blunders or self.faults or self.losing_line is not None:
            return False
        return None if self.sample else True


@dataclass(frozen=True, eq=False)
class Tactics:
    """Its mistakes on positions where the move matters."""

    positions: int
    rate: Estimate
    random_rate: float  # exactly, on the same positions
    forfeits: float  # the part of the rate that is errors and illegal moves
    missed_wins: float  # as in a quiz; NaN if it had no such chance
    missed_blocks: float
    mistakes: pd.DataFrame  # some: seat, board, move, better, before, after, kind


@dataclass(frozen=True, eq=False)
class Match:
    """Its games against one opponent."""

    opponent: str
    as_x: Result
    as_o: Result

    @property
    def n_games(self) -> int:
        """In both seats."""
        return (self.as_x.n_games or 0) + (self.as_o.n_games or 0)

    @property
    def shares(self) -> dict[str, float]:
        """Its wins, draws and losses, and the forfeits that are among those losses."""
        draw, win, loss = (self.as_x.shares + self.as_o.shares[[0, O, X]]) / 2
        forfeit = (self.as_x.forfeits[0] + self.as_o.forfeits[1]) / 2
        return {"win": win, "draw": draw, "loss": loss, "forfeit": forfeit}

    @property
    def score(self) -> Estimate:
        """Its mean score, where a win is 1 and a draw a half."""
        return _mean_score((self,))


def _mean_score(matches: tuple[Match, ...]) -> Estimate:
    seated = [pair for one in matches for pair in ((one.as_x, X), (one.as_o, O))]
    found = weighted_sum([(result, points_for(seat) / len(seated)) for result, seat in seated])
    return Estimate(found.value, max(0.0, found.low), min(1.0, found.high))


@dataclass(frozen=True, eq=False)
class Evidence:
    """One submission's play. It has seats unless it did not load."""

    submission: Submission
    notes: tuple[str, ...]
    load_fault: Failure | None = None
    convention: Convention | None = None  # of a function
    seats: tuple[SeatPlay, ...] = ()
    answers: dict[bytes, object] = field(default_factory=dict)  # some, by the board's bytes
    tactics: Tactics | None = None
    matches: tuple[Match, ...] = ()
    own_games: bool = False  # it could not be quizzed or begin from an opening

    @property
    def match_score(self) -> Estimate:
        """Its mean score over the opponents, or 0 if there were none."""
        return _mean_score(self.matches)

    @property
    def has_moved(self) -> bool:
        """Whether it gave any legal move."""
        return any(not math.isnan(seat.seconds_per_move) for seat in self.seats)

    @property
    def faults(self) -> list[tuple[Array, Failure]]:
        """Both seats' faults, those of the seat with fewer legal moves first."""
        seats = sorted(self.seats, key=lambda seat: seat.legal.shares[0])
        return [found for seat in seats for found in seat.faults]

    @property
    def failures(self) -> list[Failure]:
        """All that failed, as it loaded or as it played."""
        return [self.load_fault] if self.load_fault else [fault for _, fault in self.faults]

    @property
    def missing_libraries(self) -> set[str]:
        """The modules and packages that it asked for in vain."""
        messages = {one.message for one in self.failures}
        return {name for message in messages for name in _NO_LIBRARY.findall(message)}

    @property
    def blunders(self) -> bool:
        """Whether a blunder was found in either seat."""
        return any(seat.blunders for seat in self.seats)

    @property
    def status(self) -> str:
        """`ok`, or what failed."""
        if self.load_fault is not None and self.load_fault.kind == FAILED_BUILD:
            return FAILED_BUILD
        if self.load_fault is not None:
            return f"{self.load_fault.kind} on loading" if self.submission.file else NOTHING
        return next((fault.kind for _, fault in self.faults), "ok")

    @property
    def unbeatable(self) -> bool | None:
        """Whether it is unbeatable in both seats, or None if no loss was found."""
        verdicts = [seat.unbeatable for seat in self.seats]
        if not verdicts or False in verdicts:
            return False
        return None if None in verdicts else True

    @property
    def samples(self) -> list[Sample]:
        """Those of the seats that were judged from games."""
        return [seat.sample for seat in self.seats if seat.sample]

    @property
    def reasons(self) -> list[str]:
        """The seats' different reasons."""
        return list(dict.fromkeys(seat.reason for seat in self.seats if seat.reason))

    @property
    def method(self) -> str:
        """`exact`, or `sampled` if either seat is."""
        return "sampled" if self.samples else "exact"

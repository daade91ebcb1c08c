"""What is known about a submission once its process has ended."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from noughts.agents.foreign.callers import Failure, Reply
from noughts.analysis.statistics import Result
from noughts.base.compiled import Array
from noughts.game.positions import graph_of
from noughts.game.rules import Game
from noughts.marking.runner import LANGUAGES


@dataclass(frozen=True, eq=False)
class SeatFindings:
    """A submission's play in one seat. Shares and frequencies are for games against random.

    The boards are all that it can reach if it is exact, and otherwise those that came up.
    """

    seat: int
    outcome: Result  # draws, X wins, O wins; a forfeit is a loss
    legal: Result  # moves that were legal, and that were not
    safe: Result  # games with neither a blunder nor a forfeit, and the rest
    boards: Array  # (n, cells)
    policy: Array  # (n, cells), short of 1 by the chance of a fault
    frequency: Array  # (n,)
    faults: list[tuple[Array, Failure]]  # a board and its fault, the most frequent first
    losing_line: str | None
    seconds_per_move: float  # NaN if it never moved
    sound: bool  # no blunder and no fault was found
    n_games: int | None = None  # all that were played, against either opponent
    cut_short: bool = False  # it played games only because its table would take too long

    @property
    def exact(self) -> bool:
        """Whether these are the whole truth."""
        return self.n_games is None

    @property
    def unbeatable(self) -> bool | None:
        """None means that no loss was found, which no sample can turn into a proof."""
        if not self.sound or self.losing_line is not None:
            return False
        return True if self.exact else None


@dataclass(frozen=True, eq=False)
class Findings:
    """One submission. It has seats unless it did not load."""

    name: str
    file: Path
    source: str
    load_fault: Failure | None = None
    seats: tuple[SeatFindings, ...] = ()
    replies: dict[bytes, Reply] = field(default_factory=dict)  # by the board's bytes

    @property
    def language(self) -> str:
        """Python or R."""
        return LANGUAGES[self.file.suffix.lower()]

    @property
    def faults(self) -> list[tuple[Array, Failure]]:
        """Both seats' faults, those of the seat with fewer legal moves first."""
        seats = sorted(self.seats, key=lambda seat: seat.legal.shares[0])
        return [found for seat in seats for found in seat.faults]

    @property
    def status(self) -> str:
        """`ok`, or what failed."""
        if self.load_fault is not None:
            return f"{self.load_fault.kind} on loading"
        return next((fault.kind for _, fault in self.faults), "ok")

    @property
    def unbeatable(self) -> bool | None:
        """Whether it is unbeatable in both seats, or None if no loss was found."""
        verdicts = [seat.unbeatable for seat in self.seats]
        if not verdicts or False in verdicts:
            return False
        return None if None in verdicts else True

    @property
    def method(self) -> str:
        """`exact`, or `sampled` if either seat is."""
        return "exact" if all(seat.exact for seat in self.seats) else "sampled"


def blunders(boards: Array, game: Game) -> Array:
    """Mask the moves that turn a position that is not lost into one that is, (n, cells)."""
    values = graph_of(game).move_values(boards)
    return np.asarray((values == -1) & (values.max(axis=1, keepdims=True) > -1))

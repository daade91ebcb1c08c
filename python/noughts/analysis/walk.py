"""Walking only the positions that two players can reach, a ply at a time, within a budget."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from noughts.agents.base import Attempt
from noughts.analysis.frontier import DROPPED, Edges, Frontier
from noughts.analysis.statistics import Result
from noughts.base.compiled import Array
from noughts.base.progress import progress
from noughts.game.histories import Opening, board_after
from noughts.game.marks import SEATS, O, X
from noughts.game.rules import Game

CELLS_AT_ONCE = 1 << 18

#: A seat's answers for some boards. None stands for any legal move, each as likely.
Ask = Callable[[Array], Attempt] | None


@dataclass(frozen=True, eq=False)
class Step:
    """The moves from some of a ply's boards, which are its rows from `first`."""

    player: int
    frontier: Frontier
    first: int
    boards: Array
    attempt: Attempt | None
    edges: Edges

    @property
    def chances(self) -> Array:
        """The chance of each of its boards."""
        return self.frontier.chances[self.first : self.first + len(self.boards)]

    @property
    def games(self) -> Array:
        """The number of different games that pass through each of its boards."""
        return self.frontier.games[self.first : self.first + len(self.boards)]


@dataclass
class Walk:
    """Iterate over it for its steps. Each seat is asked about at most `budget` positions.

    Where a ply has more, it goes on from the likeliest alone, and `complete` becomes false.
    `start` is an opening, or some different boards with equally many marks.
    """

    game: Game
    start: Opening | Array
    asks: Mapping[int, Ask]
    budget: int
    complete: bool = True
    #: The chances of a draw, an X win and an O win, among the games that have been played out.
    endings: Array = field(default_factory=lambda: np.zeros(3))
    #: The number of different games among them.
    games: float = 0
    asked: dict[int, int] = field(default_factory=lambda: dict.fromkeys(SEATS, 0))

    def __iter__(self) -> Iterator[Step]:
        game = self.game
        size = max(1, CELLS_AT_ONCE // self.game.cells)
        starts = (
            board_after(self.start, game)[None] if isinstance(self.start, tuple) else self.start
        )
        marks = int(np.count_nonzero(starts[0]))
        frontier = Frontier.of(game, starts)
        with progress("Following every game", game.cells - marks) as advance:
            for ply in range(marks, game.cells):
                player = X + ply % 2
                ask = self.asks[X + ply % 2]
                self.asked[player] += len(frontier)
                following = Frontier(game, self.budget - self.asked[3 - player])
                full = False
                for first in range(0, len(frontier), size):
                    boards = frontier.boards(slice(first, first + size))
                    attempt = None if ask is None else ask(boards)
                    edges = following.extend(frontier, first, boards, attempt and attempt.policy)
                    full |= len(following) >= following.most and DROPPED in edges.targets
                    self.complete &= not full
                    yield Step(player, frontier, first, boards, attempt, edges)
                    advance(len(boards) / len(frontier))
                self.endings += following.store.endings
                self.games += following.store.ended[0]
                following.close(len(following) // 4 if full else None)  # room for later plies
                frontier = following


def walked_result(walk: Walk, most_unknown: float = 1) -> Result | None:
    """Sum over every game, or over as many as the budget allows.

    Gives None as soon as more than `most_unknown` of the games have been dropped.
    """
    forfeits = np.zeros(3)
    forfeited = 0.0
    for step in walk:
        if step.first == 0 and not walk.complete:
            followed = walk.endings.sum() + forfeits.sum() + step.frontier.chances.sum()
            if 1 - followed > most_unknown:
                return None
        if step.attempt and step.attempt.forfeits.any():
            forfeits[step.player] += step.attempt.forfeits @ step.chances
            forfeited += step.games[step.attempt.forfeits > 0].sum()
    totals = walk.endings
    totals[[O, X]] += forfeits[[X, O]]
    known = float(totals.sum())
    if known == 0:
        return None
    unknown = 0.0 if walk.complete else max(1 - known, 0) + 1e-12  # and the sums' rounding
    given_up = forfeits[X] / known, forfeits[O] / known
    games = walk.games + forfeited if walk.complete else None
    return Result(totals / known, None, given_up, unknown, distinct=games)

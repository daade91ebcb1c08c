"""Finding the games that a network can lose, by trying every reply to its own moves.

This takes the rules and the network alone. Neither the solver nor the graph of positions is used.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from noughts.agents.base import Attempt, best_of, evenly
from noughts.analysis.frontier import ENDED, Frontier
from noughts.analysis.walk import Ask, Walk
from noughts.base.compiled import Array
from noughts.game.boards import legal_cells
from noughts.game.marks import DRAW, SEATS, O, X, movers
from noughts.game.rules import Game
from noughts.game.symmetry import unlike_cells

#: Scores each cell of some boards for the side that is to move, (n, cells).
Scorer = Callable[[Array], Array]

# A score's last digits depend on the machine and the batch, so every move this near the best is
# followed. The proof then holds for the saved network too, wherever it plays.
NEAR_TIE = 1e-5


@dataclass(frozen=True, eq=False)
class LosingLines:
    """What trying every reply to one seat found.

    Attributes:
        count: The number of lost games that were found, with one for each last move.
        turns: (n, cells) The boards on which the seat was to move, on the way to them.
        positions: The number of positions in which the network was asked for its move.
        complete: Whether every game was followed to its end.
        always_wins: Whether it was shown to win every game, so that the other seat must lose some.
    """

    count: int
    turns: Array
    positions: int
    complete: bool
    always_wins: bool


def losing_lines(
    scores: Scorer, game: Game, seat: int, budget: int, enough: float, *, symmetric: bool = False
) -> LosingLines:
    """Follow the best scores in one seat, for at most `budget` positions and `enough` lost games.

    If the scores are `symmetric`, one move stands for all those that mirror it on its board.
    """

    def choices(boards: Array) -> Array:
        legal = legal_cells(boards, game)
        return legal & unlike_cells(boards, game) if symmetric else legal

    def own(boards: Array) -> Attempt:
        return Attempt(best_of(scores(boards), choices(boards), NEAR_TIE), np.zeros(len(boards)))

    def every_reply(boards: Array) -> Attempt:
        return Attempt(evenly(choices(boards)), np.zeros(len(boards)))

    asks: dict[int, Ask] = {seat: own, X + O - seat: every_reply}
    walk = Walk(game, (), asks, budget)
    plies: list[tuple[Frontier, list[int]]] = []
    count = 0
    positions = 0
    for step in walk:
        if step.first == 0:
            plies.append((step.frontier, []))
        if step.player == seat:
            positions += len(step.boards)
        lost = step.edges.sources[step.edges.targets == ENDED - (X + O - seat)]
        wanted = int(min(len(lost), enough - count))
        plies[-1][1].extend(lost[:wanted].tolist())
        count += wanted
        if count == enough:
            break
    complete = walk.complete and count < enough
    always_wins = complete and count == 0 and walk.endings[DRAW] == 0
    lines = _traced_back(plies)
    return LosingLines(count, lines[movers(lines) == seat], positions, complete, bool(always_wins))


def avoidable(found: Mapping[int, LosingLines]) -> Array:
    """Give the turns to learn from. If one seat wins whatever is done, none can save the other."""
    turns = [found[X].turns[:0]]
    for seat in SEATS:
        if not found[X + O - seat].always_wins:
            turns.append(found[seat].turns)
    return np.concatenate(turns)


def verdict(found: Mapping[int, LosingLines], rounds: int) -> pd.DataFrame:
    """Tabulate a learner's last search."""
    return pd.DataFrame(
        {
            "seat": SEATS[seat],
            "rounds": rounds,
            "positions": lines.positions,
            "losing_lines": lines.count,
            "finished": lines.complete and not lines.count,
        }
        for seat, lines in found.items()
    )


def _traced_back(plies: list[tuple[Frontier, list[int]]]) -> Array:
    """Give each ply's listed boards, and those that led to them."""
    boards, parents = [], np.zeros(0, np.int64)
    for frontier, listed in reversed(plies):
        rows = np.union1d(parents, np.array(listed, np.int64))
        boards.append(frontier.boards(rows))
        parents = frontier.store.parents[rows]
    return np.concatenate(boards)

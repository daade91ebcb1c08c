"""The loop that plays games by asking for moves. The only others are compiled, in simulation/."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from noughts.agents.base import Attempt, evenly
from noughts.base.compiled import Array, kernel
from noughts.game.boards import legal_cells, winners
from noughts.game.marks import PLAYING, X
from noughts.game.rules import Game

FORFEIT_WORD = "forfeit"

#: The answers for some boards, all with the same player to move, which is the second argument.
AskPlayer = Callable[[Array, int], Attempt]


class Ply(NamedTuple):
    """One move in each of the games that are still going."""

    number: int  # of marks on the boards
    player: int
    games: Array  # their rows among the boards that play began from
    boards: Array  # before the move
    attempt: Attempt
    cells: Array  # game.cells for a forfeit
    winners: Array  # after the move: PLAYING, DRAW, X or O


def plies(ask: AskPlayer, boards: Array, game: Game, rng: Generator) -> Iterator[Ply]:
    """Play games side by side to their ends, from unfinished boards with equally many marks."""
    games = np.arange(len(boards))
    number = int(np.count_nonzero(boards[:1]))
    while len(games):
        player = X + number % 2
        attempt = ask(boards, player)
        cells = draw_attempts(attempt, rng)
        after, results = after_moves(boards, cells, player, game)
        yield Ply(number, player, games, boards, attempt, cells, results)
        playing = results == PLAYING
        games = games[playing]
        boards = after[playing]
        number = number + 1


def after_moves(boards: Array, cells: Array, player: int, game: Game) -> tuple[Array, Array]:
    """Give the boards after one player's moves, and their winners. A forfeit loses."""
    moved = cells < game.cells
    after = boards.copy()
    after[np.flatnonzero(moved), cells[moved]] = player
    return after, np.where(moved, winners(after, game), 3 - player)


def line_text(moves: Iterable[int], game: Game) -> str:
    """Write a game's moves, of which the last may be the forfeit."""
    return " ".join((*game.names, FORFEIT_WORD)[move] for move in moves)


def any_move(boards: Array, game: Game) -> Attempt:
    """Answer with every legal move, each as likely."""
    return Attempt(evenly(legal_cells(boards, game)), np.zeros(len(boards)))


def draw_attempts(attempt: Attempt, rng: Generator) -> Array:
    """Draw a move for each board, which may be the forfeit. One with no chance is never drawn."""
    policy = np.ascontiguousarray(attempt.policy, np.float64)
    return _drawn(policy, attempt.forfeits, 1 - rng.random(len(policy)))


def draw_moves(policy: Array, rng: Generator) -> Array:
    """Draw a cell from each row."""
    return draw_attempts(Attempt(policy, np.zeros(len(policy))), rng)


@kernel
def _drawn(policy: Array, forfeits: Array, points: Array) -> Array:
    """Each point is above 0 and at most 1."""
    cells = np.empty(len(policy), np.int64)
    for row in range(len(policy)):
        total = so_far = 0.0
        for cell in range(policy.shape[1]):
            total += policy[row, cell]
        point = points[row] * (total + forfeits[row])
        passed = 0
        for cell in range(policy.shape[1]):
            so_far += policy[row, cell]
            passed += so_far < point
        cells[row] = passed
    return cells

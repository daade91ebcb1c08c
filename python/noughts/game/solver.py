"""The true value of any position: from the graph where there is one, and otherwise by search."""

import threading
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from noughts.base import limits
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError
from noughts.base.progress import progress
from noughts.game.bitboards import as_sets, bitboards_of
from noughts.game.boards import legal_cells, successors, winners
from noughts.game.book import book_for
from noughts.game.bounds import TOP, new_table, refill
from noughts.game.codes import has_cheap_graph, has_graph
from noughts.game.geometry import Settings, rules_of
from noughts.game.marks import DRAW, EMPTY, PLAYING, distinct, movers, other
from noughts.game.notation import board_texts
from noughts.game.positions import built_graph, graph_of
from noughts.game.proofs import QUESTION, SPENT, Questions, advance, new_search

LOSS, WIN, ILLEGAL = -1, 1, -2
_STEPS_AT_ONCE = 1 << 18  # between chances for Ctrl-C


class TooHardError(NoughtsError):
    """The search of a position reached its limit."""


class Solutions(NamedTuple):
    """Moves on a batch of boards, and how the game ends after each with best play."""

    rows: Array  # of the boards
    cells: Array  # the move, or -1 on a finished board
    values: Array  # to the mover: 1, 0 or -1
    moves_left: Array | None  # the marks still to come, this move's included, if that was asked


class Solver:
    """Searches one game's positions, with a table that grows with the work and is kept."""

    def __init__(self, game: Settings) -> None:
        self.game, self.bitboards = game, bitboards_of(game)
        self.table, self.steps = new_table(self.bitboards), 0
        self._turn = threading.Lock()

    def solve(self, boards: Array, limit: int) -> tuple[Array, Array]:
        """Give each unfinished board's value to its mover, 1, 0 or -1, and a best move."""
        return self.scores(boards, limit, LOSS, WIN, name_moves=True)

    def can(self, boards: Array, must_win: Array, limit: int) -> tuple[Array, Array]:
        """Tell whether each board's mover can win or, if it need not, draw; and by which move."""
        goals = np.where(must_win, WIN, DRAW)
        scores, moves = self.scores(boards, limit, goals - 1, goals, name_moves=True)
        return scores == goals, moves

    def scores(
        self,
        boards: Array,
        limit: int,
        low: int | Array = -TOP,
        high: int | Array = TOP,
        *,
        name_moves: bool = False,
    ) -> tuple[Array, Array]:
        """Give each unfinished board's score, clipped to a range, and a move that makes it.

        proofs.py says what a score is. Without `name_moves`, the moves mean nothing.
        """
        players = movers(boards)[:, None]
        sets = as_sets(boards == players), as_sets(boards == other(players))
        lows, highs, moves = (np.full(len(boards), one, np.int8) for one in (low, high, 0))
        asked = Questions(*sets, lows, highs, moves, name_moves)
        search, done = new_search(self.bitboards, book_for(boards, self.game)), 0
        with self._turn, progress("Solving", len(boards) if len(boards) > 1 else limit) as show:
            while done < len(boards):
                allowed = limit - int(search.place[SPENT])
                if allowed <= 0 and lows[done] < highs[done]:
                    (text,) = board_texts(boards[done : done + 1], self.game.cols)
                    raise TooHardError(
                        f"The solver reached its limit of {limit:,} positions without an answer "
                        f"for {text} on {self.game}."
                    )
                self._grow()
                steps = max(1, min(_STEPS_AT_ONCE, len(self.table.entries) // 2, allowed))
                taken = advance(self.bitboards, self.table, search, asked, steps)
                before, done = done, int(search.place[QUESTION])
                self.steps += taken
                show(done - before if len(boards) > 1 else taken)
        return lows, moves

    def move_scores(self, boards: Array, limit: int, top: int) -> tuple[Array, Array, Array]:
        """Give every legal move's row, its cell, and its score to its mover, clipped to `top`."""
        parents, cells, children = successors(boards, self.game)
        different, inverse = distinct(children)
        ended, empty = (
            finished_values(different, self.game),
            np.count_nonzero(different == EMPTY, axis=1),
        )
        scores = ended * np.minimum(empty // 2 + 1, top)
        playing = ended == ILLEGAL
        scores[playing] = -self.scores(different[playing], limit, -top, top)[0]
        return parents, cells, scores[inverse]

    def move_distances(self, boards: Array, limit: int) -> tuple[Array, Array]:
        """Give each move's value and the marks to come, as the function of this name does."""
        parents, cells, scores = self.move_scores(boards, limit, TOP)
        values, left = np.full(boards.shape, ILLEGAL, np.int8), np.zeros(boards.shape, np.int64)
        values[parents, cells] = np.sign(scores)
        left[parents, cells] = _moves_left(boards[parents], scores, self.game)
        return values, left

    def _grow(self) -> None:
        """Memory that is touched for the first time costs more than a small search does."""
        size = len(self.table.entries)
        most = limits.SOLVER_ENTRIES_WITH_GRAPH if has_graph(self.game) else limits.SOLVER_ENTRIES
        if self.steps >= size and size < most:
            larger = new_table(self.bitboards, min(8 * size, most))
            refill(larger, self.table)
            self.table = larger


def searchable(game: Settings) -> bool:
    """Tell whether the solver takes a game's boards."""
    return game.rows * game.cols <= limits.SOLVER_CELLS


def require_searchable(game: Settings, what: str, instead: str) -> None:
    """Refuse a board that is too large for the solver."""
    if not searchable(game):
        raise NoughtsError(
            f"{what} works on boards of up to {limits.SOLVER_CELLS} cells, and "
            f"{game.rows}x{game.cols} has {game.rows * game.cols}. {instead}"
        )


@lru_cache(maxsize=2)
def solver_of(game: Settings) -> Solver:
    """Give a game's solver. Those of the last two games are kept, with their tables."""
    return Solver(game)


def solutions(
    boards: Array, game: Settings, limit: int, *, each_move: bool, distance: bool = False
) -> Solutions:
    """Solve boards, and give a best move on each, or every legal one. A finished board has a row.

    With `distance`, the best move is the quickest win or the slowest loss.
    """
    ended = finished_values(boards, game)
    rows, over = np.flatnonzero(ended == ILLEGAL), np.flatnonzero(ended != ILLEGAL)
    top = TOP if distance else WIN
    if not each_move:
        scores, cells = solver_of(game).scores(boards[rows], limit, -top, top, name_moves=True)
    elif distance:
        parents, cells, scores = solver_of(game).move_scores(boards[rows], limit, top)
        rows = rows[parents]
    else:
        by_move = move_values(boards[rows], game, limit)
        parents, cells = np.nonzero(by_move != ILLEGAL)
        rows, scores = rows[parents], by_move[parents, cells]
    order = np.argsort(np.concatenate([rows, over]), kind="stable")

    def merged(playing: Array, finished: Array | int) -> Array:
        return np.concatenate([playing, np.broadcast_to(finished, len(over))])[order]

    left = merged(_moves_left(boards[rows], scores, game), 0) if distance else None
    values = merged(np.sign(scores), -ended[over])
    return Solutions(merged(rows, over), merged(cells, -1), values, left)


def move_values(boards: Array, game: Settings, limit: int = limits.SOLVER_STEPS) -> Array:
    """Give each move's value to its mover, (n, cells): 1, 0, -1, or ILLEGAL."""
    if not len(boards):
        return np.zeros(boards.shape, np.int8)
    if has_cheap_graph(game) or built_graph(game):
        return graph_of(game).move_values(boards)
    parents, cells, scores = solver_of(game).move_scores(boards, limit, WIN)
    values = np.full(boards.shape, ILLEGAL, np.int8)
    values[parents, cells] = scores
    return values


def move_distances(
    boards: Array, game: Settings, limit: int = limits.SOLVER_STEPS
) -> tuple[Array, Array]:
    """Give `move_values` for unfinished boards, and the marks that each move leaves to come.

    That count includes the move, has the winner hurry and the loser delay, and is 0 if illegal.
    """
    return solver_of(game).move_distances(boards, limit)


def best_moves(boards: Array, game: Settings, limit: int) -> tuple[Array, Array]:
    """Give each board's value, and a mask of the moves that keep it, by search alone."""
    values = solver_of(game).scores(boards, limit, LOSS, WIN)[0]
    best = legal_cells(boards, game)
    parents, cells, children = successors(boards, game)
    ended, wanted = finished_values(children, game), values[parents]
    keeps = (wanted == LOSS) | (ended == wanted)
    open_ = ~keeps & (ended == ILLEGAL)
    replies = -wanted[open_]  # the most that the opponent may then have
    found = solver_of(game).scores(children[open_], limit, replies, replies + 1)[0]
    keeps[open_] = found == replies
    best[parents, cells] = keeps
    return values, best


def _moves_left(boards: Array, scores: Array, game: Settings) -> Array:
    """Count the marks still to come on unfinished boards, from their movers' scores."""
    empty = np.count_nonzero(boards == EMPTY, axis=1)
    # A score leaves two counts open. Whose mark ends the game settles which it is.
    most = empty + 2 - 2 * np.abs(scores.astype(np.int64))
    mover_ends = (scores > 0) != bool(rules_of(game).line_loses)
    return np.asarray(np.where(scores == 0, empty, most - (most % 2 != mover_ends)))


def finished_values(boards: Array, game: Settings) -> Array:
    """Give each finished board's value to whoever moved last, and ILLEGAL for the rest."""
    results = winners(boards, game)
    values = np.where(results == movers(boards), LOSS, WIN) * (results != DRAW)
    return np.where(results == PLAYING, ILLEGAL, values).astype(np.int8)

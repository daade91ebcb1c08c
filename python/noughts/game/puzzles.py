"""A fixed set of positions for each game, on which the choice of move matters."""

import contextlib
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from noughts.base import limits
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError
from noughts.base.paths import BUNDLED
from noughts.base.progress import progress
from noughts.base.seeds import generator
from noughts.game.boards import legal_cells, winners, winning_moves
from noughts.game.careful_play import careful_moves, wins_or_holds
from noughts.game.columns import boards_after, read_columns
from noughts.game.marks import PLAYING, X, board_keys, movers, other
from noughts.game.rules import CONNECT_FOUR, Game
from noughts.game.solver import ILLEGAL, LOSS, WIN, Solver, TooHardError, move_values, searchable
from noughts.game.symmetry import canonical

USUAL_COUNT = 1000
STAGES = ("opening", "middle", "end")
# Positions are grouped by how many marks ahead one must look to tell the right moves.
_HORIZONS = (2, 6, 14)
_GAMES_A_PUZZLE = 6  # many positions leave no choice, or are of a common kind


class Puzzles(NamedTuple):
    """Positions, and the right moves on them."""

    boards: Array  # (n, cells)
    moves: Array  # (n, cells) the cells played so far, padded with -1; none if they are not known
    right: Array  # (n, cells) the moves that are no mistake
    values: Array | None  # as `move_values` gives them, or None where the solver cannot go

    def first(self, count: int) -> "Puzzles":
        """Give the first few, which are as varied as the whole."""
        values = None if self.values is None else self.values[:count]
        return Puzzles(self.boards[:count], self.moves[:count], self.right[:count], values)


def stages_of(boards: Array) -> Array:
    """Give each board's index into STAGES: the third of the board that its last mark fills."""
    marks = np.count_nonzero(boards, axis=1)
    return np.asarray(np.maximum(len(STAGES) * marks - 1, 0) // boards.shape[1])


@lru_cache(maxsize=4)
def puzzles_of(game: Game, count: int = USUAL_COUNT) -> Puzzles:
    """Give a game's set. It is smaller than `count` if no more are found. Do not change it.

    No two of its positions are mirror images, and the first few are as varied as the whole.
    """
    if game == CONNECT_FOUR and count <= USUAL_COUNT:
        return _bundled(count)
    return make_puzzles(game, count, limits.PUZZLE_STEPS)


def puzzles_from(boards: Array, moves: Array, game: Game) -> Puzzles:
    """Find the right moves on unfinished boards of someone's own choosing."""
    if not searchable(game):
        return Puzzles(boards, moves, wins_or_holds(boards, game), None)
    try:
        values = move_values(boards, game)
    except TooHardError as error:
        raise NoughtsError(f"{error} Give later positions.") from None
    return Puzzles(boards, moves, values == values.max(axis=1, keepdims=True), values)


def make_puzzles(game: Game, count: int, limit: int, avoid: Array | None = None) -> Puzzles:
    """Choose positions from games, passing over those in `avoid` and those that are too hard.

    Past the solver's size, each has a win to take or a loss at once to prevent.
    """
    moves = _cut_games(game, _GAMES_A_PUZZLE * max(count, USUAL_COUNT))
    found = puzzles_among(moves, game, count, limit, avoid)
    if not len(found.boards):
        raise NoughtsError(f"No position of {game} was found on which the move matters.")
    return found


def puzzles_among(
    moves: Array, game: Game, count: int, limit: int, avoid: Array | None = None
) -> Puzzles:
    """Choose from the positions that some moves (n, cells) make. There may be none to choose."""
    moves = _unlike(moves, game, avoid)
    boards = boards_after(moves, game)
    if searchable(game):
        values, horizons = _solved(boards, game, limit)
        right = values == values.max(axis=1, keepdims=True)
        kinds = np.searchsorted(_HORIZONS, horizons)
    else:
        values, right = None, wins_or_holds(boards, game)
        kinds = winning_moves(boards, movers(boards), game).any(axis=1).astype(np.intp)
    matters = np.flatnonzero((legal_cells(boards, game) & ~right).any(axis=1) & right.any(axis=1))
    rows = matters[_in_turns(stages_of(boards[matters]), kinds[matters])[:count]]
    return Puzzles(boards[rows], moves[rows], right[rows], None if values is None else values[rows])


def _bundled(count: int) -> Puzzles:
    game = CONNECT_FOUR
    table = pd.read_csv(BUNDLED / "data" / "connect_four.csv", dtype={"moves": str}, nrows=count)
    played = read_columns(table.pop("moves").fillna("").tolist(), game)
    moves = np.pad(played, [(0, 0), (0, game.cells - played.shape[1])], constant_values=-1)
    boards = boards_after(moves, game)
    by_cell = np.tile(table.to_numpy(), game.rows)
    values = np.where(legal_cells(boards, game), by_cell, ILLEGAL).astype(np.int8)
    return Puzzles(boards, moves, values == values.max(axis=1, keepdims=True), values)


def _cut_games(game: Game, count: int) -> Array:
    """Play games that seldom miss a block, and cut each at one of its positions, (n, cells)."""
    rng = generator(0, "puzzles")
    boards, moves = np.zeros((count, game.cells), np.int8), np.full((count, game.cells), -1)
    cuts, draws, live = np.full(count, -1), np.zeros(count), np.arange(count)
    with progress("Playing", count) as advance:
        for ply in range(game.cells):
            now = boards[live]
            # Each position draws a number, and a game is cut at its highest.
            drawn = rng.random(len(live))
            if not searchable(game):
                drawn *= _tactical(now, game)
            cuts[live[drawn > draws[live]]] = ply
            draws[live] = np.maximum(draws[live], drawn)
            cells = careful_moves(now, game, rng)
            boards[live, cells], moves[live, ply] = X + ply % 2, cells
            live = live[winners(boards[live], game) == PLAYING]
            advance(len(now) - len(live))
    return np.where(np.arange(game.cells) < cuts[:, None], moves, -1)[cuts >= 0]


def _tactical(boards: Array, game: Game) -> Array:
    """Mask the boards on which a line can be completed, so that only some moves are sound."""
    players = movers(boards)
    wins = winning_moves(boards, players, game) | winning_moves(boards, other(players), game)
    urgent = wins.any(axis=1) | game.misere
    sound = wins_or_holds(boards, game)
    has_a_choice = sound.any(axis=1) & (sound != legal_cells(boards, game)).any(axis=1)
    return np.asarray(urgent & has_a_choice)


def _unlike(moves: Array, game: Game, avoid: Array | None) -> Array:
    """Keep the first game to reach each position or its mirror images, unless it is in `avoid`."""
    keys = board_keys(canonical(boards_after(moves, game), game))
    first = np.sort(np.unique(keys, return_index=True)[1])
    if avoid is not None:
        first = first[~np.isin(keys[first], board_keys(canonical(avoid, game)))]
    return np.asarray(moves[first])


def _solved(boards: Array, game: Game, limit: int) -> tuple[Array, Array]:
    """Give the moves' values and each board's horizon. A board that is too hard has no move."""
    values, horizons = np.full(boards.shape, ILLEGAL, np.int8), np.zeros(len(boards), np.int64)
    solver = Solver(game)  # a table that other work has filled would change which are too hard
    allowed = np.full(len(STAGES), limits.PUZZLE_STAGE_WORK * limit)
    with progress("Solving", len(boards)) as advance:
        for row, stage in enumerate(stages_of(boards)):
            advance(1)
            if allowed[stage] <= 0:
                continue
            before = solver.steps
            with contextlib.suppress(TooHardError):
                (found,), (left,) = solver.move_distances(boards[row : row + 1], limit)
                wins, losses = left[found == WIN], left[found == LOSS]
                values[row] = found
                horizons[row] = wins.min() if len(wins) else losses.max(initial=0)
            allowed[stage] -= solver.steps - before
    return values, horizons


def _in_turns(stages: Array, kinds: Array) -> Array:
    """Order rows so that the stages take turns, and within each stage so do the kinds."""
    within_stage = np.lexsort((kinds, _turns(stages * (kinds.max(initial=0) + 1) + kinds)))
    stages = stages[within_stage]
    return np.asarray(within_stage[np.lexsort((stages, _turns(stages)))])


def _turns(groups: Array) -> Array:
    """Count the earlier rows of each row's group."""
    return pd.Series(groups).groupby(groups).cumcount().to_numpy()

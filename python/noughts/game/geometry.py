"""The rules as data: where a line can lie, which cell waits for which, and what a line does.

This is the only place that turns a game's settings into rules. The kernels in moves.py, and through
them everything else, read the result.
"""

import itertools
from functools import cache
from typing import NamedTuple, Protocol

import numpy as np

from noughts.base.compiled import Array

NOWHERE = -1
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
# A word's top bit stays clear, so that two words side by side never seem to share a line.
_WORD_BITS = 31


class Settings(Protocol):
    """What `Game` holds. It is hashable."""

    @property
    def rows(self) -> int: ...
    @property
    def cols(self) -> int: ...
    @property
    def k(self) -> int: ...
    @property
    def misere(self) -> bool: ...
    @property
    def gravity(self) -> bool: ...
    def __hash__(self) -> int: ...


class Rules(NamedTuple):
    """A game for kernels. A player's marks are kept as bits along tracks, packed into words."""

    # (2 * cells, 8) for X on each cell and then for O: a word for each direction, then its bits.
    marks: Array
    shifts: tuple[np.uint64, ...]  # five shift-and-ANDs that leave a bit only where k are in a row
    n_words: int  # X's words, then as many for O
    needs: Array  # (cells,) the cell that must be filled before this one, or NOWHERE
    opens: Array  # (cells,) the cell that waits for this one, or NOWHERE
    line_loses: int  # 1 if the player who completes a line loses, and 0 if that player wins


def tracks(game: Settings, down: int, right: int) -> list[list[int]]:
    """List the runs of cells in one direction. Any k cells that follow each other are a line."""
    places = list(itertools.product(range(game.rows), range(game.cols)))
    found = []
    for row, col in places:
        if not (0 <= row - down < game.rows and 0 <= col - right < game.cols):
            steps = ((row + n * down, col + n * right) for n in range(max(game.rows, game.cols)))
            found.append(
                [r * game.cols + c for r, c in steps if r < game.rows and 0 <= c < game.cols]
            )
    return [track for track in found if len(track) >= game.k]


def stacks(game: Settings) -> list[list[int]]:
    """Group the cells into stacks, each of which fills from its first cell to its last."""
    cells = game.rows * game.cols
    if game.gravity:
        return [list(range(col, cells, game.cols))[::-1] for col in range(game.cols)]
    return [[cell] for cell in range(cells)]


@cache
def lines_of(game: Settings) -> Array:
    """List the cells of every line, (lines, k)."""
    found = [
        track[start : start + game.k]
        for direction in DIRECTIONS
        for track in tracks(game, *direction)
        for start in range(len(track) - game.k + 1)
    ]
    return np.array(found, dtype=np.int64)


@cache
def rules_of(game: Settings) -> Rules:
    """Give a game's rules as data."""
    cells = game.rows * game.cols
    marks, n_words = _packed(game)
    second = marks + np.array([n_words] * 4 + [0] * 4, np.uint32)
    needs, opens = np.full((2, cells), NOWHERE, np.int16)
    for stack in stacks(game):
        needs[stack[1:]], opens[stack[:-1]] = stack[:-1], stack[1:]
    # Each shift-and-AND at most doubles the length of the run that survives.
    shifts = tuple(np.uint64(np.clip(game.k - run, 0, run)) for run in (1, 2, 4, 8, 16))
    return Rules(np.vstack([marks, second]), shifts, 2 * n_words, needs, opens, int(game.misere))


def _packed(game: Settings) -> tuple[Array, int]:
    """Lay the tracks end to end in words, with a clear bit between. No two directions share one."""
    marks, word = np.zeros((game.rows * game.cols, 8), np.uint32), 0
    for place, direction in enumerate(DIRECTIONS):
        marks[:, place], used = word, 0
        for track in tracks(game, *direction):
            if used + len(track) > _WORD_BITS:
                word, used = word + 1, 0
            for bit, cell in enumerate(track, used):
                marks[cell, place] = word
                marks[cell, 4 + place] |= 1 << bit
            used += len(track) + 1
        word += 1
    return marks, word


@cache
def symmetries(game: Settings) -> Array:
    """List the rotations and reflections that keep the rules, (8 or fewer, cells).

    `board[p]` is an equivalent board for each permutation `p`. The identity comes first.
    """
    grid = np.arange(game.rows * game.cols).reshape(game.rows, game.cols)
    images = [grid, grid[::-1], grid[:, ::-1], grid[::-1, ::-1]]
    if game.rows == game.cols:
        images += [image.T for image in images]
    needs, turns = rules_of(game).needs, np.unique([one.ravel() for one in images], axis=0)
    kept = [np.array_equal(np.append(turn, NOWHERE)[needs], needs[turn]) for turn in turns]
    return np.asarray(turns[kept])


def corners(game: Settings) -> Array:
    """Mask the corner cells."""
    return _region(game, [0, game.rows - 1], [0, game.cols - 1])


def centres(game: Settings) -> Array:
    """Mask the middle cells: two along a side of even length, and under gravity whole columns."""
    rows, cols = ([(side - 1) // 2, side // 2] for side in (game.rows, game.cols))
    return _region(game, list(range(game.rows)) if game.gravity else rows, cols)


def _region(game: Settings, rows: list[int], cols: list[int]) -> Array:
    grid = np.zeros((game.rows, game.cols), np.bool_)
    grid[np.ix_(rows, cols)] = True
    return grid.ravel()

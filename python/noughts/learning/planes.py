"""What a network that the solver teaches is shown, and how its outputs map to cells.

It has one group of outputs for each stack: a column under gravity, and otherwise a cell.
A saved network depends on both, so they are part of the file format.
"""

from functools import cache

import numpy as np

from noughts.base.compiled import Array
from noughts.game.boards import legal_cells
from noughts.game.geometry import stacks
from noughts.game.marks import X, movers, other
from noughts.game.prospects import begun_lines
from noughts.game.rules import Game


def planes(boards: Array, game: Game) -> Array:
    """Encode unfinished boards as float32 (n, features), from the mover's side.

    It is told whether X is to move, each side's marks and the cells that may be played. For each
    side it is also told where a line lacks one mark, and how many lines through a cell lack two.
    """
    players = movers(boards)[:, None]
    x_moves = players == X
    by_mark = begun_lines(boards, game)
    by_turn = np.where(x_moves[:, :, None, None], by_mark, by_mark[:, ::-1])
    parts = [
        x_moves,
        boards == players,
        boards == other(players),
        legal_cells(boards, game),
        by_turn[:, :, 0] > 0,
        by_turn[:, :, 1] * np.float32(0.5),
    ]
    flat = [part.reshape(len(boards), -1) for part in parts]
    return np.concatenate(flat, axis=1, dtype=np.float32)


@cache
def stack_cells(game: Game) -> Array:
    """Give each stack's cells, (stacks, height)."""
    return np.array(stacks(game))


@cache
def stack_of_each_cell(game: Game) -> Array:
    """Give each cell's group of outputs, (cells,)."""
    cells = stack_cells(game)
    numbers = np.empty(game.cells, np.intp)
    numbers[cells] = np.arange(len(cells))[:, None]
    return numbers


def by_stack(values: Array, game: Game) -> Array:
    """Turn moves' values (n, cells), on which an illegal one is lowest, into (n, stacks)."""
    return np.asarray(values[:, stack_cells(game)].max(axis=2))

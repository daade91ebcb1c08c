"""A board as bit masks, one for each row, column and diagonal, for kernels that play move by move.

`masks` is (2 * lanes,) uint64, X's lanes and then O's. A move touches four masks, so the cost of
finding a win does not grow with the board.
"""

from functools import cache

import numpy as np

from noughts.base.compiled import GOLDEN, Array, below, inline, mix
from noughts.game.rules import Game

Shifts = tuple[np.uint64, np.uint64, np.uint64, np.uint64, np.uint64]


@cache
def layout(game: Game) -> tuple[Array, Shifts, int]:
    """Describe a game's lanes.

    Returns `lanes` (2 * cells, 6): for X on each cell and then for O, four mask indices, the
    column's bit and the row's bit. Then the shifts that find k bits in a row, and the mask count.
    """
    row, col = np.divmod(np.arange(game.cells), game.cols)
    sides = game.rows + game.cols
    indices = np.column_stack([row, game.rows + col, sides + row + col, 2 * sides + row - col])
    indices[:, 3] += game.cols - 1
    bits = np.column_stack([1 << col, 1 << row])
    lanes = np.block([[indices, bits], [indices + 3 * sides, bits]]).astype(np.uint32)
    # Each shift-and-AND at most doubles the length of the run that survives.
    a, b, c, d, e = (np.uint64(np.clip(game.k - run, 0, run)) for run in (1, 2, 4, 8, 16))
    return lanes, (a, b, c, d, e), 6 * sides


@inline
def _runs(pair: np.uint64, shifts: Shifts) -> np.uint64:
    pair &= pair >> shifts[0]
    pair &= pair >> shifts[1]
    pair &= pair >> shifts[2]
    if shifts[3]:
        pair &= pair >> shifts[3]
        pair &= pair >> shifts[4]
    return pair


@inline
def toggle(masks: Array, lanes: Array, shifts: Shifts, move: np.uint64) -> bool:
    """Put a mark down, or take it back, and tell whether its player then has a line through it.

    `move` is the cell for X, and `cells` more for O.
    """
    across = masks[lanes[move, 0]] ^ np.uint64(lanes[move, 4])
    down = masks[lanes[move, 1]] ^ np.uint64(lanes[move, 5])
    rising = masks[lanes[move, 2]] ^ np.uint64(lanes[move, 4])
    falling = masks[lanes[move, 3]] ^ np.uint64(lanes[move, 4])
    masks[lanes[move, 0]], masks[lanes[move, 1]] = across, down
    masks[lanes[move, 2]], masks[lanes[move, 3]] = rising, falling
    half = np.uint64(32)
    found = _runs(across | down << half, shifts) | _runs(rising | falling << half, shifts)
    return bool(found != 0)


@inline
def set_up(board: Array, masks: Array, lanes: Array, shifts: Shifts, order: Array) -> int:
    """Load a board into `masks`, list its empty cells at the end of `order`, and give its ply."""
    cells = len(board)
    masks[:] = 0
    ply, back = 0, cells
    for cell in range(cells):
        if board[cell]:
            toggle(masks, lanes, shifts, np.uint64(cell + (board[cell] - 1) * cells))
            order[ply] = cell
            ply += 1
        else:
            back -= 1
            order[back] = cell
    return ply


@inline
def play_out(
    masks: Array, lanes: Array, shifts: Shifts, order: Array, ply: int, state: np.uint64
) -> tuple[int, int]:
    """Finish a game at random, shuffling `order[ply:]`, its empty cells, only as far as needed.

    Gives the winner and the game's length; `order` then starts with the moves.
    """
    cells = len(order)
    winner = 0
    while ply < cells and winner == 0:
        state += GOLDEN
        here = np.uint64(ply)
        there = here + below(mix(state), cells - ply)
        cell = order[there]
        order[there] = order[here]
        order[here] = cell
        if toggle(masks, lanes, shifts, np.uint64(cell + (ply & 1) * cells)):
            winner = 1 + (ply & 1)
        ply += 1
    return winner, ply

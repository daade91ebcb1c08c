"""Rotations and reflections of a board."""

from functools import cache

import numpy as np

from noughts.base.compiled import Array
from noughts.game.rules import Game


@cache
def symmetries(game: Game) -> Array:
    """List the permutations, (8 or fewer, cells), such that `board[p]` is an equivalent board.

    The identity comes first.
    """
    grid = np.arange(game.cells).reshape(game.rows, game.cols)
    images = [grid, grid[::-1], grid[:, ::-1], grid[::-1, ::-1]]
    if game.rows == game.cols:
        images += [image.T for image in images]
    return np.unique([image.ravel() for image in images], axis=0)


def canonical(boards: Array, game: Game) -> Array:
    """Replace each board by the first, in dictionary order, of its equivalents."""
    best = boards.copy()
    rows = np.arange(len(boards))
    for permutation in symmetries(game)[1:]:
        image = boards[:, permutation]
        first = (image != best).argmax(axis=1)
        earlier = image[rows, first] < best[rows, first]
        best[earlier] = image[earlier]
    return best

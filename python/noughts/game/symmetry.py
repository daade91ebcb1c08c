"""Boards that are rotations or reflections of each other."""

import numpy as np

from noughts.base.compiled import Array
from noughts.game.geometry import Settings, symmetries


def canonical(boards: Array, game: Settings) -> Array:
    """Replace each board by the first, in dictionary order, of its equivalents."""
    best = boards.copy()
    rows = np.arange(len(boards))
    for permutation in symmetries(game)[1:]:
        image = boards[:, permutation]
        first = (image != best).argmax(axis=1)
        earlier = image[rows, first] < best[rows, first]
        best[earlier] = image[earlier]
    return best


def unlike_cells(boards: Array, game: Settings) -> Array:
    """Mask the first cell of each set that a board's own symmetries carry into one another."""
    mask = np.ones(boards.shape, np.bool_)
    for permutation in symmetries(game)[1:]:
        is_unchanged = (boards[:, permutation] == boards).all(axis=1)
        mask[is_unchanged] &= np.arange(len(permutation)) <= permutation
    return mask

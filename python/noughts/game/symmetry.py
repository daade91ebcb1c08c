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

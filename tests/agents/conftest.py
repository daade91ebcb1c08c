import functools

import numpy as np
import pytest

import noughts as nt


@pytest.fixture(scope="session")
def best_cells():
    """Give a perfect player's cells on a board, as a user's own solver would."""
    perfect = nt.agent("perfect")

    @functools.cache
    def of_tuple(board):
        return np.flatnonzero(perfect.policy(board)).tolist()

    return lambda board: of_tuple(tuple(map(int, board)))

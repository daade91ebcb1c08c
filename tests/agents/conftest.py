import functools

import numpy as np
import pytest

import noughts as nt


@pytest.fixture(scope="session")
def best_cells():
    """Give a perfect player's cells on a board, as a user's own solver would."""
    perfect = nt.agent("perfect")

    # Tuples cannot change. Thousands of cached lists would each be watched after every call.
    @functools.cache
    def of_tuple(board):
        return tuple(np.flatnonzero(perfect.policy(board)).tolist())

    return lambda board: list(of_tuple(tuple(map(int, board))))

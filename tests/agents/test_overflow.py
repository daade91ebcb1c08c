"""Someone's sums on a board give the true numbers, even if their code needs its int8 bytes."""

import operator
import pickle

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import noughts as nt
from noughts.agents.foreign.overflow import Cell

FIRST_FREE_WINS = 25 / 32  # as X
PERFECT = [75257 / 77760, 2645 / 3402]
SUBMISSION = """
memory = {}

def move(board):
    key = 0
    for cell in board:
        key = key << 2 | cell
    return memory.setdefault(key, board.tobytes().index(0))
"""


def by_multiplying(board):
    key = 0
    for cell in board:
        key = key * 3 + cell
    return key


def by_shifting(board):
    key = 0
    for cell in board:
        key = key << 2 | cell
    return key


def by_places(board):
    return sum(cell * 3**place for place, cell in enumerate(board))


def by_powers(board):
    primes = [2, 3, 5, 7, 11, 13, 17, 19, 23]
    return tuple(primes[place] ** (4 * board[place]) % 2**40 for place in range(9))


def by_rows(board):
    return sum(
        row[col] << 2 * (3 * at + col)
        for at, row in enumerate(board.reshape(3, 3))
        for col in range(3)
    )


KEYS = [by_multiplying, by_shifting, by_places, by_powers, by_rows]


def remembering(key_of, reads_bytes):
    """Make a function that takes the first free cell, unless two boards share a key."""
    memory = {}

    def by_cells(board):
        return memory.setdefault(key_of(board), board.tolist().index(0))

    def by_bytes(board):
        return memory.setdefault(key_of(board), board.tobytes().index(0))

    return by_bytes if reads_bytes else by_cells


@pytest.mark.parametrize("reads_bytes", [False, True])
@pytest.mark.parametrize("key_of", KEYS)
def test_a_key_made_from_the_board_does_not_overflow(key_of, reads_bytes):
    bot = remembering(key_of, reads_bytes)

    rates = nt.evaluate(bot, seat="X")

    assert (rates["method"][0], rates["win"][0]) == ("exact", pytest.approx(FIRST_FREE_WINS))


@pytest.mark.parametrize(
    "key_of", [by_multiplying, by_shifting, by_places, lambda board: board.tobytes()]
)
def test_a_perfect_players_memo_is_exact_in_both_seats(key_of, best_cells):
    memory = {}

    def bot(board):
        key = key_of(board)
        assert isinstance(key, int | np.integer) or len(key) == 9
        return memory.setdefault(key, best_cells(board))

    rates = nt.evaluate(bot)

    assert rates["method"].tolist() == ["exact", "exact"]
    assert rates["win"].tolist() == pytest.approx(PERFECT, abs=1e-12)


def test_a_sum_on_a_copy_makes_the_board_itself_wide():
    def bot(board):
        assert by_multiplying(np.array(board, board.dtype)) == by_multiplying(board.tolist())
        return board.tolist().index(0)

    assert nt.evaluate(bot, seat="X")["win"][0] == pytest.approx(FIRST_FREE_WINS)


@pytest.mark.parametrize("key_of", KEYS)
def test_a_key_does_not_overflow_in_a_policy(key_of):
    bot = remembering(key_of, reads_bytes=True)

    class Policy:
        exact = True

        def policy(self, boards):
            return np.eye(9)[[bot(board) for board in boards]]

    assert nt.evaluate(Policy(), seat="X")["win"][0] == pytest.approx(FIRST_FREE_WINS)


def test_a_key_does_not_overflow_in_marking(tmp_path):
    (tmp_path / "bits.py").write_text(SUBMISSION)

    seats = nt.check(tmp_path / "bits.py", seed=1).seats

    assert seats["failed_boards"].tolist() == [0, 0]
    assert seats["win"][0] == pytest.approx(FIRST_FREE_WINS)


@given(
    st.sampled_from(["add", "sub", "mul", "pow", "lshift", "rshift", "and_", "or_", "xor"]),
    st.integers(0, 12),
    st.integers(0, 12),
    st.sampled_from([int, np.int8, Cell, np.int64]),
)
def test_a_cell_gives_what_an_int_does(name, cell, other, kind):
    operation = getattr(operator, name)

    assert operation(Cell(cell), kind(other)) == operation(cell, other)
    assert operation(kind(other), Cell(cell)) == operation(other, cell)


def test_a_cell_passes_for_an_int8():
    cell = Cell(2)

    assert np.array([cell, 3 - cell]).tobytes() == bytes([2, 1])
    assert (repr(cell), str(cell), hash(cell)) == (repr(np.int8(2)), "2", 2)
    assert (cell * 0.25, cell * [0], (cell + np.arange(2)).tolist()) == (0.5, [0, 0], [2, 3])
    assert pickle.loads(pickle.dumps(cell)) == numba.njit(lambda one: one)(cell) == 2

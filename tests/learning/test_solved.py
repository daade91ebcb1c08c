"""The data set of solved positions, and what a taught network is shown."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import noughts as nt
from noughts.base.workers import HERE
from noughts.game.geometry import lines_of
from noughts.game.prospects import begun_lines
from noughts.game.puzzles import puzzles_of
from noughts.game.symmetry import canonical
from noughts.learning.solved import solved_positions

FOUR = nt.Game(6, 7, 4, gravity=True)
RESULTS = {"win": 1, "draw": 0, "loss": -1}


def classes(boards, game):
    return set(game.text(canonical(np.asarray(boards, np.int8), game)))


@pytest.fixture(scope="module")
def table():
    return nt.dataset("solved", game=FOUR, n_positions=2000, seed=1)


def test_a_small_board_gives_one_of_each_unfinished_class():
    solved = nt.dataset("solved", seed=1)
    known = nt.dataset("positions").set_index("board").loc[solved["board"]]

    assert len(solved) == known["symmetry_class"].nunique() == 765 - 138
    for column in ("mover", "value", "best_moves", "ply"):
        assert solved[column].tolist() == known[column].tolist()
    taken = solved.filter(regex=r"^X\d").to_numpy() != 0
    np.testing.assert_array_equal(solved.filter(like="result_").isna(), taken)


def test_each_column_has_the_solvers_result(table):
    late = table.query("ply < 12 or ply > 20").head(200)

    moves = nt.solve(late["board"].tolist(), game=FOUR, each_move=True)

    results = late.set_index("board").filter(like="result_")
    assert results.notna().sum().sum() == len(moves)
    for board, move, result in moves[["board", "move", "result"]].to_numpy():
        assert results.loc[board, f"result_{'abcdefg'.index(move[0]) + 1}"] == RESULTS[result]


def test_positions_are_different_and_come_from_the_whole_game(table):
    boards = table.filter(regex=r"^X\d")

    assert len(classes(boards, FOUR)) == len(table) == 2000
    assert not classes(boards, FOUR) & classes(puzzles_of(FOUR).boards, FOUR)
    assert set(table["ply"]) >= {*range(4, 12), *range(16, 40)}


def test_a_seed_gives_one_table_on_any_number_of_cores():
    game = nt.Game(4, 5, 4, gravity=True, misere=True)
    one, two, other = (
        nt.dataset("solved", game=game, n_positions=2000, seed=seed, n_jobs=n_jobs)
        for seed, n_jobs in [(1, 1), (1, 2), (2, 1)]
    )

    pd.testing.assert_frame_equal(one, two)
    assert set(one["board"]) != set(other["board"])


def test_excluded_positions_and_their_mirror_images_are_left_out():
    game = nt.Game(4, 5, 4, gravity=True)
    first = solved_positions(game, 500, 1, HERE).boards
    mirrored = first.reshape(-1, 4, 5)[:, :, ::-1].reshape(first.shape)

    second = solved_positions(game, 500, 1, HERE, mirrored).boards

    assert len(second) == 500
    assert not classes(first, game) & classes(second, game)


def test_a_game_with_too_few_positions_stops_and_says_so():
    with pytest.warns(UserWarning, match="games kept repeating"):
        found = nt.dataset("solved", game=nt.Game(4, 4, 2), n_positions=200_000, seed=1)

    assert 0 < len(found) < 200_000


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("solved", {"game": "gomoku"}, "up to 64 cells"),
        ("solved", {"n_positions": 10**9}, "n_positions"),
        ("finished", {"n_positions": 10}, "Only 'solved'"),
    ],
)
def test_refusals(name, options, cause):
    with pytest.raises(nt.NoughtsError, match=cause):
        nt.dataset(name, **options)


@given(st.lists(st.sampled_from([0, 0, 1, 2]), min_size=20, max_size=20))
def test_begun_lines_agree_with_a_plain_count(cells):
    game, board = nt.Game(4, 5, 4), np.array(cells, np.int8)
    expected = np.zeros((2, 2, 20))
    for line in lines_of(game):
        empty = line[board[line] == 0]
        for player in (1, 2):
            if len(empty) in (1, 2) and 3 - player not in board[line]:
                expected[player - 1, len(empty) - 1, empty] += 1

    np.testing.assert_array_equal(begun_lines(board[None], game)[0], expected)

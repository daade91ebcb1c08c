"""The search, against known values and against the graph."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import noughts as nt
from noughts.game.boards import legal_cells, winners
from noughts.game.positions import graph_of
from noughts.game.solver import Solver, best_moves

FIVE = nt.Game(5, 5, 4)
LIMIT = 10**8


@pytest.mark.parametrize(
    ("game", "result"),
    [
        (nt.Game(4, 4, 3), "win"),
        *[(nt.Game(*size, 4), "draw") for size in [(4, 4), (4, 5), (4, 6), (4, 7), (5, 5)]],
        (nt.Game(5, 6, 4), "win"),
        (nt.Game(6, 6, 4), "win"),
        (nt.Game(8, 8, 3), "win"),
        (nt.Game(misere=True), "draw"),
        (nt.Game(4, 5, 4, gravity=True), "draw"),
        (nt.Game(4, 6, 4, gravity=True), "loss"),
        (nt.Game(5, 6, 4, gravity=True), "draw"),
    ],
    ids=str,
)
def test_the_known_value_of_a_game(game, result):
    assert nt.solve(game=game)[["mover", "result"]].to_numpy().tolist() == [["X", result]]


def test_each_move_has_its_known_result():
    def moves(table, result):
        return table["move"][table["result"] == result].tolist()

    small = nt.solve("XO./.../...", each_move=True)
    large = nt.solve(FIVE.play(FIVE.board(), "c3"), each_move=True, game=FIVE)

    assert (moves(small, "win"), len(moves(small, "draw"))) == (["a2", "b2", "a3"], 4)
    assert (moves(large, "draw"), len(moves(large, "loss"))) == (["b2", "d2", "b4", "d4"], 20)


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize(
    ("size", "gravity"),
    [
        ((3, 3, 3), False),
        ((3, 4, 3), False),
        ((3, 4, 4), False),
        ((4, 3, 3), True),
        ((4, 4, 4), True),
    ],
)
def test_the_search_agrees_with_the_graph_on_every_position(size, gravity, misere):
    game = nt.Game(*size, gravity=gravity, misere=misere)
    boards = game.positions()
    boards = boards[game.winner(boards) == -1]
    truth = graph_of(game).move_values(boards)

    values, moves = Solver(game).solve(boards, LIMIT)
    _, best = best_moves(boards[::9], game, LIMIT)

    assert np.array_equal(values, truth.max(axis=1))
    assert np.array_equal(truth[np.arange(len(boards)), moves], values)
    assert np.array_equal(best, (truth == values[:, None])[::9])


def test_the_tests_of_a_draw_are_never_wrong_on_4x4():
    game = nt.Game(4, 4, 4)
    graph = graph_of(game)
    boards = graph.boards(np.flatnonzero(graph.links.winners == -1)[::23])

    assert np.array_equal(
        Solver(game).solve(boards, LIMIT)[0], graph.move_values(boards).max(axis=1)
    )


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.booleans(), st.booleans())
def test_late_positions_of_64_cells_agree_with_minimax(seed, misere, gravity):
    game = nt.Game(8, 8, 7, misere=misere, gravity=gravity)
    moves = nt.simulate(30, game=game, seed=seed).moves
    boards = np.zeros(moves.shape, np.int8)
    np.put_along_axis(boards, moves[:, :59].clip(0), 1 + np.arange(59) % 2, axis=1)
    boards = boards[moves[:, 59] >= 0][:5]

    results = nt.solve(boards, game=game)["result"].tolist()

    assert results == [("draw", "win", "loss")[by_hand(board, game)] for board in boards]


def by_hand(board, game):
    results = []
    for cell in np.flatnonzero(legal_cells(board, game)):
        after = board.copy()
        after[cell] = mover = 1 + np.count_nonzero(board) % 2
        (winner,) = winners(after[None], game)
        results.append(
            -by_hand(after, game) if winner < 0 else int(winner == mover) - int(winner == 3 - mover)
        )
    return max(results)


def test_a_finished_board_has_a_result_and_no_move():
    table = nt.solve(["XXX/OO./...", "XX./OO./...", "XOX/XOO/OXX"])

    assert table.fillna("-").to_numpy().tolist() == [
        ["XXX/OO./...", "O", "-", "loss"],
        ["XX./OO./...", "X", "c1", "win"],
        ["XOX/XOO/OXX", "O", "-", "draw"],
    ]


def test_past_a_limit_it_says_so():
    with pytest.raises(nt.NoughtsError, match=r"limit of 10,000 positions .* Raise limit"):
        nt.solve(game=nt.Game(7, 7, 4, gravity=True), limit=10_000)
    with pytest.raises(nt.NoughtsError, match="up to 64 cells"):
        nt.solve(game=nt.Game(9, 9, 4))


def test_the_perfect_agent_and_hints_search_where_there_is_no_graph(monkeypatch, capsys):
    board = FIVE.play(FIVE.board(), "c3")
    typed = iter(["hint", "quit"])
    monkeypatch.setattr("builtins.input", lambda _: next(typed))

    nt.play("human", game=FIVE, start="c3")

    assert np.flatnonzero(nt.agent("perfect").policy(board, FIVE)).tolist() == [6, 8, 16, 18]
    assert "Best: b2, d2, b4, d4. With best play from here, O draws." in capsys.readouterr().out


def test_the_command_solves_boards(command):
    printed = command("solve", "XX./OO./...", ".../.../X..", "--format", "csv").stdout

    assert printed.split() == [
        "board,mover,move,result",
        "XX./OO./...,X,c1,win",
        ".../.../X..,O,b2,draw",
    ]


def test_the_table_stays_small_where_the_graph_fits():
    solver = Solver(nt.Game(4, 4, 4))
    solver.steps = 10**9

    for _ in range(8):  # it may grow once for each question
        solver.solve(np.zeros((1, 16), np.int8), 10**7)

    assert solver.table.entries.nbytes <= 32 * 2**20

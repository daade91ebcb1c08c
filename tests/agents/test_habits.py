"""Agents built from habits: any exact result must equal a plain replay of every game in order."""

import functools
import itertools
import random
import sys
from fractions import Fraction

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import noughts as nt

GAME = nt.Game(2, 3, 2, misere=True)
LINES = [(0, 1), (1, 2), (3, 4), (4, 5), (0, 3), (1, 4), (2, 5), (0, 4), (1, 5), (1, 3), (2, 4)]


def free(board):
    return [cell for cell in range(len(board)) if board[cell] == 0]


# A habit wraps a function from a board to a number. The agent plays that free cell, counted round.


def memo(inner, twist):
    known = {}

    def remembers(board):
        if board not in known:
            known[board] = twist * sum(board)
        return inner(board) + known[board]

    return remembers


def cache(inner, twist):
    score = functools.cache(lambda board: twist * board[0])
    return lambda board: inner(board) + score(board)


def counter(inner, twist):
    counts = {"calls": 0}

    def counting(board):
        counts["calls"] += 1
        return inner(board)

    return counting


def history(inner, twist):
    boards = []

    def following(board):
        if len(free(board)) >= len(board) - 1:
            boards.clear()
        boards.append(board)
        return inner(board) + twist * (len(boards) > 1) * max(np.flatnonzero(boards[0]), default=0)

    return following


def rare_flag(inner, twist):
    class Plan:
        armed = False

    def planning(board):
        if len(free(board)) >= len(board) - 1:
            Plan.armed = board[twist] != 0
        return inner(board) + Plan.armed

    return planning


def across_games(inner, twist):
    calls = itertools.count()
    return lambda board: inner(board) + next(calls) // twist


def loose(inner, twist):
    own = random.Random(twist)
    return lambda board: inner(board) + (board[twist] == 1 and own.random() > 1)


HABITS = [memo, cache, counter, history, rare_flag, across_games, loose]
UNPROVABLE = {across_games, loose}


def built(habits, ties):
    """Give a function of the board and of a way to pick among some cells."""

    def number(board):
        return 0

    for habit, twist in habits:
        number = habit(number, twist)

    def move(board, pick):
        cells = free(board)
        first = number(tuple(map(int, board)))
        candidates = [cells[(first + step) % len(cells)] for step in range(ties)]
        return pick(candidates)

    return move


def replayed(move, seat, ties):
    """Give the agent's chances of a win, a draw and a loss against random, and its worst loss."""

    def play(choices):
        """Play from the start. Give the result, or the number of ways that the next turn can go."""
        board, choices = [0] * 6, list(choices)
        for ply in range(6):
            player = 1 + ply % 2
            if not choices:
                return None, player, ties if player == seat else len(free(board))
            choice = choices.pop(0)
            if player == seat:
                board[move(list(board), lambda cells, choice=choice: cells[choice])] = player
            else:
                board[free(board)[choice]] = player
            if any(board[a] == board[b] == player for a, b in LINES):
                return (2 if player == seat else 0), None, 0
        return 1, None, 0

    def onward(choices):
        result, player, ways = play(choices)
        if result is not None:
            return np.eye(3, dtype=object)[result] * Fraction(1), Fraction(result == 2)
        shares, worst = zip(*(onward((*choices, way)) for way in range(ways)), strict=True)
        return sum(shares) / ways, sum(worst) / ways if player == seat else max(worst)

    return onward(())


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.sampled_from(HABITS), st.integers(1, 5)), max_size=3),
    st.integers(1, 2),
    st.integers(1, 2),
)
def test_an_exact_result_is_that_of_every_game_played_in_order(habits, ties, seat):
    move = built(habits, ties)
    bot = nt.agent(lambda board: move(board, random.choice), game=GAME)

    summary = nt.audit(bot, seat=seat, n_games=5, seed=1).summary.iloc[0]

    if not UNPROVABLE & {habit for habit, _ in habits}:
        assert summary["method"] == "exact"
    if summary["method"] == "exact":
        rates = nt.evaluate(bot, seat=seat).iloc[0]
        shares, worst = replayed(built(habits, ties), seat, ties)
        assert rates[["win", "draw", "loss"]].tolist() == pytest.approx(list(map(float, shares)))
        assert summary["worst_loss"] == pytest.approx(float(worst))


def test_an_unpruned_search_costs_less_than_one_and_a_half_passes():
    game = nt.Game(2, 4, 3)
    lines = [(0, 1, 2), (1, 2, 3), (4, 5, 6), (5, 6, 7)]
    nodes = 0

    def value(board):
        nonlocal nodes
        nodes += 1
        if any(board[a] and board[a] == board[b] == board[c] for a, b, c in lines):
            return -1, None
        mover = 1 + (8 - board.count(0)) % 2
        after = {cell: (*board[:cell], mover, *board[cell + 1 :]) for cell in free(board)}
        return max(((-value(after[cell])[0], cell) for cell in after), default=(0, None))

    def move(board):
        return value(tuple(board.tolist()))[1]

    nt.evaluate(nt.agent(move, exact=True), game=game)
    one_pass, nodes = nodes, 0
    rates = nt.evaluate(move, game=game)

    assert rates["method"].tolist() == ["exact", "exact"]
    assert one_pass < nodes <= 1.5 * one_pass


def test_a_numba_function_compiles_under_the_watch_and_its_generator_is_seen():
    @numba.njit
    def first_free(board):
        return np.argmin(board * 100) if board.size else np.random.randint(9)  # noqa: NPY002

    @numba.njit
    def rarely(board):
        slips = board[8] == 2 and np.random.random() > 1  # noqa: NPY002
        return np.argmin(board) + slips

    assert nt.evaluate(lambda board: first_free(board))["win"][0] == 25 / 32
    assert "numba's generator" in nt.evaluate(lambda board: rarely(board), seat="X")["reason"][0]


FIRST_COMPILED_IN_A_THREAD = """
from concurrent.futures import ThreadPoolExecutor
import random, numba, numpy as np, noughts as nt

lowest = numba.njit(lambda board: board.argmin())
def move(board):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(lowest, board).result()
nt.evaluate(move, seat="X")
print(numba.njit(lambda: np.random.randint(1) + int(random.random()))())
"""


def test_numba_never_takes_the_stand_ins_for_the_real_draws(run):
    nt.evaluate(lambda board: board.argmin(), seat="X")  # so that the engine need compile nothing

    assert run(sys.executable, "-c", FIRST_COMPILED_IN_A_THREAD).stdout == "0\n"


@pytest.mark.parametrize(
    "hundreds",
    [
        lambda board: board * 100,
        lambda board: np.array(board) * 100,
        lambda board: board + board + 98 + board * 98 - 98 if board.tobytes() else None,
        lambda board: np.multiply(board, 100, out=board.copy()) if board.tobytes() else None,
    ],
)
def test_sums_on_the_whole_board_do_not_wrap(hundreds):
    def move(board):
        assert hundreds(board).tolist() == [100 * cell for cell in board.tolist()]
        return board.argmin()

    assert nt.evaluate(move)["win"][0] == 25 / 32


def test_sums_on_a_batch_do_not_wrap():
    class Hundreds:
        def policy(self, boards):
            return np.eye(9)[(boards * 100).argmin(axis=1)]

    assert nt.evaluate(Hundreds())["win"].tolist() == pytest.approx([25 / 32, 416 / 945])


def test_a_function_that_two_answers_betray_is_sampled_with_both(tmp_path):
    note = tmp_path / "asked"

    def move(board):
        if board.any():
            return board.argmin()
        first = not note.exists()
        note.touch()
        return 4 if first else 0

    reason = nt.evaluate(move, seat="X", seed=1)["reason"][0]

    assert reason.startswith("it answered b2, and later a1, on .../.../...")


def test_state_past_the_budget_is_sampled_and_says_so():
    seen = []

    def move(board):
        seen.append(board)
        return board.argmin()

    row = nt.evaluate(move, seat="O", budget=500, seed=1).iloc[0]

    assert row["method"] == "sampled"
    assert row["reason"].startswith("it changes `seen` between calls, and playing every game")


def test_an_opponent_that_is_the_cause_is_named():
    reason = nt.evaluate("random", "mcts:iterations=1", seed=1)["reason"][0]

    assert reason == "as for mcts:iterations=1, it searches by random playouts"


def test_exact_agrees_with_evaluate_on_a_large_board():
    bot = nt.agent(lambda board: board.argmin(), game=nt.Game(5, 5, 3))

    assert nt.evaluate(bot, budget=10**5, seat="X")["method"].tolist() == ["exact"]
    assert bot.exact


def test_a_program_that_plays_one_seat_is_judged_in_that_seat():
    def only_o(board):
        assert np.count_nonzero(board) % 2
        return board.argmin()

    rates, check = nt.evaluate(only_o, seat="O"), nt.audit(only_o, seat=2)

    assert rates[["seat", "win"]].to_numpy().tolist() == [["O", pytest.approx(416 / 945)]]
    assert set(check.summary["seat"]) == set(check.mistakes["seat"]) == {"O"}
    with pytest.raises(nt.NoughtsError, match="seat must be"):
        nt.evaluate(only_o, seat="second")

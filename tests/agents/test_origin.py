"""Programs whose first row is the bottom one, and what detection says when nothing fits."""

import runpy
import time
from pathlib import Path

import numpy as np
import pytest

import noughts as nt
from noughts.agents.foreign.samples import random_boards
from noughts.agents.foreign.suggestions import _has_waited

BOTTOM_UP = Path(__file__).with_name("awkward") / "bottom_up.py"
FOUR = nt.Game(rows=6, cols=7, k=4, gravity=True)
SMALL = nt.Game(rows=3, cols=4, gravity=True)
GRID = {"shape": "grid", "answer": "column"}
choose = runpy.run_path(str(BOTTOM_UP))["choose"]


def test_detection_finds_the_bottom_row_and_plays_as_direct_calls_do():
    with pytest.warns(UserWarning, match='"origin": "bottom"'):
        bot = nt.agent(BOTTOM_UP, entry="choose", convention="detect", game=FOUR)

    boards = random_boards(FOUR)[:60]
    direct = [
        choose(board.reshape(6, 7)[::-1].tolist(), 1 + np.count_nonzero(board) % 2)
        for board in boards
    ]
    assert (bot.policy(boards).argmax(axis=1) % 7).tolist() == direct


def test_upside_down_it_is_told_of_origin():
    bot = nt.agent(BOTTOM_UP, entry="choose", convention=GRID, game=FOUR, on_error="forfeit")

    with pytest.warns(UserWarning, match='"origin": "bottom"'):
        nt.evaluate(bot, n_games=20, seed=1)


def _marked(board):
    board[list(board).index(0)] = 1
    return board


@pytest.mark.parametrize(
    ("function", "convention"),
    [
        (lambda board: list(board).index(0), {}),
        (lambda board: str(list(board).index(0)), {}),
        (lambda board: np.arange(12) == list(board).index(0), {}),
        (lambda board: {list(board).index(0): 1.0}, {}),
        (lambda board: -np.arange(12), {"answer": "scores"}),
        (_marked, {"answer": "board"}),
        (lambda text: text.index("."), {"shape": "text", "symbols": "XO."}),
        (lambda grid: np.argwhere(np.array(grid) == 0)[0], {"shape": "grid", "answer": "row_col"}),
        (lambda grid: list(grid[0]).index(0), GRID),
        (lambda board: "b3", {}),
    ],
)
def test_every_kind_of_answer_is_counted_from_the_bottom(function, convention):
    bot = nt.agent(function, convention=convention | {"origin": "bottom"}, game=SMALL)

    assert SMALL.names[bot.policy("..../..../X.O.").argmax()] == "b3"


def test_the_moves_so_far_are_counted_from_the_bottom():
    heard = []

    def move(board, moves):
        heard.append(moves)
        return list(board).index(0)

    nt.agent(move, convention={"origin": "bottom"}, game=SMALL).policy("..../O.../X...")

    assert heard == [[0, 4]]


@pytest.mark.parametrize(
    ("answer", "kind"),
    [(" 2\n", "column"), ("2.0", "column"), (("2", "2"), "row_col"), (list("0010"), "scores")],
)
def test_a_number_given_as_text_is_a_number(answer, kind):
    bot = nt.agent(lambda board: answer, convention={"answer": kind}, game=SMALL)

    assert SMALL.names[bot.policy("..../..../....").argmax()] == "c3"


def test_a_refusal_names_the_nearest_miss_and_its_board():
    def nearly(cells):
        if cells.count("-") == 4:
            raise KeyError("four left")
        return cells.index("-")

    said = r"nearest is .*\"-\".* played \d+ of \d+ boards.* on [XO./]{11}.*four left"
    with pytest.raises(nt.NoughtsError, match=said):
        nt.agent(nearly, convention="detect")


def test_an_agent_that_waits_for_a_service_is_spared_the_search_for_a_convention():
    calls = []

    def paid(board):
        calls.append(board)
        time.sleep(0.06)
        return "no idea"

    with pytest.raises(nt.NoughtsError, match='convention="detect" will'):
        nt.agent(paid).policy("X../.../...")

    assert len(calls) <= 6


def test_one_tick_of_the_cpu_clock_on_windows_does_not_hide_a_wait():
    tick = 1 / 64

    assert _has_waited(seconds=0.06, computed=tick)
    assert not _has_waited(seconds=tick, computed=tick)
    assert not _has_waited(seconds=0.06, computed=3 * tick)

"""Results from a start, within a budget, and on boards that have no graph."""

import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import noughts as nt
from noughts.base import limits
from noughts.game.positions import graph_of

FOUR, FIVE, WIDE = nt.Game(4, 4, 4), nt.Game(5, 5, 4), nt.Game(3, 4, 3)
CONNECT_FOUR = nt.Game(6, 7, 4, gravity=True)
RATES = ["win", "draw", "loss"]


def first_free(board):
    return int((board == 0).argmax())


def test_lowest_on_4x5(rules):
    rates = nt.evaluate(rules["Lowest"](), game=nt.Game(4, 5, 4), budget=10**7)

    assert rates["method"].tolist() == ["exact", "exact"]
    assert rates["win"].tolist() == pytest.approx([0.9040910212, 0.8167605553], abs=1e-10)
    # The plain walk in the benchmark gives 0.01119201556766.
    assert rates["loss"].tolist() == pytest.approx([0.0111920156, 0.0218772390], abs=1e-10)


def test_lines_on_4x4_is_exact_within_just_the_positions_that_it_reaches(rules):
    agent = rules["Lines"]()
    trusted = nt.agent(agent, exact=True)

    rates = nt.evaluate(trusted, game=FOUR, budget=100_568)

    assert agent.asked == 23_049 + 100_568
    assert rates["method"].tolist() == ["exact", "exact"]
    assert rates["win"].tolist() == pytest.approx([0.97686955, 0.88735158], abs=1e-8)
    assert rates["loss"].tolist() == [0, 0]
    assert nt.evaluate(trusted, game=FOUR, budget=100_567)["method"].tolist() == [
        "exact",
        "bounded",
    ]


def test_lines_on_5x5_is_unbeatable_as_x_and_has_a_losing_line_as_o(rules):
    check = nt.audit(rules["Lines"](), game=FIVE)
    as_x, as_o = (row for _, row in check.summary.iterrows())
    board = FIVE.board()
    for ply, move in enumerate(as_o["losing_line"].split()):
        assert ply % 2 == 0 or rules["Lines"]().policy(board[None], FIVE)[0, FIVE.names.index(move)]
        board = FIVE.play(board, move)

    assert (as_x["unbeatable"], as_x["worst_loss"], as_x["worst_score"]) == (True, 0, 0.5)
    assert (as_o["unbeatable"], as_o["method"], FIVE.winner(board)) == (False, "exact", 1)
    assert check.mistakes[["seat", "before", "after"]].to_numpy().tolist() == [
        ["O", "draw", "loss"]
    ]


def test_an_audit_that_finds_nothing_says_how_deep_it_looked(rules, monkeypatch):
    monkeypatch.setattr(limits, "DUELS", 0)  # in which the solver may happen on its loss as O
    agent = rules["Lines"]()
    summary = nt.audit(nt.agent(agent, exact=True), game=FIVE, budget=1000).summary

    assert summary["method"].tolist() == ["bounded", "bounded"]
    assert summary["unbeatable"].isna().all()
    assert summary["depth"].tolist() == [6, 5]
    assert agent.asked <= 2000


def test_a_board_of_any_size_is_audited():
    summary = nt.audit(first_free, game=nt.Game(19, 19, 2)).summary

    assert summary["unbeatable"].tolist() == [False, False]
    assert summary["losing_line"].tolist() == ["a1 b1 c1 a2", "a1 b1 a2"]


@pytest.mark.parametrize(
    "game", [nt.Game(), WIDE, nt.Game(3, 4, 3, gravity=True, misere=True)], ids=str
)
@pytest.mark.parametrize("name", ["combined", "random", "minimax:mistake_rate=0.1"])
def test_a_walk_gives_what_the_tables_give(game, name):
    walked, tabled = (nt.audit(name, game=game, budget=budget) for budget in (10**6, None))
    order = ["seat", "board", "move"]

    pd.testing.assert_frame_equal(
        nt.evaluate(name, "one_step", game=game, budget=10**6),
        nt.evaluate(name, "one_step", game=game),
    )
    pd.testing.assert_frame_equal(walked.summary, tabled.summary)
    if len(tabled.mistakes) < 100_000:
        pd.testing.assert_frame_equal(
            *(one.mistakes.sort_values(order, ignore_index=True) for one in (walked, tabled))
        )


def test_a_walk_counts_forfeits_and_dice():
    def flaky(board):
        return None if np.count_nonzero(board) == 3 and random.randrange(2) else first_free(board)

    bot = nt.agent(flaky, on_error="forfeit")

    pd.testing.assert_frame_equal(nt.evaluate(bot, budget=10**4), nt.evaluate(bot))
    pd.testing.assert_frame_equal(nt.audit(bot, budget=10**4).summary, nt.audit(bot).summary)


@settings(max_examples=30)
@given(st.integers(1, 12_000), st.sampled_from(["one_step", "combined", "corner"]))
def test_bounds_always_contain_the_exact_value(budget, name):
    truth, rates = (nt.evaluate(name, game=WIDE, budget=one, seed=1) for one in (None, budget))

    bounded, exact = rates["method"] == "bounded", rates["method"] == "exact"
    for rate in RATES:
        assert truth[rate].between(rates[f"{rate}_low"], rates[f"{rate}_high"])[bounded].all()
        assert rates[rate][exact].tolist() == pytest.approx(truth[rate][exact].tolist(), abs=1e-13)
    assert rates[RATES].sum(axis=1).tolist() == pytest.approx([1, 1])


def test_past_the_budget_the_tighter_of_bounds_and_a_sample_is_given(rules):
    def judged(budget):
        return nt.evaluate(rules["Lines"](), game=FIVE, budget=budget, seed=1).iloc[0]

    bounded, exact = judged(50_000), judged(120_812)

    assert [judged(10)["method"], bounded["method"], exact["method"]] == [
        "sampled",
        "bounded",
        "exact",
    ]
    assert bounded["win_low"] < exact["win"] < bounded["win_high"]
    assert exact["win"] == pytest.approx(0.99999957, abs=1e-8)


def test_a_tournaments_scores_allow_for_the_bounds(rules):
    players = [nt.agent(rules["Lines"](), exact=True), "random"]

    scores = nt.tournament(players, game=FOUR, budget=100_000, seed=1).standings.iloc[0]

    assert (scores["agent"], scores["method"]) == ("lines", "bounded")
    assert scores["score_low"] < (2 + 0.97686955 + 0.88735158) / 4 < scores["score_high"]


def test_randomness_is_detected_on_a_large_board():
    own = random.Random(1)

    def rarely(board):
        return first_free(board) + int(board[20] == 2 == board[24] and own.random() > 1)

    game = nt.Game(5, 5, 3)

    assert nt.evaluate(first_free, game=game, budget=10**5)["method"][0] == "exact"
    assert nt.evaluate(rarely, game=game, budget=10**5, seed=1)["method"][0] == "sampled"
    assert nt.audit(rarely, game=game, n_games=20, seed=1).summary["method"][0] == "sampled"


@pytest.mark.parametrize(
    "start", ["XO./.../...", "a1 b1", ["a1", "b1"], [1, 2, 0, 0, 0, 0, 0, 0, 0]]
)
def test_play_begins_from_a_board_or_from_moves(start):
    rates, games = nt.evaluate("random", start=start), nt.simulate(4000, start=start, seed=1)

    assert rates.loc[0, RATES].tolist() == pytest.approx([9 / 14, 6 / 35, 13 / 70])
    assert (games.moves[:, :2] == [0, 1]).all()
    assert (games.winners == 1).mean() == pytest.approx(9 / 14, abs=4 * 0.48 / 4000**0.5)


def test_an_audit_from_a_lost_start_blames_no_move():
    check = nt.audit("perfect", start="a1 b1")

    assert check.summary["unbeatable"].tolist() == [True, False]
    assert check.summary["losing_line"][1].startswith("a1 b1 ")
    assert check.mistakes.empty


def test_a_late_connect_four_position_is_played_perfectly():
    moves = nt.simulate(50, x="one_step", o="one_step", game=CONNECT_FOUR, seed=1).moves
    start = [CONNECT_FOUR.names[cell] for cell in moves[moves[:, 36] >= 0][0, :30]]
    columns = " ".join(name[0] for name in start)
    board = nt.simulate(1, game=CONNECT_FOUR, start=columns).positions().iloc[[29]]
    result = nt.solve(board)["result"][0]

    rates = nt.evaluate("perfect", "perfect", game=CONNECT_FOUR, start=start, budget=10**5)

    assert (rates.loc[0, result], rates.loc[0, "method"]) == (1, "exact")


def test_a_deterministic_agent_on_4x4_is_audited_without_the_graph(rules):
    graph_of.cache_clear()
    game = nt.Game(2, 8, 4)
    walked = nt.audit(rules["Lowest"](), game=game).summary

    assert graph_of.cache_info().currsize == 0
    graph_of(game)
    pd.testing.assert_frame_equal(walked, nt.audit(rules["Lowest"](), game=game).summary)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": "a1 a1"}, "X has taken it"),
        ({"start": "XXX/OO./..."}, "that game is over"),
        ({"start": "XX./.../..."}, "impossible"),
        ({"start": "a1 d9"}, "no cell 'd9'"),
        ({"budget": 0}, "budget must be a whole number"),
    ],
)
def test_a_bad_start_or_budget_is_refused(options, message):
    with pytest.raises(nt.NoughtsError, match=message):
        nt.evaluate("random", **options)

"""What a study holds and says."""

import dataclasses
import random
import re
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import noughts as nt
from noughts.reporting.look import percent

FIXTURE = Path(__file__).parents[1] / "fixtures" / "study" / "study-1.noughts"
PARTS = [
    "headlines",
    "scoreboard",
    "findings",
    "agents",
    "rates",
    "noise",
    "standings",
    "audits",
    "losing_lines",
    "accuracy",
]


def first_free(board):
    """Take the first free cell."""
    return list(board).index(0)


@pytest.fixture(scope="module")
def study():
    return nt.study(["aggressive", "perfect", "combined", first_free], seed=2**64 - 1)


def test_the_findings_lead_with_who_can_be_beaten(study):
    worst = nt.audit("aggressive").summary["worst_loss"]

    assert worst.tolist() == [1, 1]
    assert study.findings[0] == (
        "The network player “aggressive” can be beaten. An opponent who knows its habits makes "
        "“aggressive” lose every game as X and every game as O."
    )
    assert study.findings[1].startswith("“combined” and “first_free” can be beaten too.")
    assert study.findings[2].startswith("“perfect” cannot be beaten")


def test_the_two_best_agents_are_reconciled():
    perfect = (75257 / 77760 + 2645 / 3402 + 2) / 4

    findings = nt.study(["perfect", "combined", "random"], seed=1).findings

    assert findings[2].startswith("“combined” scores highest against random play. It wins")
    assert findings[3].startswith("Yet “perfect” comes first in the tournament")
    assert f"against random play, where “perfect” scores {perfect:.1%};" in findings[3]


def test_a_lead_within_the_sampling_error_is_not_called_clear():
    study = nt.study({"a": "random", "b": "random"}, n_games=40, seed=1)

    assert re.search("“[ab]” scores highest against random play, though not clearly", repr(study))
    assert study.sample is None


def test_a_game_that_one_side_must_lose_says_so():
    findings = nt.study("perfect", game=nt.Game(2, 2, 2)).findings

    assert findings[1].endswith("no agent is unbeatable: with best play on both sides, O loses.")


def test_each_agent_is_described_in_a_line(study):
    lines = study.agents.set_index("agent")["description"]

    assert "highest chance of winning" in lines["aggressive"]
    assert "5,001 games" in lines["aggressive"]
    assert lines["first_free"] == "Take the first free cell."


def test_the_lengths_are_exact():
    lengths = nt.study("random", seed=1).lengths

    assert lengths["moves"] @ lengths["share"] == pytest.approx(3203 / 420)
    assert lengths.query("result == 'X wins'")["share"].sum() == pytest.approx(737 / 1260)


@pytest.mark.parametrize(
    ("variant", "wins", "rule", "openings"),
    [
        ("misere", 121 / 420, "Whoever completes a line loses.", 9),
        ("gravity", 18851 / 34992, "Marks drop down their column.", 3),
    ],
)
def test_a_study_follows_the_variants(variant, wins, rule, openings, tmp_path):
    game = nt.Game(**{variant: True})
    nt.save(nt.study("random", game=game, seed=1), tmp_path / "s.noughts")

    study = nt.load(tmp_path / "s.noughts")

    assert study.game == game
    assert study.lengths.query("result == 'X wins'")["share"].sum() == pytest.approx(wins)
    assert (len(study.openings), study.openings["share"].mean()) == pytest.approx((openings, wins))
    assert f"with lines of 3. {rule}" in nt.show(study, "metadata").text


def test_every_style_in_a_sweep_is_explained(study):
    rates = pd.concat(nt.evaluate("random").assign(agent=one) for one in ("aggressive", "balanced"))
    rates.insert(0, "seed", 1)

    text = nt.show(dataclasses.replace(study, sweep=rates), "about_sweep").text

    assert "**balanced** plays for the largest gap" in text


def test_a_study_of_a_function_is_saved_whole(study, tmp_path):
    nt.save(study, tmp_path / "s.noughts")
    loaded = nt.load(tmp_path / "s.noughts")

    assert [nt.show(loaded, part) for part in PARTS] == [nt.show(study, part) for part in PARTS]
    assert nt.playable(loaded) == nt.playable(study)
    assert "18446744073709551615" in nt.show(loaded, "about_seed").text
    pd.testing.assert_frame_equal(loaded.calibration, study.calibration)


def test_a_study_that_an_earlier_run_saved_opens():
    study = nt.load(FIXTURE)

    assert study.rates.query("agent == 'one_step'")["win"].tolist() == pytest.approx(
        [20311 / 22680, 529 / 756]
    )
    assert all(nt.show(study, part).text for part in PARTS)
    for kind in (
        "noise",
        "standings",
        "replay",
        "mistake_rate",
        "training",
        "calibration",
        "seeds",
    ):
        assert len(nt.plot(study, kind).data)
    assert nt.playable(study)._repr_html_()


def test_an_agent_that_needs_its_games_in_order_is_left_off_the_board():
    taken = set()

    def remembers(board):
        random.random()  # without this, all its games are played, and give it a table
        if (board != 0).sum() < 2:
            taken.clear()
        taken.update(board.nonzero()[0])
        return min(set(range(9)) - taken, default=0)

    study = nt.study([remembers, "random"], n_games=5, seed=1)

    assert nt.show(study, "about_board").text.endswith(" **remembers**.")
    with pytest.raises(nt.NoughtsError, match="remembers cannot be put on a page"):
        nt.playable(nt.agent(remembers, on_error="forfeit"))


@pytest.mark.parametrize("n_games", [None, 30])
def test_an_agent_that_always_forfeits_has_a_study_and_figures(n_games):
    agent = nt.agent(lambda board: 99, name="lost", on_error="forfeit")

    study = nt.study(agent, n_games=n_games, seed=1)

    assert "“lost” forfeits " + ("100.0% (" if n_games else "every game") in study.findings[1]
    assert study.lengths[["moves", "result", "share"]].to_numpy().tolist() == [[0, "O wins", 1]]
    for figure in (nt.plot(study, "replay"), nt.plot(study.audits[0]), nt.plot(agent, "policy")):
        assert "forfeits" in figure.data["panel"][0]


def test_a_function_with_dice_of_its_own_is_on_the_board():
    dice = random.SystemRandom()
    study = nt.study(
        lambda board: dice.choice((board == 0).nonzero()[0]), game=nt.Game(2, 3, 3), n_games=5
    )

    assert study.board is not None


@given(st.floats(1e-11, 1 - 1e-11), st.integers(0, 2))
def test_a_share_between_none_and_all_never_prints_as_either(share, decimals):
    assert percent(share, decimals) not in (percent(0, decimals), percent(1, decimals))


@pytest.fixture(scope="module")
def lines(rules):
    return nt.agent(rules["Lines"](), exact=True)


def test_a_large_board_gets_proofs_and_losing_lines(lines, tmp_path):
    nt.save(nt.study([lines, "random"], game=nt.Game(5, 5, 4), seed=1), tmp_path / "s.noughts")
    study = nt.load(tmp_path / "s.noughts")
    as_x = study.rates.iloc[0]

    assert study.findings[:2] == [
        "“lines” and “random” can be beaten.",
        "As X, “lines” cannot be beaten, whatever the opponent does.",
    ]
    assert as_x["method"] == "exact"
    assert (as_x["win"], as_x["loss"]) == pytest.approx((0.99999957, 0), abs=1e-8)
    assert nt.show(study, "losing_lines").text.count("random") == 2
    assert "best reply" not in nt.show(study, "standings").text


def test_a_bounded_rate_is_said_to_have_limits(lines):
    study = nt.study([lines, "corner"], game=nt.Game(4, 4, 4), budget=99_000, seed=1)
    as_o = study.rates.iloc[1]

    assert as_o["method"] == "bounded"
    assert as_o["win_low"] <= 0.88735158 <= as_o["win_high"]
    assert "certain limits" in nt.show(study, "about_rates").text
    assert "| bounded |" in nt.show(study, "rates").text


def test_a_study_says_how_deep_it_looked_and_who_must_lose(lines):
    even = nt.study(lines, game=nt.Game(4, 5, 4), budget=100, n_games=1, seed=1)
    uneven = nt.study("random", game=nt.Game(6, 6, 3), budget=100, n_games=1, seed=1)

    assert even.findings[0] == (
        "“lines” cannot be beaten in the first 3 moves of a game. Longer games were beyond the "
        "budget."
    )
    assert "not in 3 moves" in nt.show(even, "audits").text
    assert uneven.findings[1].endswith("with best play on both sides, O loses.")

"""Summaries of games, rates and sweeps, and a sweep's columns and figure."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import noughts as nt
from noughts import summary
from noughts.reporting.spec import to_plotnine
from noughts.reporting.sweep_figures import figures_of


@pytest.fixture(scope="module")
def runs():
    settings = {"episodes": [100, 1000], "opponent": ["random", "one_step"]}
    return nt.sweep("q", seeds=[1, 2, 3], settings=settings)


def test_games_and_their_table_have_one_summary():
    games = nt.simulate(300, x="corner", seed=1)
    (row,) = summary(games).to_dict("records")

    pd.testing.assert_frame_equal(summary(games), summary(games.to_frame()))
    assert row["o_win"] == (games.winners == 2).mean()
    assert row["mean_moves"] == len(games.positions()) / 300


def test_agents_that_share_a_name_are_summed_up_apart():
    both = pd.concat(nt.evaluate(nt.agent(one, name="bot")) for one in ("random", "perfect"))

    expected = [(737 / 1260 + 121 / 420) / 2, (75257 / 77760 + 2645 / 3402) / 2]
    np.testing.assert_allclose(summary(both)["win"], expected)
    np.testing.assert_allclose(summary(both)["win_low"], expected)


def test_a_sweeps_interval_is_students_across_the_seeds(runs):
    wins = runs.query("episodes == 1000 and opponent_setting == 'one_step' and seat == 'O'")["win"]
    last = summary(runs).iloc[-1]

    interval = stats.ttest_1samp(wins, 0).confidence_interval()
    np.testing.assert_allclose([last["win_low"], last["win_high"]], interval)
    pd.testing.assert_frame_equal(summary(pd.concat([runs, runs])), summary(runs))


def test_one_seed_or_samples_that_agree_claim_no_certainty(runs):
    agreeing = summary(runs.assign(win=1.0, n_games=1000, method="sampled"))

    assert summary(runs[runs["seed"] == 1])["win_low"].isna().all()
    assert agreeing["win_low"].between(0.99, 0.9999).all()


def test_a_setting_is_numeric_if_each_value_is_one_number(runs):
    layers = nt.sweep(seeds=1, settings={"n_games": 9, "epochs": 1, "hidden": [[2], 3]})

    assert runs["episodes"].dtype == layers["hidden"].dtype == np.int64
    assert list(layers["hidden"].unique()) == [2, 3]


@pytest.mark.parametrize("setting", ["episodes", "opponent"])
def test_the_figure_of_a_setting_shows_the_summary(runs, setting):
    figure = figures_of(runs)[setting]()

    columns = ["win", "win_low", "win_high"]
    pd.testing.assert_frame_equal(figure.data[columns], summary(runs)[columns])
    assert figure.data["series"].nunique() == 2
    assert len(to_plotnine(figure).draw().axes) == 2


def test_checkpoints_keep_their_first_names_and_tell_variants_apart(tmp_path):
    for game in (nt.Game(), nt.Game(misere=True)):
        nt.sweep("q", seeds=1, settings={"episodes": 100}, game=game, checkpoint=tmp_path)

    names = {file.name for file in tmp_path.iterdir()}
    assert len(names) == 2
    assert "q-1-401f617cb2a2c190.noughts" in names


def test_what_has_no_summary_is_refused():
    for thing in (nt.simulate(3)[:0], nt.dataset("finished"), "random"):
        with pytest.raises(nt.NoughtsError, match="no summary"):
            summary(thing)

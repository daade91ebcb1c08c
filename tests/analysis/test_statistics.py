import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.stats import binomtest

import noughts as nt
from noughts.analysis.statistics import Result, points_for, weighted_sum, wilson

SEEDS = range(400)


def near_95(hits):
    """400 trials put a true 95% within 3.3 points, three standard errors."""
    return 0.917 <= np.mean(hits) <= 0.983


def test_wilson_matches_newcombes_published_examples():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=5e-5)
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=5e-5)


@given(st.integers(0, 10**9), st.integers(1, 10**9))
@example(0, 1)
def test_wilson_is_scipys(count, rest):
    trials = count + rest
    for successes in (count, rest):
        expected = binomtest(successes, trials).proportion_ci(method="wilson")
        assert wilson(successes, trials) == pytest.approx(tuple(expected), rel=1e-12, abs=0)
    assert wilson(trials, trials)[1] == 1


def test_the_intervals_of_rates_cover_the_exact_value():
    rows = [nt.evaluate("one_step", n_games=200, seed=seed).iloc[1] for seed in SEEDS]

    assert near_95([row["win_low"] <= 529 / 756 <= row["win_high"] for row in rows])


def test_the_intervals_of_differences_cover_the_exact_value():
    truth = nt.compare("corner", "centre")["difference"][0]
    rows = [nt.compare("corner", "centre", n_games=200, seed=seed).iloc[0] for seed in SEEDS]

    assert near_95([row["difference_low"] <= truth <= row["difference_high"] for row in rows])


def test_equal_agents_are_told_apart_one_time_in_twenty():
    tests = [nt.compare("random", "random", n_games=200, seed=seed) for seed in SEEDS]

    assert near_95([test["p_value"][0] > 0.05 for test in tests])


def test_the_games_needed_give_about_the_power_asked_for():
    needed = int(nt.games_needed("one_step", "combined", measure="win", power=0.8)["games"][1])
    tests = [
        nt.compare("one_step", "combined", measure="win", n_games=needed, seed=seed)
        for seed in SEEDS
    ]

    assert np.mean([test["p_value"][1] < 0.05 for test in tests]) == pytest.approx(0.8, abs=0.06)


def test_games_needed_for_two_rates_matches_r():
    # power.prop.test(p1 = 0.85, p2 = 0.9, power = 0.8) gives 685.6.
    assert nt.games_needed(0.85, 0.9)["games"][0] == 686
    assert nt.games_needed("perfect", "perfect")["games"].tolist() == [np.inf, np.inf]


def test_nothing_but_draws_is_no_certainty():
    score = weighted_sum([(Result(np.array([1.0, 0, 0]), 50), points_for(1))])

    assert score.low < score.value == 0.5 < score.high

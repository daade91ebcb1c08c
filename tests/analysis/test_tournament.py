import numpy as np
import pandas as pd
import pytest

import noughts as nt


def test_exact_standings_are_the_mean_over_both_seats():
    league = nt.tournament({"best": "perfect", "dice": "random"})
    rates = nt.evaluate("perfect")

    assert league.standings["agent"].tolist() == ["best", "dice"]
    assert league.standings["score"][0] == pytest.approx((rates["win"] + rates["draw"] / 2).mean())
    assert league.standings.loc[0, ["rank", "worst_score", "method"]].tolist() == [1, 0.5, "exact"]
    assert league.matches.loc[0, ["x", "o", "x_win"]].tolist() == ["best", "dice", rates["win"][0]]
    assert (league.timings["seconds_per_move"] > 0).all()


def test_equivalent_agents_tie():
    standings = nt.tournament(["random", "corner", lambda board: board == 0, "random"]).standings

    assert standings["rank"].tolist() == [1, 2, 2, 2]
    assert standings["level_with"][1] == "random; random (2)"


def test_sampled_standings_say_which_ranks_cannot_be_told_apart():
    agents = {"a": "mcts", "b": "mcts", "dice": "random"}
    standings = nt.tournament(agents, n_games=30, seed=1).standings.set_index("agent")

    assert standings["rank"].to_dict() == {"a": 1, "b": 1, "dice": 3}
    assert standings["level_with"]["a"] == "b"
    assert np.isnan(standings["worst_score"]["a"])
    assert (standings["score_low"] < standings["score_high"]).all()


def test_the_intervals_of_standings_cover_the_exact_score():
    agents = ["random", "corner", "one_step"]
    truth = nt.tournament(agents).standings.set_index("agent")["score"]
    hits = []
    for seed in range(100):
        table = nt.tournament(agents, n_games=100, seed=seed).standings.set_index("agent")
        hits += [
            table["score_low"][name] <= truth[name] <= table["score_high"][name] for name in agents
        ]

    assert 0.91 <= np.mean(hits) <= 0.99


def test_adding_an_agent_changes_no_other_pairing():
    few = nt.tournament(["mcts:iterations=20", "random"], seed=1).matches
    more = nt.tournament(["corner", "random", "mcts:iterations=20"], seed=1).matches

    pd.testing.assert_frame_equal(few[["x", "o"]].merge(more), few)
    assert set(more["method"]) == {"exact", "sampled"}


def test_one_agent_is_no_tournament():
    with pytest.raises(nt.NoughtsError, match="at least two"):
        nt.tournament("random")

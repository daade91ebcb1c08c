"""Mistake rates over positions."""

import random
import runpy
import threading

import numpy as np
import pandas as pd
import pytest

import noughts as nt
from noughts.analysis.means import mean_chance, paired_difference
from noughts.game.puzzles import puzzles_of

FOUR = "connect_four"
FIXED = ["stage", "positions", "mistake_rate", "mistake_rate_low", "mistake_rate_high"]
FIXED += ["missed_wins", "missed_blocks", "forfeit", "method"]


def first_free(board):
    return list(board).index(0)


def overall(found):
    return found.summary.query("stage == 'all'").iloc[0]


@pytest.fixture(scope="module")
def three():
    return nt.quiz(["random", "one_step", "perfect"], game=FOUR, n_positions=90)


@pytest.mark.shared
@pytest.mark.parametrize("name", ["L3_R1", "L2_R1"])
def test_the_known_rates_on_ponss_sets(name, root):
    table = runpy.run_path(str(root / "tests" / "benchmarks" / "mistake_rates.py"))

    rates = table["checked_rates"](name)

    assert rates["mcts"] < rates["one_step"] < rates["random"]


def test_each_agent_has_a_row_for_each_stage_and_for_all(three):
    summary = three.summary.set_index(["agent", "stage"])

    assert list(three.summary) == ["agent", *FIXED, "reason"]
    assert summary.loc["random", "positions"].to_dict() == {
        **dict.fromkeys(["opening", "middle", "end"], 30),
        "all": 90,
    }
    assert (summary.loc["perfect", "mistake_rate"] == 0).all()
    assert (summary.loc["perfect", "mistake_rate_high"] > 0).all()
    assert summary.loc[("one_step", "all"), ["missed_wins", "missed_blocks"]].tolist() == [0, 0]
    assert "perfect" not in set(three.mistakes["agent"])


def test_the_mistakes_add_up_to_the_rate_and_agree_with_the_solver(three):
    mistakes = three.mistakes.query("agent == 'random'")
    moves = nt.solve(mistakes["board"].unique().tolist(), game=FOUR, each_move=True)
    joined = mistakes.merge(moves, on=["board", "move"])

    assert mistakes["probability"].sum() / 90 == pytest.approx(overall(three)["mistake_rate"])
    assert joined["after"].tolist() == joined["result"].tolist()
    assert (mistakes["before"] != mistakes["after"]).all()


def test_pairs_are_the_differences_of_the_rates(three):
    rates = three.summary.query("stage == 'all'").set_index("agent")["mistake_rate"]
    pairs = three.pairs

    assert pairs["other"].tolist() == ["one_step", "perfect", "perfect"]
    gaps = rates[pairs["agent"]].to_numpy() - rates[pairs["other"]].to_numpy()
    assert pairs["difference"].tolist() == pytest.approx(gaps)
    assert (pairs["difference_low"] > 0).all()
    assert nt.quiz(["one_step", "one_step"]).pairs["p_value"].tolist() == [1]


def test_a_win_is_missed_only_if_the_result_suffers_and_a_block_only_if_it_would_save():
    # Of five moves, c1 wins and c2 draws; only c1 holds, of six; O is lost whatever it does.
    row = overall(nt.quiz("random", positions=["XX./OO./...", "XX./.O./...", "XX./XO./..O"]))

    assert row["positions"] == 3
    assert row["missed_wins"] == pytest.approx(4 / 5)
    assert row["missed_blocks"] == pytest.approx(5 / 6)
    assert row["mistake_rate"] == pytest.approx((4 / 5 + 5 / 6 + 0) / 3)


def test_every_position_of_a_game_gives_an_exact_rate(unfinished):
    moves = nt.solve(unfinished, each_move=True)
    moves["value"] = moves["result"].map({"win": 1, "draw": 0, "loss": -1})
    wrong = moves["value"] < moves.groupby("board")["value"].transform("max")

    with pytest.warns(UserWarning, match="Left out 958 of the 5,478"):
        row = overall(nt.quiz("random", positions=nt.dataset("positions")))

    assert row["method"] == "exact"
    assert row["mistake_rate"] == pytest.approx(wrong.groupby(moves["board"]).mean().mean())
    assert row["mistake_rate_low"] == row["mistake_rate_high"] == row["mistake_rate"]


def test_a_position_that_comes_again_counts_again_but_is_no_new_evidence():
    boards = ["XX./OO./...", "XX./.O./..."]
    once, often = (overall(nt.quiz("random", positions=boards * times)) for times in (1, 50))
    uneven = overall(nt.quiz("random", positions=[*boards, boards[0]]))

    assert often["positions"] == 100
    assert often["mistake_rate_low"] == pytest.approx(once["mistake_rate_low"])
    assert uneven["mistake_rate"] == pytest.approx((2 * 4 / 5 + 5 / 6) / 3)


def test_positions_come_as_text_arrays_tables_or_files(tmp_path):
    texts = ["4453", "121212", ""]
    boards = np.array([nt.Game(6, 7, 4, gravity=True).board(text) for text in texts])
    pd.DataFrame(boards, columns=[f"X{n + 1}" for n in range(42)]).to_csv(
        tmp_path / "b.csv", index=False
    )
    expected = nt.quiz("random", game=FOUR, positions=texts)

    for positions in (boards, pd.Series(texts), tmp_path / "b.csv", str(tmp_path / "b.csv")):
        assert nt.quiz("random", game=FOUR, positions=positions).mistakes.equals(expected.mistakes)
    assert overall(nt.quiz("random", game=FOUR, positions=""))["mistake_rate"] == pytest.approx(
        6 / 7
    )


def test_past_64_cells_only_wins_and_blocks_are_asked():
    found = nt.quiz(["one_step", "random"], game=nt.Game(9, 9, 4, gravity=True), n_positions=60)

    assert overall(found)["mistake_rate"] == 0
    assert "only missed wins and blocks" in overall(found)["reason"]
    assert set(found.mistakes["agent"]) == {"random"}
    assert "draw" not in {*found.mistakes["before"], *found.mistakes["after"]}


def test_a_forfeit_is_a_mistake():
    found = nt.quiz(nt.agent(lambda board: 99, on_error="forfeit"), n_positions=20)

    assert overall(found)[["mistake_rate", "forfeit"]].tolist() == [1, 1]
    assert set(found.mistakes["move"]) == {"forfeit"}


def test_state_is_refused_with_its_name_but_a_memo_is_not():
    history, memo = [], {}

    def remembering(board):
        history.append(board)
        return first_free(board)

    def memoised(board):
        return memo.setdefault(tuple(board), first_free(board))

    with pytest.raises(nt.NoughtsError, match="cannot be quizzed: it changes `history`"):
        nt.quiz(remembering)
    for agent in (memoised, nt.agent(remembering, exact=False)):
        assert (
            overall(nt.quiz(agent))["mistake_rate"] == overall(nt.quiz(first_free))["mistake_rate"]
        )


def test_an_agent_that_takes_the_moves_gets_the_real_ones(tmp_path):
    seen = []

    def follower(board, moves):
        seen.append("".join(str(cell % 7 + 1) for cell in moves))
        return list(board).index(0)

    agent = nt.agent(follower, convention={"answer": "column"}, game=FOUR, on_error="forfeit")
    (tmp_path / "set.txt").write_text("7162533 0\n3344772 0\n")
    nt.quiz(agent, positions=["4453", "1726"])
    nt.quiz(agent, positions=tmp_path / "set.txt", game=FOUR)
    nt.quiz(agent, n_positions=5)

    own = puzzles_of(agent.game, 5).moves
    bundled = ["".join(str(cell % 7 + 1) for cell in row[row >= 0]) for row in own]
    assert seen == ["4453", "1726", "7162533", "3344772", *bundled]


def test_a_seed_repeats_an_agent_that_draws():
    def anywhere(board):
        return random.choice([cell for cell in range(9) if not board[cell]])

    first, again, other = (nt.quiz(anywhere, n_positions=60, seed=seed) for seed in (1, 1, 2))

    assert first.mistakes.equals(again.mistakes)
    assert not first.mistakes.equals(other.mistakes)
    assert "asked once" in overall(first)["reason"]


def test_threads_overlap_and_a_checkpoint_resumes(tmp_path):
    together, asked = threading.Barrier(4, timeout=60), []

    def waiting(board):
        asked.append(board)
        together.wait()
        return first_free(board)

    agent = nt.agent(waiting, exact=False)
    for count in (8, 20):
        found = nt.quiz(agent, n_positions=count, n_threads=4, checkpoint=tmp_path)

    assert len(asked) == 20
    assert (
        overall(found)["mistake_rate"]
        == overall(nt.quiz(first_free, n_positions=20))["mistake_rate"]
    )


def test_each_agent_has_a_checkpoint_of_its_own(tmp_path):
    found = nt.quiz({"a/b": "perfect", "A_b": first_free}, n_positions=30, checkpoint=tmp_path)

    assert set(found.mistakes["agent"]) == {"A_b"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"agent": []}, "at least one agent"),
        ({"n_positions": 0}, "n_positions"),
        ({"n_threads": 0}, "n_threads"),
        ({"positions": []}, "no unfinished position"),
        ({"positions": "XXX/OO./..."}, "no unfinished position"),
        ({"positions": "XXX/.../..."}, "impossible"),
        ({"positions": "missing.csv"}, "missing.csv"),
        ({"positions": ["448"], "game": FOUR}, "no column 8"),
    ],
)
def test_bad_input_is_refused(options, cause):
    with pytest.raises(nt.NoughtsError, match=cause):
        nt.quiz(**{"agent": "random"} | options)


@pytest.mark.parametrize("rate", [0.02, 0.2, 0.5])
@pytest.mark.parametrize("count", [30, 333])
def test_the_intervals_cover_the_truth(rate, count):
    rng, ones = np.random.default_rng(1), np.ones(count)
    first, second = (1.0 * (rng.random((1000, count)) < share) for share in (rate, rate / 2))

    means = [mean_chance(row, ones) for row in first]
    gaps = [paired_difference(*rows, ones) for rows in zip(first, second, strict=True)]

    assert np.mean([one.low <= rate <= one.high for one in means]) > 0.93
    assert np.mean([one.low <= rate / 2 <= one.high for one in gaps]) > 0.93


def test_it_prints_and_saves_whole(three, tmp_path):
    nt.save(three, tmp_path / "quiz")

    assert repr(nt.load(tmp_path / "quiz")) == repr(three)
    assert "The game is 6x7, k=4, gravity." in repr(three)


def test_a_quiz_saved_in_version_3_opens(root):
    found = nt.load(root / "tests" / "fixtures" / "v3" / "quiz.noughts")

    assert overall(found)["mistake_rate"] == pytest.approx(6 / 7)
    assert (len(found.pairs), found.game.gravity) == (1, True)


def test_the_figure_holds_each_stages_rate(three):
    figure = nt.plot(three)

    assert figure.data["mistake_rate"].tolist() == three.summary["mistake_rate"].tolist()
    assert len(figure.draw().axes) == 3


def test_an_object_that_takes_a_generator_is_quizzed():
    class Drawing:
        def policy(self, boards, rng):
            weights = rng.random(boards.shape) * (boards == 0)
            return weights / weights.sum(axis=1, keepdims=True)

    found, again = (nt.quiz(Drawing(), n_positions=60, seed=1) for _ in range(2))

    assert overall(found)["positions"] == 60
    pd.testing.assert_frame_equal(found.summary, again.summary)

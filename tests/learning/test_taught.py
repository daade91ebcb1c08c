"""Networks that the solver teaches, and the one that is bundled."""

import sys

import numpy as np
import pandas as pd
import pytest

import noughts as nt
from noughts.game.puzzles import puzzles_of
from noughts.game.symmetry import canonical
from noughts.learning.keras import lessons
from noughts.learning.keras.losing_lines import losing_lines
from noughts.learning.keras.taught import move_scores
from noughts.learning.restored import held

FOUR = nt.Game(6, 7, 4, gravity=True)
BRIEF = {"steps": 30, "hidden": 32, "curve": False}


def mistake_rate(agent, **options):
    return nt.quiz(agent, **options).summary["mistake_rate"].iloc[-1]


@pytest.fixture(scope="module")
def weak():
    return nt.train_from_solver(**BRIEF, seed=1)


@pytest.fixture(scope="module")
def at_connect_four():
    """A briefly taught network, the positions that were barred, and every board that it saw."""
    barred = nt.dataset("solved", game=FOUR, n_positions=500, seed=2)
    options = {"n_positions": 4000, "steps": 200, "hidden": 64, "n_jobs": 1, "seed": 1}
    shown = []
    planes = lessons.planes

    def noted(boards, game):
        shown.append(boards)
        return planes(boards, game)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lessons, "planes", noted)
        agent = nt.train_from_solver(game=FOUR, exclude=barred, **options)
    return agent, barred, np.concatenate(shown)


def test_its_losing_lines_make_it_unbeatable(check_ordinary):
    agent = nt.train_from_solver(steps=150, hidden=(64, 64), rounds=20, curve=False, seed=1)

    assert agent.metrics["finished"].all()
    assert nt.audit(agent).summary["unbeatable"].all()
    assert agent.settings["n_positions"] == 765 - 138
    check_ordinary(agent)
    check_ordinary(nt.agent(agent, depth=2))


def test_a_search_that_skips_mirror_images_finds_every_class_of_losing_line(weak):
    def scores(boards):
        return move_scores(weak.model, boards, weak.game)

    for seat in (1, 2):
        whole, short = (
            losing_lines(scores, weak.game, seat, 10**6, np.inf, symmetric=symmetric)
            for symmetric in (False, True)
        )

        assert whole.complete
        assert short.complete
        assert short.positions < whole.positions / 2
        assert whole.count / 8 <= short.count <= whole.count
        assert (short.count == 0) == nt.audit(weak).summary["unbeatable"][seat - 1]
    assert short.count > 0


def test_looking_to_the_end_of_the_game_is_perfect_whatever_the_network(weak, unfinished):
    late = unfinished[np.count_nonzero(unfinished, axis=1) >= 4]

    assert mistake_rate(weak, positions=late) > 0
    assert mistake_rate(nt.agent(weak, depth=6), positions=late) == 0


def test_the_seed_alone_decides(weak, same_weights):
    again = nt.train_from_solver(**BRIEF | {"curve": True}, seed=1)
    other = nt.train_from_solver(**BRIEF, seed=2)

    assert same_weights(weak.model, again.model)
    assert not same_weights(weak.model, other.model)
    assert "mistake_rate" not in again.curve


def test_its_curve_follows_the_quiz(at_connect_four):
    agent, _, _ = at_connect_four
    rates = agent.curve["mistake_rate"]

    assert rates.iloc[-1] == pytest.approx(mistake_rate(agent))
    assert agent.curve["mistake_rate_high"].iloc[-1] < agent.curve["mistake_rate_low"].iloc[0]
    assert any("quiz" in line for line in nt.plot(agent, "learning_curve").data["rate"])


def test_it_sees_no_position_of_the_quiz_and_none_that_is_excluded(at_connect_four):
    _, barred, shown = at_connect_four
    tested = np.vstack([puzzles_of(FOUR).boards, barred.filter(regex=r"^X\d")]).astype(np.int8)

    seen = {board.tobytes() for board in canonical(shown, FOUR)}

    assert len(seen) > 3500
    assert seen.isdisjoint(board.tobytes() for board in canonical(tested, FOUR))


def test_the_callback_logs_the_mistake_rate_of_anyones_model():
    import keras

    table = nt.dataset("solved", game=FOUR, n_positions=300, seed=1)
    model = keras.Sequential([keras.Input((84,)), keras.layers.Dense(7)])
    model.compile("adam", "mse")
    judge = nt.judge_callback(quiz=True, n_games=20, game=FOUR, convention={"answer": "scores"})
    results = table.filter(like="result_").fillna(-1).to_numpy(float)

    logs = model.fit(nt.encode(table), results, callbacks=[judge], verbose=0).history

    agent = nt.agent(model, game=FOUR, convention={"answer": "scores"})
    assert logs["mistake_rate"] == [pytest.approx(mistake_rate(agent))]
    assert logs["mistake_rate_low"] < logs["mistake_rate"] < logs["mistake_rate_high"]


def test_the_bundled_network_beats_every_rule_and_never_calls_the_solver(forbid_solver, root):
    boards, _, right, _ = puzzles_of(FOUR)
    forbid_solver()

    alone, ahead, rules = (
        (nt.agent(name).policy(boards, FOUR) * ~right).sum(axis=1).mean()
        for name in ("network", "network:depth=3", "combined")
    )

    assert ahead < alone < rules / 3
    assert (root / "data" / "network.noughts").stat().st_size < 3_000_000


def test_the_bundled_network_plays_mirror_images_alike():
    boards = puzzles_of(FOUR).boards[:200].reshape(-1, 6, 7)
    agent = nt.agent("network", depth=2)

    policy, mirrored = (agent.policy(one.reshape(-1, 42)) for one in (boards, boards[:, :, ::-1]))

    np.testing.assert_array_equal(policy.reshape(-1, 6, 7), mirrored.reshape(-1, 6, 7)[:, :, ::-1])


def test_it_plays_without_tensorflow_and_says_that_it_was_taught(run):
    script = """
import sys
import noughts as nt
from noughts.reporting.descriptions import describe
agent = nt.agent("network", depth=2)
print(agent.name, agent.game.names[agent.policy("121212").argmax()], describe(agent, agent.game))
assert not {"keras", "tensorflow"} & set(sys.modules)
"""
    said = run(sys.executable, "-c", script).stdout

    assert said.startswith("network:depth=2 a3 Play by a network that the solver taught")


def test_a_version_3_file_plays_as_it_did_when_it_was_saved(root):
    folder = root / "tests" / "fixtures" / "v3"
    agent = nt.load(folder / "taught.noughts")
    recorded = pd.read_csv(folder / "taught-moves.csv")

    moves = agent.policy(recorded["board"].tolist()).argmax(axis=1)

    assert (agent.name, agent.game) == ("taught:depth=2", FOUR)
    assert [FOUR.names[cell] for cell in moves] == recorded["move"].tolist()


def test_a_saved_network_must_fit_its_game(tmp_path):
    wrong = type(nt.agent("network"))(held(nt.agent("network")), nt.Game())
    nt.save(wrong, tmp_path / "wrong")

    with pytest.raises(nt.NoughtsError, match="damaged"):
        nt.load(tmp_path / "wrong")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"game": "gomoku"}, "up to 64 cells"),
        ({"steps": 10**9}, "days"),
        ({"epochs": 3}, "epochs"),
        ({"rounds": -1}, "rounds"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(nt.NoughtsError, match=cause):
        nt.train_from_solver(**options)

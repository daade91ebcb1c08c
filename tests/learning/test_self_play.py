import numpy as np
import pytest

import noughts as nt
from noughts.agents.chooser import Chooser
from noughts.agents.foreign.models import ForeignEvaluator
from noughts.game.positions import graph_of
from noughts.learning.keras.self_play import lines_lost_by
from noughts.learning.keras.targets import targets

TINY = {"generations": 2, "n_games": 50, "steps": 10, "hidden": 8, "rounds": 1}
CEILINGS = [191 / 192, 866 / 945]  # the most wins against random for a player that never loses


@pytest.fixture(scope="module")
def learner():
    """It plays too few games to be safe, so that its losing lines have something to teach."""
    return nt.train_self_play(generations=3, n_games=100, steps=150, seed=1)


def test_the_defaults_cannot_be_beaten_and_win_all_that_can_be_won(forbid_solver, monkeypatch):
    forbid_solver()
    default = nt.train_self_play(curve=False, seed=1)
    monkeypatch.undo()

    assert nt.audit(default).summary["unbeatable"].all()
    assert default.metrics["finished"].all()
    assert default.depth == 1
    assert default.evaluator.predict("XXX/OO./...").argmax() == 1
    np.testing.assert_allclose(nt.evaluate(default)["win"], CEILINGS)


def test_its_losing_lines_teach_what_its_games_did_not(learner):
    after_generations = learner.curve.query("step == 3")

    assert after_generations["worst_loss"].max() == 1
    assert nt.audit(learner).summary["unbeatable"].all()
    assert learner.metrics["finished"].all()


@pytest.mark.parametrize("game", [nt.Game(), nt.Game(misere=True), nt.Game(3, 4, 3, gravity=True)])
def test_it_finds_losing_lines_exactly_where_an_audit_does(game):
    graph = graph_of(game)
    knowing = np.eye(3)[graph.values % 3]
    verdicts = set()
    for wrong in np.random.default_rng(1).random((12, graph.size)) < np.arange(12)[:, None] / 300:
        table = np.where(wrong[:, None], knowing[:, [1, 2, 0]], knowing)
        evaluator = ForeignEvaluator(lambda boards, t=table: t[graph.nodes(boards)], game)
        safe = nt.audit(Chooser(evaluator)).summary["unbeatable"].tolist()

        found = [lines_lost_by(evaluator, seat, 10**6) for seat in (1, 2)]

        assert [not lines.count for lines in found] == safe
        assert [not len(lines.turns) for lines in found] == safe
        verdicts |= set(safe)
    assert verdicts == {True, False}


def test_it_never_claims_to_have_finished_on_a_part_of_the_games(learner):
    cut_short = lines_lost_by(learner.evaluator, 2, 50)
    blind = nt.train_self_play(budget=1, curve=False, seed=1, **TINY)

    assert (cut_short.count, cut_short.complete) == (0, False)
    assert cut_short.positions <= 50
    assert (
        blind.metrics[["rounds", "losing_lines", "finished"]].to_numpy().tolist()
        == [[0, 0, False]] * 2
    )


def test_it_spends_no_round_on_a_seat_that_must_lose():
    doomed = nt.train_self_play(game=nt.Game(2, 2, 2), curve=False, seed=1, **TINY)

    assert doomed.metrics["finished"].tolist() == [True, False]
    assert doomed.metrics["rounds"].tolist() == [0, 0]


def test_saved_files_keep_the_verdict_or_have_none(root):
    old = nt.load(root / "tests" / "fixtures" / "v1" / "learner-learned_chooser.noughts")
    new = nt.load(root / "tests" / "fixtures" / "v2" / "self-play-finished.noughts")

    assert old.metrics is None
    assert new.metrics["finished"].tolist() == [True, True]
    assert nt.audit(new).summary["unbeatable"].all()


def test_the_curve_is_exact_and_ends_at_the_agent(learner):
    curve, steps = learner.curve, 1 + 3 + learner.metrics["rounds"][0]

    assert curve["step"].tolist() == np.repeat(range(steps), 2).tolist()
    assert set(curve["method"]) == {"exact"}
    assert curve["win"].tail(2).tolist() == nt.evaluate(learner)["win"].tolist()
    assert curve["worst_loss"].tail(2).tolist() == nt.audit(learner).summary["worst_loss"].tolist()


def test_it_is_an_ordinary_agent(learner, check_ordinary):
    check_ordinary(learner)


def test_the_targets_lead_to_the_most_wins_that_are_possible_without_risk():
    game = nt.Game()
    table = np.full((5478, 3), 1 / 3)
    perfect_memory = ForeignEvaluator(lambda boards: table[graph_of(game).nodes(boards)], game)
    for _ in range(game.cells):
        table[:] = targets(perfect_memory, game.positions(), 0.9)

    assert nt.audit(Chooser(perfect_memory)).summary["unbeatable"].all()
    np.testing.assert_allclose(nt.evaluate(Chooser(perfect_memory))["win"], CEILINGS)


def test_the_seed_alone_decides_and_neither_solver_nor_curve(forbid_solver, same_weights):
    watched = nt.train_self_play(seed=1, **TINY)
    forbid_solver()
    blind, other = (nt.train_self_play(seed=seed, curve=False, **TINY) for seed in (1, 2))

    assert blind.curve is None
    assert blind.metrics[["rounds", "finished"]].to_numpy().tolist() == [[1, False]] * 2
    assert same_weights(blind.evaluator.model, watched.evaluator.model)
    assert not same_weights(blind.evaluator.model, other.evaluator.model)


@pytest.mark.parametrize("game", [nt.Game(), nt.Game(5, 5, 4)], ids=["graph", "solver"])
def test_a_look_at_the_true_values_would_be_noticed(game, forbid_solver):
    forbid_solver()

    with pytest.raises(pytest.fail.Exception, match="used the solver"):
        nt.solve(game.board(), game=game, each_move=True)


def test_a_large_board_gets_a_sampled_curve():
    curve = nt.train_self_play(game=nt.Game(4, 5, 3), budget=100, seed=1, **TINY).curve

    assert set(curve["method"]) == {"sampled"}
    assert (curve["win_low"] < curve["win_high"]).all()
    assert curve["worst_loss"].isna().all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"generation": 3}, "Did you mean 'generations'"),
        ({"generations": 0}, "generations must be a whole number"),
        ({"exploration": 2}, "exploration must be a number from 0 to 1"),
        ({"steps": 0.5}, "steps must be a whole number"),
        ({"rounds": -1}, "rounds must be a whole number"),
        ({"budget": 10**12}, "budget must be a whole number"),
        ({"n_games": 10**9}, "too much memory"),
        ({"steps": 10**12}, "would take days"),
        ({"hidden": [8192, 8192]}, "smaller hidden layers"),
        ({"game": "4x4"}, "no game called"),
    ],
)
def test_bad_requests_are_refused_at_once(options, message):
    with pytest.raises(nt.NoughtsError, match=message):
        nt.train_self_play(**options)

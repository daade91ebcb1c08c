"""Every learner learns the rules that it is given."""

import pytest

import noughts as nt

GAME = nt.Game(misere=True, gravity=True)
SMALL_SEARCH = {"iterations": 8, "layers": 1, "filters": 8, "curve": False}
LEARNERS = {
    "evaluator": (nt.train_evaluator, {"epochs": 3}),
    "self_play": (
        nt.train_self_play,
        {"generations": 4, "n_games": 500, "steps": 100, "curve": False},
    ),
    "search": (nt.train_search, {"generations": 1, "n_games": 20, "steps": 5, **SMALL_SEARCH}),
    "imitation": (nt.train_imitation, {"teachers": "perfect", "epochs": 10, "curve": False}),
    "predict_win": (nt.train_predict_win, {}),
    "classifier": (nt.train_classifier, {"model": "decision_tree"}),
    "score_model": (nt.train_score_model, {"model": "tree_regressor"}),
}
# Random play scores a half, play for a line less, and the best reply to random play 0.959.
SCORES = {
    "evaluator": 0.646,
    "self_play": 0.933,
    "search": 0.695,
    "imitation": 0.869,
    "predict_win": 0.607,
    "classifier": 0.932,
    "score_model": 0.929,
}


def score(agent):
    rates = nt.evaluate(agent, game=GAME, seed=1)
    return (rates["win"] + rates["draw"] / 2).mean()


@pytest.mark.parametrize("name", LEARNERS)
def test_a_learner_beats_random_play_where_lines_lose_and_marks_drop(name):
    train, settings = LEARNERS[name]

    learner = train(game=GAME, seed=1, **settings)

    assert learner.game == GAME
    assert score(learner) == pytest.approx(SCORES[name], abs=0.05)


def test_the_solver_teaches_those_rules_too():
    taught = nt.train_from_solver(game=GAME, steps=300, hidden=64, curve=False, seed=1)

    assert nt.audit(taught).summary["mistakes"].tolist() == [0, 0]

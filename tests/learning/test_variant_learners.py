"""Every learner learns the rules that it is given."""

import pytest

import noughts as nt

GAME = nt.Game(misere=True, gravity=True)
SMALL_SEARCH = {"iterations": 8, "layers": 1, "filters": 8, "curve": False}
LEARNERS = {
    "evaluator": (nt.train_evaluator, {"epochs": 3}),
    "self_play": (nt.train_self_play, {"generations": 4, "curve": False}),
    "search": (nt.train_search, {"generations": 1, "n_games": 20, "steps": 5, **SMALL_SEARCH}),
    "imitation": (nt.train_imitation, {"teachers": "perfect", "epochs": 10, "curve": False}),
    "predict_win": (nt.train_predict_win, {}),
    "classifier": (nt.train_classifier, {"model": "decision_tree"}),
    "score_model": (nt.train_score_model, {"model": "tree_regressor"}),
}


def score(agent):
    rates = nt.evaluate(agent, game=GAME, seed=1)
    return (rates["win"] + rates["draw"] / 2).mean()


@pytest.mark.parametrize("name", LEARNERS)
def test_a_learner_beats_random_play_where_lines_lose_and_marks_drop(name):
    train, settings = LEARNERS[name]

    learner = train(game=GAME, seed=1, **settings)

    assert learner.game == GAME
    assert score(learner) > 0.55  # random play scores a half, and play for a line less

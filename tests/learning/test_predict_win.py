import numpy as np
import pytest

import noughts as nt


@pytest.fixture(scope="module")
def learner():
    return nt.train_predict_win(epochs=400, test=0.2, seed=1)


def test_it_judges_finished_boards_that_it_never_saw(learner):
    metrics = learner.metrics.set_index("data")

    assert metrics["rows"].sum() == 958
    assert metrics.loc["training rows", "accuracy"] == 1
    assert metrics.loc["test rows", "accuracy"] > 0.85


def test_the_opener_plays_six_moves_and_the_network_the_rest(learner, unfinished):
    early = np.count_nonzero(unfinished, axis=1) < 6

    for boards, player in (
        (unfinished[early], "combined"),
        (unfinished[~early], learner.evaluator),
    ):
        np.testing.assert_array_equal(learner.policy(boards), nt.agent(player).policy(boards))


def test_it_is_an_ordinary_agent(learner, check_ordinary):
    check_ordinary(learner)


def test_the_seed_alone_decides_whoever_opens(same_weights, check_ordinary):
    alone = nt.train_predict_win(opener=None, epochs=3, seed=1)
    opened, other = (
        nt.train_predict_win(opener="mcts", epochs=3, curve=False, seed=seed) for seed in (1, 2)
    )

    assert same_weights(alone.evaluator.model, opened.evaluator.model)
    assert not same_weights(opened.evaluator.model, other.evaluator.model)
    assert alone.exact
    assert not opened.exact
    check_ordinary(alone)


def test_it_learns_from_the_last_boards_of_games():
    games = nt.simulate(40, game=nt.Game(4, 5, 3), seed=1)
    learner = nt.train_predict_win(games, epochs=100, curve=False, seed=1)
    last = games.positions().groupby("game").tail(1)

    assert ((learner.evaluator.predict(last)[:, 1] > 0.5) == (games.winners == 1)).all()


def test_an_opening_longer_than_the_game_is_refused():
    with pytest.raises(nt.NoughtsError, match="opening must be a whole number from 0 to 9"):
        nt.train_predict_win(opening=10)

import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import noughts as nt
from noughts.game.symmetry import canonical
from noughts.learning.keras.networks import dense_network, load_keras

GAME = nt.Game()
GAMES = nt.simulate(300, seed=1)
CELLS = [f"X{cell}" for cell in range(1, 10)]


def same_weights(one, other):
    return all(map(np.array_equal, one.get_weights(), other.get_weights()))


def test_the_encoding_is_fixed():
    features = nt.encode(["OX./.../...", "XO./.../..X"])

    assert [np.flatnonzero(row).tolist() for row in features] == [[1, 2], [0, 3, 16]]
    assert nt.encode("OX./.../...").shape == (1, 18)


@pytest.mark.parametrize("by", ["game", "position", "symmetry"])
def test_a_split_keeps_its_groups_apart(by):
    def groups(table):
        boards = table[CELLS].to_numpy()
        if by == "game":
            return set(table["game"])
        return set(GAME.text(canonical(boards, GAME) if by == "symmetry" else boards))

    train, test = nt.split(GAMES, by=by, seed=1)

    assert len(train) + len(test) == len(GAMES.positions())
    assert not groups(train) & groups(test)
    assert len(groups(test)) / len(groups(train)) == pytest.approx(0.25, abs=0.01)


def test_the_finished_boards_split_into_138_symmetry_classes():
    boards = GAME.positions()[GAME.winner(GAME.positions()) >= 0]
    table = pd.DataFrame(boards, columns=CELLS).assign(winner=GAME.winner(boards))

    parts = nt.split(table, by="symmetry", seed=1)

    classes = [len(np.unique(canonical(part[CELLS].to_numpy(), GAME), axis=0)) for part in parts]
    assert sum(classes) == 138
    assert set(parts[1]["winner"] == 1) == {True, False}


@pytest.mark.parametrize("game", [GAME, nt.Game(5, 5, 4)])
def test_the_history_counts_every_row(game):
    games = nt.simulate(100, game=game, seed=1)
    rows = games.positions()
    boards = rows[[f"X{cell + 1}" for cell in range(game.cells)]].to_numpy()

    net = nt.train_evaluator(games, epochs=2, test=0, validation=0, seed=1)

    forecasts = net.predict(boards)
    accuracy = np.mean(forecasts.argmax(axis=1) == rows["winner"])
    loss = -np.log(forecasts[np.arange(len(rows)), rows["winner"]]).mean()
    assert net.history[["accuracy", "loss"]].iloc[-1].tolist() == pytest.approx([accuracy, loss])


def test_the_original_recipe_learns_and_knows_its_ceiling():
    net = nt.train_evaluator(nt.simulate(5001, seed=1), seed=1)
    test, overall = net.metrics.to_dict("records")

    assert [layer.units for layer in net.model.layers] == [9, 9, 3]
    assert len(net.history) == 20
    assert overall["best_accuracy"] == pytest.approx(0.683607, abs=5e-7)
    assert overall["baseline_accuracy"] == pytest.approx(0.571027, abs=5e-7)
    assert overall["baseline_accuracy"] < overall["accuracy"] < overall["best_accuracy"]
    assert overall["best_log_loss"] < overall["log_loss"] < overall["baseline_log_loss"]
    assert test["accuracy_low"] < overall["accuracy"] < test["accuracy_high"]
    assert nt.evaluate(nt.agent(net, style="aggressive"))["win"][0] > 0.7


def test_the_tuned_recipe_nears_the_ceiling_and_does_not_lose_as_x():
    net = nt.train_evaluator(recipe="tuned", seed=1)
    rates = nt.evaluate(net)

    assert net.metrics["accuracy"][1] > 0.683607 - 0.005
    assert rates["win"][0] >= 0.98
    assert rates["loss"][0] == 0


def test_the_bundled_evaluator_is_the_original_recipe_with_seed_1(bundled):
    assert (bundled.settings["recipe"], bundled.settings["seed"]) == ("original", 1)
    assert bundled.predict("XO./.X./...").sum() == pytest.approx(1)
    assert bundled.predict(GAME.positions()).shape == (5478, 3)


def test_the_seed_alone_fixes_the_network():
    first = nt.train_evaluator(GAMES, epochs=2, seed=1)
    load_keras().utils.set_random_seed(99)
    state = random.getstate()

    assert same_weights(first.model, nt.train_evaluator(GAMES, epochs=2, seed=1).model)
    assert not same_weights(first.model, nt.train_evaluator(GAMES, epochs=2, seed=2).model)
    assert random.getstate() == state


@pytest.mark.parametrize("options", [{}, {"optimizer": "adam", "decay": True}])
def test_a_network_owes_nothing_to_those_trained_before_or_beside_it(options):
    def trained(seed, games=GAMES, model=None):
        return nt.train_evaluator(games, epochs=2, model=model, seed=seed, **options)

    trained(3, nt.simulate(200, seed=1))  # fewer steps, and so another decay
    first = trained(1)
    second = trained(2)
    with ThreadPoolExecutor(2) as pool:
        beside = list(pool.map(trained, (1, 2)))

    for seed, net, other in zip((1, 2), (first, second), beside, strict=True):
        start = dense_network(
            18, (9, 9), 3, activation="softmax", seed=seed, initializer="random_uniform"
        )
        alone = trained(seed, model=start)  # a user's model has a graph of its own
        assert same_weights(net.model, alone.model)
        assert same_weights(other.model, alone.model)
        pd.testing.assert_frame_equal(net.history, alone.history)


def test_a_users_model_is_trained_as_a_copy_and_plays_as_it_now_is():
    keras = load_keras()
    layers = [keras.Input((18,)), keras.layers.Dropout(0.1), keras.layers.Dense(3, "softmax")]
    model = keras.Sequential(layers)
    before = model.get_weights()
    nets = [nt.train_evaluator(GAMES, model=model, epochs=1, seed=1) for _ in range(2)]

    assert all(map(np.array_equal, before, model.get_weights()))
    assert same_weights(nets[0].model, nets[1].model)
    assert not same_weights(nets[0].model, model)

    agent = nt.agent(model)
    nt.evaluate(agent)
    model.set_weights([np.zeros((18, 3)), np.zeros(3)])
    assert nt.evaluate(agent)["win"][0] == pytest.approx(737 / 1260)


def test_the_evaluator_works_on_a_board_too_large_to_solve():
    game = nt.Game(6, 7, 4)
    net = nt.train_evaluator(game=game, n_games=100, epochs=1, hidden=8, seed=1)

    assert net.metrics["method"].tolist() == ["sampled"]
    assert nt.simulate(3, x=net, seed=1).game == game
    with pytest.raises(nt.NoughtsError, match="plays only on 6x7"):
        nt.evaluate(net, game=GAME)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"recipe": "tund"}, "Did you mean 'tuned'"),
        ({"epoch": 3}, "Did you mean 'epochs'"),
        ({"hidden": [8, 0]}, "whole number"),
        ({"games": GAMES[:1], "split": "game"}, "too little data"),
        ({"games": GAMES.positions().assign(winner=3)}, "winner column holds 3"),
        ({"games": GAMES.positions().drop(columns="winner")}, "needs a winner column"),
        ({"game": nt.Game(19, 19, 5), "n_games": 200_000}, "Use fewer games"),
    ],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(nt.NoughtsError, match=message):
        nt.train_evaluator(**options)


def test_a_recipe_takes_fewer_games_where_its_own_would_not_fit(monkeypatch):
    monkeypatch.setattr("noughts.base.limits.EVALUATOR_FEATURES", 2_000_000)
    options = {"game": nt.Game(19, 19, 5), "epochs": 1, "seed": 1}

    assert 10 < nt.train_evaluator(**options).settings["n_games"] < 20
    with pytest.raises(nt.NoughtsError, match="Use fewer games"):
        nt.train_evaluator(n_games=5001, **options)

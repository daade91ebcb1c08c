import pickle
import warnings
from functools import cache

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st
from numpy.random import default_rng

import noughts as nt
from noughts.learning.keras.networks import load_keras

SIGNED = {"symbols": (1, -1, 0), "view": "mover"}
PLAIN = {"symbols": (1, 2, 0)}
GRAVITY = nt.Game(3, 4, 3, gravity=True)
SMALL = [nt.Game(), nt.Game(misere=True), GRAVITY]
LARGE = [nt.Game(4, 5, 3), nt.Game(6, 7, 4, gravity=True)]
GAMES = SMALL + LARGE


def at_random(masks, rng):
    return (rng.random(masks.shape) * masks).argmax(axis=-1)


def first_rewards(env, act):
    """Give the reward of each slot's first game, so that short games are not favoured."""
    observations, info = env.reset()
    rewards = np.full(env.num_envs, np.nan)
    while np.isnan(rewards).any():
        observations, reward, ended, _, info = env.step(act(observations, info["action_mask"]))
        rewards = np.where(np.isnan(rewards) & ended, reward, rewards)
    return rewards


def assert_agrees(rewards, rates):
    """The shares of wins and losses lie within four standard errors of the exact ones."""
    for reward, exact in ((1, rates["win"].mean()), (-1, rates["loss"].mean())):
        error = np.sqrt(exact * (1 - exact) / len(rewards))
        assert abs(np.mean(rewards == reward) - exact) <= 4 * error + 1e-12


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"opponent": "perfect", "seat": "O", "convention": {"shape": "planes"}},
        {"opponent": "mcts:iterations=5", "seat": "both", "convention": SIGNED},
        {"game": nt.Game(6, 7, 4, gravity=True), "convention": {"shape": "grid", "first_cell": 1}},
    ],
)
def test_gymnasiums_checker_has_nothing_to_say(options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(nt.make_env(on_illegal="forfeit", **options))


@pytest.mark.parametrize("seat", ["X", "O", "both"])
@pytest.mark.parametrize(
    ("opponent", "game"),
    [*(("random", game) for game in SMALL), ("one_step", nt.Game()), ("perfect", GRAVITY)],
)
def test_the_rewards_agree_with_the_exact_rates(opponent, game, seat):
    env, rng = nt.make_env(opponent, seat=seat, n_envs=40_000, game=game, seed=1), default_rng(2)
    rates = nt.evaluate("random", opponent, game=game)
    rates = rates if seat == "both" else rates[rates["seat"] == seat]

    assert_agrees(first_rewards(env, lambda _, masks: at_random(masks, rng)), rates)


@pytest.mark.parametrize("game", [*LARGE, nt.Game(4, 5, 4, gravity=True, misere=True)])
@pytest.mark.parametrize("opponent", ["random", "one_step"])
def test_without_a_table_the_rewards_agree_with_played_games(game, opponent):
    env, rng = nt.make_env(opponent, seat="O", n_envs=4000, game=game, seed=1), default_rng(2)
    played = nt.simulate(4000, x=opponent, game=game, seed=1).winners

    rewards = first_rewards(env, lambda _, masks: at_random(masks, rng))

    for reward, winner in ((1, 2), (-1, 1)):  # four standard errors of a difference, at most
        assert np.mean(rewards == reward) == pytest.approx(np.mean(played == winner), abs=0.045)


@cache
def by_cells(game, opponent):
    return nt.make_env(opponent, seat="both", convention=PLAIN | {"answer": "cell"}, game=game)


@given(st.sampled_from(GAMES), st.sampled_from(["random", "one_step"]), st.integers(0, 999))
def test_every_step_follows_the_rules(game, opponent, seed):
    env = by_cells(game, opponent)
    env.action_space.seed(seed)
    (board, info), ended, seat = env.reset(seed=seed), False, None
    while not ended:
        board, seat = board.astype(np.int8), seat or info["seat"]
        assert game.mover(board) == info["seat"] == seat
        np.testing.assert_array_equal(info["action_mask"], game.legal_moves(board))
        np.testing.assert_array_equal(env.action_masks(), game.legal_moves(board))
        own = game.play(board, action := env.action_space.sample(info["action_mask"]))

        board, reward, ended, truncated, info = env.step(action)

        replies = np.flatnonzero(board != own)
        assert len(replies) == (game.winner(own) == -1)
        assert game.legal_moves(own)[replies].all()
        winner = game.winner(board.astype(np.int8))
        assert (reward, ended) == ({seat: 1, 3 - seat: -1}.get(winner, 0), winner != -1)
        assert not truncated
    assert not info["action_mask"].any()


def test_a_finished_game_is_replaced_in_the_same_step():
    game, env = nt.Game(), nt.make_env(seat="O", n_envs=200, convention=PLAIN, seed=1)
    _, info = env.reset()
    for _ in range(10):
        boards, rewards, ended, _, info = env.step(at_random(info["action_mask"], default_rng(1)))
        winners = game.winner(info["final_obs"][ended].astype(np.int8)) if ended.any() else []

        assert boards in env.observation_space
        assert rewards[ended].tolist() == [(0, -1, 1)[winner] for winner in winners]
        assert -1 not in winners
        assert not rewards[~ended].any()
        assert (np.count_nonzero(boards[ended], axis=1) == 1).all()
        np.testing.assert_array_equal(info["action_mask"], boards == 0)
    assert ended.any()


@pytest.mark.parametrize("game", [nt.Game(), nt.Game(4, 5, 3)], ids=["table", "no table"])
def test_a_finished_games_reward_comes_with_its_own_seat(game):
    env, rng = nt.make_env(seat="both", n_envs=20_000, game=game, seed=1), default_rng(2)
    _, info = env.reset()
    begun_as, rewards, seats = info["seat"], np.zeros(20_000), np.zeros(20_000)
    while not seats.all():
        _, reward, ended, _, info = env.step(at_random(info["action_mask"], rng))
        first = ended & (seats == 0)
        rewards[first], seats[first] = reward[first], info["final_info"]["seat"][first]
        np.testing.assert_array_equal(info["_final_info"], ended)

    np.testing.assert_array_equal(seats, begun_as)
    if game == nt.Game():
        wins = [np.mean(rewards[seats == seat] == 1) for seat in (1, 2)]
        assert wins == pytest.approx([737 / 1260, 121 / 420], abs=0.02)


def test_final_info_is_what_gymnasiums_own_vector_gives():
    options = {"opponent": "perfect", "on_illegal": "forfeit"}
    theirs = gymnasium.vector.SyncVectorEnv(
        [lambda: nt.make_env(**options)] * 2, autoreset_mode="SameStep"
    )
    infos = []
    for env in (nt.make_env(n_envs=2, **options), theirs):
        env = gymnasium.wrappers.vector.DictInfoToList(env)
        env.reset(), env.step(np.array([0, 0]))
        infos.append([one.get("final_info") for one in env.step(np.array([0, 1]))[4]])

    np.testing.assert_equal(*infos)
    assert infos[0][0]["illegal"]


def test_clearing_the_illegal_moves_in_info_leaves_those_of_the_ended_games():
    env = nt.make_env("perfect", n_envs=2, on_illegal="forfeit")
    env.reset()
    env.step(np.array([0, 0]))
    info = env.step(np.array([0, 0]))[4]

    info["illegal"][:] = False

    assert info["final_info"]["illegal"].all()


@pytest.mark.parametrize("seed", [None, 1])
def test_copies_from_the_spec_play_different_games(seed):
    env = nt.make_env(seat="O", game=nt.Game(9, 9, 5), seed=seed)
    copies = gymnasium.wrappers.vector.FlattenObservation(gymnasium.make_vec(env.spec, 8))

    assert len(np.unique(copies.reset()[0], axis=0)) > 1
    np.testing.assert_array_equal(copies.reset(seed=3)[0], copies.reset(seed=3)[0])


def test_a_list_of_seeds_decides_the_games():
    env = nt.make_env(seat="O", n_envs=30)
    seeds = list(range(30))

    first = env.reset(seed=seeds)[0].tolist()

    assert first == env.reset(seed=np.array(seeds))[0].tolist()
    assert first != env.reset(seed=[*seeds[:-1], 99])[0].tolist()
    assert env.reset(seed=[None] * 30)[0].tolist() != env.reset(seed=[None] * 30)[0].tolist()
    with pytest.raises(nt.NoughtsError, match="one seed or 30, not 2"):
        env.reset(seed=[1, 2])


@pytest.mark.parametrize("game", [nt.Game(), nt.Game(4, 5, 3)], ids=["table", "no table"])
def test_a_reset_mask_leaves_the_other_games_alone(game):
    env = nt.make_env(n_envs=3, convention=PLAIN, game=game, seed=1)
    env.reset()
    before = env.step([0, 0, 0])[0]

    after, info = env.reset(options={"reset_mask": np.array([False, True, False])})

    np.testing.assert_array_equal(after, before * [[1], [0], [1]])
    np.testing.assert_array_equal(info["action_mask"], after == 0)
    with pytest.raises(nt.NoughtsError, match="3 truth values"):
        env.reset(options={"reset_mask": [0, 2]})


def test_gymnasiums_own_wrapper_counts_the_same_episodes():
    env = gymnasium.wrappers.vector.RecordEpisodeStatistics(nt.make_env(n_envs=50, seed=1))
    (_, info), counted = env.reset(), []
    for _ in range(12):
        _, rewards, ended, _, info = env.step(at_random(info["action_mask"], default_rng(1)))
        if ended.any():
            np.testing.assert_array_equal(info["episode"]["r"][ended], rewards[ended])
            counted += info["episode"]["l"][ended].tolist()

    assert set(counted) == {3, 4, 5}


@pytest.mark.parametrize(
    ("game", "convention"),
    [
        (nt.Game(), None),
        (nt.Game(2, 4, 3), SIGNED | {"shape": "grid"}),
        (nt.Game(2, 4, 3), {"shape": "planes", "view": "mover"}),
        (GRAVITY, {"shape": "grid", "symbols": ((1, 0, 0), (0, 1, 0), (0, 0, 1))}),
    ],
)
def test_a_policy_is_the_same_agent_under_the_same_convention(game, convention):
    env = nt.make_env(seat="both", n_envs=20_000, convention=convention, game=game, seed=1)
    shape, count = env.single_observation_space.shape, env.single_action_space.n
    weights = default_rng(3).normal(size=(np.prod(shape), count))
    bias = np.arange(count) / 100
    keras = load_keras()
    layers = [keras.Input(shape), keras.layers.Flatten(), keras.layers.Dense(int(count))]
    model = keras.Sequential(layers)
    model.set_weights([weights, bias])

    def act(observations, masks):
        scores = observations.reshape(len(masks), -1) @ weights + bias
        return np.where(masks, scores, -np.inf).argmax(axis=1)

    def function(observation):
        assert observation.shape == shape
        return observation.ravel() @ weights + bias

    scoring = env.convention | {"answer": "scores"}
    rates = nt.evaluate(nt.agent(model, convention=env.convention, game=game))
    by_function = nt.evaluate(nt.agent(function, convention=scoring, game=game))

    assert_agrees(first_rewards(env, act), rates)
    np.testing.assert_allclose(by_function["win"], rates["win"])


def test_a_function_that_gives_an_action_is_an_agent_too():
    env = nt.make_env(seat="O", n_envs=20_000, convention=SIGNED, game=GRAVITY, seed=1)
    leftmost = nt.agent(lambda seen: np.argmax(seen[:4] == 0), convention=env.convention)

    rewards = first_rewards(env, lambda _, masks: masks.argmax(axis=1))

    assert env.single_action_space.n == 4
    assert_agrees(rewards, nt.evaluate(leftmost, game=GRAVITY).tail(1))


def test_the_default_observation_is_the_encoding():
    env = nt.make_env("perfect", seed=1)
    env.reset()

    np.testing.assert_array_equal(env.step(0)[0], nt.encode("X../.O./...")[0])


def test_the_seed_decides_and_a_copy_goes_on_alike():
    def play(env, **seed):
        _, info = env.reset(**seed)
        for _ in range(9):
            observations, *_, info = env.step(info["action_mask"].argmax(axis=1))
        return observations.tolist()

    one, same, other = (nt.make_env(seat="both", n_envs=30, seed=seed) for seed in (1, 1, 2))

    assert (first := play(one)) == play(same) != play(other)
    assert play(pickle.loads(pickle.dumps(one))) == play(one) != first
    assert play(other, seed=1) == first


@pytest.mark.parametrize("game", [nt.Game(), nt.Game(5, 5, 4)], ids=["table", "no table"])
def test_an_illegal_move_loses_with_one_warning(game):
    env = nt.make_env(game=game)

    def repeat_a1():
        env.reset(), env.step(0)
        return env.step(0)

    with pytest.warns(UserWarning, match="Action 0 is illegal on X") as caught:
        steps = repeat_a1(), repeat_a1()

    assert len(caught) == 1
    assert [(step[1], step[2], step[4]["illegal"]) for step in steps] == [(-1, True, True)] * 2


def test_an_illegal_move_can_be_an_error_that_changes_nothing():
    env = nt.make_env("perfect", n_envs=2, on_illegal="raise")
    env.reset(), env.step([0, 0])

    with pytest.raises(nt.NoughtsError, match="Action 4 is illegal"):
        env.step([1, 4])
    assert env.render() == ("X..\n.O.\n...",) * 2


def test_an_opponent_that_forfeits_loses():
    env = nt.make_env(nt.agent(lambda board: 0, on_error="forfeit"))
    env.reset()

    assert env.step(0)[1:3] == (1, True)


def test_an_opponent_that_keeps_state_plays_one_game_at_a_time():
    class Counting:
        calls = 0

        def __call__(self, board):
            self.calls += 1
            free = np.flatnonzero(board == 0)
            return free[self.calls % len(free)]

    assert nt.make_env(Counting(), seat="O").reset()[0].sum() == 1
    with pytest.raises(nt.NoughtsError, match="keeps state"):
        nt.make_env(Counting(), n_envs=2)


@pytest.mark.parametrize(
    ("action", "message"),
    [(9, "Actions are 0 to 8, not 9"), (-1, "not -1"), (0.5, "one whole number"), ([1, 2], "one")],
)
def test_what_is_no_action_is_refused(action, message):
    env = nt.make_env(on_illegal="forfeit")
    with pytest.raises(nt.NoughtsError, match=r"Call reset\(\) first"):
        env.step(0)
    env.reset()

    with pytest.raises(nt.NoughtsError, match=message):
        env.step(action)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seat": "first"}, "seat must be"),
        ({"n_envs": 10**9}, "n_envs must be"),
        ({"on_illegal": "forfiet"}, "Did you mean 'forfeit'"),
        ({"convention": "cs50"}, "array of numbers"),
        ({"convention": {"symbols": "XO "}}, "array of numbers"),
        ({"convention": {"answer": "column"}}, "with gravity, a column"),
        ({"convention": {"encode": abs}}, "not encode"),
    ],
)
def test_bad_requests_are_refused(options, message):
    with pytest.raises(nt.NoughtsError, match=message):
        nt.make_env(**options)

"""Steps a second in the environment, beside PettingZoo and pgx: one run, one core, warm.

    python tests/benchmarks/environment.py

Each is stepped from Python with a legal action, restarts its finished games, and gives the
observation, the mask and the reward. Our step is two moves, the learner's and a random reply, and
theirs is one. The action is the first legal one, which costs next to nothing to choose.
"""

from peers import print_rows, repeated, seconds  # isort: skip (it pins the process first)

import jax
import numpy as np
import pgx
from pettingzoo.classic import tictactoe_v3

import noughts as nt

BATCHES = {64: 1000, 1024: 200, 16_384: 20}  # and the steps to time


def vector(batch):
    env = nt.make_env(n_envs=batch, seed=1)
    last = env.reset()

    def step():
        nonlocal last
        last = env.step(last[-1]["action_mask"].argmax(axis=1))

    return step


def single():
    env = nt.make_env(seed=1)
    info = env.reset()[1]

    def step():
        nonlocal info
        *_, ended, _, info = env.step(info["action_mask"].argmax())
        info = env.reset()[1] if ended else info

    return step


def in_pgx(batch):
    """Its restart copies a ready state, which is quicker than its own `auto_reset`."""
    env = pgx.make("tic_tac_toe")
    fresh = env.init(jax.random.key(0))

    def one(state, action):
        after = env.step(state, action)
        kept = jax.tree.map(lambda a, b: jax.numpy.where(after.terminated, a, b), fresh, after)
        return kept, after.rewards, after.terminated

    advance = jax.jit(jax.vmap(one))
    state = jax.vmap(env.init)(jax.random.split(jax.random.key(1), batch))

    def step():
        nonlocal state
        state, rewards, ended = advance(state, np.asarray(state.legal_action_mask).argmax(axis=1))
        return np.asarray(state.observation), np.asarray(rewards), np.asarray(ended)

    return step


def in_pettingzoo():
    env = tictactoe_v3.raw_env()  # without its checking wrappers
    env.reset()

    def step():
        if any(env.terminations.values()):
            env.reset()
        env.step(int(env.last()[0]["action_mask"].argmax()))

    return step


def stepping():
    zoo = repeated(in_pettingzoo(), 2000)
    times = seconds(zoo, repeated(single(), 2000))
    yield "Environment steps, one game", "PettingZoo", times
    times = seconds(zoo, repeated(vector(1024), BATCHES[1024], 1024))
    yield "Environment steps, 1,024 games", "PettingZoo, one game", times
    for batch, calls in BATCHES.items():
        times = seconds(*(repeated(make(batch), calls, batch) for make in (in_pgx, vector)))
        yield f"Environment steps, {batch:,} games", "pgx, as many", times


if __name__ == "__main__":
    print_rows(stepping)

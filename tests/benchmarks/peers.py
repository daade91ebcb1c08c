"""noughts beside OpenSpiel and pgx: one run, one core, warm, each peer in its fastest form.

Run it with `make bench`. It prints a table in Markdown, which the other scripts continue.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

if hasattr(os, "sched_setaffinity"):  # before any library starts its threads
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

import numpy as np
import pyspiel

import noughts as nt
from noughts.game.positions import graph_of

TIC_TAC_TOE = pyspiel.load_game("tic_tac_toe")


class Job(NamedTuple):
    """A call, and the number of games, iterations or results that it gives."""

    call: Callable[[], object]
    count: int = 1


def seconds(*jobs, runs=7, clock=time.perf_counter):
    """Each job's median time for one unit. They warm up and then take turns, as speed drifts."""
    times = np.zeros((runs + 1, len(jobs)))
    for run, column in np.ndindex(times.shape):
        began = clock()
        jobs[column].call()
        times[run, column] = (clock() - began) / jobs[column].count
    return np.median(times[1:], axis=0).tolist()


def repeated(call, times, units=1):
    return Job(lambda: [call() for _ in range(times)], times * units)


def pgx_games(name="tic_tac_toe", plies=9, batches=40, batch=8192):
    import jax
    import jax.numpy as jnp
    import pgx

    env = pgx.make(name)

    def step(state, key):
        totals = jnp.cumsum(state.legal_action_mask, axis=1)
        points = jax.random.uniform(key, (batch, 1)) * totals[:, -1:]
        actions = (totals <= points).sum(axis=1)
        state = jax.vmap(env.step)(state, actions)
        return state, (actions.astype(jnp.int8), state.rewards[:, 0].astype(jnp.int8))

    start = jax.vmap(env.init)(jax.random.split(jax.random.key(0), batch))
    play = jax.jit(lambda state, key: jax.lax.scan(step, state, jax.random.split(key, plies))[1])
    keys = list(jax.random.split(jax.random.key(1), batches))
    return Job(lambda: [jax.block_until_ready(play(start, key)) for key in keys], batches * batch)


def random_bots(game, count):
    bots = [pyspiel.make_uniform_random_bot(player, player) for player in (0, 1)]

    def play():
        for seed in range(count):
            pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)

    return Job(play, count)


def our_games(count, **options):
    return Job(lambda: nt.simulate(count, seed=1, **options).moves, count)


def simulation():
    pgx, random = pgx_games(), our_games(10**7)
    yield "3×3 games, random", "pgx", seconds(pgx, random)
    times = seconds(pgx, our_games(10**7, x="one_step", o="perfect"))
    yield "3×3 games, `one_step` against `perfect`", "pgx (random)", times
    times = seconds(random_bots(TIC_TAC_TOE, 20_000), random)
    yield "3×3 games, random", "OpenSpiel `evaluate_bots`", times
    four = our_games(10**6, game=nt.Game(6, 7, 4, gravity=True))
    yield "Connect Four games, random", "pgx", seconds(pgx_games("connect_four", 42, 2), four)
    gomoku = random_bots(pyspiel.load_game("gomoku"), 2000)
    times = seconds(gomoku, our_games(200_000, game=nt.Game(15, 15, 5)))
    yield "15×15 games, k=5, random", "OpenSpiel `gomoku`", times


def exact_results():
    policy, state = pyspiel.UniformPolicy(), TIC_TAC_TOE.new_initial_state()
    theirs = Job(lambda: pyspiel.expected_returns(state, policy, -1, False))
    ours = repeated(lambda: nt.evaluate("random"), 200, units=2)  # it gives both seats' pairings
    yield "Exact result of a pairing", "OpenSpiel `expected_returns`", seconds(theirs, ours)

    table = pyspiel.UniformRandomPolicy(TIC_TAC_TOE)
    solver = partial(pyspiel.TabularBestResponseMDP, TIC_TAC_TOE, table)
    theirs = Job(lambda: solver().compute_best_responses())
    times = seconds(theirs, repeated(lambda: nt.best_reply("random"), 200))
    yield "Best reply, both seats", "OpenSpiel `TabularBestResponseMDP`", times


def solving():
    from open_spiel.python.algorithms import minimax_solver

    solve = graph_of.__wrapped__  # not the cached graph
    theirs = Job(lambda: minimax_solver.MinimaxSolver("mnk(m=4,n=3,k=3)").solve())
    times = seconds(theirs, Job(lambda: solve(nt.Game(3, 4, 3))), runs=3)
    yield "Enumerate and solve 3×4, k=3", "OpenSpiel `MinimaxSolver`", times


def searches(game, spiel, count):
    rollouts = pyspiel.RandomRolloutEvaluator(1, 1)
    bot = pyspiel.MCTSBot(spiel, rollouts, 2, 1000, 1000, False, 1, False)
    theirs = repeated(partial(bot.step, spiel.new_initial_state()), count // 10, units=1000)
    ours = partial(nt.agent("mcts").policy, np.zeros((count, game.cells)), game)
    return seconds(theirs, Job(ours, 1000 * count), runs=21)


def searching():
    yield "MCTS iterations on 3×3", "OpenSpiel `MCTSBot`", searches(nt.Game(), TIC_TAC_TOE, 400)
    seven = pyspiel.load_game("gomoku(size=7,connect=4)")  # much faster than its mnk
    times = searches(nt.Game(7, 7, 4), seven, 50)
    yield "MCTS iterations on 7×7, k=4", "OpenSpiel `MCTSBot`, `gomoku`", times


def learning():
    from open_spiel.python import rl_environment
    from open_spiel.python.algorithms import tabular_qlearner

    env = rl_environment.Environment("tic_tac_toe")
    learners = [tabular_qlearner.QLearner(player, 9) for player in (0, 1)]

    def episode():
        step = env.reset()
        while not step.last():
            step = env.step([learners[step.observations["current_player"]].step(step).action])
        for learner in learners:
            learner.step(step)

    ours = Job(lambda: nt.train_q(opponent="self", episodes=10**6, seed=1), 10**6)
    yield "Q-learning episodes", "OpenSpiel `QLearner`", seconds(repeated(episode, 1000), ours)


def python(*words, **environment):
    command = [sys.executable, *words]
    return subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)


def peak_megabytes(code):
    """Linux's own count for the child alone: its rusage would start from this process's peak."""
    report = "; print([line for line in open('/proc/self/status') if 'VmHWM' in line][0])"
    return int(python("-c", f"import noughts as nt; {code}{report}").stdout.split()[-2]) / 1024


def start_up():
    baseline = Job(partial(python, "-c", "import pandas"))
    evaluate = ("-m", "noughts", "evaluate", "perfect")
    for label, words in (
        ("import noughts", ("-c", "import noughts")),
        ("noughts evaluate perfect", evaluate),
    ):
        pandas, taken = seconds(baseline, Job(partial(python, *words)))
        print_process(f"`{label}`", pandas, taken)
    for words in (
        evaluate,
        ("-m", "noughts", "simulate", "1000"),
        ("-m", "noughts", "audit", "minimax"),
    ):
        with tempfile.TemporaryDirectory() as empty:
            began = time.perf_counter()
            python(*words, NUMBA_CACHE_DIR=empty)
            taken = time.perf_counter() - began
        print_process(f"`{' '.join(words[1:])}`, first ever run", pandas, taken)


def print_process(work, pandas, taken):
    print_longer(work, "`import pandas`", pandas, taken)


def print_longer(work, peer, theirs, ours):
    print_row(work, peer, duration(theirs), duration(ours), f"{ours / theirs:.1f}× as long")


def print_memory(work, megabytes):
    print_row(f"Memory: {work}", "", "", f"{megabytes:,.0f} MB", "")


def memory():
    four = "game=nt.Game(4, 4, 4)"
    with tempfile.TemporaryDirectory() as folder:
        out = f"out={folder + '/games.csv'!r}"
        for label, code in (
            ("ten million 3×3 games", "nt.simulate(10**7)"),
            ("one million games to a file", f"nt.simulate(10**6, {out})"),
            ("ten million games to a file", f"nt.simulate(10**7, {out})"),
            ("solve 4×4, k=4", f"nt.agent('perfect').policy([0] * 16, {four})"),
            ("evaluate `one_step` on 4×4, k=4", f"nt.evaluate('one_step', {four})"),
            ("audit `random` on 4×4, k=4", f"nt.audit('random', {four})"),
        ):
            print_memory(label, peak_megabytes(code))


def duration(time_taken):
    scale, unit = next(
        pair for pair in ((1, "s"), (1e-3, "ms"), (1e-6, "µs"), (0, "ns")) if time_taken >= pair[0]
    )
    return f"{time_taken / (scale or 1e-9):.3g} {unit}"


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_rows(*groups):
    for group in groups:
        for work, peer, (theirs, ours) in group():
            print_row(work, peer, duration(theirs), duration(ours), f"{theirs / ours:,.1f}×")


if __name__ == "__main__":
    print_row("Work", "Peer", "Peer's", "Ours", "Ratio")
    print("|---" * 5 + "|")
    print_rows(simulation, exact_results, solving, searching, learning)
    start_up()
    if sys.platform == "linux":
        memory()

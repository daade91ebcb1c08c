"""What the networks for large boards learn: `python tests/benchmarks/networks.py TRIAL ...`.

The trials are `bundled`, `taught`, `self_play`, `search` and `five_by_five`. All but the last give
mistake rates on Pascal Pons's six sets, none of whose positions a taught network has seen.
"""

import sys
import time

import numpy as np
import pandas as pd
from mistake_rates import PONS, SETS

import noughts as nt

FOUR = "connect_four"
FILES = [PONS / f"Test_{name}" for name in SETS]
SECONDS = 300  # of CPU, for a learner that has no solver


def his_positions():
    return pd.concat(nt.read_positions(file, game=FOUR) for file in FILES)


def timed(train, **options):
    """Train, and say how long it took."""
    began = time.perf_counter()
    computed = time.process_time()
    agent = train(**options)
    seconds = time.perf_counter() - began
    computed = time.process_time() - computed
    return agent, f"{seconds:.0f} s, {computed:.0f} s of this process's CPU"


def print_rates(agents):
    """Quiz them together, so that each position is solved once."""
    by_set = [nt.quiz(agents, game=FOUR, positions=file, seed=1).summary for file in FILES]
    rates = pd.concat(by_set).query("stage == 'all'")
    print(f"\n| Agent | {' | '.join(SETS)} | Mean (95% interval) |\n{'|---' * (len(SETS) + 2)}|")
    for name, rows in rates.groupby("agent", sort=False):
        shares = 100 * rows["mistake_rate"]
        errors = 100 * (rows["mistake_rate_high"] - rows["mistake_rate_low"]) / 2
        mean = shares.mean()
        error = np.sqrt((errors**2).sum()) / len(SETS)
        figures = " | ".join(f"{share:.1f}" for share in shares)
        print(f"| {name} | {figures} | {mean:.2f} ({mean - error:.2f} to {mean + error:.2f}) |")


def milliseconds_a_move(agent):
    """Ask about one board at a time, as in a game."""
    boards = his_positions().filter(regex=r"^X\d").to_numpy()[::30]
    agent.policy(boards[0])
    seconds = []
    for board in boards:
        began = time.process_time()
        agent.policy(board)
        seconds.append(time.process_time() - began)
    return f"{1000 * np.mean(seconds):.1f} ms a move, {1000 * max(seconds):.1f} at most"


def bundled():
    agents = [nt.agent("network", depth=depth) for depth in (1, 2, 3)]
    return {f"{agent.name} ({milliseconds_a_move(agent)})": agent for agent in agents}


def taught():
    agents = {}
    for seed in (1, 2, 3):
        agent, took = timed(nt.train_from_solver, game=FOUR, exclude=his_positions(), seed=seed)
        agents[f"train_from_solver, seed {seed} ({took})"] = agent
    return agents


def for_five_minutes(train, **options):
    """Time one generation, after another that compiles, and then train for as many as fit."""
    options |= {"game": FOUR, "curve": False, "seed": 1}
    train(generations=1, steps=1, n_games=2, **options)
    began = time.process_time()
    train(generations=1, **options)
    generations = round(SECONDS / (time.process_time() - began))
    agent, took = timed(train, generations=generations, **options)
    return {f"{train.__name__}, {generations} generations ({took})": agent}


def self_play():
    return for_five_minutes(nt.train_self_play, rounds=0, budget=1)


def search():
    return for_five_minutes(nt.train_search)


def five_by_five():
    options = {"n_positions": 300_000, "rounds": 15, "curve": False, "seed": 1}
    agent, took = timed(nt.train_from_solver, game=nt.Game(5, 5, 4), **options)
    print(f"5x5, k=4 ({took})\n{agent.metrics}", flush=True)
    return {}


TRIALS = {trial.__name__: trial for trial in (bundled, taught, self_play, search, five_by_five)}

if __name__ == "__main__":
    usual = ["bundled"] if PONS.is_dir() else []
    trained = {}
    for name in sys.argv[1:] or usual:
        trained |= TRIALS[name]()
    if trained:
        print_rates(trained)

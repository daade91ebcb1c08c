"""The learners at full length, over seeds. It exits with 1 if one misses its goal.

    python tests/benchmarks/learners.py [self_play] [q] [search] [--seeds N]

Goals: self-play and Q-learning are unbeatable in both seats; self-play wins at least 98.9% as X and
91.6% as O against random; on 5x5 with k=4 the guided search scores above one half against plain
MCTS with the same iterations, by its 95% interval. Times include the learning curve.
"""

import argparse
import sys
import time
from collections.abc import Callable

import noughts as nt

SEEDS = {"self_play": 10, "q": 10, "search": 3}
MATCHES = {200: 200, 1000: 50}  # iterations, and games in each seat


def timed(train: Callable[..., nt.Agent], **options: object) -> nt.Agent:
    wall, cpu = time.perf_counter(), time.process_time()
    agent = train(**options)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{agent.name}, seed {options['seed']}: {wall:.1f} s, {cpu:.1f} s of CPU", end="")
    return agent


def judged(agent: nt.Agent, least: tuple[float, float]) -> bool:
    wins, safe = nt.evaluate(agent)["win"], bool(nt.audit(agent).summary["unbeatable"].all())
    print(f"; wins {wins[0]:.2%} as X, {wins[1]:.2%} as O; unbeatable: {safe}", flush=True)
    return safe and bool((wins.to_numpy() >= least).all())


def self_play(seed: int) -> bool:
    return judged(timed(nt.train_self_play, seed=seed), (0.989, 0.916))


def q(seed: int) -> bool:
    return judged(timed(nt.train_q, seed=seed), (0, 0))


def search(seed: int) -> bool:
    agent, lows = timed(nt.train_search, game=nt.Game(5, 5, 4), seed=seed), []
    for iterations, n_games in MATCHES.items():
        players = [agent.with_iterations(iterations), nt.agent("mcts", iterations=iterations)]
        league = nt.tournament(players, n_games=n_games, seed=seed).standings.set_index("agent")
        score, low, high = league.loc[agent.name, ["score", "score_low", "score_high"]]
        print(f"; at {iterations} iterations {score:.3f} ({low:.3f} to {high:.3f})", end="")
        lows.append(low)
    print(flush=True)
    return min(lows) > 0.5


if __name__ == "__main__":
    runs = {"self_play": self_play, "q": q, "search": search}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("learners", nargs="*", choices=runs)
    parser.add_argument("--seeds", type=int, help="train with seeds 1 to this")
    options = parser.parse_args()
    met = [
        runs[name](seed)
        for name in options.learners or runs
        for seed in range(1, 1 + (options.seeds or SEEDS[name]))
    ]
    print(f"{sum(met)} of {len(met)} trainings met their goal")
    sys.exit(not all(met))

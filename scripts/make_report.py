"""The whole job: simulate, train, judge, and write reports/_output/win-rates.html."""

import time
from concurrent.futures import ThreadPoolExecutor

import noughts as nt

BEGAN = time.monotonic()


def say(doing: str) -> None:
    """Write a line for whoever watches, or reads the log."""
    print(f"[{time.monotonic() - BEGAN:3.0f} s] {doing}", flush=True)


say("Simulating 5,001 games, and training the original evaluator on them")
games = nt.simulate(5001, seed=1)
net = nt.train_evaluator(games, seed=1)

# TensorFlow releases the GIL while it trains, so a thread can use a second core.
with ThreadPoolExecutor(1) as pool:
    say("Training by self-play")
    self_play = pool.submit(nt.train_self_play, seed=1)
    say("Training the tuned evaluator")
    tuned = nt.train_evaluator(recipe="tuned", seed=1)
    say("Training the original evaluator with ten seeds")
    spread = nt.sweep(seeds=range(1, 11))

agents = {
    "aggressive": nt.agent(net, style="aggressive"),
    "defensive": nt.agent(net, style="defensive"),
    "tuned": nt.agent(tuned),
    "self_play": self_play.result(),
    "perfect": "perfect",
    "combined": "combined",
    "one_step": "one_step",
    "random": "random",
}
say("Judging eight agents, and writing their report")
page = nt.report("reports/_output/win-rates.html", agents=agents, sweep=spread, seed=1)
say(f"Wrote {page}")

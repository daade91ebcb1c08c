"""The whole job: simulate, train, judge, and write reports/_output/win-rates.html."""

import gc
import importlib
import os
import time
from concurrent.futures import ProcessPoolExecutor

import noughts as nt

BEGAN = time.monotonic()


def say(doing: str) -> None:
    """Write a line for whoever watches, or reads the log."""
    print(f"[{time.monotonic() - BEGAN:3.0f} s] {doing}", flush=True)


def main() -> None:
    """Train on two cores, and write the report."""
    say("Loading Keras")
    # Imported but not yet run, so that a forked worker can use it without importing it again.
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    importlib.import_module("keras")
    with ProcessPoolExecutor(1) as pool:
        say("Training by self-play, on the second core")
        self_play = pool.submit(nt.train_self_play, curve=False, seed=1)
        say("Simulating 5,001 games, and training the original evaluator on them")
        games = nt.simulate(5001, seed=1)
        net = nt.train_evaluator(games, seed=1)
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


if __name__ == "__main__":
    # Keras and the compiler leave millions of objects, and searching them for garbage is slow.
    gc.set_threshold(200_000)
    main()
    gc.freeze()

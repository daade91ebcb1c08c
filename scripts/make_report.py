"""The whole job: simulate, train, judge, and write reports/_output/win-rates.html."""

import gc
import importlib
import io
import os
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr

import noughts as nt

BEGAN = time.monotonic()


def say(doing: str) -> None:
    """Write a line for whoever watches, or reads the log."""
    print(f"[{time.monotonic() - BEGAN:3.0f} s] {doing}", flush=True)


def compile_engine() -> None:
    """Make a small study, which leaves the compiled code on disk for every other process."""
    nt.study(["combined"], seed=1)


def load_keras() -> None:
    """Import Keras but run nothing, so that a forked worker need not import it again."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    importlib.import_module("keras")


def train_by_self_play() -> nt.Agent:
    """Train with no progress bar, which would be drawn over that of the main process."""
    with redirect_stderr(io.StringIO()):
        return nt.train_self_play(curve=False, seed=1)


def main() -> None:
    """Train on two cores, and write the report."""
    with ProcessPoolExecutor(1) as pool:
        say("Loading Keras, and compiling the engine on the second core")
        pool.submit(compile_engine)
        load_keras()
    with ProcessPoolExecutor(1) as pool:
        say("Training by self-play, on the second core")
        self_play = pool.submit(train_by_self_play)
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

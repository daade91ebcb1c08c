"""The whole job: simulate, train, judge, and write reports/_output/win-rates.html."""

import gc
import io
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr
from functools import cache

import noughts as nt
from noughts.learning.keras.networks import import_keras

BEGAN = time.monotonic()


def say(doing: str) -> None:
    """Write a line for whoever watches, or reads the log."""
    print(f"[{time.monotonic() - BEGAN:3.0f} s] {doing}", flush=True)


def compile_engine() -> None:
    """Make a small study, which leaves the compiled code on disk for every other process."""
    nt.study(["combined"], seed=1)


def train_by_self_play() -> nt.Agent:
    """Train with no progress bar, which would be drawn over that of the main process."""
    with redirect_stderr(io.StringIO()):
        return nt.train_self_play(curve=False, seed=1)


@cache
def evaluator(seed: int) -> nt.Evaluator:
    """Train the original evaluator, once for the sweep and the agents that share it."""
    return nt.train_evaluator(nt.simulate(5001, seed=seed), seed=seed)


def main() -> None:
    """Train on two cores, and write the report."""
    with ProcessPoolExecutor(1) as pool:
        say("Loading Keras, and compiling the engine on the second core")
        compiling = pool.submit(compile_engine)
        import_keras()  # before the next worker is forked, so that it need not
        compiling.result()
    nt.simulate(1, seed=1)  # which starts the engine for that worker too
    with ProcessPoolExecutor(1) as pool:
        say("Training by self-play, on the second core")
        self_play = pool.submit(train_by_self_play)
        say("Training the tuned evaluator")
        tuned = nt.train_evaluator(recipe="tuned", seed=1)
        say("Simulating 5,001 games and training the original evaluator on them, with ten seeds")
        spread = nt.sweep(evaluator, seeds=range(1, 11))
    net = evaluator(seed=1)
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

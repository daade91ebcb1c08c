"""Time and peak memory of the readers and the writer, beside pandas in the same run.

    python tests/benchmarks/readers.py [GAMES ...]

Each figure is the least CPU time of three runs in a fresh process, after a warm-up on a small
file. Memory is how far the process's peak rose above its peak after the warm-up.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd

import noughts as nt
from noughts import read_games, read_positions, review
from noughts.files.tables import write_tables

SIZES = (100_000, 1_000_000)
WARM_UP = 100


def make_files(folder: Path, count: int) -> None:
    nt.simulate(count, seed=1, out=folder / f"games-{count}.csv")
    nt.simulate(count, seed=1, out=folder / f"games-{count}.parquet")
    write_tables([nt.simulate(count, seed=1).positions()], folder / f"positions-{count}.csv")


CASES = {
    "pandas, games": lambda at, n: pd.read_csv(at / f"games-{n}.csv"),
    "read_games, CSV": lambda at, n: read_games(at / f"games-{n}.csv"),
    "read_games, Parquet": lambda at, n: read_games(at / f"games-{n}.parquet"),
    "review, CSV": lambda at, n: review(at / f"games-{n}.csv"),
    "simulate to CSV": lambda at, n: nt.simulate(n, seed=1, out=at / "written.csv"),
    "pandas, positions": lambda at, n: pd.read_csv(at / f"positions-{n}.csv"),
    "read_positions, CSV": lambda at, n: read_positions(at / f"positions-{n}.csv"),
}


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def measure(case: str, folder: Path, count: int) -> tuple[float, float]:
    CASES[case](folder, WARM_UP)
    before, seconds, peaks = peak_megabytes(), [], []
    for _ in range(3):
        start = time.process_time()
        CASES[case](folder, count)
        seconds.append(time.process_time() - start)
        peaks.append(peak_megabytes() - before)
    return min(seconds), peaks[0]


def in_fresh_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main(sizes: list[int]) -> None:
    print(f"{'':<22}{'games':>10}{'seconds':>9}{'ratio':>7}{'MB':>7}{'ratio':>7}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for count in (WARM_UP, *sizes):
            in_fresh_process(make_files, folder, count)
        for count in sizes:
            for case in CASES:
                seconds, megabytes = in_fresh_process(measure, case, folder, count)
                if case.startswith("pandas"):
                    base_seconds, base_megabytes = seconds, max(megabytes, 1)
                print(
                    f"{case:<22}{count:>10,}{seconds:>9.2f}{seconds / base_seconds:>7.1f}"
                    f"{megabytes:>7.0f}{megabytes / base_megabytes:>7.1f}",
                    flush=True,
                )


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or list(SIZES))

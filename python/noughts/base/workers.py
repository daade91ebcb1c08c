"""Running tasks here, on several cores or on a Dask cluster, with the same results."""

import itertools
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from noughts.base import limits
from noughts.base.checks import whole
from noughts.base.errors import NoughtsError, optional_module, shown
from noughts.base.signals import tidy_termination

Task = TypeVar("Task")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Workers:
    """Where tasks run. Each task carries its own seed, so the place never changes a result."""

    n_jobs: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.n_jobs != -1:
            whole(self.n_jobs, "n_jobs (or -1 for every core)", most=1024)
        object.__setattr__(self, "n_jobs", int(self.n_jobs))
        if not isinstance(self.scheduler, str | None):
            raise NoughtsError(
                f"scheduler must be an address such as 'tcp://host:8786', "
                f"not {shown(self.scheduler)}."
            )

    def map(
        self,
        function: Callable[[Task], Result],
        tasks: Iterable[Task],
        *,
        threads: bool = False,
        in_order: bool = True,
    ) -> Iterator[Result]:
        """Yield each task's result, in order or as it finishes, holding few at a time.

        `threads` is for work that releases the GIL.
        """
        if self.scheduler is not None:
            return _on_cluster(self.scheduler, function, iter(tasks), in_order)
        if self.n_jobs == 1:
            return map(function, tasks)
        return _on_cores(self.n_jobs, function, iter(tasks), threads, in_order)


HERE = Workers()


def stop_idle_workers() -> None:
    """End the processes that joblib keeps for reuse. Python does this at exit, but R does not."""
    reusable = sys.modules.get("joblib.externals.loky.reusable_executor")
    if (executor := getattr(reusable, "_executor", None)) is not None:
        executor.terminate(kill_workers=True)


def _on_cores(
    n_jobs: int,
    function: Callable[[Task], Result],
    tasks: Iterator[Task],
    threads: bool,
    in_order: bool,
) -> Iterator[Result]:
    import joblib

    # R imports the package from a folder that is not on the path, which workers inherit.
    home = str(Path(__file__).parents[2])
    if home not in sys.path:
        sys.path.append(home)
    backend = "threading" if threads else "loky"
    results = "generator" if in_order else "generator_unordered"
    pool = joblib.Parallel(n_jobs, backend=backend, return_as=results, max_nbytes=None)
    with tidy_termination(), pool:
        # joblib runs ahead of a slow reader without limit, so it is given a wave at a time.
        while wave := list(itertools.islice(tasks, 16 * joblib.effective_n_jobs(n_jobs))):
            yield from pool(joblib.delayed(function)(task) for task in wave)


def _on_cluster(
    address: str, function: Callable[[Task], Result], tasks: Iterator[Task], in_order: bool
) -> Iterator[Result]:
    dask = optional_module("distributed", extra="dask", purpose="Running on a cluster")
    try:
        client = dask.Client(address, timeout=limits.SCHEDULER_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise NoughtsError(
            f"No Dask scheduler answers at {shown(address)}. Start one with 'dask scheduler'."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=6 * limits.SCHEDULER_SECONDS)
        except TimeoutError as error:
            raise NoughtsError(
                f"The scheduler at {address} has no workers. Start one with 'dask worker'."
            ) from error
        ahead = 4 * sum(client.nthreads().values())
        # Tasks are submitted whole, not scattered, so that Dask can redo a lost worker's share.
        futures = (client.submit(function, task, pure=False) for task in tasks)
        running = deque(itertools.islice(futures, ahead))
        while running:
            first = running[0]
            if not in_order:
                with client.as_current():
                    first = dask.wait(list(running), return_when="FIRST_COMPLETED").done.pop()
            running.remove(first)
            yield first.result()
            running.extend(itertools.islice(futures, 1))

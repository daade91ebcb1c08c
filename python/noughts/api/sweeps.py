"""Training over many seeds and settings, resumably."""

from collections.abc import Callable, Mapping, Sequence

import pandas as pd

from noughts.api.agents import AgentLike
from noughts.api.learners import LEARNERS
from noughts.base.paths import PathLike, as_path
from noughts.base.workers import HERE, Workers
from noughts.game.rules import Game, GameLike, checked_game
from noughts.intake.trainers import trainer_of
from noughts.reporting.sweeping import runs_of, swept


def sweep(
    learner: str | Callable[..., AgentLike] = "evaluator",
    *,
    seeds: int | Sequence[int] = range(1, 11),
    settings: Mapping[str, object] | None = None,
    game: GameLike | None = None,
    checkpoint: PathLike | None = None,
    n_jobs: int = 1,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Train once for every seed and combination of settings, and evaluate against random.

    Args:
        learner: `"evaluator"`, which is judged in its three styles, or another name that
            `noughts train` takes. Or your own function, which is called as `f(seed=, **settings)`
            and returns an agent; `"file.py:f"` takes it from a file.
        seeds: The training seeds.
        settings: Each option's values to try, such as `{"epochs": [5, 20]}`.
        game: The rules, if they are not those of 3x3 tic-tac-toe.
        checkpoint: A folder that keeps each finished run, so that a sweep resumes where it stopped.
        n_jobs: Cores to use, or -1 for all.
        scheduler: The address of a Dask cluster to run on instead.

    Returns:
        A row for each run, agent and seat: learner, seed, each setting, and the columns of
        `evaluate()`. `summary()` gives the means over the seeds, and `plot(runs, "epochs")` draws
        them against a setting.

    Examples:
        >>> def my_trainer(seed, errors):
        ...     return nt.agent("perfect", mistake_rate=errors)
        >>> runs = nt.sweep(my_trainer, seeds=[1], settings={"errors": [0, 1]})
        >>> runs.query("seat == 'X'")["win"].round(3).tolist()
        [0.968, 0.585]
    """
    trainer = trainer_of(learner, LEARNERS)
    workers = Workers(n_jobs, scheduler)
    runs = runs_of(trainer, checked_game(game) or Game(), seeds, settings)
    folder = None if checkpoint is None else as_path(checkpoint)
    return swept(runs, workers if trainer.portable else HERE, folder)

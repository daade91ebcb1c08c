"""Commands that train."""

import re
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from noughts.agents.learned import Learned
from noughts.api import summaries, sweeps
from noughts.api.judging import evaluate
from noughts.api.learners import LEARNERS, train_named
from noughts.base.errors import NoughtsError, shown
from noughts.base.paths import writable_file
from noughts.cli import options as flags
from noughts.cli.options import Form, check_out, emit, note
from noughts.files.reading.reader import read_training_data
from noughts.files.saving import save
from noughts.game.codes import has_graph
from noughts.game.rules import Game
from noughts.intake.written import read_options
from noughts.learning.curves import MISTAKE_COLUMNS
from noughts.learning.keras.evaluator import Evaluator
from noughts.reporting.wording import with_interval

QUICK_GAMES = 50  # a first look at an agent that must be sampled, and may search slowly
Learner = Annotated[str, Argument(help=f"One of: {', '.join(LEARNERS)}.")]


@flags.takes_game
def train(
    learner: Learner = "evaluator",
    out: Annotated[Path | None, Option(help="Where to save it. Default: LEARNER.noughts")] = None,
    data: Annotated[Path | None, Option(help="A file of games or positions to learn from.")] = None,
    n_games: Annotated[
        int | None, Option("--n-games", "--games", help="Random games to learn from.")
    ] = None,
    recipe: Annotated[str | None, Option(help="The evaluator's: original or tuned.")] = None,
    epochs: Annotated[int | None, Option(help="Passes over the data, for a network.")] = None,
    settings: Annotated[
        list[str] | None, Option("--set", help="Any other option, such as hidden=32.")
    ] = None,
    game: Game | None = None,
    seed: flags.Seed = None,
    form: flags.Format = Form.table,
) -> None:
    """Train a learner, save it, and say how good it is."""
    file = writable_file(out) if out else _unused(learner)
    options: dict[str, Any] = {"n_games": n_games, "recipe": recipe, "epochs": epochs}
    options = {key: value for key, value in options.items() if value is not None}
    if data is not None:
        options["games"] = read_training_data(data, game=game)
    options = {"game": game, "seed": seed} | options | read_options(settings or [])
    trained = train_named(learner, **options)
    save(trained, file)
    note(f"Saved {file}")
    if isinstance(trained, Evaluator):
        emit(trained.metrics, form, None)
    else:
        _note_mistake_rate(trained)
        exact = trained.exact and has_graph(trained.game)
        emit(evaluate(trained, n_games=None if exact else QUICK_GAMES, seed=seed), form, None)


@flags.takes_game
def sweep(
    learner: Annotated[
        str, Argument(help=f"One of: {', '.join(LEARNERS)}; or your own, as FILE.py:FUNCTION.")
    ] = "evaluator",
    seeds: Annotated[str, Option(help="A range such as 1-10, or a list such as 1,5,9.")] = "1-10",
    settings: Annotated[
        list[str] | None, Option("--set", help="A value to try, such as epochs=5. Repeat it.")
    ] = None,
    checkpoint: Annotated[Path | None, Option(help="A folder that lets it resume.")] = None,
    summary: Annotated[bool, Option("--summary", help="Give the means over the seeds.")] = False,
    game: Game | None = None,
    out: flags.Out = None,
    form: flags.Format = Form.table,
    n_jobs: flags.Jobs = 1,
    scheduler: flags.Scheduler = None,
) -> None:
    """Train over many seeds and settings."""
    check_out(out)
    grid: dict[str, list[object]] = {}
    for pair in settings or []:
        ((key, value),) = read_options([pair]).items()
        grid.setdefault(key, []).append(value)
    table = sweeps.sweep(
        learner,
        seeds=_seeds(seeds),
        settings=grid,
        game=game,
        checkpoint=checkpoint,
        n_jobs=n_jobs,
        scheduler=scheduler,
    )
    emit(summaries.summary(table) if summary else table, form, out)


def _note_mistake_rate(trained: Learned) -> None:
    if trained.curve is not None and "mistake_rate" in trained.curve:
        last = trained.curve.iloc[-1]
        rate = with_interval(*last[list(MISTAKE_COLUMNS)])
        note(f"Its curve ends at a mistake rate of {rate} in the quiz.")


def _unused(learner: str) -> Path:
    """A name that the user did not choose must not replace an earlier training."""
    stem, number = re.sub(r"\W", "_", learner), 1
    while (path := Path(f"{stem}{f'-{number}' * (number > 1)}.noughts")).exists():
        number += 1
    return writable_file(path)


def _seeds(text: str) -> range | list[int]:
    if span := re.fullmatch(r"(\d{1,18})[-:](\d{1,18})", text):
        return range(int(span[1]), int(span[2]) + 1)
    if not re.fullmatch(r"\d{1,18}(,\d{1,18})*", text):
        raise NoughtsError(f"--seeds must look like 1-10 or 1,5,9, not {shown(text)}.")
    return [int(seed) for seed in text.split(",")]

"""Commands that mark submissions."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from noughts.api import marking
from noughts.base.errors import NoughtsError, shown
from noughts.cli import options as flags
from noughts.cli.options import Form, emit, note
from noughts.game.rules import Game

Weights = Annotated[
    str | None, Option(help="Changes to validity=20,soundness=50,strength=25,speed=5.")
]
Limits = Annotated[
    str | None, Option(help="Changes to load=10,move=5,total=600 (seconds) and memory=2000 (MB).")
]


@flags.takes_game
def mark(
    folder: Annotated[Path, Argument(help="A folder of .py and .R files that define move().")],
    out: Annotated[
        Path, Option(help="The folder for the gradebook, the report and the feedback pages.")
    ] = Path("marks"),
    weights: Weights = None,
    limits: Limits = None,
    game: Game | None = None,
    seed: flags.Seed = None,
    form: flags.Format = Form.table,
    n_jobs: flags.Jobs = -1,
) -> None:
    """Grade a folder of submissions. They run with your rights: this is no security sandbox."""
    marks = marking.mark(
        folder,
        out=out,
        weights=_numbers(weights, "--weights"),
        limits=_numbers(limits, "--limits"),
        game=game,
        seed=seed,
        n_jobs=n_jobs,
    )
    emit(marks.grades, form, None, marks)
    note(f"Wrote grades.csv, report.html and feedback/ in {out}")


@flags.takes_game
def check(
    file: Annotated[Path, Argument(help="A .py or .R file that defines move().")],
    out: Annotated[Path | None, Option(help="Also write the feedback as an .html page.")] = None,
    weights: Weights = None,
    limits: Limits = None,
    game: Game | None = None,
    seed: flags.Seed = None,
    form: flags.Format = Form.table,
) -> None:
    """Get a submission's grade and feedback before handing it in."""
    feedback = marking.check(
        file,
        out=out,
        weights=_numbers(weights, "--weights"),
        limits=_numbers(limits, "--limits"),
        game=game,
        seed=seed,
    )
    emit(feedback.grades, form, None, feedback)
    if out is not None:
        note(f"Wrote {out}")


def _numbers(text: str | None, flag: str) -> dict[str, float] | None:
    if text is None:
        return None
    pairs = (part.partition("=") for part in text.split(","))
    try:
        return {name: float(value) for name, _, value in pairs}
    except ValueError:
        raise NoughtsError(
            f"{flag} takes name=number, with commas between them, not {shown(text)}."
        ) from None

"""Commands that mark submissions."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from noughts.api import marking
from noughts.base.errors import NoughtsError, shown
from noughts.cli import options as flags
from noughts.cli.options import Form, emit, note
from noughts.game.rules import Game
from noughts.intake.written import read_options

Entry = Annotated[
    str | None,
    Option(help="The function to call, as minimax or tictactoe.py:minimax. Default: move."),
]
Convention = Annotated[
    str | None, Option(help="""cs50, connectx, detect, or a mapping such as '{"shape": "grid"}'.""")
]
Adapter = Annotated[
    Path | None, Option(help="A .py or .R file whose start(program, player) gives the function.")
]
Command = Annotated[str | None, Option(help="What runs each submission, such as 'java Bot'.")]
Build = Annotated[str | None, Option(help="What builds it first, such as 'javac *.java'.")]
Protocol = Annotated[str | None, Option(help="How a command is asked: lines or gomocup.")]
Exact = Annotated[
    bool | None, Option(help="Take answers to depend on the board alone, or sample everyone.")
]
Files = Annotated[
    list[Path] | None,
    Option(help="A starter file or folder to lay over each submission. It may be repeated."),
]
Python = Annotated[str | None, Option(help="The interpreter for Python submissions.")]
Opponents = Annotated[
    list[str] | None,
    Option("--opponent", "--opponents", help="An agent for the matches. It may be repeated."),
]
Openings = Annotated[
    str | None, Option(help="Where matches begin: a number of moves, or a list. Default: 2.")
]
NPositions = Annotated[int | None, Option(help="Positions in the quiz. Default: 1,000.")]
Weights = Annotated[
    str | None,
    Option(
        help="Changes to validity=20,soundness=50,strength=25,speed=5. A large board has "
        "tactics=35,matches=40 in place of soundness and strength."
    ),
]
Limits = Annotated[
    str | None,
    Option(help="Changes to build=120,load=10,move=5,total=600 (s) and memory=2000,size=100 (MB)."),
]
Budget = Annotated[
    int | None, Option(help="The most positions to ask about in a seat. Default: 200,000.")
]
NGames = Annotated[
    int | None,
    Option(
        "--n-games",
        "--games",
        help="Games against each opponent in each seat. Default: 16 in matches, "
        "and 500 where a proof fails.",
    ),
]
Settings = Annotated[
    Path | None, Option(help="A course's TOML file of settings. A flag takes the place of its own.")
]


@flags.takes_game
def mark(
    folder: Annotated[Path, Argument(help="A folder of submissions, or a course site's zip.")],
    out: Annotated[
        Path, Option(help="The folder for the grades, the report and the feedback pages.")
    ] = Path("marks"),
    gradebook: Annotated[
        str | None,
        Option(
            metavar="FILE[:COLUMN]",
            help="Moodle's grading worksheet or Canvas's export, to fill in a copy of.",
        ),
    ] = None,
    league: Annotated[
        bool, Option("--league", help="Also rate the submissions against each other.")
    ] = False,
    settings: Settings = None,
    entry: Entry = None,
    convention: Convention = None,
    adapter: Adapter = None,
    command: Command = None,
    build: Build = None,
    protocol: Protocol = None,
    exact: Exact = None,
    files: Files = None,
    python: Python = None,
    opponents: Opponents = None,
    openings: Openings = None,
    n_positions: NPositions = None,
    weights: Weights = None,
    limits: Limits = None,
    game: Game | None = None,
    budget: Budget = None,
    n_games: NGames = None,
    seed: flags.Seed = None,
    form: flags.Format = Form.table,
    n_jobs: flags.Jobs = -1,
) -> None:
    """Grade a class's submissions. They run with your rights: this is no security sandbox."""
    marks = marking.mark(
        folder,
        out=out,
        gradebook=gradebook,
        league=league,
        settings=settings,
        entry=entry,
        convention=_convention(convention),
        adapter=adapter,
        command=command,
        build=build,
        protocol=protocol,
        exact=exact,
        files=files or None,
        python=python,
        opponents=opponents or None,
        openings=flags.openings_from(openings),
        n_positions=n_positions,
        weights=_numbers(weights, "--weights"),
        limits=_numbers(limits, "--limits"),
        game=game,
        budget=budget,
        n_games=n_games,
        seed=seed,
        n_jobs=n_jobs,
    )
    emit(marks.grades, form, None, marks)
    note(f"Wrote grades.csv, report.html and feedback/ in {out}")


@flags.takes_game
def check(
    file: Annotated[Path, Argument(help="One student's file, folder or zip.")],
    out: Annotated[Path | None, Option(help="Also write the feedback as an .html page.")] = None,
    gradescope: Annotated[
        Path | None, Option(help="Also write the results as a .json file for Gradescope.")
    ] = None,
    settings: Settings = None,
    entry: Entry = None,
    convention: Convention = None,
    adapter: Adapter = None,
    command: Command = None,
    build: Build = None,
    protocol: Protocol = None,
    exact: Exact = None,
    files: Files = None,
    python: Python = None,
    opponents: Opponents = None,
    openings: Openings = None,
    n_positions: NPositions = None,
    weights: Weights = None,
    limits: Limits = None,
    game: Game | None = None,
    budget: Budget = None,
    n_games: NGames = None,
    seed: flags.Seed = None,
    form: flags.Format = Form.table,
) -> None:
    """Get a submission's grade and feedback before handing it in."""
    feedback = marking.check(
        file,
        out=out,
        gradescope=gradescope,
        settings=settings,
        entry=entry,
        convention=_convention(convention),
        adapter=adapter,
        command=command,
        build=build,
        protocol=protocol,
        exact=exact,
        files=files or None,
        python=python,
        opponents=opponents or None,
        openings=flags.openings_from(openings),
        n_positions=n_positions,
        weights=_numbers(weights, "--weights"),
        limits=_numbers(limits, "--limits"),
        game=game,
        budget=budget,
        n_games=n_games,
        seed=seed,
    )
    emit(feedback.grades, form, None, feedback)
    for written in filter(None, (out, gradescope)):
        note(f"Wrote {written}")


def _convention(text: str | None) -> Any:
    return text and read_options([f"convention={text}"])["convention"]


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

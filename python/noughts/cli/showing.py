"""Commands for people to look at: the report and the game."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from noughts.api import playing, reports
from noughts.cli import options as flags
from noughts.cli.judging import AGENT
from noughts.cli.options import game_from, note


def report(
    agents: Annotated[list[str] | None, Argument(help=AGENT)] = None,
    out: Annotated[Path, Option(help="The page to write.")] = Path("report.html"),
    title: Annotated[str, Option(help="The page's title.")] = reports.TITLE,
    n_games: flags.NGames = None,
    board: flags.Board = None,
    k: flags.K = None,
    seed: flags.Seed = None,
    n_jobs: flags.Jobs = 1,
) -> None:
    """Write a self-contained web page about some agents."""
    page = reports.report(
        out,
        agents=agents or None,
        title=title,
        game=game_from(board, k),
        n_games=n_games,
        seed=seed,
        n_jobs=n_jobs,
    )
    note(f"Wrote {page}")


def play(
    opponent: Annotated[str, Argument(help="Any agent, or human.")] = "perfect",
    seat: Annotated[str, Option(help="X moves first, O second.")] = "X",
    board: flags.Board = None,
    k: flags.K = None,
    seed: flags.Seed = None,
) -> None:
    """Play against an agent or another person, with hints and undo."""
    playing.play(opponent, seat=seat, game=game_from(board, k), seed=seed)

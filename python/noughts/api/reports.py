"""Rendering reports."""

import shutil
from pathlib import Path

import pandas as pd

from noughts.api.agents import checked_game, roster
from noughts.api.judging import trial_of
from noughts.base.errors import NoughtsError, shown
from noughts.base.paths import PathLike
from noughts.base.seeds import resolve_seed
from noughts.base.workers import Workers
from noughts.game.rules import Game
from noughts.reporting.quarto import SOURCES, page_file, render, workshop

TITLE = "How good are these tic-tac-toe agents?"
ANY_BOARD = ["combined", "one_step", "random"]
SMALL_BOARD = ["aggressive", "defensive", "perfect", *ANY_BOARD]


def report(
    out: PathLike,
    *,
    agents: object = None,
    title: str = TITLE,
    sweep: pd.DataFrame | None = None,
    game: Game | None = None,
    n_games: int | None = None,
    seed: int | None = None,
    n_jobs: int = 1,
) -> Path:
    """Write one self-contained web page about some agents, with Quarto. It trains nothing.

    `agents` is a list, or a mapping from names; by default, the bundled evaluator's two styles
    beside some rule-based agents. With a table from `sweep()`, the page also shows the spread over
    training seeds. `n_games` forces sampling, as in `evaluate()`.
    """
    from noughts.reporting.study import study
    from noughts.reporting.win_rates import write_report

    file = page_file(out)
    if sweep is not None and not {"seed", "agent", "seat", "win"} <= set(
        getattr(sweep, "columns", ())
    ):
        raise NoughtsError(f"sweep must be a table from sweep(), not {shown(sweep)}.")
    if agents is None:
        agents = SMALL_BOARD if checked_game(game) in (None, Game()) else ANY_BOARD
    players, game = roster(agents, game)
    if not players:
        raise NoughtsError("A report needs at least one agent.")
    found = study(players, trial_of(game, n_games, seed), Workers(n_jobs))
    return write_report(found, sweep, str(title), file)


def workflow_report(out: PathLike, seed: int, environment: dict[str, str]) -> Path:
    """Render the walk through the original workflow, which runs in R."""
    file = page_file(out)
    with workshop() as folder:
        (folder / "seed.txt").write_text(f"{resolve_seed(seed)}\n")
        source = shutil.copyfile(SOURCES / "workflow.qmd", folder / "workflow.qmd")
        return render(source, file, environment)

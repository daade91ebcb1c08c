"""Studies, the documents that report them, and the playable board."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from noughts.analysis.audit import Audit
from noughts.analysis.review import Review
from noughts.analysis.study import Study
from noughts.analysis.trial import trial_of
from noughts.api.agents import AgentsLike
from noughts.base.errors import NoughtsError, shown
from noughts.base.paths import PathLike
from noughts.base.workers import Workers
from noughts.files.saving import load
from noughts.game.openings import OpeningsLike
from noughts.game.parsing import BoardLike
from noughts.game.rules import Game, GameLike, checked_game
from noughts.intake.seating import roster
from noughts.reporting import showing, studying
from noughts.reporting.documents import (
    write_document,
)
from noughts.reporting.markdown import Markdown
from noughts.reporting.passages import passage
from noughts.reporting.widgets import Widget
from noughts.simulation.games import Games

ANY_BOARD = ["combined", "one_step", "random"]
SMALL_BOARD = ["aggressive", "defensive", "perfect", *ANY_BOARD]
_SWEEP_COLUMNS = {"seed", "agent", "seat", "win", "win_low", "win_high", "method"}


def study(
    agents: AgentsLike | None = None,
    *,
    sweep: pd.DataFrame | None = None,
    game: GameLike | None = None,
    start: BoardLike | None = None,
    openings: OpeningsLike = None,
    n_games: int | None = None,
    budget: int | None = None,
    seed: int | None = None,
    n_jobs: int = 1,
) -> Study:
    """Compute everything that a report says about some agents. It trains nothing.

    The study holds results and no agents, so `save()` can keep it whatever they were.

    Args:
        agents: A list, or a mapping from names. By default, the bundled evaluator's two styles
            beside some rule-based agents.
        sweep: A table from `sweep()`, to show the spread over training seeds.
        game: The rules, if the agents do not tell and they are not those of 3x3.
        start: A board to begin every game from, or opening moves such as `"b2 a1"`.
        openings: Play the rates and the tournament from every opening of this many moves, or from
            a list. On a large board the tournament has 2 by default, and 0 gives none.
        n_games: Games to play in each seat. By default the rates are computed where they can be,
            and otherwise 1,000 games are played.
        budget: The most positions to ask an agent about in one seat of a pairing or an audit. On
            a board too large to list, the default is 5,000,000 divided by its cells.
        seed: Fixes every sampled figure.
        n_jobs: Cores to use, or -1 for all.

    Returns:
        A `Study`, whose `findings` are sentences and whose other parts are tables.

    Examples:
        >>> nt.study(["perfect", "random"]).findings[1]
        '“perfect” cannot be beaten in either seat, whatever the opponent does.'
    """
    if sweep is not None and not (
        isinstance(sweep, pd.DataFrame) and len(sweep) and set(sweep) >= _SWEEP_COLUMNS
    ):
        raise NoughtsError(f"sweep must be a table from sweep(), not {shown(sweep)}.")
    if agents is None:
        agents = SMALL_BOARD if checked_game(game) in (None, Game()) else ANY_BOARD
    players, game = roster(agents, game)
    if not players:
        raise NoughtsError("A report needs at least one agent.")
    trial = trial_of(game, n_games, seed, start, budget, openings)
    return studying.study(players, trial, Workers(n_jobs), sweep, usual_openings=openings is None)


def show(study: Study, part: str = "findings") -> Markdown:
    """Give part of a study as Markdown, for a notebook or a Quarto document. Names stay text.

    Args:
        study: The result of `study()`.
        part: `headlines` or `findings`; a table (`scoreboard`, `agents`, `rates`, `noise`,
            `standings`, `stages`, `audits`, `losing_lines`, `accuracy`, `log_loss`); a sentence
            (`about_scoreboard`, `about_ratings`, `about_quiz`, `about_rates`, `about_pairings`,
            `about_games`, `about_board`, `about_sweep`, `about_seed`); or `metadata`, which tells
            Quarto the game and which parts there are. One that does not apply is empty.

    Returns:
        An object that a notebook shows as Markdown, and whose `text` is the source.

    Examples:
        >>> print(nt.show(nt.study("perfect", seed=1)).text)
        - ...cannot be beaten in either seat...
    """
    return passage(_checked_study(study), part)


def playable(
    agents: AgentsLike | Study | Audit | Sequence[Audit] | Games | Review | pd.DataFrame,
    *,
    game: GameLike | None = None,
    seed: int | None = None,
) -> Widget:
    """Let a reader play some agents, or step through games, in a notebook or a Quarto document.

    The game viewer shows each move's true result, the mistakes and the better moves, on any board.
    Neither it nor the playable board needs a network or Python. Print formats get a picture.

    Args:
        agents: An agent, a list, a mapping from names, or a study gives a board to play on or,
            where that is too large for a page, a viewer of how each agent loses. Audits, games,
            a review, a table of games, or moves such as `"b2 a1 c3"` always give the viewer.
        game: The rules, if what is shown does not tell and they are not those of 3x3.
        seed: Fixes the tables and losing lines of agents that are not exact.

    Returns:
        An object that shows itself when it is the last line of a cell or a chunk.

    Examples:
        >>> nt.playable(["one_step", "perfect"])
        <playable board for 3x3, k=3: show it in a notebook or a Quarto document>
        >>> nt.playable(nt.simulate(5))
        <viewer of 5 games on 3x3, k=3: show it in a notebook or a Quarto document>
    """
    return showing.widget_of(agents, game, seed)


def report(
    out: PathLike,
    *,
    agents: AgentsLike | None = None,
    title: str | None = None,
    sweep: pd.DataFrame | None = None,
    game: GameLike | None = None,
    start: BoardLike | None = None,
    openings: OpeningsLike = None,
    n_games: int | None = None,
    budget: int | None = None,
    seed: int | None = None,
    n_jobs: int = 1,
    study: Study | PathLike | None = None,
    template: PathLike | None = None,
    language: str | None = None,
) -> Path:
    """Write a report about some agents, with Quarto. It trains nothing.

    Args:
        out: A name ending in `.html`, `.pdf` or `.docx`; or in `.qmd` for the source to edit,
            with its study saved beside it. A source that has been edited is never replaced.
        agents: A list, or a mapping from names. By default, the bundled evaluator's two styles
            beside some rule-based agents.
        title: The report's title, in place of the template's.
        sweep: A table from `sweep()`, to show the spread over training seeds.
        game: The rules, if the agents do not tell and they are not those of 3x3.
        start: A board to begin every game from, or opening moves such as `"b2 a1"`.
        openings: Play the rates and the tournament from every opening of this many moves, or from
            a list. On a large board the tournament has 2 by default, and 0 gives none.
        n_games: Games to play in each seat. By default the rates are computed where they can be,
            and otherwise 1,000 games are played.
        budget: The most positions to ask an agent about in one seat of a pairing or an audit. On
            a board too large to list, the default is 5,000,000 divided by its cells.
        seed: Fixes every sampled figure.
        n_jobs: Cores to use, or -1 for all.
        study: A study, or a saved one's path, in place of the agents.
        template: Your own `.qmd` file, with a parameter `study_file`.
        language: `python` (with plotnine, the default) or `r` (with knitr and ggplot2).

    Returns:
        The path that was written.

    Examples:
        >>> nt.report("week3.qmd", agents=["one_step", "perfect"], title="Week 3").name
        'week3.qmd'
    """
    options: dict[str, Any] = {
        "agents": agents,
        "sweep": sweep,
        "game": game,
        "start": start,
        "openings": openings,
        "n_games": n_games,
        "budget": budget,
        "seed": seed,
    }
    return write_report(
        out,
        title=title,
        study=study,
        template=template,
        language=language,
        n_jobs=n_jobs,
        **options,
    )


def write_report(
    out: PathLike,
    *,
    title: str | None = None,
    study: Study | PathLike | None = None,
    template: PathLike | None = None,
    language: str | None = None,
    environment: Mapping[str, str] | None = None,
    n_jobs: int = 1,
    **options: Any,
) -> Path:
    """Do as `report()` does, with an `environment` that tells Quarto which R is calling."""
    find_study = partial(_study_for, study, options, n_jobs)
    return write_document(out, find_study, title, template, language, environment)


def _checked_study(value: object) -> Study:
    if not isinstance(value, Study):
        raise NoughtsError(f"Expected the result of study(), not {shown(value)}.")
    return value


def _study_for(given: object, options: dict[str, Any], n_jobs: int) -> Study:
    if given is None:
        if isinstance(options.get("agents"), Study):
            raise NoughtsError("A study is not an agent. Pass it as study=.")
        return study(n_jobs=n_jobs, **options)
    if extra := [name for name, value in options.items() if value is not None]:
        raise NoughtsError(f"A study has its own {extra[0]}. Give study or {extra[0]}, not both.")
    return _checked_study(load(given) if isinstance(given, str | os.PathLike) else given)

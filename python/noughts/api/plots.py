"""`plot()`: the figures that each kind of result has."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from noughts.agents.base import Agent
from noughts.analysis.audit import Audit
from noughts.analysis.matches import Trial, by_mistake_rate
from noughts.analysis.tournament import Tournament
from noughts.api.agents import seated
from noughts.api.judging import trial_of
from noughts.api.r_link import r_link
from noughts.base.checks import one_of
from noughts.base.errors import NoughtsError, shown
from noughts.base.records import Record
from noughts.base.seeds import generator
from noughts.game.rules import Game, cell_index
from noughts.learning.evaluator import Evaluator
from noughts.reporting import (
    board_figures,
    game_figures,
    learning_figures,
    network_figures,
    rate_figures,
)
from noughts.reporting.ggplot2 import RPlot, for_r
from noughts.reporting.spec import Figure, to_plotnine
from noughts.simulation.games import Games

Kinds = dict[str, Callable[[], Figure]]
OPENING_ASKS = 100


def plot(
    result: object,
    kind: str | None = None,
    *,
    engine: str = "plotnine",
    game: Game | None = None,
    seed: int | None = None,
) -> Any:
    """Draw a result or an agent. The figure is returned, never shown or saved for you.

    Kinds, with the default first:

    - `evaluate()`: win_rates, noise. `compare()`: difference. `sweep()`: seeds.
    - Games: lengths, openings, replay.
    - An evaluator: training, calibration, openings.
    - An audit: mistakes, losing_line. A tournament: standings, head_to_head.
    - An agent: learning_curve (if it has one), openings, mistake_rate.

    `engine="ggplot2"` draws it in R, and gives an object with `save(path)`.
    """
    in_r = one_of(engine, "engine", ("plotnine", "ggplot2")) == "ggplot2"
    figure = figure_of(result, kind, game, seed)
    return RPlot(r_link(), figure) if in_r else to_plotnine(figure)


def figure_for_r(
    result: object, *, kind: str | None = None, game: Game | None = None, seed: int | None = None
) -> object:
    """Describe a figure for the R package to draw."""
    return for_r(figure_of(result, kind, game, seed))


def figure_of(result: object, kind: str | None, game: Game | None, seed: int | None) -> Figure:
    """Pick one of a result's figures."""
    kinds = _kinds(result, game, seed)
    return kinds[next(iter(kinds)) if kind is None else one_of(kind, "figure of it", kinds)]()


def _kinds(result: object, game: Game | None, seed: int | None) -> Kinds:
    if isinstance(result, pd.DataFrame):
        return _table_kinds(result)
    if isinstance(result, Games):
        return {
            "lengths": lambda: game_figures.game_lengths(result),
            "openings": lambda: game_figures.opening_results(result),
            "replay": lambda: board_figures.replayed(result),
        }
    if isinstance(result, Evaluator):
        return {
            "training": lambda: network_figures.training(result),
            "calibration": lambda: network_figures.calibration(result),
            "openings": lambda: network_figures.openings({"the network": result}, result.game),
        }
    if isinstance(result, Audit):
        return {
            "mistakes": lambda: board_figures.worst_mistakes(result),
            "losing_line": lambda: _losing_line(result),
        }
    if isinstance(result, Tournament):
        return {
            "standings": lambda: rate_figures.standings(result),
            "head_to_head": lambda: rate_figures.head_to_head(result),
        }
    if isinstance(result, Record):
        raise NoughtsError(f"A {type(result).__name__} has no figure. Print it instead.")
    (player,), game = seated([result], game)
    return _agent_kinds(player, trial_of(game, None, seed))


def _table_kinds(table: pd.DataFrame) -> Kinds:
    columns = set(table.columns) if len(table) else set()
    rates = {"agent", "opponent", "seat", "win", "draw", "loss", "method", "win_low", "win_high"}
    if columns >= rates | {"seed"}:
        return {"seeds": lambda: rate_figures.seeds(table)}
    if columns >= rates:
        return {
            "win_rates": lambda: rate_figures.win_rates(table),
            "noise": lambda: rate_figures.noise(table),
        }
    if columns >= {"agent", "other", "seat", "measure", "difference", "difference_low", "method"}:
        return {"difference": lambda: rate_figures.difference(table)}
    raise NoughtsError(
        f"There is no figure for a table of {len(table)} rows with the columns "
        f"{shown(', '.join(map(str, table.columns)))}. Pass a result whole."
    )


def _agent_kinds(player: Agent, trial: Trial) -> Kinds:
    return learning_figures.figures_of(player) | {
        "openings": lambda: _openings(player, trial),
        "mistake_rate": lambda: rate_figures.mistake_rate(by_mistake_rate(player, trial)),
    }


def _openings(player: Agent, trial: Trial) -> Figure:
    exact = player.exact_on(trial.game, 1)
    boards = np.zeros((1 if exact else OPENING_ASKS, trial.game.cells), np.int8)
    shares = player.choose(boards, trial.game, generator(trial.seed)).mean(axis=0)
    title = "First moves" + ("" if exact else f", in {OPENING_ASKS} tries")
    return board_figures.heat_map({player.name: shares}, trial.game, title=title)


def _losing_line(check: Audit) -> Figure:
    lines = check.summary.dropna(subset="losing_line")
    if lines.empty:
        raise NoughtsError(f"No losing line was found for {check.summary['agent'].iloc[0]}.")
    row = lines.iloc[int(lines["losing_line"].str.len().argmin())]
    moves = np.array([[cell_index(check.game, name) for name in row["losing_line"].split()]])
    games = Games(check.game, moves, np.array([2 if row["seat"] == "X" else 1]), "", "")
    return board_figures.replayed(games, f"How {row['agent']} loses as {row['seat']}")

"""The figures that each kind of result has, and the choice of one."""

import dataclasses
from collections.abc import Callable

import numpy as np
import pandas as pd

from noughts.agents.base import Agent
from noughts.analysis.audit import LOST_FROM_THE_START, Audit
from noughts.analysis.matches import by_mistake_rate
from noughts.analysis.quiz import Quiz
from noughts.analysis.study import Study
from noughts.analysis.tournament import Tournament
from noughts.analysis.trial import Trial, trial_of
from noughts.base.checks import one_of
from noughts.base.errors import NoughtsError, shown
from noughts.base.records import Record
from noughts.files.reading.reader import is_position
from noughts.game.parsing import BoardLike
from noughts.game.rules import Game, GameLike, checked_boards, checked_game
from noughts.intake.seating import seated
from noughts.learning.keras.evaluator import Evaluator
from noughts.reporting import (
    board_figures,
    game_figures,
    learning_figures,
    look,
    network_figures,
    opening_figures,
    position_figures,
    quiz_figures,
    rate_figures,
    rating_figures,
    replay_figures,
    study_figures,
    sweep_figures,
)
from noughts.reporting.alt_text import alt_text
from noughts.reporting.spec import Figure, call
from noughts.reporting.wording import game_name
from noughts.simulation.games import Games, game_of

Kinds = dict[str, Callable[[], Figure]]

CAPTION_INCHES = 0.25


def figure_of(
    result: object,
    kind: str | None,
    board: BoardLike | None,
    game: GameLike | None,
    seed: int | None,
) -> Figure:
    """Pick one of a result's figures."""
    kinds, rules = _kinds(result, board, game, seed)
    chosen = _chosen(kind, kinds, board)
    figure = kinds[chosen]()
    return _with_game(dataclasses.replace(figure, alt=alt_text(figure, chosen)), rules)


def _chosen(kind: str | None, kinds: Kinds, board: BoardLike | None) -> str:
    if board is None:
        return next(iter(kinds)) if kind is None else one_of(kind, "figure of it", kinds)
    if "policy" not in kinds or (kind and one_of(kind, "figure of it", kinds) != "policy"):
        raise NoughtsError("board is only for the figure 'policy' of an agent. Leave it out.")
    return "policy"


def _with_game(figure: Figure, game: Game) -> Figure:
    """Name the game below a figure, unless it is plain 3x3."""
    if game == Game():
        return figure
    named = f"The game is {game_name(game)}."
    caption = [
        call("labs", caption=named),
        call("theme", plot_caption=call("element_text", size=look.TEXT)),
    ]
    width, height = figure.size
    size = width, height + CAPTION_INCHES
    return Figure(figure.data, figure.parts + caption, size, f"{figure.alt} {named}")


def _kinds(
    result: object, board: BoardLike | None, game: GameLike | None, seed: int | None
) -> tuple[Kinds, Game]:
    """Give the figures that a thing has, and the game that they are about."""
    if is_position(result):
        rules = checked_game(game) or Game()
        boards = np.atleast_2d(checked_boards(rules, result))
        return {
            "position": lambda: position_figures.positions(boards, rules),
            "values": lambda: position_figures.positions(boards, rules, values=True),
        }, rules
    if isinstance(result, Study):
        return study_figures.figures_of(result), result.game
    if isinstance(result, pd.DataFrame):
        return _table_kinds(result), game_of(result, None)
    if isinstance(result, Games):
        return {
            "lengths": lambda: game_figures.game_lengths(result),
            "openings": lambda: game_figures.opening_results(result),
            "replay": lambda: replay_figures.replayed(result),
        }, result.game
    if isinstance(result, Evaluator):
        as_agent, rules = _agent_kinds(result, board, game, seed)
        return _network_kinds(result) | {"policy": as_agent["policy"]}, rules
    if isinstance(result, Audit):
        return {
            "mistakes": lambda: board_figures.worst_mistakes(
                result.mistakes, result.game, result.summary["agent"].iloc[0]
            ),
            "losing_line": lambda: _losing_line(result),
        }, result.game
    if isinstance(result, Quiz):
        mistakes = {"mistakes": lambda: _quiz_mistakes(result.mistakes, result.game)}
        return _table_kinds(result.summary) | mistakes, result.game
    if isinstance(result, Tournament):
        return {
            "standings": lambda: rate_figures.standings(result),
            "head_to_head": lambda: rate_figures.head_to_head(result),
            "ratings": lambda: rating_figures.ratings(result),
        }, game_of(result.standings, None)
    if isinstance(result, Record):
        raise NoughtsError(f"A {type(result).__name__} has no figure. Print it instead.")
    return _agent_kinds(result, board, game, seed)


def _network_kinds(network: Evaluator) -> Kinds:
    def openings() -> Figure:
        table = network_figures.openings_of({"the network": network}, network.game)
        assert table is not None
        return network_figures.openings(table, network.game)

    return {
        "training": lambda: network_figures.training(network_figures.history_of(network)),
        "calibration": lambda: network_figures.calibration(network_figures.forecasts_of(network)),
        "openings": openings,
    }


def _table_kinds(table: pd.DataFrame) -> Kinds:
    columns = set(table.columns) if len(table) else set()
    rates = {"agent", "opponent", "seat", "win", "draw", "loss", "method", "win_low", "win_high"}
    if columns >= learning_figures.CURVE_COLUMNS:
        return {"learning_curve": lambda: learning_figures.learning_curve(table)}
    if columns >= quiz_figures.COLUMNS:
        return {"stages": lambda: quiz_figures.by_stage(table)}
    if columns >= board_figures.COLUMNS:
        return {"mistakes": lambda: _quiz_mistakes(table, game_of(table, None))}
    if columns >= rates | {"seed"}:
        return {"seeds": lambda: rate_figures.seeds(table)} | sweep_figures.figures_of(table)
    if columns >= rates | {"n_seeds"} and (by_setting := sweep_figures.figures_of(table)):
        return by_setting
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


def _agent_kinds(
    source: object, board: BoardLike | None, game: GameLike | None, seed: int | None
) -> tuple[Kinds, Game]:
    (player,), rules = seated([source], game)
    trial = trial_of(rules, None, seed)
    return learning_figures.figures_of(player) | {
        "openings": lambda: _openings(player, trial),
        "mistake_rate": lambda: rate_figures.mistake_rate(by_mistake_rate(player, trial)),
        "policy": lambda: position_figures.policy(player, rules.board(board), rules, trial.seed),
    }, rules


def _openings(player: Agent, trial: Trial) -> Figure:
    shares, exact = position_figures.move_shares(player, trial.game.board(), trial.game, trial.seed)
    title = "First moves" + ("" if exact else f", in {position_figures.ASKS} tries")
    name = player.name + position_figures.forfeit_note(shares)
    return opening_figures.first_moves({name: shares}, trial.game, title=title)


def _quiz_mistakes(mistakes: pd.DataFrame, game: Game) -> Figure:
    agents = mistakes["agent"].unique()
    name = str(agents[0]) if len(agents) == 1 else "these agents"
    return board_figures.worst_mistakes(mistakes, game, name)


def _losing_line(check: Audit) -> Figure:
    lines = check.summary.dropna(subset="losing_line")
    if lines.empty:
        raise NoughtsError(f"No losing line was found for {check.summary['agent'].iloc[0]}.")
    if "reason" in lines:  # a seat that any agent loses shows less
        telling = lines[~lines["reason"].str.contains(LOST_FROM_THE_START, na=False, regex=False)]
        lines = lines if telling.empty else telling
    row = lines.iloc[int(lines["losing_line"].str.count(" ").argmin())]
    title = f"How {row['agent']} can lose as {row['seat']}"
    return replay_figures.replayed_line(check.game, row["losing_line"], title)

"""Making a study: everything that a report says about some agents, computed where they are."""

import contextlib
import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from noughts.agents.base import Agent, NotExactError
from noughts.agents.playing import line_text
from noughts.analysis.audit import Audit, audit
from noughts.analysis.exact import RANDOM
from noughts.analysis.examination import needs_whole_games, pairing_of
from noughts.analysis.matches import by_mistake_rate, evaluate, warn_of_unseen_openings
from noughts.analysis.proof import Case, prove
from noughts.analysis.quiz import Paper, Quiz
from noughts.analysis.study import Study
from noughts.analysis.tournament import tournament
from noughts.analysis.trial import DEFAULT_GAMES, Trial
from noughts.base import limits
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError
from noughts.base.seeds import child_seed
from noughts.base.words import counted
from noughts.base.workers import Workers
from noughts.files.questioning import answers_of
from noughts.game.codes import has_cheap_graph, has_graph
from noughts.game.marks import X
from noughts.game.openings import Openings, openings_of
from noughts.game.positions import graph_of
from noughts.game.puzzles import USUAL_COUNT, puzzles_of
from noughts.game.rules import Game
from noughts.learning.keras.evaluator import Evaluator
from noughts.reporting import network_figures
from noughts.reporting.descriptions import (
    describe,
    forecaster_of,
    kind_of,
    learned_by_self_play,
    plays_by_network,
)
from noughts.reporting.findings import findings_of
from noughts.reporting.game_figures import length_counts
from noughts.reporting.headlines import headlines_of
from noughts.reporting.look import WINNER_NAMES
from noughts.reporting.odds import with_odds
from noughts.reporting.playable import OutOfTurnError, playable_of
from noughts.reporting.rate_figures import FEW_GAMES
from noughts.reporting.verdicts import leader_of
from noughts.reporting.wording import names, quoted
from noughts.simulation.games import Games
from noughts.simulation.simulate import simulate

USUAL_OPENING = 2  # moves
OWN_OPENINGS = "The tournament is played in both seats from"  # begins the note that says so
MISTAKES_KEPT = 200
POSITIONS_A_GAME = 5  # in the quiz, which then takes less time than the games that were asked for


def study(
    agents: list[Agent],
    trial: Trial,
    workers: Workers,
    sweep: pd.DataFrame | None,
    *,
    usual_openings: bool,
) -> Study:
    """Judge the agents in every way that applies to them."""
    game = trial.game
    warn_of_unseen_openings(agents, trial)
    notes = _terms(trial)
    league = None
    if len(agents) > 1:
        terms = _with_usual_openings(agents, trial, notes) if usual_openings else trial
        league = tournament(agents, terms, workers, tell=notes.append)
    if trial.budget is None and not has_graph(game):
        trial = dataclasses.replace(trial, budget=_default_budget(trial))
    rates = pd.concat(
        [evaluate(one, RANDOM, _own(trial, one), workers) for one in agents], ignore_index=True
    )
    sample = _sample(agents, rates, trial)
    trial = dataclasses.replace(trial, openings=None)
    leader = {one.name: one for one in agents}[leader_of(rates, league)]
    quiz, left_out = _quiz(agents, trial)
    found = Study(
        game=game,
        seed=str(trial.seed),
        agents=pd.DataFrame(
            {
                "agent": one.name,
                "description": describe(one, game),
                "network": plays_by_network(one),
                "kind": kind_of(one),
            }
            for one in agents
        ),
        rates=rates,
        leader=leader.name,
        lengths=_lengths(leader, trial),
        example=_example(leader, trial),
        sample=sample,
        tournament=league,
        audits=[_audit(one, trial) for one in agents],
        slips=by_mistake_rate(leader, trial) if has_cheap_graph(game) else None,
        sweep=sweep,
        board=_board(agents, trial),
        notes=notes,
        quiz=quiz,
        **_network_tables(_networks(agents), game),
    )
    findings = findings_of(found, trial.opening, notes + left_out)
    return dataclasses.replace(
        found, findings=findings, headlines=headlines_of(found, trial.opening)
    )


def _terms(trial: Trial) -> list[str]:
    if trial.openings is None:
        return []
    return [f"The rates and any tournament are means over {_counted(trial.openings)}."]


def _with_usual_openings(agents: list[Agent], trial: Trial, notes: list[str]) -> Trial:
    """Give a large board's tournament its openings, and add to the notes what was done."""
    game = trial.game
    if has_graph(game) or len(trial.opening) + USUAL_OPENING >= game.cells:
        return trial
    if lost := [one.name for one in agents if needs_whole_games(one, trial)]:
        notes.append(f"The tournament has no openings, as {names(lost)} must see each game begin.")
        return trial
    most = trial.n_games or DEFAULT_GAMES
    openings = openings_of(USUAL_OPENING, game, trial.opening, most, trial.seed)
    assert openings is not None
    notes.append(f"{OWN_OPENINGS} {_counted(openings)}.")
    return dataclasses.replace(trial, openings=openings)


def _counted(openings: Openings) -> str:
    count = len(openings.lines)
    return f"{'a sample of ' if openings.unplayed else ''}{counted(count, 'opening')}"


def _default_budget(trial: Trial) -> int:
    """Someone who asks for few games has a slow agent, so it is asked no more than in those."""
    most = limits.STUDY_CELLS // trial.game.cells
    return min(most, trial.n_games * trial.game.cells // 2) if trial.n_games else most


def _own(trial: Trial, agent: Agent) -> Trial:
    return dataclasses.replace(trial, seed=child_seed(trial.seed, agent.name))


def _sample(agents: list[Agent], rates: pd.DataFrame, trial: Trial) -> pd.DataFrame | None:
    sampled = set(rates.loc[rates["method"] != "exact", "agent"])
    runs = [
        evaluate(one, RANDOM, dataclasses.replace(_own(trial, one), n_games=FEW_GAMES))
        for one in agents
        if one.name not in sampled
    ]
    return pd.concat(runs, ignore_index=True) if runs else None


def _audit(agent: Agent, trial: Trial) -> Audit:
    check = with_odds(audit(agent, trial, then_games=True), agent, trial)
    return dataclasses.replace(check, mistakes=check.mistakes.head(MISTAKES_KEPT))


def _quiz(agents: list[Agent], trial: Trial) -> tuple[Quiz | None, list[str]]:
    """Quiz the agents on a large board, and say why any is left out.

    The positions are the whole game's, so a study from a given start has no quiz.
    """
    game = trial.game
    if has_graph(game) or trial.opening:
        return None, []
    count = min(USUAL_COUNT, POSITIONS_A_GAME * (trial.n_games or DEFAULT_GAMES))
    try:
        paper = Paper(puzzles_of(game, count), game)
    except NoughtsError as error:
        return None, [f"There are no mistake rates. {error}"]
    answers, left_out = [], []
    for agent in agents:
        try:
            answers.append(answers_of(agent, paper, child_seed(trial.seed, "quiz")))
        except NoughtsError as error:
            left_out.append(f"{quoted(agent.name)} has no mistake rate. {error}")
    if not answers:
        return None, left_out
    quiz = paper.marked(answers)
    one_a_board = quiz.mistakes.drop_duplicates(["agent", "board"])
    kept = one_a_board[one_a_board.groupby("agent").cumcount() < MISTAKES_KEPT]
    return dataclasses.replace(quiz, mistakes=kept.reset_index(drop=True)), left_out


def _played(agent: Agent, trial: Trial, count: int) -> Games:
    """Play as X against random. A game may end in a forfeit."""
    few = dataclasses.replace(trial, n_games=count)
    return simulate(pairing_of(agent, RANDOM, few, forfeits=True), count, trial.seed)


def _example(agent: Agent, trial: Trial) -> str:
    (moves,) = _played(agent, trial, 1).moves
    return line_text(moves[moves >= 0], trial.game)


def _lengths(agent: Agent, trial: Trial) -> pd.DataFrame:
    """Give the share of the agent's games as X against random that end each way on each move."""
    if has_graph(trial.game) and not trial.n_games:
        with contextlib.suppress(NotExactError):
            found = prove(Case(agent, X, trial))
            if found.play and found.complete:
                return _exact_lengths(found.play.endings())
    count = min(trial.n_games or DEFAULT_GAMES, limits.LENGTH_GAMES)
    games = _played(agent, trial, count)
    games.moves[games.moves == trial.game.cells] = -1  # a forfeit adds no mark
    table = length_counts(games)
    counts = table.pop("games")
    return table.assign(share=counts / count, method="sampled", n_games=count)


def _exact_lengths(endings: Array) -> pd.DataFrame:
    moves, winners = np.nonzero(endings)
    results = np.array(WINNER_NAMES)[winners].tolist()
    table = pd.DataFrame({"moves": moves, "result": results, "share": endings[moves, winners]})
    return table.assign(method="exact", n_games=np.nan)


def _board(agents: list[Agent], trial: Trial) -> str | None:
    """A report holds the board only where that is quick, and leaves out agents that it cannot."""
    game = trial.game
    if not agents or trial.opening or not has_cheap_graph(game):
        return None
    if graph_of(game).size > limits.QUICKLY_PLAYABLE_POSITIONS:
        return None
    try:
        return playable_of(agents, trial).tables
    except OutOfTurnError as error:
        return _board([one for one in agents if one is not error.agent], trial)


def _networks(agents: list[Agent]) -> dict[str, Evaluator]:
    """Name each different network that forecasts random play after the agents that use it."""
    users: dict[object, tuple[Evaluator, list[str]]] = {}
    for agent in agents:
        evaluator = forecaster_of(agent)
        if isinstance(evaluator, Evaluator) and not learned_by_self_play(agent):
            users.setdefault(evaluator.stamp(), (evaluator, []))[1].append(agent.name)
    return {" and ".join(names): evaluator for evaluator, names in users.values()}


def _network_tables(networks: dict[str, Evaluator], game: Game) -> dict[str, Any]:
    def joined(table_of: Callable[[Evaluator], pd.DataFrame]) -> pd.DataFrame | None:
        tables = {}
        for name, network in networks.items():
            with contextlib.suppress(NoughtsError):  # this network has no such table
                tables[name] = table_of(network)
        table = pd.concat(tables, names=["network"]) if tables else pd.DataFrame()
        return table.reset_index(0).reset_index(drop=True) if len(table) else None

    return {
        "openings": network_figures.openings_of(networks, game),
        "metrics": joined(lambda network: network.metrics),
        "history": joined(network_figures.history_of),
        "calibration": joined(network_figures.forecasts_of),
    }

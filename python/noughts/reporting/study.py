"""Everything that the win-rate report says about some agents, computed before any layout."""

import dataclasses
from dataclasses import dataclass

import pandas as pd

from noughts.agents.base import Agent
from noughts.agents.tables import MOST_SMALL_CELLS
from noughts.analysis.audit import Audit, audit
from noughts.analysis.exact import RANDOM
from noughts.analysis.matches import Trial, by_mistake_rate, evaluate
from noughts.analysis.tournament import Tournament, tournament
from noughts.base.seeds import child_seed
from noughts.base.workers import Workers
from noughts.game.rules import solvable
from noughts.learning.evaluator import Evaluator
from noughts.reporting.rate_figures import FEW_GAMES
from noughts.simulation.games import Games
from noughts.simulation.simulate import pair, simulate


@dataclass(frozen=True, eq=False)
class Study:
    """A part is None or empty where the agents or the board rule it out."""

    agents: list[Agent]
    trial: Trial
    rates: pd.DataFrame  # against random
    sample: pd.DataFrame | None  # 200 games of each agent whose rates are exact
    league: Tournament | None
    audits: list[Audit]
    leader: Agent  # the best against random
    leader_games: Games
    slips: pd.DataFrame | None  # the leader against a perfect player that slips
    networks: dict[str, Evaluator]


def study(agents: list[Agent], trial: Trial, workers: Workers) -> Study:
    """Judge the agents in every way that applies to them."""
    game = trial.game
    rates = [evaluate(one, RANDOM, _own(trial, one), workers) for one in agents]
    samples = [
        evaluate(one, RANDOM, dataclasses.replace(_own(trial, one), n_games=FEW_GAMES))
        for one, table in zip(agents, rates, strict=True)
        if (table["method"] == "exact").all()
    ]
    scores = [(table["win"] + table["draw"] / 2).mean() for table in rates]
    leader = agents[scores.index(max(scores))]
    return Study(
        agents=agents,
        trial=trial,
        rates=pd.concat(rates, ignore_index=True),
        sample=pd.concat(samples, ignore_index=True) if samples else None,
        league=tournament(agents, trial, workers) if len(agents) > 1 else None,
        audits=[audit(one, trial) for one in agents] if solvable(game) else [],
        leader=leader,
        leader_games=simulate(pair(leader, RANDOM, game), trial.n_games or FEW_GAMES, trial.seed),
        slips=by_mistake_rate(leader, trial) if game.cells <= MOST_SMALL_CELLS else None,
        networks=_networks(agents),
    )


def _own(trial: Trial, agent: Agent) -> Trial:
    return dataclasses.replace(trial, seed=child_seed(trial.seed, agent.name))


def _networks(agents: list[Agent]) -> dict[str, Evaluator]:
    """Name each different evaluator after the agents that use it."""
    users: dict[object, tuple[Evaluator, list[str]]] = {}
    for agent in agents:
        evaluator = getattr(getattr(agent, "inner", agent), "evaluator", None)
        if isinstance(evaluator, Evaluator):
            users.setdefault(evaluator.stamp(), (evaluator, []))[1].append(agent.name)
    return {" and ".join(names): evaluator for evaluator, names in users.values()}

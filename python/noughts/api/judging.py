"""Playing agents and judging them."""

import pandas as pd

from noughts.agents.base import Agent
from noughts.analysis import audit as audits
from noughts.analysis import comparison, matches, reply
from noughts.analysis import tournament as tournaments
from noughts.api.agents import roster, seated
from noughts.base.checks import flag, real, whole
from noughts.base.seeds import resolve_seed
from noughts.base.workers import Workers
from noughts.game.rules import Game


def trial_of(game: Game, n_games: object, seed: object) -> matches.Trial:
    """Check the arguments that every judgement shares."""
    count = None if n_games is None else whole(n_games, "n_games", most=10**12)
    return matches.Trial(game, count, resolve_seed(seed))


def evaluate(
    agent: object,
    opponent: object = "random",
    *,
    game: Game | None = None,
    n_games: int | None = None,
    seed: int | None = None,
    n_jobs: int = 1,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Give an agent's win, draw and loss rates, in a row for seat X and a row for seat O.

    They are exact if both agents are and the board has at most 16 cells. Otherwise, or if
    `n_games` is given, that many games (by default 1,000) are played in each seat, and each rate
    has a 95% Wilson interval.
    """
    (one, other), game = seated([agent, opponent], game)
    return matches.evaluate(one, other, trial_of(game, n_games, seed), Workers(n_jobs, scheduler))


def audit(
    agent: object, *, game: Game | None = None, n_games: int | None = None, seed: int | None = None
) -> audits.Audit:
    """Find whether an agent can be beaten, a shortest losing line, and every mistake it can reach.

    An agent that is not exact plays `n_games` in each seat instead, and is never called unbeatable.
    """
    (one,), game = seated([agent], game)
    return audits.audit(one, trial_of(game, n_games, seed))


def best_reply(agent: object, *, never_lose: bool = False, game: Game | None = None) -> Agent:
    """Make the agent that beats an exact agent most often, optionally at no risk of losing."""
    (one,), game = seated([agent], game)
    return reply.best_reply(one, game, never_lose=flag(never_lose, "never_lose"))


def tournament(
    agents: object,
    *,
    game: Game | None = None,
    n_games: int | None = None,
    seed: int | None = None,
    n_jobs: int = 1,
    scheduler: str | None = None,
) -> tournaments.Tournament:
    """Play every pair in both seats, exactly where both allow it and `n_games` is not given.

    `agents` is a list, or a mapping from names. A pairing's games depend only on the seed and its
    two names.
    """
    players, game = roster(agents, game)
    trial = trial_of(game, n_games, seed)
    return tournaments.tournament(players, trial, Workers(n_jobs, scheduler))


def compare(
    agent: object,
    other: object,
    *,
    opponent: object = "random",
    measure: str = "score",
    game: Game | None = None,
    n_games: int | None = None,
    seed: int | None = None,
) -> pd.DataFrame:
    """Give the difference between two agents against one opponent, in a row for each seat.

    `measure` is `score`, `win`, `draw` or `loss`. A sampled difference has a 95% interval and a
    two-sided p-value; an exact one needs no test.
    """
    (one, two, rival), game = seated([agent, other, opponent], game)
    trial = trial_of(game, n_games, seed)
    return comparison.differences(comparison.contests((one, two), rival, trial, measure))


def games_needed(
    agent: object,
    other: object,
    *,
    opponent: object = "random",
    measure: str = "score",
    power: float = 0.8,
    alpha: float = 0.05,
    game: Game | None = None,
    n_games: int | None = None,
    seed: int | None = None,
) -> pd.DataFrame:
    """Count the games that each of two agents must play, in each seat, to be told apart.

    `games` is infinite for equal agents. Two win rates may stand in for the agents. `n_games`
    is the size of the pilot sample for agents that are not exact.
    """
    power = real(power, "power", least=0.5, most=0.9999)
    alpha = real(alpha, "alpha", least=1e-9, most=0.5)
    if isinstance(agent, int | float) and isinstance(other, int | float):
        rows = [comparison.contest_of_rates(agent, other)]
    else:
        (one, two, rival), game = seated([agent, other, opponent], game)
        rows = comparison.contests((one, two), rival, trial_of(game, n_games, seed), measure)
    return comparison.sample_sizes(rows, power=power, alpha=alpha)

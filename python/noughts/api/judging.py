"""Playing agents and judging them."""

import pandas as pd

from noughts.agents.base import Agent
from noughts.analysis import audit as audits
from noughts.analysis import comparison, matches, reply
from noughts.analysis import tournament as tournaments
from noughts.api.agents import roster, seated
from noughts.base import limits
from noughts.base.checks import flag, real, whole
from noughts.base.seeds import resolve_seed
from noughts.base.workers import Workers
from noughts.game.histories import opening_of
from noughts.game.rules import Game


def trial_of(
    game: Game, n_games: object, seed: object, start: object = None, budget: object = None
) -> matches.Trial:
    """Check the arguments that every judgement shares."""
    count = None if n_games is None else whole(n_games, "n_games", most=10**12)
    most = min(limits.WALK_CELLS // game.cells, 10**8)
    positions = None if budget is None else whole(budget, "budget", most=most)
    return matches.Trial(game, count, resolve_seed(seed), opening_of(start, game), positions)


def evaluate(
    agent: object,
    opponent: object = "random",
    *,
    game: Game | None = None,
    start: object = None,
    n_games: int | None = None,
    budget: int | None = None,
    seed: int | None = None,
    n_jobs: int = 1,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Give an agent's win, draw and loss rates as X and as O.

    Args:
        agent: Anything that `agent()` takes.
        opponent: The agent that it plays.
        game: The rules, if the agents do not tell and they are not those of 3x3.
        start: A board to begin from, or opening moves such as `"b2 a1"`.
        n_games: Games to play in each seat. By default the rates are computed where they can be,
            and otherwise 1,000 games are played.
        budget: The most positions that an agent may be asked about in one seat. With it, rates are
            computed on any board; without it, only on those of up to about 16 cells.
        seed: Repeats any games that are played.
        n_jobs: Cores that play the games, or -1 for all.
        scheduler: The address of a Dask cluster to play them on instead.

    Returns:
        A table with a row for each seat. `method` is `exact`; `bounded`, where `*_low` and `*_high`
        are certain limits; or `sampled`, where they are a 95% Wilson interval.

    Examples:
        >>> nt.evaluate("random", start="XO./.../...")["win"].round(3).tolist()
        [0.643, 0.186]
    """
    (one, other), game = seated([agent, opponent], game)
    trial = trial_of(game, n_games, seed, start, budget)
    return matches.evaluate(one, other, trial, Workers(n_jobs, scheduler))


def audit(
    agent: object,
    *,
    game: Game | None = None,
    start: object = None,
    n_games: int | None = None,
    budget: int | None = None,
    seed: int | None = None,
) -> audits.Audit:
    """Find whether an agent can be beaten, a shortest losing line, and its mistakes.

    Args:
        agent: Anything that `agent()` takes.
        game: The rules, if the agent does not tell and they are not those of 3x3.
        start: A board to begin from, or opening moves such as `"b2 a1"`.
        n_games: Games to play in each seat if the agent is not exact, 1,000 by default. Such an
            agent is never called unbeatable.
        budget: The most positions that it may be asked about in one seat. By default there is no
            limit up to about 16 cells, and beyond it is a million.
        seed: Repeats any games that are played.

    Returns:
        An `Audit`. If the budget ran out before a loss was found, `unbeatable` is missing and
        `depth` is the number of moves within which the agent cannot lose.

    Examples:
        >>> nt.audit("perfect").summary["unbeatable"].tolist()
        [True, True]
    """
    (one,), game = seated([agent], game)
    return audits.audit(one, trial_of(game, n_games, seed, start, budget))


def best_reply(agent: object, *, never_lose: bool = False, game: Game | None = None) -> Agent:
    """Make the agent that beats an exact agent most often, optionally at no risk of losing."""
    (one,), game = seated([agent], game)
    return reply.best_reply(one, game, never_lose=flag(never_lose, "never_lose"))


def tournament(
    agents: object,
    *,
    game: Game | None = None,
    n_games: int | None = None,
    budget: int | None = None,
    seed: int | None = None,
    n_jobs: int = 1,
    scheduler: str | None = None,
) -> tournaments.Tournament:
    """Play every pair in both seats, exactly where both allow it and `n_games` is not given.

    `agents` is a list, or a mapping from names. A pairing's games depend only on the seed and its
    two names. `budget` extends exact results to large boards, as in `evaluate()`.
    """
    players, game = roster(agents, game)
    trial = trial_of(game, n_games, seed, budget=budget)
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

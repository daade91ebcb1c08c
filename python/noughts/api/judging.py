"""Playing agents and judging them."""

import pandas as pd

from noughts.agents.base import Agent
from noughts.analysis import audit as audits
from noughts.analysis import best_reply as replies
from noughts.analysis import comparison, matches
from noughts.analysis import tournament as tournaments
from noughts.analysis.trial import trial_of
from noughts.api.agents import AgentLike, AgentsLike
from noughts.base.checks import flag, real
from noughts.base.records import noted
from noughts.base.workers import Workers
from noughts.game.marks import seats_of
from noughts.game.openings import OpeningsLike
from noughts.game.parsing import BoardLike
from noughts.game.rules import GameLike
from noughts.intake.seating import roster, seated
from noughts.simulation.games import naming_the_game


def evaluate(
    agent: AgentLike,
    opponent: AgentLike = "random",
    *,
    seat: str | int = "both",
    game: GameLike | None = None,
    start: BoardLike | None = None,
    openings: OpeningsLike = None,
    n_games: int | None = None,
    budget: int | None = None,
    seed: int | None = None,
    n_jobs: int = 1,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Give an agent's win, draw and loss rates as X and as O.

    Args:
        agent: A name, a function, a file, a model, or anything else that `agent()` takes.
        opponent: The agent that it plays.
        seat: `"X"` or `"O"`, for an agent that plays only one.
        game: The rules, if the agents do not tell and they are not those of 3x3.
        start: A board to begin from, or opening moves such as `"b2 a1"`.
        openings: Play from every opening of this many moves, or from each of a list of openings.
            It gives a fair match between agents that would otherwise repeat one game.
        n_games: Games to play in each seat. By default the rates are computed where they can be,
            and otherwise 1,000 games are played.
        budget: The most positions that an agent may be asked about in one seat. With it, rates are
            computed on any board; without it, only on those of up to about 16 cells.
        seed: Repeats any games that are played.
        n_jobs: Cores that play the games, or -1 for all.
        scheduler: The address of a Dask cluster to play them on instead.

    Returns:
        A table with a row for each seat. `method` is `exact`; `bounded`, where `*_low` and `*_high`
        are certain limits; or `sampled`, where they are a 95% Wilson interval. `reason` says why a
        result is not exact, or what it assumed.

    Examples:
        >>> nt.evaluate("random", start="XO./.../...")["win"].round(3).tolist()
        [0.643, 0.186]
    """
    (one, other), game = seated([agent, opponent], game)
    trial = trial_of(game, n_games, seed, start, budget, openings)
    matches.warn_of_unseen_openings([one, other], trial)
    rates = matches.evaluate(
        one, other, trial, Workers(n_jobs, scheduler), seats_of(seat), warns=True
    )
    return noted(naming_the_game(rates, game))


def audit(
    agent: AgentLike,
    *,
    seat: str | int = "both",
    game: GameLike | None = None,
    start: BoardLike | None = None,
    n_games: int | None = None,
    budget: int | None = None,
    seed: int | None = None,
) -> audits.Audit:
    """Find whether an agent can be beaten, a shortest losing line, and its mistakes.

    Args:
        agent: A name, a function, a file, a model, or anything else that `agent()` takes.
        seat: `"X"` or `"O"`, for an agent that plays only one.
        game: The rules, if the agent does not tell and they are not those of 3x3.
        start: A board to begin from, or opening moves such as `"b2 a1"`.
        n_games: Games to play in each seat if the agent is not exact, 1,000 by default. Such an
            agent is never called unbeatable.
        budget: The most positions that it may be asked about in one seat. By default there is no
            limit up to about 16 cells. Beyond, it is a million or about a minute of its own time,
            and the solver first plays it a few games.
        seed: Repeats any games that are played.

    Returns:
        An `Audit`. If the budget ran out before a loss was found, `unbeatable` is missing and
        `depth` is the number of moves within which the agent cannot lose.

    Examples:
        >>> nt.audit("perfect").summary["unbeatable"].tolist()
        [True, True]
    """
    (one,), game = seated([agent], game)
    return audits.audit(one, trial_of(game, n_games, seed, start, budget), seats_of(seat))


def best_reply(
    agent: AgentLike, *, never_lose: bool = False, game: GameLike | None = None
) -> Agent:
    """Make the agent that beats another most often.

    Args:
        agent: The agent to beat, which must be exact. Anything that `agent()` takes will do.
        never_lose: Win as often as is possible without ever risking a loss.
        game: The rules, if the agent does not tell and they are not those of 3x3. The board may
            have up to about 16 cells.

    Returns:
        An `Agent` that plays either seat, and that `save()` can write.

    Examples:
        >>> nt.evaluate(nt.best_reply("random"))["win"].round(4).tolist()
        [0.9948, 0.9386]
    """
    (one,), game = seated([agent], game)
    return replies.best_reply(one, game, never_lose=flag(never_lose, "never_lose"))


def tournament(
    agents: AgentsLike,
    *,
    game: GameLike | None = None,
    start: BoardLike | None = None,
    openings: OpeningsLike = None,
    n_games: int | None = None,
    budget: int | None = None,
    seed: int | None = None,
    n_jobs: int = 1,
    scheduler: str | None = None,
) -> tournaments.Tournament:
    """Play every pair of agents in both seats, and rank them.

    Args:
        agents: A list of two or more agents, a mapping from their names, or a folder of them.
        game: The rules, if the agents do not tell and they are not those of 3x3.
        start: A board to begin from, or opening moves such as `"b2 a1"`.
        openings: Play from every opening of this many moves, or from each of a list of openings.
            It gives a fair match between agents that would otherwise repeat one game.
        n_games: Games to play for each pairing. By default a result is computed where both agents
            allow it, and otherwise 1,000 games are played.
        budget: The most positions that an agent may be asked about in one seat. With it, results
            are computed on any board; without it, only on those of up to about 16 cells.
        seed: Repeats any games that are played. A pairing's games depend only on the seed and on
            its two names.
        n_jobs: Cores that play the games, or -1 for all.
        scheduler: The address of a Dask cluster to play them on instead.

    Returns:
        A `Tournament`, with the tables `standings`, `matches` and `timings`.

    Examples:
        >>> league = nt.tournament({"luck": "random", "rules": "one_step", "best": "perfect"})
        >>> league.standings["agent"].tolist()
        ['best', 'rules', 'luck']
    """
    players, game = roster(agents, game)
    trial = trial_of(game, n_games, seed, start, budget, openings)
    matches.warn_of_unseen_openings(players, trial)
    return tournaments.tournament(players, trial, Workers(n_jobs, scheduler))


def compare(
    agent: AgentLike,
    other: AgentLike,
    *,
    opponent: AgentLike = "random",
    measure: str = "score",
    game: GameLike | None = None,
    start: BoardLike | None = None,
    openings: OpeningsLike = None,
    n_games: int | None = None,
    budget: int | None = None,
    seed: int | None = None,
) -> pd.DataFrame:
    """Give the difference between two agents that play the same opponent.

    Args:
        agent: A name, a function, a file, a model, or anything else that `agent()` takes.
        other: The agent to compare it with.
        opponent: The agent that both play against.
        measure: `"win"`, `"draw"`, `"loss"`, or `"score"`, in which a draw is half a win.
        game: The rules, if the agents do not tell and they are not those of 3x3.
        start: A board to begin from, or opening moves such as `"b2 a1"`.
        openings: Play from every opening of this many moves, or from each of a list of openings.
            It gives a fair match between agents that would otherwise repeat one game.
        n_games: Games for each agent to play in each seat. By default the difference is computed
            where it can be, and otherwise 1,000 games are played.
        budget: The most positions that an agent may be asked about in one seat. With it, results
            are computed on any board; without it, only on those of up to about 16 cells.
        seed: Repeats any games that are played.

    Returns:
        A table with a row for each seat, in which `difference` is `value` less `other_value`. A
        sampled difference has a 95% interval and a two-sided `p_value`. An exact one needs no test.

    Examples:
        >>> nt.compare("perfect", "one_step", measure="win")["difference"].round(3).tolist()
        [0.072, 0.078]
    """
    (one, two, rival), game = seated([agent, other, opponent], game)
    trial = trial_of(game, n_games, seed, start, budget, openings)
    matches.warn_of_unseen_openings([one, two, rival], trial)
    contests = comparison.contests((one, two), rival, trial, measure)
    gaps = comparison.differences(contests, game)
    return noted(naming_the_game(gaps, game))


def games_needed(
    agent: AgentLike | float,
    other: AgentLike | float,
    *,
    opponent: AgentLike = "random",
    measure: str = "score",
    power: float = 0.8,
    alpha: float = 0.05,
    game: GameLike | None = None,
    start: BoardLike | None = None,
    n_games: int | None = None,
    budget: int | None = None,
    seed: int | None = None,
) -> pd.DataFrame:
    """Count the games that each of two agents must play to be told apart.

    Args:
        agent: Anything that `agent()` takes, or a win rate.
        other: The agent to tell it from, or a second win rate.
        opponent: The agent that both play against.
        measure: `"win"`, `"draw"`, `"loss"`, or `"score"`, in which a draw is half a win.
        power: The chance that the test finds the difference.
        alpha: The level of the two-sided test.
        game: The rules, if the agents do not tell and they are not those of 3x3.
        start: A board to begin from, or opening moves such as `"b2 a1"`.
        n_games: The size of a pilot sample. By default, only an agent that is not exact plays
            one, of 1,000 games.
        budget: The most positions that an agent may be asked about in one seat. With it, results
            are computed on any board; without it, only on those of up to about 16 cells.
        seed: Repeats the pilot sample.

    Returns:
        A table with a row for each seat, or one row for two rates. `games` is the number for each
        agent, and is infinite if they are equal.

    Examples:
        >>> nt.games_needed("one_step", "combined")["games"].tolist()
        [156.0, 107.0]
    """
    power = real(power, "power", least=0.5, most=0.9999)
    alpha = real(alpha, "alpha", least=1e-9, most=0.5)
    if isinstance(agent, int | float) and isinstance(other, int | float):
        rows = [comparison.contest_of_rates(agent, other)]
        return comparison.sample_sizes(rows, power=power, alpha=alpha)
    (one, two, rival), game = seated([agent, other, opponent], game)
    trial = trial_of(game, n_games, seed, start, budget)
    rows = comparison.contests((one, two), rival, trial, measure)
    return noted(naming_the_game(comparison.sample_sizes(rows, power=power, alpha=alpha), game))

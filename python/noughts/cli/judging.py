"""Commands that play agents and judge them."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from noughts.api import judging, simulating
from noughts.api.agents import list_agents
from noughts.base.workers import Workers
from noughts.cli import options as flags
from noughts.cli.options import Form, check_out, emit, note
from noughts.files.saving import save
from noughts.files.tables import game_tables, write_text
from noughts.game.rules import Game

AGENT = (
    "A name such as mcts:iterations=200, a .py, .R, .noughts, .keras or .pkl file, or a command as "
    "in 'program:java Bot'."
)
Agent = Annotated[str, Argument(help=AGENT)]
Opponent = Annotated[str, Option(help="The agent to play against.")]
Measure = Annotated[str, Option(help="score, win, draw or loss.")]
Seat = Annotated[str, Option(help="X or O, for an agent that plays only one.")]
ROWS_SHOWN = 10


class AuditTable(StrEnum):
    """The tables of an audit."""

    summary = "summary"
    mistakes = "mistakes"


class LeagueTable(StrEnum):
    """The tables of a tournament."""

    standings = "standings"
    matches = "matches"
    timings = "timings"


@flags.takes_game
def simulate(
    n_games: Annotated[int, Argument(help="How many games to play.")],
    x: Annotated[str, Option("--x", help=AGENT)] = "random",
    o: Annotated[str, Option("--o", help=AGENT)] = "random",
    game: Game | None = None,
    start: flags.Start = None,
    seed: flags.Seed = None,
    out: Annotated[
        Path | None, Option(help="Write a .csv, .tsv, .json, .parquet or .noughts file instead.")
    ] = None,
    form: flags.Format = Form.table,
    n_jobs: flags.Jobs = 1,
    scheduler: flags.Scheduler = None,
) -> None:
    """Play games and record every move."""
    if out is None and form is not Form.table:
        chunks = simulating.stream(n_games, (x, o), game, seed, Workers(n_jobs, scheduler), start)
        write_text(game_tables(chunks), sys.stdout, form.value)
        return
    if out is not None and out.suffix.lower() != ".noughts":
        simulating.simulate(
            n_games,
            x=x,
            o=o,
            game=game,
            start=start,
            seed=seed,
            out=out,
            n_jobs=n_jobs,
            scheduler=scheduler,
        )
        note(f"Wrote {out}")
        return
    games = simulating.simulate(
        n_games, x=x, o=o, game=game, start=start, seed=seed, n_jobs=n_jobs, scheduler=scheduler
    )
    if out is not None:
        save(games, out)
        note(f"Wrote {out}")
        return
    emit(games[:ROWS_SHOWN].to_frame(), form, None)
    print(repr(games)[1:-1])
    if len(games) > ROWS_SHOWN:
        note("For every game, add --format csv or --out games.csv.")


@flags.takes_game
def evaluate(
    agent: Agent,
    opponent: Annotated[str, Argument(help="The agent to play against.")] = "random",
    seat: Seat = "both",
    n_games: flags.NGames = None,
    game: Game | None = None,
    start: flags.Start = None,
    openings: flags.Openings = None,
    budget: flags.Budget = None,
    seed: flags.Seed = None,
    out: flags.Out = None,
    form: flags.Format = Form.table,
    n_jobs: flags.Jobs = 1,
    scheduler: flags.Scheduler = None,
) -> None:
    """Give an agent's win, draw and loss rates in both seats."""
    check_out(out)
    rates = judging.evaluate(
        agent,
        opponent,
        seat=seat,
        game=game,
        n_games=n_games,
        start=start,
        openings=flags.openings_from(openings),
        budget=budget,
        seed=seed,
        n_jobs=n_jobs,
        scheduler=scheduler,
    )
    emit(rates, form, out)


@flags.takes_game
def audit(
    agent: Agent,
    table: Annotated[AuditTable | None, Option(help="Give one table, in full.")] = None,
    seat: Seat = "both",
    n_games: Annotated[
        int | None, Option("--n-games", "--games", help="Games for an agent that is not exact.")
    ] = None,
    game: Game | None = None,
    start: flags.Start = None,
    budget: flags.Budget = None,
    seed: flags.Seed = None,
    out: flags.Out = None,
    form: flags.Format = Form.table,
) -> None:
    """Find whether an agent can be beaten, and its mistakes."""
    check_out(out)
    check = judging.audit(
        agent, seat=seat, game=game, n_games=n_games, start=start, budget=budget, seed=seed
    )
    emit(getattr(check, table or "summary"), form, out, None if table else check)


@flags.takes_game
def tournament(
    agents: Annotated[list[str], Argument(help=AGENT)],
    table: Annotated[LeagueTable, Option(help="Which table to give.")] = LeagueTable.standings,
    n_games: flags.NGames = None,
    game: Game | None = None,
    start: flags.Start = None,
    openings: flags.Openings = None,
    budget: flags.Budget = None,
    seed: flags.Seed = None,
    out: flags.Out = None,
    form: flags.Format = Form.table,
    n_jobs: flags.Jobs = 1,
    scheduler: flags.Scheduler = None,
) -> None:
    """Play every pair of agents in both seats."""
    check_out(out)
    league = judging.tournament(
        agents,
        game=game,
        start=start,
        openings=flags.openings_from(openings),
        n_games=n_games,
        budget=budget,
        seed=seed,
        n_jobs=n_jobs,
        scheduler=scheduler,
    )
    emit(getattr(league, table), form, out)


@flags.takes_game
def compare(
    agent: Agent,
    other: Agent,
    opponent: Opponent = "random",
    measure: Measure = "score",
    n_games: flags.NGames = None,
    game: Game | None = None,
    start: flags.Start = None,
    openings: flags.Openings = None,
    budget: flags.Budget = None,
    seed: flags.Seed = None,
    out: flags.Out = None,
    form: flags.Format = Form.table,
) -> None:
    """Give the difference between two agents, with its interval and a test."""
    check_out(out)
    gaps = judging.compare(
        agent,
        other,
        opponent=opponent,
        measure=measure,
        game=game,
        start=start,
        openings=flags.openings_from(openings),
        n_games=n_games,
        budget=budget,
        seed=seed,
    )
    emit(gaps, form, out)


@flags.takes_game
def games_needed(
    agent: Agent,
    other: Agent,
    opponent: Opponent = "random",
    measure: Measure = "score",
    power: Annotated[float, Option(help="The chance of finding the difference.")] = 0.8,
    game: Game | None = None,
    start: flags.Start = None,
    budget: flags.Budget = None,
    seed: flags.Seed = None,
    out: flags.Out = None,
    form: flags.Format = Form.table,
) -> None:
    """Count the games that it takes to tell two agents apart."""
    check_out(out)
    sizes = judging.games_needed(
        agent,
        other,
        opponent=opponent,
        measure=measure,
        power=power,
        game=game,
        start=start,
        budget=budget,
        seed=seed,
    )
    emit(sizes, form, out)


def agents(form: flags.Format = Form.table) -> None:
    """List the built-in agents and their options."""
    table = list_agents()
    lines = [
        f"{name:<12}{about}" + (f"\n{'':<12}Options: {options}" if options else "")
        for name, options, about in table.itertuples(index=False)
    ]
    lines += [
        "\nEvery agent also takes mistake_rate=0 and random_opening=False.",
        "Write options after a colon: mcts:iterations=200,mistake_rate=0.1",
    ]
    emit(table, form, None, "\n".join(lines))

"""Simulating games."""

from collections.abc import Iterator
from pathlib import Path
from typing import overload

from noughts.analysis.examination import pairing_of
from noughts.analysis.trial import Trial
from noughts.api.agents import AgentLike
from noughts.base.checks import whole
from noughts.base.paths import PathLike
from noughts.base.seeds import resolve_seed
from noughts.base.workers import Workers
from noughts.files.tables import game_tables, table_file, write_tables
from noughts.game.histories import opening_of
from noughts.game.parsing import BoardLike
from noughts.game.rules import GameLike
from noughts.intake.seating import seated
from noughts.simulation import simulate as engine
from noughts.simulation.games import Games


@overload
def simulate(
    n_games: int,
    *,
    x: AgentLike = ...,
    o: AgentLike = ...,
    game: GameLike | None = ...,
    start: BoardLike | None = ...,
    seed: int | None = ...,
    out: None = ...,
    n_jobs: int = ...,
    scheduler: str | None = ...,
) -> Games: ...
@overload
def simulate(
    n_games: int,
    *,
    x: AgentLike = ...,
    o: AgentLike = ...,
    game: GameLike | None = ...,
    start: BoardLike | None = ...,
    seed: int | None = ...,
    out: PathLike,
    n_jobs: int = ...,
    scheduler: str | None = ...,
) -> Path: ...
def simulate(
    n_games: int,
    *,
    x: AgentLike = "random",
    o: AgentLike = "random",
    game: GameLike | None = None,
    start: BoardLike | None = None,
    seed: int | None = None,
    out: PathLike | None = None,
    n_jobs: int = 1,
    scheduler: str | None = None,
) -> Games | Path:
    """Play games and record every move.

    Args:
        n_games: How many games to play.
        x: The agent that moves first. Anything that `agent()` takes will do.
        o: The agent that moves second.
        game: The rules, if the agents do not tell and they are not those of 3x3.
        start: A board to begin from, or opening moves such as `"b2 a1"` or `"4453"`. Each game's
            record begins with moves that lead there.
        seed: Repeats the games.
        out: A `.csv`, `.tsv`, `.json` or `.parquet` file, to which the games stream in constant
            memory.
        n_jobs: Cores that play the games, or -1 for all. The games are the same for any number.
        scheduler: The address of a Dask cluster to play them on instead.

    Returns:
        `Games`, or with `out` the file's path.

    Examples:
        >>> games = nt.simulate(1000, x="perfect", seed=1)
        >>> games.to_frame().columns.tolist()
        ['game', 'x', 'o', 'moves', 'winner']
        >>> 2 in games.winners  # did O ever win?
        False
    """
    workers = Workers(n_jobs, scheduler)
    if out is None:
        return engine.simulate(*_prepared(n_games, (x, o), game, seed, start), workers)
    file = table_file(out)
    write_tables(game_tables(stream(n_games, (x, o), game, seed, workers, start)), file)
    return file


def stream(
    n_games: int,
    sides: tuple[object, object],
    game: GameLike | None,
    seed: object,
    workers: Workers,
    start: BoardLike | None = None,
) -> Iterator[Games]:
    """Yield the same games as `simulate`, a chunk at a time."""
    return engine.stream(*_prepared(n_games, sides, game, seed, start), workers)


def _prepared(
    n_games: int,
    sides: tuple[object, object],
    game: GameLike | None,
    seed: object,
    start: BoardLike | None,
) -> tuple[engine.Pairing, int, int]:
    count = whole(n_games, "n_games", least=0, most=10**12)
    checked_seed = resolve_seed(seed)
    (x, o), game = seated(list(sides), game)
    trial = Trial(game, max(1, count), checked_seed, opening_of(start, game))
    return pairing_of(x, o, trial), count, checked_seed

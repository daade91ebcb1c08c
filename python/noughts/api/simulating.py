"""Simulating games."""

from collections.abc import Iterator
from pathlib import Path
from typing import overload

from noughts.api.agents import seated
from noughts.base.checks import whole
from noughts.base.paths import PathLike
from noughts.base.seeds import resolve_seed
from noughts.base.workers import Workers
from noughts.files.tables import game_tables, table_file, write_tables
from noughts.game.histories import opening_of
from noughts.game.rules import Game
from noughts.simulation import simulate as engine
from noughts.simulation.games import Games


@overload
def simulate(
    n_games: int,
    *,
    x: object = ...,
    o: object = ...,
    game: Game | None = ...,
    start: object = ...,
    seed: int | None = ...,
    out: None = ...,
    n_jobs: int = ...,
    scheduler: str | None = ...,
) -> Games: ...
@overload
def simulate(
    n_games: int,
    *,
    x: object = ...,
    o: object = ...,
    game: Game | None = ...,
    start: object = ...,
    seed: int | None = ...,
    out: PathLike,
    n_jobs: int = ...,
    scheduler: str | None = ...,
) -> Path: ...
def simulate(
    n_games: int,
    *,
    x: object = "random",
    o: object = "random",
    game: Game | None = None,
    start: object = None,
    seed: int | None = None,
    out: PathLike | None = None,
    n_jobs: int = 1,
    scheduler: str | None = None,
) -> Games | Path:
    """Play games and record every move.

    With `out`, a `.csv`, `.tsv`, `.json` or `.parquet` file, the games stream there in constant
    memory and its path is returned. `n_jobs` cores, or the Dask cluster at `scheduler`, play the
    same games as one core does. `start` is a board to begin from, or opening moves such as
    `"b2 a1"`; each game's record begins with moves that lead there.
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
    game: Game | None,
    seed: object,
    workers: Workers,
    start: object = None,
) -> Iterator[Games]:
    """Yield the same games as `simulate`, a chunk at a time."""
    return engine.stream(*_prepared(n_games, sides, game, seed, start), workers)


def _prepared(
    n_games: int, sides: tuple[object, object], game: Game | None, seed: object, start: object
) -> tuple[engine.Pairing, int, int]:
    count, checked_seed = whole(n_games, "n_games", least=0, most=10**12), resolve_seed(seed)
    (x, o), game = seated(list(sides), game)
    return engine.pair(x, o, game, count, opening=opening_of(start, game)), count, checked_seed

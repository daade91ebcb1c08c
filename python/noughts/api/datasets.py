"""The data sets, computed when asked for."""

import pandas as pd

from noughts.base import limits
from noughts.base.checks import one_of, whole
from noughts.base.errors import NoughtsError
from noughts.base.seeds import resolve_seed
from noughts.base.workers import Workers
from noughts.game.rules import Game, GameLike, checked_game
from noughts.learning.datasets import DATASETS, solved
from noughts.learning.solved import solved_positions

_USUAL_COUNT = 10_000


def dataset(
    name: str,
    *,
    game: GameLike | None = None,
    n_positions: int | None = None,
    seed: int | None = None,
    n_jobs: int = 1,
) -> pd.DataFrame:
    """Compute a data set from the rules. data/README.md describes the columns.

    Args:
        name: `"positions"` for every position with its true value and best moves, `"finished"` for
            the boards on which a game ends, `"scores"` for whoever moved last, with best play, or
            `"solved"` for a sample of positions with the true result of every move.
        game: The rules, if they are not those of 3x3. The board may have up to 64 cells for
            `"solved"`, and otherwise up to 12.
        n_positions: For `"solved"`, how many positions: 10,000 by default, or all that there are.
        seed: For `"solved"`, fixes the positions.
        n_jobs: For `"solved"`, how many cores to use, or -1 for all. The table is the same.

    Returns:
        A table with a row for each board.

    Examples:
        >>> nt.dataset("finished")["winner"].value_counts().to_dict()
        {1: 626, 2: 316, 0: 16}
        >>> table = nt.dataset("solved", game="connect_four", n_positions=500, seed=1)
        >>> table.filter(like="result_").shape
        (500, 7)
    """
    name = one_of(name, "data set", [*DATASETS, "solved"])
    game = checked_game(game) or Game()
    workers = Workers(n_jobs)
    if name == "solved":
        count = _USUAL_COUNT if n_positions is None else n_positions
        count = whole(count, "n_positions", most=limits.SOLVED_POSITIONS)
        return solved(solved_positions(game, count, resolve_seed(seed), workers), game)
    if n_positions is not None or seed is not None:
        raise NoughtsError(f"{name!r} is a whole table. Only 'solved' takes n_positions and seed.")
    return DATASETS[name](game)

"""The solver's results as a table."""

import numpy as np
import pandas as pd

from noughts.analysis.mistakes import VALUE_NAMES
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError
from noughts.base.frames import TEXT
from noughts.game.marks import SEATS, movers
from noughts.game.notation import board_texts
from noughts.game.rules import Game
from noughts.game.solver import TooHardError, solutions


def solution_table(
    batch: Array, game: Game, limit: int, *, each_move: bool, distance: bool
) -> pd.DataFrame:
    """Give a row for a best move of each board, or for each of its moves."""
    try:
        rows, cells, values, moves_left = solutions(
            batch, game, limit, each_move=each_move, distance=distance
        )
    except TooHardError as error:
        raise NoughtsError(f"{error} Raise limit, or give a later position.") from None
    columns = {
        "board": np.array(board_texts(batch, game.cols), object)[rows],
        "mover": np.array(["", *SEATS.values()], object)[movers(batch)[rows]],
        "move": np.array([*game.names, None], object)[cells],
        "result": VALUE_NAMES.astype(object)[values + 1],
    }
    table = pd.DataFrame({name: pd.array(one, TEXT) for name, one in columns.items()}, copy=False)
    return table if moves_left is None else table.assign(moves_left=moves_left)

"""The result of a position under best play."""

import numpy as np
import pandas as pd

from noughts.analysis.solutions import solution_table
from noughts.base import limits
from noughts.base.checks import flag, whole
from noughts.game.parsing import BoardLike
from noughts.game.rules import GameLike, checked_boards
from noughts.game.solver import require_searchable
from noughts.simulation.games import game_of


def solve(
    boards: BoardLike | None = None,
    *,
    each_move: bool = False,
    game: GameLike | None = None,
    distance: bool = False,
    limit: int = limits.SOLVER_STEPS,
) -> pd.DataFrame:
    """Find the result of a position when both sides play their best.

    Args:
        boards: One board or several, as text such as `"XO./.X./..."` or as arrays. Under gravity,
            `"4453"` is the columns played, counted from 1. By default, the empty board.
        each_move: Give a row for every legal move, not only a best one.
        game: The rules, if they are not those of 3x3 tic-tac-toe, or a name such as
            `"connect_four"`. The board may have 64 cells.
        distance: Also find how long the game lasts if the winner hurries and the loser delays.
            The best move is then the quickest win or the slowest loss.
        limit: The most positions to search for one board or move. Past it, an error says so.

    Returns:
        A table with the columns `board`, `mover`, `move` and `result`, which is `"win"`, `"draw"`
        or `"loss"` for the mover. A finished board has its result and no move. With `distance`,
        `moves_left` counts the marks still to come, the row's move included.

    Examples:
        >>> nt.solve("XX./OO./...")["result"].tolist()
        ['win']
        >>> nt.solve(game=nt.Game(5, 5, 4))["result"].tolist()
        ['draw']
        >>> nt.solve(game="connect_four", distance=True)[["move", "moves_left"]].to_numpy().tolist()
        [['d6', 41]]
    """
    game = game_of(boards, game)
    limit = whole(limit, "limit", most=2**62)
    require_searchable(game, "The solver", "Use mcts, or minimax with a depth.")
    batch = np.atleast_2d(game.board() if boards is None else checked_boards(game, boards))
    each_move = flag(each_move, "each_move")
    distance = flag(distance, "distance")
    return solution_table(batch, game, limit, each_move=each_move, distance=distance)

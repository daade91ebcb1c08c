"""`summary()`: a few rows in place of many."""

import pandas as pd

from noughts.analysis.summaries import summed
from noughts.base.records import noted
from noughts.simulation.games import Games, game_of, naming_the_game


def summary(result: Games | pd.DataFrame) -> pd.DataFrame:
    """Sum up games, the rates of `evaluate()`, or a sweep.

    Args:
        result: Games or their table, or the whole table from `evaluate()` or `sweep()`.

    Returns:
        For games, a row for each pairing: x, o, x_win, draw, o_win, mean_moves, method, n_games.
        For rates, a row for each agent, with the mean of its seats: agent, opponent, seats, win,
        draw, loss, score, method, n_games. For a sweep, a row for each combination of settings,
        agent and seat, with the mean over its seeds: win, draw, loss, an evaluator's accuracy,
        method, n_seeds. Each rate has a 95% interval in `*_low` and `*_high`.

    Examples:
        >>> nt.summary(nt.evaluate("random"))["score"].round(3).tolist()
        [0.5]
    """
    return noted(naming_the_game(summed(result), game_of(result, None)))

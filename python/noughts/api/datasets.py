"""The data sets, computed when asked for."""

import pandas as pd

from noughts.api.agents import checked_game
from noughts.base.checks import one_of
from noughts.game.rules import Game
from noughts.learning.datasets import DATASETS


def dataset(name: str, *, game: Game | None = None) -> pd.DataFrame:
    """Give a data set for a board of up to 12 cells. data/README.md describes the columns.

    `positions` has every position with its true value and best moves, `finished` has the boards
    on which a game ends, and `scores` has minimax scores for whoever moved last.
    """
    return DATASETS[one_of(name, "data set", DATASETS)](checked_game(game) or Game())

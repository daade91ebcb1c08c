"""Figures of played games."""

import numpy as np
import pandas as pd

from noughts.analysis.statistics import wilson
from noughts.base.errors import NoughtsError
from noughts.game.lines import X
from noughts.reporting import look
from noughts.reporting.board_figures import heat_map
from noughts.reporting.spec import Figure, aes, call
from noughts.simulation.games import Games, lengths


def game_lengths(games: Games) -> Figure:
    """Show how many moves the games took, by result."""
    _need_some(games)
    counts = np.bincount(3 * lengths(games) + games.winners)
    moves, winners = np.divmod(np.flatnonzero(counts), 3)
    results = pd.Categorical(np.array(look.WINNER_NAMES)[winners], list(look.WINNERS))
    table = pd.DataFrame({"moves": moves, "result": results, "games": counts[counts > 0]})
    step = max(1, int(np.ptp(moves)) // 10)
    parts = [
        call("geom_col", mapping=aes(x="moves", y="games", fill="result"), width=0.85),
        look.palette("fill", look.WINNERS),
        call("scale_x_continuous", breaks=list(range(moves.min(), moves.max() + 1, step))),
        call("labs", x="Moves in the game", y=f"Games, of {len(games):,}", fill=""),
        *look.theme(),
    ]
    return Figure(table, parts, (7.5, 3.2))


def opening_results(games: Games) -> Figure:
    """Show how often X won after each first move, with its interval."""
    _need_some(games)
    played = np.bincount(games.moves[:, 0], minlength=games.game.cells)
    won = np.bincount(games.moves[games.winners == X, 0], minlength=games.game.cells)
    notes = [
        "\n{:.0%} to {:.0%}".format(*wilson(wins, count)) if count else ""
        for wins, count in zip(won.tolist(), played.tolist(), strict=True)
    ]
    shares = np.where(played > 0, won / played.clip(1), np.nan)
    panels = {f"in {len(games):,} games": shares}
    return heat_map(panels, games.game, title="X's wins by first move", notes=np.array(notes))


def _need_some(games: Games) -> None:
    if not len(games):
        raise NoughtsError("There are no games to draw.")

"""Figures of an evaluator: its training, and its forecasts beside the truth."""

import numpy as np
import pandas as pd

from noughts.agents.tables import MOST_SMALL_CELLS
from noughts.analysis.exact import prospects, random_tables
from noughts.base.errors import NoughtsError
from noughts.game.lines import X
from noughts.game.rules import Game, graph_of
from noughts.learning.evaluator import Evaluator
from noughts.learning.metrics import random_play_truth
from noughts.reporting import look
from noughts.reporting.board_figures import heat_map
from noughts.reporting.spec import Figure, aes, call

MOST_POINTS = 6000
_CURVES = {
    "accuracy": ("Accuracy", "training"),
    "val_accuracy": ("Accuracy", "validation"),
    "loss": ("Log loss", "training"),
    "val_loss": ("Log loss", "validation"),
}


def has_history(evaluator: Evaluator) -> bool:
    """Tell whether there are training curves to draw."""
    return {"epoch", "accuracy", "loss"} <= set(evaluator.history)


def training(evaluator: Evaluator) -> Figure:
    """Show accuracy and log loss by epoch."""
    if not has_history(evaluator):
        raise NoughtsError("This evaluator has no training history. Try kind='calibration'.")
    history = evaluator.history
    table = pd.concat(
        history[["epoch"]].assign(measure=measure, rows=rows, value=history[column])
        for column, (measure, rows) in _CURVES.items()
        if column in history
    ).reset_index(drop=True)
    geom = "geom_line" if len(history) > 1 else "geom_point"
    parts = [
        call(geom, mapping=aes(x="epoch", y="value", color="rows"), size=0.9),
        call("facet_wrap", facets="measure", scales="free_y"),
        look.palette("color", {"training": look.BLUE, "validation": look.ORANGE}),
        call("labs", x="Epoch", y="", color=""),
        *look.theme(),
    ]
    return Figure(table, parts, (7.5, 3.2))


def calibration(evaluator: Evaluator) -> Figure:
    """Plot forecasts against each position's true probabilities in random play."""
    if evaluator.game.cells > MOST_SMALL_CELLS:
        raise NoughtsError(f"Calibration is drawn on boards of up to {MOST_SMALL_CELLS} cells.")
    boards, truth, _ = random_play_truth(evaluator.game)
    some = slice(None, None, -(-len(boards) // MOST_POINTS))
    forecasts = evaluator.forecast(boards[some])
    table = pd.DataFrame(
        {
            "result": pd.Categorical(
                np.tile(look.WINNER_NAMES, len(forecasts)), list(look.WINNERS)
            ),
            "truth": truth[some].ravel(),
            "forecast": forecasts.ravel(),
        }
    )
    parts = [
        call(
            "geom_point",
            mapping=aes(x="truth", y="forecast"),
            color=look.BLUE,
            alpha=0.12,
            size=0.6,
        ),
        call("geom_abline", slope=1, intercept=0, color=look.ORANGE),
        call("facet_wrap", facets="result"),
        call("coord_fixed"),
        look.percent_axis("x", breaks=[0, 0.5, 1]),
        look.percent_axis("y", breaks=[0, 0.5, 1]),
        call("labs", x="True probability in random play", y="Forecast"),
        *look.theme(),
    ]
    return Figure(table, parts, (7.5, 3.1))


def openings(evaluators: dict[str, Evaluator], game: Game) -> Figure:
    """Show X's chance of winning after each first move: the truth, then each forecast."""
    firsts = np.eye(game.cells, dtype=np.int8)
    panels = {}
    if game.cells <= MOST_SMALL_CELLS:
        truth = prospects(*random_tables(game))[graph_of(game).nodes(firsts), X]
        panels["the truth in random play"] = truth
    panels |= {name: one.forecast(firsts)[:, X] for name, one in evaluators.items()}
    return heat_map(panels, game, title="X's chance of winning, by first move")

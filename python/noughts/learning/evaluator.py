"""Evaluators: models that forecast a board's winner."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from noughts.base.checks import finite
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError, described
from noughts.base.records import as_text
from noughts.game.rules import Game, checked_boards
from noughts.learning.encoding import one_hot
from noughts.learning.networks import NUMBERS_AT_ONCE, Model, forward, weights_stamp


@dataclass(frozen=True, eq=False, repr=False)
class Evaluator:
    """A Keras network that forecasts the winner.

    Attributes:
        model: The `keras.Model`, which reads `encode(boards)`.
        game: The board that it was made for.
        history: A row an epoch: epoch, accuracy, loss, val_accuracy, val_loss.
        metrics: Accuracy and log loss, beside the best possible and the always-X baseline.
        settings: How it was trained, the seed included.
    """

    model: Model
    game: Game
    history: pd.DataFrame = field(default_factory=pd.DataFrame)
    metrics: pd.DataFrame = field(default_factory=pd.DataFrame)
    settings: dict[str, object] = field(default_factory=dict)

    portable = True

    def predict(self, boards: object) -> Array:
        """Give the probabilities of a draw, an X win and an O win: (n, 3), or (3,) for a board."""
        checked = checked_boards(self.game, boards)
        return self.forecast(np.atleast_2d(checked)).reshape(*checked.shape[:-1], 3)

    def forecast(self, boards: Array) -> Array:
        """Predict without checking the boards."""
        step = NUMBERS_AT_ONCE // self.game.cells
        parts = [
            as_forecast(forward(self.model, one_hot(some)), len(some))
            for some in (boards[start : start + step] for start in range(0, len(boards), step))
        ]
        return np.concatenate([np.zeros((0, 3)), *parts])

    def stamp(self) -> Hashable:
        """Change when the model is trained further."""
        return weights_stamp(self.model)

    def __repr__(self) -> str:
        about = "".join(
            f", {key} {self.settings[key]}" for key in ("recipe", "seed") if key in self.settings
        )
        title = f"<evaluator for {self.game}{about}>"
        return title if self.metrics.empty else f"{title}\n{as_text(self.metrics)}"


@dataclass(frozen=True, eq=False)
class ForeignEvaluator:
    """Another library's model, behind a function from boards to its outputs."""

    outputs: Callable[[Array], Array]
    game: Game
    portable: bool = True

    def forecast(self, boards: Array) -> Array:
        """Give the probabilities of a draw, an X win and an O win, (n, 3)."""
        return as_forecast(self.outputs(boards), len(boards))

    def stamp(self) -> Hashable:
        """Never change."""
        return None


def as_forecast(outputs: Array, count: int) -> Array:
    """Read a model's outputs as draw, X and O. A single output is the chance that X wins."""
    values = np.asarray(outputs, dtype=np.float64)
    if values.shape in ((count,), (count, 1)):
        values = np.column_stack([np.zeros(count), values.ravel(), 1 - values.ravel()])
    if values.shape != (count, 3):
        raise NoughtsError(
            f"The model gave outputs of shape {values.shape} for {count} boards. "
            f"An evaluator gives three for each board (draw, X, O), or one (X wins)."
        )
    return finite(values)


def output_width(model: Model, game: Game) -> int:
    """Check that a Keras model reads this game's encoding, and count its outputs."""
    try:
        return int(np.size(model(np.zeros((1, 2 * game.cells), np.float32))))
    except (ValueError, TypeError, RuntimeError) as error:
        shape = getattr(model, "input_shape", None) or described(error)
        raise NoughtsError(
            f"A model for {game} must take {2 * game.cells} inputs, as encode() gives, "
            f"but this one takes {shape}. For another board, pass game=."
        ) from error

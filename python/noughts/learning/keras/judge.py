"""A Keras callback that judges the model after each epoch."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from noughts.agents.base import Agent
from noughts.learning.curves import MISTAKE_COLUMNS, Curve
from noughts.learning.keras.networks import Model, load_keras


def judge(as_agent: Callable[[Model], Agent], curve: Curve) -> Any:
    """Make the callback. Its class is made here, since its base needs Keras to be loaded."""

    class Judge(load_keras().callbacks.Callback):  # type: ignore[misc]
        """Adds win_x, loss_x, win_o and loss_o to the logs, and mistake_rate if it quizzes."""

        judged: tuple[Model, Agent] | None = None

        @property
        def curve(self) -> pd.DataFrame | None:
            """The rates after every epoch so far, as in a trained agent's `.curve`."""
            return curve.table()

        def on_train_begin(self, logs: dict[str, float] | None = None) -> None:
            if self.judged is None or self.judged[0] is not self.model:
                self.judged = self.model, as_agent(self.model)

        def on_epoch_end(self, epoch: int, logs: dict[str, float]) -> None:
            assert self.judged is not None
            curve.add(len(curve.points) + 1, self.judged[1].afresh())
            logs.update(_as_logs(curve.points[-1]))

    return Judge()


def _as_logs(rates: pd.DataFrame) -> dict[str, float]:
    ends = ("",) if (rates["method"] == "exact").all() else ("", "_low", "_high")
    logs = {
        f"{rate}_{row['seat'].lower()}{end}": row[f"{rate}{end}"]
        for row in rates.to_dict("records")
        for rate in ("win", "loss")
        for end in ends
    }
    return logs | {name: rates[name].iloc[0] for name in MISTAKE_COLUMNS if name in rates}

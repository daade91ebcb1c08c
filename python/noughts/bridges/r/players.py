"""R functions and R models, in the forms that agents are made from."""

from pathlib import Path

import numpy as np
import pandas as pd

from noughts.agents.answers import Failure
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError
from noughts.bridges.r.link import Link, RError
from noughts.bridges.r.references import RObject
from noughts.game.lines import movers
from noughts.game.notation import cell_columns
from noughts.game.rules import Game
from noughts.learning.encoding import feature_names, one_hot
from noughts.learning.evaluator import ForeignEvaluator


class RCaller:
    """Calls an R function of the board."""

    language = "R"
    portable = False

    def __init__(self, link: Link, function: RObject) -> None:
        self.link, self.function = link, function

    def __call__(self, boards: Array, seed: int) -> tuple[list[object], bool]:
        reply = self.link("ask", self.function, boards, movers(boards), seed)
        failure = [Failure(" ".join(reply["error"].split()))] if reply["error"] is not None else []
        return reply["answers"] + failure, reply["drew"]


def load_r_function(link: Link, path: Path) -> RObject:
    """Run an R file and give its `move` function."""
    try:
        function: RObject = link("load", path.resolve())
    except RError as error:
        raise NoughtsError(f"{path.name} does not load: {error}") from None
    return function


def r_evaluator(link: Link, model: RObject, game: Game) -> ForeignEvaluator:
    """Wrap an R model. It is shown the columns of `positions()` and of `encode()`."""
    if not link("can_predict", model):
        raise NoughtsError(
            f"{model.name} is not an agent: it is neither a function nor a model with a "
            f"predict() method."
        )

    def outputs(boards: Array) -> Array:
        columns = cell_columns(game.cells) + feature_names(game.cells)
        table = pd.DataFrame(np.hstack([boards, one_hot(boards).astype(np.int8)]), columns=columns)
        table = table.assign(game=1, ply=np.count_nonzero(boards, axis=1))
        # Some predict() methods drop a single row's dimensions, so there are always two.
        padded = table.iloc[[0, *range(len(table))]]
        try:
            values = np.asarray(link("predict", model, padded))
        except RError as error:
            raise NoughtsError(f"{model.name} could not predict: {error}") from None
        # An NA makes the array one of objects; the caller refuses it as missing.
        return np.full(len(boards), np.nan) if values.dtype == object else np.atleast_1d(values)[1:]

    return ForeignEvaluator(outputs, game, portable=False)

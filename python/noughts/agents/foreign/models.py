"""Other people's models, under a convention."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from numpy.random import Generator

from noughts.agents.base import FLOAT32_TIE
from noughts.agents.chooser import Chooser
from noughts.agents.foreign.answers import by_cell, spread
from noughts.agents.foreign.batches import BatchAgent
from noughts.agents.foreign.conventions import Convention
from noughts.agents.foreign.outputs import Outputs, after_each_move, as_forecast
from noughts.agents.foreign.showing import arranged, coded, in_view, is_numeric
from noughts.base.checks import finite
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError
from noughts.game.boards import legal_cells
from noughts.game.marks import movers, other
from noughts.game.rules import Game


@dataclass(frozen=True, eq=False)
class ForeignEvaluator:
    """Another library's model, behind a function from boards to its forecasts."""

    outputs: Callable[[Array], Array]
    game: Game
    portable: bool = True

    def forecast(self, boards: Array) -> Array:
        """Give the probabilities of a draw, an X win and an O win, (n, 3)."""
        return finite(self.outputs(boards))

    def stamp(self) -> Hashable:
        """Never change: its agent is made afresh for each public call."""
        return None


@dataclass(frozen=True)
class Forecasting:
    """Reads a model's outputs as forecasts. In the mover's view, who has just moved is first."""

    outputs: Outputs
    convention: Convention

    def __call__(self, boards: Array) -> Array:
        players = other(movers(boards))
        chances = self.outputs(boards, players)
        if chances.shape != (len(boards), len(self.convention.outcomes)):
            raise NoughtsError(
                f"The model gave outputs of shape {chances.shape} for {len(boards)} boards. "
                f"Name each output in the convention's classes, from draw, X and O."
            )
        return as_forecast(chances, players, self.convention)


class ModelAgent(BatchAgent):
    """Play by a model's outputs: one for each cell, or a value or outcome for each next board."""

    game: Game

    def __init__(
        self, outputs: Outputs, name: str, convention: Convention, game: Game, **options: Any
    ) -> None:
        looking = {key: options.pop(key) for key in ("style", "depth") if key in options}
        if convention.answer == "outcome":
            chooser = Chooser(ForeignEvaluator(Forecasting(outputs, convention), game), **looking)
            self.evaluator = chooser.evaluator
            self.style = chooser.style
            self.depth = chooser.depth
            give: Callable[[Array, Game, Generator], Array] = chooser.choose
        elif looking:
            raise NoughtsError("style and depth are for a model whose answer is an outcome.")
        else:
            give = _Playing(outputs, convention)
        super().__init__(give, name, **options)
        self.game = game
        self.full_convention = convention
        self.convention = convention.mapping()
        self.outputs = outputs


@dataclass(frozen=True)
class _Playing:
    outputs: Outputs
    convention: Convention

    def __call__(self, boards: Array, game: Game, rng: Generator) -> Array:
        if self.convention.answer == "value":
            return after_each_move(self.outputs, boards, self.convention, game, tie=FLOAT32_TIE)
        numbers = spread(finite(self.outputs(boards, movers(boards))), self.convention, game)
        return by_cell(numbers, legal_cells(boards, game), self.convention.answer, tie=FLOAT32_TIE)


def features(
    boards: Array, players: Array, convention: Convention, game: Game, shape: tuple[int, ...]
) -> Array:
    """Encode boards for a model whose input has this shape, which settles where the planes go."""
    size = game.cells * max(1, convention.width)
    if not is_numeric(convention) or math.prod(shape) != size:
        raise NoughtsError(
            f"The model takes {' by '.join(map(str, shape))} numbers, but the symbols "
            f"{convention.symbols} make {size} for {game}. Give other symbols, or game=."
        )
    codes = coded(in_view(boards, players, convention), convention, game)
    sides = [side for side in shape if side != 1]
    planes_first = convention.shape == "planes"
    if convention.width and len(sides) > 1 and sides[0] != sides[-1]:
        planes_first = sides[0] == convention.width and sides[-1] in (game.cols, game.cells)
    layout = convention.changed(
        {"shape": "planes" if planes_first else "flat", "symbols": convention.symbols}
    )
    return arranged(codes, layout, game).reshape(len(boards), *shape)

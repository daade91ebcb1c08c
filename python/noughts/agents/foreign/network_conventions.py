"""The conventions that the shapes of someone's network allow."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from noughts.agents.foreign.conventions import ONE_HOT, PLAIN, Convention
from noughts.agents.foreign.networks import Network, NetworkOutputs, move_widths
from noughts.agents.foreign.ranking import views
from noughts.base.errors import NoughtsError
from noughts.game.rules import Game

_NUMBERS = [(1, -1, 0), (-1, 1, 0), PLAIN, (2, 1, 0), (1, 0, -1), (1, 0, 2), (0, 1, 2), (1, 0, 0.5)]
# The codes to try, by the numbers that a model takes for each cell.
_CODES: dict[int, list[Any]] = {
    1: _NUMBERS,
    2: [ONE_HOT, (ONE_HOT[1], ONE_HOT[0], ONE_HOT[2])],
    3: list(itertools.permutations(((0, 1, 0), (0, 0, 1), (1, 0, 0)))),
}


def default_convention(network: Network, game: Game, changes: dict[str, Any]) -> Convention:
    """Fill in what a convention leaves out, from the shapes of the model's input and output."""
    convention = Convention(symbols=ONE_HOT)
    if "encode" in changes or network.takes(Convention(predict=changes.get("predict")), game):
        convention = Convention()
    if changes.get("answer") in ("cell", "column"):  # as in an environment: its best output
        changes = changes | {"answer": "scores"}
    convention = convention.changed(changes)
    outputs = NetworkOutputs(network, convention, game)
    empty = np.zeros((1, game.cells), np.int8), np.ones(1, np.int8)
    widths = [head.shape[1] for head in outputs.heads(*empty).values()]
    if "answer" not in changes:
        answer = "scores" if set(widths) & set(move_widths(game)) - {1, 3} else "outcome"
        single = 3 not in widths and "classes" not in changes
        convention = convention.changed(
            {"answer": "value" if answer == "outcome" and single else answer}
        )
    if convention.answer == "outcome" and widths == [1] and "classes" not in changes:
        convention = convention.changed({"classes": ("X",)})
    if convention.answer not in ("scores", "probabilities", "value", "outcome"):
        raise NoughtsError(
            f"A model's answer is scores, probabilities, value or outcome, "
            f"not {convention.answer!r}."
        )
    NetworkOutputs(network, convention, game)(*empty)
    return convention


def common_conventions(network: Network, game: Game) -> Iterator[Convention]:
    """Yield the conventions that the shapes of a model's input and output allow."""
    for width, codes in _CODES.items():
        if not network.takes(Convention(symbols=codes[0]), game):
            continue
        shapes = ["flat", "planes"] if width > 1 else ["flat"]
        for shape in shapes:
            start = default_convention(network, game, {"symbols": codes[0], "shape": shape})
            yield from _readings(start, codes)


def _readings(start: Convention, codes: list[Any]) -> Iterator[Convention]:
    orders = itertools.permutations(("draw", "X", "O")) if start.answer == "outcome" else [None]
    for classes in orders:
        yield from views(start, codes, classes=classes)
    if start.answer == "value":  # it may be the value to the other side, who moves next
        yield from views(start, codes, answer="outcome", classes=("O",))

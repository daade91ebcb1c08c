"""The conventions that are tried on a function."""

import itertools
from collections.abc import Iterator

from noughts.agents.foreign.conventions import NAMED, Convention, default_for
from noughts.game.rules import Game


def ways_to_show(language: str, game: Game) -> Iterator[Convention]:
    """Yield the common ways of showing a board, the commonest first."""
    default = default_for(language)
    if game.gravity:
        yield default.changed(NAMED["connectx"])
    labels = [tuple(range(first, first + game.cells)) for first in (1, 0)]
    empties = [None, " ", "", "-", "_", ".", *labels, *(tuple(map(str, one)) for one in labels), 0]
    numbers = [(1, 2, 0), (1, -1, 0), (1, 2, None), (1, -1, None), (1, 0, None), (1, 0, -1)]
    letters = [(*marks, empty) for marks in ("XO", "xo") for empty in empties]
    layouts: list[dict[str, object]] = [{}, {"shape": "grid"}, {"shape": "text"}]
    if language == "Python":
        layouts += [{"container": "list"}, {"container": "array", "shape": "grid"}]
        layouts += [{"container": "array"}]
        layouts += [{"container": one, "first_cell": 1} for one in ("padded", "dict")]
    for view, swap in (("fixed", False), ("mover", True), ("mover", False), ("fixed", True)):
        for (x, o, empty), layout in itertools.product(numbers + letters, layouts):
            one_letter = isinstance(x, str) and isinstance(empty, str) and len(empty) == 1
            if layout.get("shape") != "text" or one_letter:
                symbols = (o, x, empty) if swap else (x, o, empty)
                shown = default.changed({"symbols": symbols, "view": view, **layout})
                yield shown
                if game.gravity:  # without it, a board that is upside down is played as well
                    yield shown.changed({"origin": "bottom"})


def ways_to_answer(shown: Convention, game: Game) -> list[dict[str, object]]:
    """List the ways of reading an answer, as changes to a way of showing."""
    if shown.shape == "connectx":
        return [{}]
    own = shown.first_cell
    firsts = [own] if shown.container in ("padded", "dict") else [own, 1 - own]
    kinds = ["cell", "row_col"]
    if game.gravity:
        kinds.append("column")
    places = [{"answer": kind, "first_cell": first} for kind in kinds for first in firsts]
    picks = [own, own + 1, (own, own + 1), (own + 1, own + 2)]
    parts = [place | {"pick": pick} for pick in picks for place in places]
    return [*places, {"answer": "board"}, *parts, {"answer": "scores"}]

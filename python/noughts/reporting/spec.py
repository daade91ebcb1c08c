"""A figure as data, so that plotnine and ggplot2 draw the same one.

A `Call` names a function that both libraries have, such as `geom_col` or `aes`, with arguments that
both accept. Mappings hold column names only, so no user's text is ever evaluated.
"""

import io
import warnings
from collections import UserList
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from noughts.reporting.fonts import HOUSE_FONT, families_for

if TYPE_CHECKING:
    from plotnine import ggplot

# In inches. With text of 10 points, a figure this wide can be read on a phone and fits a page.
WIDTH = 5.5


@dataclass(frozen=True, eq=False)
class Call:
    """One call of a ggplot function. `labels="percent"` on a scale formats shares."""

    name: str
    arguments: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Figure:
    """`ggplot(data)` plus each of the parts. `size` is in inches, and `alt` describes it."""

    data: pd.DataFrame
    parts: list[Call]
    size: tuple[float, float] = (WIDTH, 3.6)
    alt: str = ""


def call(name: str, /, **arguments: Any) -> Call:
    """Describe a call, with Python's spelling of argument names (`legend_position`)."""
    return Call(name, arguments)


def aes(**columns: str) -> Call:
    """Map aesthetics to columns."""
    return Call("aes", columns)


def to_plotnine(figure: Figure) -> "ggplot":
    """Build the figure with plotnine."""
    from noughts.reporting.described import Described

    plot = Described(_literal(figure.data))
    plot.alt = figure.alt
    for part in figure.parts:
        plot += _evaluate(part)  # in place, as + would copy the whole plot each time
    settings: dict[str, Any] = {"figure_size": figure.size}
    if families := families_for(_words([figure.data, *figure.parts])):
        # plotnine would deal a plain list out, a family to a label, among as many labels.
        settings["text"] = call("element_text", family=UserList([HOUSE_FONT, *families]))
    sized: ggplot = plot + _evaluate(call("theme", **settings))
    return sized


def png_of(plot: "ggplot") -> tuple[bytes, dict[str, int]]:
    """Draw a figure at twice a screen's resolution. Gives the image, and the size to show it at."""
    image = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name in a script with no font
        plot.save(image, format="png", dpi=192, verbose=False, limitsize=False)
    width, height = plot.theme.getp("figure_size")
    return image.getvalue(), {"width": round(96 * width), "height": round(96 * height)}


def _words(value: object) -> str:
    """Run together all the text that a figure could show."""
    if isinstance(value, Call):
        return _words(list(value.arguments.values()))
    if isinstance(value, pd.DataFrame):
        return _words([list(one.unique()) for _, one in value.items() if one.dtype.kind == "O"])
    if isinstance(value, list):
        return "".join(map(_words, value))
    return value if isinstance(value, str) else ""


def _evaluate(value: Any) -> Any:
    import plotnine

    if not isinstance(value, Call):
        return _literal(value)
    arguments = {key: _evaluate(item) for key, item in value.arguments.items()}
    if isinstance(arguments.get("labels"), str):
        arguments["labels"] = lambda shares: [f"{100 * share:g}%" for share in shares]
    return getattr(plotnine, value.name)(**arguments)


def _literal(value: Any) -> Any:
    """Matplotlib reads text between dollar signs as mathematics, unless they are escaped."""
    if isinstance(value, str):
        return value.replace("$", r"\$")
    if not isinstance(value, pd.DataFrame):
        return value
    table = value.copy()
    for name, column in value.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            table[name] = column.cat.rename_categories(_literal)
        elif pd.api.types.is_string_dtype(column):
            table[name] = column.str.replace("$", r"\$")
    return table

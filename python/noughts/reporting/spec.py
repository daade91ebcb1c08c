"""A figure as data, so that plotnine and ggplot2 draw the same one.

A `Call` names a function that both libraries have, such as `geom_col` or `aes`, with arguments that
both accept. Mappings hold column names only, so no user's text is ever evaluated.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

if TYPE_CHECKING:
    from plotnine import ggplot


@dataclass(frozen=True, eq=False)
class Call:
    """One call of a ggplot function. `labels="percent"` on a scale formats shares."""

    name: str
    arguments: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Figure:
    """`ggplot(data)` plus each of the parts. `size` is in inches."""

    data: pd.DataFrame
    parts: list[Call]
    size: tuple[float, float] = (7.5, 4)


def call(name: str, /, **arguments: Any) -> Call:
    """Describe a call, with Python's spelling of argument names (`legend_position`)."""
    return Call(name, arguments)


def aes(**columns: str) -> Call:
    """Map aesthetics to columns."""
    return Call("aes", columns)


def to_plotnine(figure: Figure) -> "ggplot":
    """Build the figure with plotnine."""
    import plotnine

    plot = plotnine.ggplot(_literal(figure.data))
    for part in figure.parts:
        plot = plot + _evaluate(part)
    sized: ggplot = plot + _evaluate(call("theme", figure_size=figure.size))
    return sized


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

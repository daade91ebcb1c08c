"""Colours, labels and the theme that every figure shares."""

import textwrap
from collections.abc import Iterable

import pandas as pd

from noughts.reporting.spec import Call, call

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, SKY, PINK, YELLOW = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#56B4E9",
    "#CC79A7",
    "#E69F00",
)
INK, GREY, PAPER = "#222222", "#B8B8B8", "#F3F3F3"
SERIES = [BLUE, ORANGE, GREEN, PINK, SKY, YELLOW]
OUTCOMES = {"win": BLUE, "draw": GREY, "loss": ORANGE}
WINNERS = {"X wins": BLUE, "draw": GREY, "O wins": ORANGE}
WINNER_NAMES = ("draw", "X wins", "O wins")


def theme(**changes: object) -> list[Call]:
    """Give the house theme, with any changes."""
    blank = call("element_blank")
    settings = {
        "legend_position": "bottom",
        "panel_grid_minor": blank,
        "panel_spacing_x": 0.025,
        "strip_text": call("element_text", size=11),
        "plot_background": call("element_rect", fill="white", color="white"),
    }
    return [call("theme_minimal", base_size=11), call("theme", **(settings | changes))]


def percent_axis(axis: str, **arguments: object) -> Call:
    """Label an axis of shares as percentages."""
    return call(f"scale_{axis}_continuous", labels="percent", **arguments)


def palette(aesthetic: str, colours: dict[str, str]) -> Call:
    """Colour categories by name, with the legend in the same order."""
    return call(f"scale_{aesthetic}_manual", values=colours, breaks=list(colours))


def in_order(values: Iterable[object], *, reverse: bool = False) -> pd.Categorical:
    """Keep categories in the order that they first appear. A y axis reads down if reversed."""
    items = list(values)
    levels = list(dict.fromkeys(items))
    return pd.Categorical(items, levels[::-1] if reverse else levels)


def wrapped(names: Iterable[object], width: int = 24) -> list[str]:
    """Break long names over lines."""
    return [textwrap.fill(str(name), width) or str(name) for name in names]


def percent(share: float) -> str:
    """Write a share to one decimal. Only exactly none or all is written as 0.0% or 100.0%."""
    if pd.isna(share):
        return "–"
    if 1e-12 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 - 1e-12 else f"{100 * share:.1f}%"

"""A sweep's win rate against one of its settings."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from noughts.analysis.summaries import of_sweep, settings_of
from noughts.base.checks import normal_name
from noughts.reporting import look
from noughts.reporting.spec import WIDTH, Call, Figure, aes, call

# Settings whose largest value is this many times their smallest get a logarithmic axis.
WIDE_RANGE = 30
MOST_BREAKS = 6


def figures_of(sweep: pd.DataFrame) -> dict[str, Callable[[], Figure]]:
    """Give a figure for each setting that varies, by its name. `sweep` may be its summary."""
    return {normal_name(_name(key)): partial(by_setting, sweep, key) for key in _varied(sweep)}


def by_setting(sweep: pd.DataFrame, setting: str) -> Figure:
    """Show the mean win rate over the seeds, and its interval, for each value of a setting."""
    means = of_sweep(sweep) if "seed" in sweep else sweep.reset_index(drop=True)
    values, others = means[setting], [key for key in _varied(sweep) if key != setting]
    numeric = values.dtype.kind in "iuf" and bool(values.notna().all())
    table = _in_series(means, setting, others).assign(
        value=values.astype(float) if numeric else look.in_order(values.map(str))
    )
    series = list(table["series"].cat.categories)
    known = table.dropna(subset="win_low")
    apart = {} if numeric else {"position": call("position_dodge", width=0.4)}
    bounds = aes(ymin="win_low", ymax="win_high", **{"fill" if numeric else "color": "series"})
    interval = (
        call("geom_ribbon", data=known, mapping=bounds, alpha=0.2, show_legend=False)
        if numeric
        else call("geom_linerange", data=known, mapping=bounds, size=0.8, **apart)
    )
    colours = dict(zip(series, look.SERIES * len(series), strict=False))
    seeds = "/".join(map(str, sorted(set(means["n_seeds"]))))
    about = f"Mean of {seeds} seeds, with 95% intervals" if len(known) else "One seed"
    parts = [
        aes(x="value"),
        *([interval] if len(known) else []),
        *([call("geom_line", mapping=aes(y="win", color="series"), size=0.8)] if numeric else []),
        call("geom_point", mapping=aes(y="win", color="series"), size=2.5, **apart),
        call("facet_wrap", facets="panel", ncol=2),
        look.palette("color", colours),
        *([look.palette("fill", colours), _axis(table["value"])] if numeric else []),
        look.percent_axis("y"),
        look.labs(title=about, x=_name(setting), y="Wins against random", color=""),
        call("guides", color=call("guide_legend", ncol=3 if max(map(len, series)) < 14 else 2)),
        *look.theme(legend_position="bottom" if len(series) > 1 else "none", panel_spacing_x=0.05),
    ]
    rows = (table["panel"].nunique() + 1) // 2
    return Figure(table, parts, (WIDTH, 1.5 + 2 * rows + 0.12 * len(series)))


def _varied(sweep: pd.DataFrame) -> list[str]:
    return [key for key in settings_of(sweep) if sweep[key].nunique(dropna=False) > 1]


def _name(column: str) -> str:
    return column.removesuffix("_setting")


def _in_series(means: pd.DataFrame, setting: str, others: list[str]) -> pd.DataFrame:
    """Tell apart by colour what else varies, or by panel once the colours run out."""
    rows = means.to_dict("records")
    rest = [", ".join(f"{_name(key)}={row[key]}" for key in others) for row in rows]
    # An agent's name may follow the setting, and is a series only where a run has several.
    several = means.duplicated([setting, *others, "seat"]).any()
    agents = [str(row["agent"]) if several else "" for row in rows]
    series = [", ".join(filter(None, pair)) for pair in zip(agents, rest, strict=True)]
    panels = [f"as {row['seat']}" for row in rows]
    if len(set(series)) > len(look.SERIES) or (several and others):
        series = agents
        panels = ["\n".join([*look.wrapped([a], 26), b]) for a, b in zip(rest, panels, strict=True)]
    return means[["win", "win_low", "win_high"]].assign(
        series=look.in_order(name or "mean" for name in series), panel=look.in_order(panels)
    )


def _axis(values: pd.Series) -> Call:
    tried = sorted(set(values))
    wide = tried[0] > 0 and tried[-1] >= WIDE_RANGE * tried[0]
    marks = {"breaks": tried, "labels": [f"{value:g}" for value in tried]}
    few = len(tried) <= MOST_BREAKS and (wide or min(pd.Series(tried).diff()[1:]) * 6 >= tried[-1])
    scale = "scale_x_log10" if wide else "scale_x_continuous"
    return call(scale, expand=[0.1, 0], **(marks if few else {}))

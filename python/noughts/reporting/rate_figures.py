"""Figures of win rates, from the tables that evaluations and tournaments give."""

import numpy as np
import pandas as pd

from noughts.analysis.statistics import likely_range
from noughts.analysis.tournament import Tournament
from noughts.reporting import look
from noughts.reporting.spec import WIDTH, Call, Figure, aes, call

FEW_GAMES = 200
TALLEST_STACKED = 3.2  # inches a seat; past that, the seats go side by side
MOST_LABELLED = 10  # agents whose pairings have room for a number


def win_rates(rates: pd.DataFrame) -> Figure:
    """Show each agent's wins, draws and losses in either seat."""
    wide = _by_agent(rates)
    ends = np.column_stack([np.zeros(len(wide)), wide[list(look.OUTCOMES)].cumsum(axis=1)])
    bars = pd.concat(
        wide[["agent", "seat"]].assign(
            outcome=outcome, share=wide[outcome], middle=(ends[:, index] + ends[:, index + 1]) / 2
        )
        for index, outcome in enumerate(look.OUTCOMES)
    ).reset_index(drop=True)
    bars["outcome"] = look.in_order(bars["outcome"])
    room = 0.15 if _stacked(wide) else 0.33
    bars["label"] = [look.percent(share) if share > room else "" for share in bars["share"]]
    sampled = (wide["method"] != "exact").any()
    # An interval lies under its bar, clear of the label.
    below = call("position_nudge", y=-0.42)
    parts = [
        call(
            "geom_tile",
            mapping=aes(x="middle", y="agent", width="share", fill="outcome"),
            height=0.64 if sampled else 0.78,
        ),
        call(
            "geom_text",
            mapping=aes(x="middle", y="agent", label="label", color="outcome", group="outcome"),
            size=look.TEXT,
            show_legend=False,
        ),
        *_intervals(wide, "win", position=below),
        _seats(wide),
        look.palette("fill", look.OUTCOMES),
        look.palette("color", {"win": "white", "draw": look.INK, "loss": "white"}),
        _share_axis(wide),
        look.labs(x=_against(rates) + _method(rates, "sampled wins"), y="", fill=""),
        *look.theme(panel_grid_major_y=call("element_blank")),
    ]
    return Figure(bars, parts, _in_seats(wide, 0.33 if sampled else 0.26))


def noise(rates: pd.DataFrame, sample: pd.DataFrame | None = None) -> Figure:
    """Show each win rate, the range that 200 games could suggest, and one real sample of them."""
    table = _by_agent(rates)
    table["low"], table["high"] = likely_range(table["win"].to_numpy(), FEW_GAMES)
    truth = "true rate" if (rates["method"] == "exact").all() else "estimated rate"
    points = [table[["agent", "seat", "win"]].assign(what=truth)]
    if sample is not None:
        points.append(_by_agent(sample)[["agent", "seat", "win"]].assign(what="one run of 200"))
    marks = pd.concat(points, ignore_index=True)
    marks["what"] = look.in_order(marks["what"])
    parts = [
        call(
            "geom_segment",
            mapping=aes(x="low", xend="high", y="agent", yend="agent"),
            size=4,
            color="#CFE3F0",
        ),
        call(
            "geom_point",
            data=marks,
            mapping=aes(x="win", y="agent", color="what", shape="what"),
            size=2.5,
        ),
        _seats(table),
        look.palette("color", dict(zip(marks["what"].cat.categories, look.SERIES, strict=False))),
        _share_axis(table),
        look.labs(x="Wins. A band holds 95% of runs of 200 games", y="", color="", shape=""),
        *look.theme(),
    ]
    return Figure(table, parts, _in_seats(table))


def seeds(sweep: pd.DataFrame) -> Figure:
    """Show how win rates vary with the training seed."""
    table = _labelled(sweep, look.wrapped(sweep_names(sweep), 24))
    parts = [
        *_intervals(table, "win"),
        call("geom_point", mapping=aes(x="win", y="agent"), color=look.BLUE, alpha=0.55, size=3),
        _seats(table),
        _share_axis(table),
        look.labs(x=f"Wins against random, by seed{_method(sweep)}", y=""),
        *look.theme(),
    ]
    return Figure(table, parts, _in_seats(table))


def sweep_names(sweep: pd.DataFrame) -> list[str]:
    """Name each row of a sweep by its agent and the settings that vary."""
    settings = sweep.columns[list(sweep).index("seed") + 1 : list(sweep).index("agent")]
    varied = [
        (key, key.removesuffix("_setting"))
        for key in settings
        if sweep[key].nunique(dropna=False) > 1
    ]
    return [
        ", ".join([str(row["agent"]), *(f"{name}={row[key]}" for key, name in varied)])
        for row in sweep.to_dict("records")
    ]


def difference(gaps: pd.DataFrame) -> Figure:
    """Show the difference between two agents in each seat."""
    first = gaps.iloc[0]
    table = gaps.assign(agent=look.in_order("as " + gaps["seat"], reverse=True))
    label = f"{first['measure']} of {first['agent']} less that of {first['other']}{_method(gaps)}"
    parts = [
        call("geom_vline", xintercept=0, color=look.GREY),
        *_intervals(table, "difference"),
        call("geom_point", mapping=aes(x="difference", y="agent"), color=look.BLUE, size=3),
        look.percent_axis("x"),
        look.labs(x=label, y=""),
        *look.theme(),
    ]
    return Figure(table, parts, (WIDTH, 2.1))


def standings(league: Tournament) -> Figure:
    """Show each agent's mean score, and its score against the best reply to it."""
    table = league.standings
    table = table.assign(agent=look.in_order(look.wrapped(table["agent"]), reverse=True))
    kinds = {"score": "in this tournament", "worst_score": "against best reply"}
    points = table.melt("agent", list(kinds), "kind", "points").dropna()
    points["kind"] = look.in_order(points["kind"].map(kinds))
    parts = [
        call("geom_point", mapping=aes(x="points", y="agent", color="kind", shape="kind"), size=3),
        *_intervals(table, "score"),
        look.palette("color", dict(zip(points["kind"].cat.categories, look.SERIES, strict=False))),
        look.percent_axis("x", limits=[0, 1]),
        look.labs(x=f"Mean score, where a draw is half{_method(table)}", y="", color="", shape=""),
        *look.theme(),
    ]
    return Figure(points, parts, (WIDTH, 1.5 + _height(table, 0.26)))


def head_to_head(league: Tournament) -> Figure:
    """Show X's score in every pairing."""
    order, matches = list(league.standings["agent"]), league.matches
    table = matches.assign(score=matches["x_win"] + matches["draw"] / 2)
    rough = np.where(table["method"] == "exact", "", "≈")
    labelled = len(order) <= MOST_LABELLED
    table["label"] = rough + table["score"].map(lambda score: look.percent(score, 0)[:-1])
    labels = dict(zip(order, look.wrapped(order), strict=True))
    for seat, names in (("x", order[::-1]), ("o", order)):
        table[seat] = pd.Categorical(table[seat].map(labels), [labels[name] for name in names])
    key = (" (≈ is an estimate)" if labelled else " (some sampled)") * bool((rough == "≈").any())
    numbers = call(
        "geom_text", mapping=aes(label="label", group="method"), size=look.TEXT, color=look.INK
    )
    parts = [
        aes(x="o", y="x"),
        call("geom_tile", mapping=aes(fill="score"), color="white", size=1),
        *([numbers] if labelled else []),
        call(
            "scale_fill_gradient2",
            low="#EE9455",
            mid="#F3F3F3",
            high="#4FA3D6",
            midpoint=0.5,
            limits=[0, 1],
            breaks=[0, 0.5, 1],
            labels="percent",
        ),
        look.labs(title=f"X's score in per cent{key}", x="as O", y="as X", fill=""),
        *look.theme(
            legend_position="none" if labelled else "bottom",
            panel_grid_major=call("element_blank"),
            axis_text_x=call("element_text", angle=40 if labelled else 90, ha="right"),
        ),
    ]
    return Figure(table, parts, (WIDTH, 1.9 + _height(league.standings, 0.3 if labelled else 0.2)))


def mistake_rate(rates: pd.DataFrame) -> Figure:
    """Show results against a perfect player, by that player's `mistake_rate`."""
    table = pd.concat(
        rates[["agent", "mistake_rate"]].assign(
            seat="as " + rates["seat"],
            outcome=outcome,
            share=rates[outcome],
            low=rates[f"{outcome}_low"],
            high=rates[f"{outcome}_high"],
        )
        for outcome in look.OUTCOMES
    ).reset_index(drop=True)
    table = table.assign(**{key: look.in_order(table[key]) for key in ("seat", "outcome")})
    parts = [
        aes(x="mistake_rate"),
        call(
            "geom_ribbon",
            mapping=aes(ymin="low", ymax="high", fill="outcome"),
            alpha=0.25,
            show_legend=False,
        ),
        call("geom_line", mapping=aes(y="share", color="outcome"), size=1),
        call("facet_wrap", facets="seat"),
        look.palette("color", look.OUTCOMES),
        look.palette("fill", look.OUTCOMES),
        look.percent_axis("x", breaks=[0, 0.5, 1]),
        look.percent_axis("y", limits=[0, 1]),
        look.labs(
            title=f"{rates['agent'].iloc[0]} against perfect play mixed with random",
            x=f"Share of its moves that are random{_method(rates)}",
            y="",
            color="",
        ),
        *look.theme(panel_spacing_x=0.05),
    ]
    return Figure(table, parts, (WIDTH, 3.4))


def _by_agent(rates: pd.DataFrame) -> pd.DataFrame:
    names = rates["agent"]
    if rates["opponent"].nunique() > 1:
        names = names + " against " + rates["opponent"]
    # Joined results may share a name. The second in either seat is the second agent's.
    copies = rates.groupby([names.to_numpy(), rates["seat"].to_numpy()]).cumcount()
    rows = list(zip(names, copies, strict=True))
    agents = list(dict.fromkeys(rows))
    labels = dict(zip(agents, look.numbered(name for name, _ in agents), strict=True))
    return _labelled(rates, look.wrapped(labels[row] for row in rows))


def _labelled(rates: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    return rates.reset_index(drop=True).assign(
        agent=look.in_order(names, reverse=True), seat=look.in_order("as " + rates["seat"])
    )


def _intervals(table: pd.DataFrame, column: str, **more: object) -> list[Call]:
    sampled = table[table["method"] != "exact"]
    mapping = aes(x=f"{column}_low", xend=f"{column}_high", y="agent", yend="agent")
    lines = call("geom_segment", data=sampled, mapping=mapping, size=0.8, **more)
    return [lines] if len(sampled) else []


def _against(rates: pd.DataFrame) -> str:
    one = rates["opponent"].nunique() == 1
    return f"Games against {rates['opponent'].iloc[0]}" if one else "Games"


def _method(table: pd.DataFrame, what: str = "sampled rates") -> str:
    methods = set(table["method"]) - {"exact"}
    if "bounded" in methods:
        return f" (lines are {'95% intervals or ' * ('sampled' in methods)}certain limits)"
    return f" ({what} have 95% intervals)" if methods else " (exact)"


def _stacked(table: pd.DataFrame) -> bool:
    return _height(table, 0.26) <= TALLEST_STACKED


def _seats(table: pd.DataFrame) -> Call:
    return call("facet_wrap", facets="seat", ncol=1 if _stacked(table) else 2)


def _share_axis(table: pd.DataFrame) -> Call:
    """Side by side, the panels have room for only three labels."""
    if _stacked(table):
        return look.percent_axis("x")
    return look.percent_axis("x", breaks=[0, 0.5, 1], limits=[-1e-9, 1 + 1e-9], expand=[0.1, 0])


def _in_seats(table: pd.DataFrame, row: float = 0.24) -> tuple[float, float]:
    panels = table["seat"].nunique() if _stacked(table) else 1
    return WIDTH, 1.3 + panels * (0.35 + _height(table, row))


def _height(table: pd.DataFrame, row: float) -> float:
    """Give the inches that the agents' rows take, where a name may have several lines."""
    names = [name if "\n" in name else look.wrapped([name])[0] for name in table["agent"].unique()]
    return len(names) * max(row, *(0.08 + 0.16 * len(name.splitlines()) for name in names))

"""Figures of win rates, from the tables that evaluations and tournaments give."""

import numpy as np
import pandas as pd

from noughts.analysis.statistics import likely_range
from noughts.analysis.tournament import Tournament
from noughts.reporting import look
from noughts.reporting.spec import Call, Figure, aes, call

FEW_GAMES = 200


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
    bars["label"] = [look.percent(share) if share > 0.125 else "" for share in bars["share"]]
    parts = [
        call(
            "geom_tile",
            mapping=aes(x="middle", y="agent", width="share", fill="outcome"),
            height=0.72,
        ),
        call(
            "geom_text",
            mapping=aes(x="middle", y="agent", label="label", color="outcome"),
            size=8,
            show_legend=False,
        ),
        *_intervals(wide, "win"),
        call("facet_wrap", facets="seat"),
        look.palette("fill", look.OUTCOMES),
        look.palette("color", {"win": "white", "draw": look.INK, "loss": "white"}),
        look.percent_axis("x"),
        call("labs", x=_against(rates) + _method(rates), y="", fill=""),
        *look.theme(panel_grid_major_y=call("element_blank")),
    ]
    return Figure(bars, parts, _tall(wide))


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
        call("facet_wrap", facets="seat"),
        look.palette("color", dict(zip(marks["what"].cat.categories, look.SERIES, strict=False))),
        look.percent_axis("x"),
        call(
            "labs",
            x="Win rate. The band holds 95% of all runs of 200 games.",
            y="",
            color="",
            shape="",
        ),
        *look.theme(),
    ]
    return Figure(table, parts, _tall(table))


def seeds(sweep: pd.DataFrame) -> Figure:
    """Show how win rates vary with the training seed."""
    settings = list(sweep.columns[list(sweep).index("seed") + 1 : list(sweep).index("agent")])
    names = [
        ", ".join([str(row["agent"]), *(f"{key}={row[key]}" for key in settings)])
        for row in sweep.to_dict("records")
    ]
    table = _by_agent(sweep.assign(agent=names, opponent="random"))
    parts = [
        *_intervals(table, "win"),
        call("geom_point", mapping=aes(x="win", y="agent"), color=look.BLUE, alpha=0.55, size=3),
        call("facet_wrap", facets="seat"),
        look.percent_axis("x"),
        call("labs", x=f"Wins against random, a point for each seed{_method(sweep)}", y=""),
        *look.theme(),
    ]
    return Figure(table, parts, _tall(table))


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
        call("labs", x=label, y=""),
        *look.theme(),
    ]
    return Figure(table, parts, (7.5, 2))


def standings(league: Tournament) -> Figure:
    """Show each agent's mean score, and its score against the best reply to it."""
    table = league.standings
    table = table.assign(agent=look.in_order(look.wrapped(table["agent"]), reverse=True))
    kinds = {"score": "in this tournament", "worst_score": "against its best reply"}
    points = table.melt("agent", list(kinds), "kind", "points").dropna()
    points["kind"] = look.in_order(points["kind"].map(kinds))
    parts = [
        call("geom_point", mapping=aes(x="points", y="agent", color="kind", shape="kind"), size=3),
        *_intervals(table, "score"),
        look.palette("color", dict(zip(points["kind"].cat.categories, look.SERIES, strict=False))),
        look.percent_axis("x", limits=[0, 1]),
        call(
            "labs", x=f"Mean score, where a draw is half{_method(table)}", y="", color="", shape=""
        ),
        *look.theme(),
    ]
    return Figure(points, parts, _tall(table))


def head_to_head(league: Tournament) -> Figure:
    """Show X's score in every pairing."""
    order, matches = list(league.standings["agent"]), league.matches
    table = matches.assign(score=matches["x_win"] + matches["draw"] / 2)
    rough = np.where(table["method"] == "exact", "", "≈")
    table["label"] = rough + (100 * table["score"]).map("{:.0f}".format)
    for seat, names in (("x", order[::-1]), ("o", order)):
        table[seat] = pd.Categorical(look.wrapped(table[seat]), look.wrapped(names))
    key = " (≈ is sampled)" * bool((rough == "≈").any())
    parts = [
        aes(x="o", y="x"),
        call("geom_tile", mapping=aes(fill="score"), color="white", size=1),
        call("geom_text", mapping=aes(label="label"), size=9, color=look.INK),
        call(
            "scale_fill_gradient2",
            low="#EE9455",
            mid="#F3F3F3",
            high="#4FA3D6",
            midpoint=0.5,
            limits=[0, 1],
        ),
        call("labs", title=f"X's score in per cent{key}", x="as O", y="as X"),
        *look.theme(
            legend_position="none",
            panel_grid_major=call("element_blank"),
            axis_text_x=call("element_text", angle=30, ha="right"),
        ),
    ]
    return Figure(table, parts, (7.5, 2 + 0.4 * len(order)))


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
        look.percent_axis("x"),
        look.percent_axis("y", limits=[0, 1]),
        call(
            "labs",
            title=f"{rates['agent'].iloc[0]} against a perfect player that slips",
            x=f"Share of the perfect player's moves that are random{_method(rates)}",
            y="",
            color="",
        ),
        *look.theme(),
    ]
    return Figure(table, parts, (7.5, 3.6))


def _by_agent(rates: pd.DataFrame) -> pd.DataFrame:
    names = rates["agent"]
    if rates["opponent"].nunique() > 1:
        names = names + " against " + rates["opponent"]
    return rates.reset_index(drop=True).assign(
        agent=look.in_order(look.wrapped(names), reverse=True),
        seat=look.in_order("as " + rates["seat"]),
    )


def _intervals(table: pd.DataFrame, column: str) -> list[Call]:
    sampled = table[table["method"] != "exact"]
    mapping = aes(x=f"{column}_low", xend=f"{column}_high", y="agent", yend="agent")
    return [call("geom_segment", data=sampled, mapping=mapping, size=0.8)] if len(sampled) else []


def _against(rates: pd.DataFrame) -> str:
    one = rates["opponent"].nunique() == 1
    return f"Games against {rates['opponent'].iloc[0]}" if one else "Games"


def _method(table: pd.DataFrame) -> str:
    return " (exact)" if (table["method"] == "exact").all() else " (with 95% intervals if sampled)"


def _tall(table: pd.DataFrame) -> tuple[float, float]:
    lines = max(str(name).count("\n") for name in table["agent"]) + 1
    return 7.5, 1.5 + (0.22 + 0.14 * lines) * table["agent"].nunique()

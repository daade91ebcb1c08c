"""Figures of the learners: learning curves, and the minimax-score models and their data."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from noughts.agents.base import Agent
from noughts.agents.learned import Learned
from noughts.base.errors import NoughtsError
from noughts.game.rules import Game
from noughts.learning.datasets import score_features
from noughts.learning.sklearn.score_models import SCORES, ScoreModel, fit_by_leaves, score_rows
from noughts.reporting import look
from noughts.reporting.spec import WIDTH, Figure, aes, call

CURVE_COLUMNS = {"step", "unit", "seat", "win", "loss", "worst_loss", "method"}
MOST_DRAWN_LEAVES = 32
MOST_POINTS = 6000
LEAF_LIMITS = 16

_RATES = {
    "win": ("wins against {}", look.BLUE),
    "loss": ("losses against {}", look.ORANGE),
    "worst_loss": ("losses against the best reply", look.PINK),
    "mistake_rate": ("mistakes in the quiz, in both seats", look.GREEN),
}
_TREES = {"tree_regressor": "Regressor: R²", "tree_classifier": "Classifier: accuracy"}


def figures_of(agent: Agent) -> dict[str, Callable[[], Figure]]:
    """Offer, by name, the figures that an agent has because of how it was trained."""
    kinds: dict[str, Callable[[], Figure]] = {}
    if isinstance(agent, Learned) and (curve := agent.curve) is not None:
        kinds["learning_curve"] = lambda: learning_curve(curve)
    if isinstance(agent, ScoreModel):
        if hasattr(agent.model, "tree_"):
            kinds["tree"] = lambda: tree_drawing(agent)
            kinds["leaves"] = lambda: leaves_curve(_leaves_table(agent))
        kinds["pca"] = lambda: pca_plot(agent.game)
    return kinds


def learning_curve(curve: pd.DataFrame) -> Figure:
    """Show wins and losses in each seat as training went on. A `seed` column parts several runs."""
    if not isinstance(curve, pd.DataFrame) or curve.empty or not set(curve) >= CURVE_COLUMNS:
        raise NoughtsError("This is not a learning curve. Pass the .curve of a trained agent.")
    lines = [_rate(curve, rate) for rate in _RATES if rate in curve]
    table = pd.concat(lines, ignore_index=True).dropna()
    colours = dict(zip(table["rate"], table["colour"], strict=True))
    unit = f"{curve['unit'].iloc[0].capitalize()}s"
    exact = (curve["method"] == "exact").all() and "mistake_rate" not in curve
    if table["step"].max() >= 100_000:
        table["step"], unit = table["step"] / 1000, f"{unit}, in thousands"
    band = aes(x="step", ymin="low", ymax="high", fill="rate", group="line")
    bands = [call("geom_ribbon", mapping=band, alpha=0.2), look.palette("fill", colours)]
    parts = [
        *([] if exact else bands),
        call("geom_line", mapping=aes(x="step", y="share", color="rate", group="line"), size=0.7),
        call("facet_wrap", facets="seat"),
        look.palette("color", colours),
        call("scale_x_sqrt", breaks=_breaks(table["step"].max())),  # most is learned early
        look.percent_axis("y", limits=[0, 1]),
        call("labs", x=unit, y="Exact rate" if exact else "Rate, with 95% interval"),
        *look.theme(
            legend_title=call("element_blank"), legend_direction="vertical", panel_spacing_x=0.06
        ),
    ]
    return Figure(table, parts, (WIDTH, 3.9))


def leaves_curve(fits: pd.DataFrame) -> Figure:
    """Show how the two trees fit as they may grow more leaves, from `fit_by_leaves`."""
    table = fits.assign(
        fit=fits["r2"].where(fits["model"] == "tree_regressor", fits["accuracy"]),
        model=look.in_order(fits["model"].map(_TREES)),
    )
    colours = dict(zip(fits["data"].unique(), look.SERIES, strict=False))
    parts = [
        call("geom_line", mapping=aes(x="leaves", y="fit", color="data"), size=0.9),
        call("facet_wrap", facets="model"),
        look.palette("color", colours),
        call("labs", x="Most leaves allowed", y="", color=""),
        *look.theme(),
    ]
    return Figure(table[["model", "leaves", "data", "fit"]], parts, (WIDTH, 3.2))


def tree_drawing(agent: ScoreModel) -> Figure:
    """Draw a small tree from left to right, with its questions and each leaf's mean score."""
    leaves = agent.model.get_n_leaves()
    if leaves > MOST_DRAWN_LEAVES:
        raise NoughtsError(
            f"A tree of {leaves:,} leaves is too large to draw. "
            f"Train it with max_leaf_nodes={MOST_DRAWN_LEAVES} or fewer."
        )
    nodes = _tree_nodes(agent)
    edges = nodes.dropna()
    lines = [("from_x", "from_y", "from_x", "y"), ("from_x", "y", "x", "y")]
    blank = call("element_blank")
    parts = [
        *(
            call("geom_segment", data=edges, mapping=aes(x=a, y=b, xend=c, yend=d), color=look.GREY)
            for a, b, c, d in lines
        ),
        call(
            "geom_text", data=edges, mapping=aes(x="answer_x", y="answer_y", label="answer"), size=9
        ),
        call("geom_label", mapping=aes(x="x", y="y", label="label", fill="score"), size=9),
        call("scale_fill_gradient2", low="#F0A875", high="#8CC4E8", midpoint=0, limits=[-100, 100]),
        call("scale_x_continuous", expand=[0.09, 0]),
        call("labs", x="", y="", fill="Mean score for the last mover"),
        *look.theme(axis_text=blank, panel_grid_major=blank),
    ]
    return Figure(nodes, parts, (WIDTH, 1.4 + 0.34 * leaves))


def pca_plot(game: Game) -> Figure:
    """Place the scores data set's rows on their first two principal components."""
    from sklearn.decomposition import PCA

    boards, points = score_rows(game)
    components = PCA(2, svd_solver="full")
    places = components.fit_transform(score_features(boards))
    names = pd.Series(points).map(dict(zip(SCORES, ("loss", "draw", "win"), strict=True)))
    table = pd.DataFrame(places, columns=["first", "second"])
    table["result"] = pd.Categorical(names, list(look.OUTCOMES))
    x, y = (f"{share:.1%} of the variance" for share in components.explained_variance_ratio_)
    parts = [
        call("geom_point", mapping=aes(x="first", y="second", color="result"), size=0.5, alpha=0.5),
        call("facet_wrap", facets="result"),
        call("coord_fixed"),
        look.palette("color", look.OUTCOMES | {"draw": "#777777"}),
        call("labs", x=f"First component, {x}", y=f"Second,\n{y}"),
        *look.theme(legend_position="none"),
    ]
    return Figure(table.iloc[:: -(-len(table) // MOST_POINTS)], parts, (WIDTH, 2.6))


def _rate(curve: pd.DataFrame, rate: str) -> pd.DataFrame:
    opponent = curve["opponent"].iloc[0] if "opponent" in curve else "random"
    columns = {
        "step": curve["step"],
        "seat": "As " + curve["seat"],
        "rate": _RATES[rate][0].format(opponent),
        "colour": _RATES[rate][1],
        "line": rate + curve["seed"].astype(str) if "seed" in curve else rate,
        "share": curve[rate],
        "low": curve.get(f"{rate}_low", curve[rate]),
        "high": curve.get(f"{rate}_high", curve[rate]),
    }
    return pd.DataFrame(columns).astype({"seat": pd.CategoricalDtype(["As X", "As O"])})


def _breaks(last: float) -> list[float]:
    """Give round numbers that lie about evenly on a square-root scale."""
    return sorted({0.0, last, *(max(1.0, float(f"{last * share:.1g}")) for share in (0.1, 0.4))})


def _leaves_table(agent: ScoreModel) -> pd.DataFrame:
    most = max(4, len(score_rows(agent.game)[0]) // 2)
    limits = np.unique(np.linspace(2, most, LEAF_LIMITS).astype(int)).tolist()
    return fit_by_leaves(agent.game, limits, agent.settings["test"], agent.settings["seed"])


def _tree_nodes(agent: ScoreModel) -> pd.DataFrame:
    """Give each leaf a row of its own, and put each question midway between its answers."""
    tree, game = agent.model.tree_, agent.game
    means = tree.value[:, 0] @ getattr(agent.model, "classes_", np.ones(1))
    rows: dict[int, dict[str, Any]] = {}

    def place(node: int, depth: int) -> float:
        answers = {"yes": tree.children_right[node], "no": tree.children_left[node]}
        if answers["no"] < 0:
            y = -float(sum(row["leaf"] for row in rows.values()))
            label = f"{round(means[node]):+d} ({tree.n_node_samples[node]:,})"
        else:
            y = float(np.mean([place(child, depth + 1) for child in answers.values()]))
            side, cell = divmod(tree.feature[node], game.cells)
            label = f"{('own', 'their')[side]} {game.names[cell]}?"
            for answer, child in answers.items():
                rows[child] |= {"from_x": depth, "from_y": y, "answer": answer}
        leaf = answers["no"] < 0
        rows[node] = {"x": depth, "y": y, "label": label, "score": means[node], "leaf": leaf}
        return y

    place(0, 0)
    nodes = pd.DataFrame(rows.values()).reindex(columns=[*rows[0], "from_x", "from_y", "answer"])
    outward = np.where(nodes["answer"] == "yes", 0.28, -0.28)
    return nodes.assign(answer_x=nodes["x"] - 0.65, answer_y=nodes["y"] + outward)

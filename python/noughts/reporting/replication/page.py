"""Running every section, and filling in the page."""

from collections import Counter
from pathlib import Path

import pandas as pd

from noughts.base.progress import progress
from noughts.reporting.pages import render_template
from noughts.reporting.replication import (
    eight_classifiers,
    keras_evaluator,
    minimax_scores,
    q_learning,
    rules_and_search,
)
from noughts.reporting.replication.claims import FAILS, HOLDS, PARTLY, Effort, Section

ARTICLES = {
    "evaluator": ("A Keras evaluator in R", keras_evaluator.section),
    "rules": ("Rules, search and two networks", rules_and_search.section),
    "classifiers": ("Eight classifiers", eight_classifiers.section),
    "scores": ("Learning minimax scores", minimax_scores.section),
    "q": ("Q-learning", q_learning.section),
}

FULL = Effort({"evaluator": 10, "q": 5, "mlp_regressor": 2, "other": 3})
# Every step of the full report, each cut short. Its verdicts on trained models mean nothing.
QUICK = Effort(
    {"other": 1},
    {
        "evaluator": {"epochs": 1},
        "self_play": {"generations": 2, "n_games": 200, "steps": 20},
        "predict_win": {"epochs": 50},
        "imitation": {"positions": 100, "epochs": 20},
        "classifiers": {"n_games": 150},
        "random_forest": {"n_estimators": 5},
        "gradient_boosting": {"n_estimators": 5},
        "ada_boost": {"n_estimators": 5},
        "mlp_regressor": {"max_iter": 5},
        "mlp_classifier": {"max_iter": 5},
        "q": {"episodes": 20_000},
    },
    n_games=100,
)


def measure(effort: Effort) -> dict[str, Section]:
    """Train and judge everything that the page reports."""
    sections = {}
    with progress("Replicating the articles", len(ARTICLES)) as advance:
        for key, (title, section) in ARTICLES.items():
            sections[key] = {"title": title} | section(effort)
            advance(1)
    return sections


def write_page(sections: dict[str, Section], effort: Effort, out: Path) -> Path:
    """Render the measurements with Quarto."""
    counts = {
        section["title"]: Counter(claim.verdict for claim in section["claims"])
        for section in sections.values()
    }
    summary = pd.DataFrame(
        {"Article": title} | {verdict: count[verdict] for verdict in (HOLDS, PARTLY, FAILS)}
        for title, count in counts.items()
    )
    values = {"summary": summary, "quick": bool(effort.changes), "seeds": effort.seeds}
    return render_template("replication.qmd", {**sections, **values}, out)

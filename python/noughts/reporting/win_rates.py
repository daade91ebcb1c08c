"""The win-rate report: a study laid out as the tables and figures of reports/win-rates.qmd."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from noughts.agents.tables import MOST_SMALL_CELLS
from noughts.analysis.audit import Audit
from noughts.analysis.statistics import likely_range
from noughts.analysis.tournament import Tournament
from noughts.learning.evaluator import Evaluator
from noughts.reporting import board_figures, game_figures, network_figures, rate_figures
from noughts.reporting.look import percent
from noughts.reporting.pages import Markup, render_template
from noughts.reporting.playable import playable_tables
from noughts.reporting.study import Study

Row = Mapping[Any, Any]


def write_report(found: Study, sweep: pd.DataFrame | None, title: str, out: Path) -> Path:
    """Render the report."""
    game, small = found.trial.game, found.trial.game.cells <= MOST_SMALL_CELLS
    leader = found.rates[found.rates["agent"] == found.leader.name]
    values: dict[str, object] = {
        "game": game,
        "seed": found.trial.seed,
        "n_agents": len(found.agents),
        "methods": set(found.rates["method"]),
        "n_games": found.rates["n_games"].max(),
        "leader": {"name": found.leader.name}
        | {row["seat"]: _outcomes(row) for row in leader.to_dict("records")},
        "rates_figure": rate_figures.win_rates(found.rates),
        "rates_table": _rates_table(found.rates),
        "noise": _noise(found),
        "league": None if found.league is None else _league(found.league),
        "lengths": game_figures.game_lengths(found.leader_games),
        "replay": board_figures.replayed(found.leader_games),
        "slips": None if found.slips is None else rate_figures.mistake_rate(found.slips),
        "openings": network_figures.openings(
            {f"the network of {name}": one for name, one in found.networks.items()}, game
        )
        if small or found.networks
        else None,
        "networks": [_network(name, one, small) for name, one in found.networks.items()],
        "seeds": None if sweep is None else _seeds(sweep),
        "audits": [_audit(check) for check in found.audits],
        "audit_table": _audit_table(found.audits),
        "playable": Markup(playable_tables(found.agents, found.audits, game, found.trial.seed))
        if (game.rows, game.cols) == (3, 3)
        else None,
    }
    return render_template("win-rates.qmd", values, out, title)


def _rate(row: Row, column: str) -> str:
    """Write a share, with its interval if it is sampled."""
    if row["method"] == "exact":
        return percent(row[column])
    low, high = (100 * row[f"{column}_{end}"] for end in ("low", "high"))
    return f"{percent(row[column])} ({low:.1f} to {high:.1f})"


def _outcomes(row: Row) -> dict[str, str]:
    return {name: _rate(row, name) for name in ("win", "draw", "loss")}


def _method(row: Row) -> str:
    return "exact" if row["method"] == "exact" else f"sampled, {row['n_games']:,} games"


def _rates_table(rates: pd.DataFrame) -> pd.DataFrame:
    rows = [
        [row["agent"], row["seat"], *_outcomes(row).values(), _method(row)]
        for row in rates.to_dict("records")
    ]
    return pd.DataFrame(rows, columns=["Agent", "Seat", "Win", "Draw", "Loss", "Method"])


def _noise(found: Study) -> dict[str, object] | None:
    if found.sample is None:
        return None
    truth = found.rates[found.rates["agent"].isin(found.sample["agent"])].reset_index(drop=True)
    low, high = likely_range(truth["win"].to_numpy(), rate_figures.FEW_GAMES)
    table = pd.DataFrame(
        {
            "Agent": truth["agent"],
            "Seat": truth["seat"],
            "True wins": truth["win"].map(percent),
            "One run of 200 (95% interval)": [
                _rate(row, "win") for row in found.sample.to_dict("records")
            ],
            "95% of runs give": [
                f"{percent(a)} to {percent(b)}" for a, b in zip(low, high, strict=True)
            ],
        }
    )
    widest = table.iloc[int((high - low).argmax())].tolist()
    return {"figure": rate_figures.noise(truth, found.sample), "table": table, "widest": widest}


def _league(league: Tournament) -> dict[str, object]:
    rows = league.standings.fillna({"level_with": ""}).to_dict("records")
    table = pd.DataFrame(
        {
            "Rank": row["rank"],
            "Agent": row["agent"],
            "Level with": row["level_with"],
            "Score": _rate(row, "score"),
            "Against its best reply": percent(row["worst_score"]),
            "Method": row["method"],
        }
        for row in rows
    )
    return {
        "winners": [row["agent"] for row in rows if row["rank"] == 1],
        "score": _rate(rows[0], "score"),
        "table": table if table["Level with"].any() else table.drop(columns="Level with"),
        "standings": rate_figures.standings(league),
        "head_to_head": rate_figures.head_to_head(league),
    }


def _network(name: str, evaluator: Evaluator, small: bool) -> dict[str, object]:
    rows = evaluator.metrics.to_dict("records")
    trained = network_figures.has_history(evaluator)
    return {
        "name": name,
        "settings": evaluator.settings,
        "overall": next((row for row in rows if row["method"] == "exact"), None),
        "table": _metrics_table(rows) if rows else None,
        "training": network_figures.training(evaluator) if trained else None,
        "calibration": network_figures.calibration(evaluator) if small else None,
    }


def _metrics_table(rows: Sequence[Row]) -> pd.DataFrame:
    return pd.DataFrame(map(_metrics_row, rows)).set_index("Scored on").T.reset_index(names="")


def _metrics_row(row: Row) -> dict[str, str]:
    exact = row["method"] == "exact"
    span = "" if exact else f" ({row['log_loss_low']:.3f} to {row['log_loss_high']:.3f})"
    best: str = "–" if pd.isna(row["best_log_loss"]) else f"{row['best_log_loss']:.3f}"
    return {
        "Scored on": "All positions, exact" if exact else f"{row['rows']:,} test rows",
        "Accuracy": _rate(row, "accuracy"),
        "Best possible accuracy": percent(row["best_accuracy"]),
        "Accuracy of always answering X": percent(row["baseline_accuracy"]),
        "Log loss": f"{row['log_loss']:.3f}{span}",
        "Best possible log loss": best,
        "Baseline log loss": f"{row['baseline_log_loss']:.3f}",
    }


def _seeds(sweep: pd.DataFrame) -> dict[str, object]:
    wins = sweep[sweep["seat"] == "X"].groupby("agent", sort=False)["win"].agg(["min", "max"])
    widest = str((wins["max"] - wins["min"]).idxmax())
    return {
        "figure": rate_figures.seeds(sweep),
        "count": sweep["seed"].nunique(),
        "agent": widest,
        "least": wins["min"][widest],
        "most": wins["max"][widest],
    }


def _audit(check: Audit) -> dict[str, object]:
    summary = check.summary
    return {
        "name": summary["agent"].iloc[0],
        "exact": (summary["method"] == "exact").all(),
        "unbeatable": summary["unbeatable"].fillna(False).all(),
        "count": int(summary["mistakes"].sum()),
        "lines": summary.dropna(subset="losing_line")[["seat", "losing_line"]].to_numpy().tolist(),
        "figure": board_figures.worst_mistakes(check) if len(check.mistakes) else None,
    }


def _audit_table(audits: list[Audit]) -> pd.DataFrame:
    verdicts = {True: "no", False: "yes", None: "no loss found"}
    return pd.DataFrame(
        {
            "Agent": row["agent"],
            "Seat": row["seat"],
            "Can be beaten": verdicts[row["unbeatable"]],
            "Most that it can be made to lose": percent(row["worst_loss"]),
            "Mistakes": f"{row['mistakes']:,}",
            "Method": _method(row),
        }
        for check in audits
        for row in check.summary.to_dict("records")
    )

"""A study's tables as a reader sees them, each narrow enough for a phone."""

from collections.abc import Callable

import pandas as pd

from noughts.analysis.audit import LOST_FROM_THE_START
from noughts.analysis.quiz import ALL
from noughts.analysis.statistics import likely_range
from noughts.analysis.study import Study
from noughts.base.frames import TEXT
from noughts.base.words import counted
from noughts.reporting.annotations import Annotator, winner_of
from noughts.reporting.commentary import blame
from noughts.reporting.look import percent
from noughts.reporting.markdown import Markdown, table
from noughts.reporting.odds import how_often_it_works
from noughts.reporting.rate_figures import FEW_GAMES
from noughts.reporting.replay_figures import moves_of
from noughts.reporting.scoreboard import scoreboard
from noughts.reporting.wording import Row, elo, how_often, in_games, method, rate

MOST_MOVES_WRITTEN = 9


def _laid_out(rows: list[dict[str, object]], text_columns: int) -> Markdown | None:
    return table(pd.DataFrame(rows), text_columns=text_columns) if rows else None


def _agents(study: Study) -> Markdown | None:
    rows = study.agents.to_dict("records")
    return _laid_out([{"Agent": r["agent"], "How it plays": r["description"]} for r in rows], 2)


def _rates(study: Study) -> Markdown | None:
    """If every row is sampled, the sentence above the table says how, which saves a column."""
    is_sampled = (study.rates["method"] == "sampled").all()
    rows: list[dict[str, object]] = [
        {"Agent": row["agent"], "Seat": row["seat"]}
        | {outcome.capitalize(): how_often(row, outcome) for outcome in ("win", "draw", "loss")}
        | ({} if is_sampled else {"Method": method(row)})
        for row in study.rates.to_dict("records")
    ]
    return _laid_out(rows, 2)


def _noise(study: Study) -> Markdown | None:
    if study.sample is None:
        return None
    truth = study.rates[study.rates["agent"].isin(study.sample["agent"])]["win"].to_numpy()
    runs = zip(study.sample.to_dict("records"), truth, *likely_range(truth, FEW_GAMES), strict=True)
    rows: list[dict[str, object]] = [
        {
            "Agent": run["agent"],
            "Seat": run["seat"],
            "True wins": in_games(wins),
            "One run of 200": rate(run, "win"),
            "95% of runs give": f"{percent(low)} to {percent(high)}",
        }
        for run, wins, low, high in runs
    ]
    return _laid_out(rows, 2)


def has_best_replies(study: Study) -> bool:
    """Tell whether any agent's score against its best reply is known."""
    league = study.tournament
    return league is not None and bool(league.standings["worst_score"].notna().any())


def _standings(study: Study) -> Markdown | None:
    if study.tournament is None:
        return None
    standings, replies = study.tournament.standings, has_best_replies(study)
    rows: list[dict[str, object]] = [
        {"Rank": row["rank"], "Agent": row["agent"]}
        | ({"Level with": row["level_with"]} if standings["level_with"].notna().any() else {})
        | {"Score": rate(row, "score")}
        | ({"Elo": elo(row)} if "elo" in row else {})
        | ({"Against its best reply": percent(row["worst_score"])} if replies else {})
        for row in standings.astype({"level_with": TEXT})
        .fillna({"level_with": ""})
        .to_dict("records")
    ]
    return _laid_out(rows, 2 + ("Level with" in rows[0]))


def _stages(study: Study) -> Markdown | None:
    if study.quiz is None:
        return None
    rows: dict[str, dict[str, object]] = {}
    for row in study.quiz.summary[study.quiz.summary["stage"] != ALL].to_dict("records"):
        cells = rows.setdefault(row["agent"], {"Agent": row["agent"]})
        cells[row["stage"].capitalize()] = rate(row, "mistake_rate")
    return _laid_out(list(rows.values()), 1)


def _audit_rows(study: Study) -> list[Row]:
    return [row for check in study.audits for row in check.summary.to_dict("records")]


def _audits(study: Study) -> Markdown | None:
    """On a large board, a column that no audit could fill is left out."""
    found = _audit_rows(study)
    has_counts = any(pd.notna(row["mistakes"]) for row in found)
    worst = has_counts or any(pd.notna(row["worst_loss"]) for row in found)
    rows: list[dict[str, object]] = [
        {"Agent": row["agent"], "Seat": row["seat"], "Can be beaten": _verdict(row)}
        | ({"Loses at worst": in_games(row["worst_loss"])} if worst else {})
        | ({"Mistakes": _mistakes(row)} if has_counts else {})
        for row in found
    ]
    return _laid_out(rows, 3)


def _verdict(row: Row) -> str:
    if LOST_FROM_THE_START in str(row.get("reason")):
        return "yes, as any agent can"
    if pd.notna(row["unbeatable"]):
        return "no" if row["unbeatable"] else "yes"
    return f"not in {row['depth']} moves" if row["method"] == "bounded" else "no loss found"


def _mistakes(row: Row) -> str:
    if pd.isna(row["mistakes"]):
        return "–"
    seen = f" seen in {int(row['n_games']):,} games" if row["method"] == "sampled" else ""
    return f"{row['mistakes']:,}{seen}"


def has_losing_lines(study: Study) -> bool:
    """Tell whether any agent was seen to lose."""
    return any(pd.notna(row["losing_line"]) for row in _audit_rows(study))


def _losing_lines(study: Study) -> Markdown | None:
    """A long line is only counted, as nobody can follow it without a board."""
    game = study.game
    rows: list[dict[str, object]] = []
    annotator = Annotator(game)
    for row in _audit_rows(study):
        if pd.isna(line := row["losing_line"]):
            continue
        moves = moves_of(line, game)
        is_readable = len(moves) <= MOST_MOVES_WRITTEN and not game.gravity
        cells: dict[str, object] = {
            "Agent": row["agent"],
            "Seat": row["seat"],
            "The game": line if is_readable else counted(len(moves), "move"),
            "What loses it": blame(annotator.annotate(moves), winner_of(moves, game), game),
        }
        rows.append(cells | ({"It works": how_often_it_works(row)} if "line_chance" in row else {}))
    return _laid_out(rows, 5)


def _scored(study: Study, cells: Callable[[Row], dict[str, object]]) -> Markdown | None:
    if study.metrics is None or "log_loss" not in study.metrics:
        return None
    rows = [
        {
            "Network of": row["network"],
            "Scored on": "all positions, exact"
            if row["method"] == "exact"
            else f"{int(row['rows']):,} test rows",
        }
        | cells(row)
        for row in study.metrics.dropna(subset="log_loss").to_dict("records")
    ]
    return _laid_out(rows, 2)


def _accuracy(row: Row) -> dict[str, object]:
    return {
        "Accuracy": rate(row, "accuracy"),
        "Best possible": percent(row["best_accuracy"]),
        "Always X": percent(row["baseline_accuracy"]),
    }


def _log_loss(row: Row) -> dict[str, object]:
    span = f" ({row['log_loss_low']:.3f} to {row['log_loss_high']:.3f})"
    return {
        "Log loss": f"{row['log_loss']:.3f}{span * (row['method'] != 'exact')}",
        "Best possible": "–" if pd.isna(row["best_log_loss"]) else f"{row['best_log_loss']:.3f}",
        "Baseline": f"{row['baseline_log_loss']:.3f}",
    }


TABLES: dict[str, Callable[[Study], Markdown | None]] = {
    "scoreboard": scoreboard,
    "agents": _agents,
    "stages": _stages,
    "rates": _rates,
    "noise": _noise,
    "standings": _standings,
    "audits": _audits,
    "losing_lines": _losing_lines,
    "accuracy": lambda study: _scored(study, _accuracy),
    "log_loss": lambda study: _scored(study, _log_loss),
}

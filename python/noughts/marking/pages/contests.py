"""What the pages say of tactics, matches and the league."""

import math
from typing import Any

from noughts.game.rules import Game
from noughts.marking.grading.grades import FEWER_MISTAKES, Figures
from noughts.marking.pages.pictures import picture
from noughts.marking.running.evidence import Evidence, Tactics
from noughts.marking.settings import Scheme
from noughts.reporting.look import percent
from noughts.reporting.wording import either

MISTAKES_SHOWN = {"win": 1, "block": 1, "other": 4}  # at most, of each kind
CELLS_SHOWN = 900  # over all their boards


def headline(evidence: Evidence) -> str:
    """Say how it did in its quiz and its matches."""
    parts = []
    if tactics := evidence.tactics:
        parts.append(f"makes a mistake in {percent(tactics.rate.value)} of the positions tested")
    if evidence.matches:
        parts.append(f"scores {percent(evidence.match_score.value)} in its matches")
    return f"It {', and '.join(parts)}." if parts else ""


def workings(figures: Figures, evidence: Evidence, scheme: Scheme) -> dict[str, tuple[str, str]]:
    """Give the two marks' figures, and the factors that turn their weights into points."""
    return {"tactics": _tactics(figures, evidence), "matches": _matches(evidence, scheme)}


def _tactics(figures: Figures, evidence: Evidence) -> tuple[str, str]:
    if (tactics := evidence.tactics) is None:
        return "It reached no position in which the move matters.", "0%"
    own = percent(tactics.rate.value)
    chance = percent(tactics.random_rate)
    share = percent(figures.tactics.value)
    source = "from its own games" if evidence.own_games else "that every student is asked about"
    text = (
        f"It makes a mistake in {own} of {tactics.positions:,} positions {source}, where random "
        f"play would in {chance}. A mistake is a move that does worse against best play than "
        f"another would.{_misses(tactics)} That earns {share} on a scale from none at random "
        f"play's rate to all at 1/{FEWER_MISTAKES} of it, where each halving counts the same."
    )
    return text, share


def _misses(tactics: Tactics) -> str:
    rates = {"wins on the spot": tactics.missed_wins, "blocks": tactics.missed_blocks}
    missed = [f"{percent(rate)} of the {kind}" for kind, rate in rates.items() if rate > 0]
    return f" It gives away {' and '.join(missed)}." if missed else ""


def _matches(evidence: Evidence, scheme: Scheme) -> tuple[str, str]:
    if not evidence.matches:
        return "It played no match.", "0%"
    score = percent(evidence.match_score.value)
    games = sum(match.n_games for match in evidence.matches)
    from_openings = any(scheme.opening_lines) and not evidence.own_games
    start = "openings that are the same for every student" if from_openings else "the empty board"
    text = (
        f"It scores {score} in {games:,} games, where a win counts 1 and a draw half. It played "
        f"each opponent as X and as O, from {start}."
    )
    return text, score


def mistakes(evidence: Evidence, game: Game) -> list[dict[str, object]]:
    """Show its plainest mistakes in the quiz: a missed win, a missed block, and then others."""
    if evidence.tactics is None:
        return []
    table = evidence.tactics.mistakes
    rows: list[dict[Any, Any]] = []
    for kind, most in MISTAKES_SHOWN.items():
        rows += table[table["kind"] == kind].head(most).to_dict("records")
    shown = []
    for row in rows[: min(MISTAKES_SHOWN["other"], CELLS_SHOWN // game.cells)]:
        roles = dict.fromkeys(row["better"].split(), "better") | {row["move"]: "wrong"}
        drawn = picture(game.play(row["board"], row["move"]), game, roles)
        better = either(row["better"].split())
        shown.append({"picture": drawn, "text": f"{_what_it_does(row)} Better: {better}."})
    return shown


def _what_it_does(row: dict[Any, Any]) -> str:
    move = f"As {row['seat']}, {row['move']}"
    if row["kind"] == "win":
        return f"{move} passes up a win on the spot."
    if row["kind"] == "block":
        return f"{move} fails to block, and loses at once."
    if any(isinstance(row[end], float) and math.isnan(row[end]) for end in ("before", "after")):
        return f"{move} loses at once."
    return f"{move} turns a {row['before']} into a {row['after']}."

"""Can an agent be beaten, how, and where does it go wrong?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from noughts.agents.base import Agent
from noughts.agents.playing import line_text
from noughts.analysis.examination import examine
from noughts.analysis.mistakes import Mistakes, Tracer, describe_slips, forced_loser, worst_first
from noughts.analysis.record import Examination
from noughts.analysis.trial import Trial
from noughts.base.frames import TEXT
from noughts.base.records import Record
from noughts.game.codes import has_graph
from noughts.game.marks import SEATS
from noughts.game.rules import Game
from noughts.simulation.games import naming_the_game

LOST_FROM_THE_START = (
    "this seat is lost from the start, so even perfect play can be beaten; only mistakes count "
    "against it"
)
_TYPES = {
    "unbeatable": "boolean",
    "losing_line": TEXT,
    "n_games": "Int64",
    "depth": "Int64",
    "reason": TEXT,
}


@dataclass(frozen=True, eq=False, repr=False)
class Audit(Record):
    """An agent's weaknesses, from `audit()`.

    Attributes:
        summary: One row for each seat: agent, seat, unbeatable, worst_loss, worst_score, mistakes,
            losing_line, method, n_games, depth, reason.
        mistakes: One row for each mistake, the most costly first: seat, board, move, better,
            before, after, cost, probability, frequency.
        game: The rules that it was audited under.

    Examples:
        >>> nt.audit("combined").mistakes.loc[0, ["board", "move", "better"]].tolist()
        ['..X/.O./X..', 'a1', 'b1 a2 c2 b3']
    """

    summary: pd.DataFrame
    mistakes: pd.DataFrame
    game: Game


@dataclass(frozen=True)
class _Listed:
    """A seat's mistakes. `count` is None if only those of one game were looked for."""

    table: pd.DataFrame
    count: int | None


def audit(
    agent: Agent, trial: Trial, seats: Sequence[int] = tuple(SEATS), *, then_games: bool = False
) -> Audit:
    """Examine an agent against every reply. `then_games` is as for `examine`."""
    rows = []
    tables = []
    for seat in seats:
        found = examine(agent, seat, trial, then_games=then_games)
        listed = _mistakes(found)
        rows.append({"agent": agent.name, "seat": SEATS[seat], **_verdict(found, listed)})
        tables.append(listed.table)
        del found  # a large board's record should go before the next is made
    mistakes = pd.concat(tables, ignore_index=True)
    order = worst_first(mistakes["cost"].to_numpy(), mistakes["frequency"].fillna(0).to_numpy())
    summary = pd.DataFrame(rows).astype(_TYPES)
    if summary["mistakes"].isna().any():
        summary = summary.astype({"mistakes": "Int64"})
    naming_the_game(summary, trial.game)
    return Audit(summary, mistakes.iloc[order].reset_index(drop=True), trial.game)


def _verdict(found: Examination, listed: _Listed) -> dict[str, object]:
    line = found.losing_line
    # A move into a lost position proves that it can be beaten. No sample proves that it cannot.
    beaten = line is not None or (listed.table["after"] == "loss").any()
    reason = found.reason
    if forced_loser(found.game, found.opening) == found.seat:
        beaten = True
        reason = "; ".join(filter(None, [reason, LOST_FROM_THE_START]))
    unbeatable = None
    if beaten or found.complete:
        unbeatable = not beaten
    return {
        "unbeatable": unbeatable,
        "worst_loss": found.worst_loss,
        "worst_score": found.worst_score,
        "mistakes": listed.count,
        "losing_line": None if line is None else line_text(line, found.game),
        "method": found.method,
        "n_games": found.n_games,
        "depth": found.depth,
        "reason": reason,
    }


def _mistakes(found: Examination) -> _Listed:
    """List every mistake in its play where each board can be solved, or else its losing line's."""
    game = found.game
    if found.play and has_graph(game) and (found.complete or found.n_games):
        mistakes = Mistakes(game)
        for turns in found.play.turns():
            mistakes.add(*turns)
        return _Listed(mistakes.table(), mistakes.count)
    slips = Tracer(game).slips_in_sight(found.losing_line or (), found.seat, len(found.opening))
    return _Listed(describe_slips(slips, game).assign(probability=np.nan, frequency=np.nan), None)

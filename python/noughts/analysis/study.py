"""The record of a study: all that a report says about some agents, without the agents."""

import html
import textwrap
from dataclasses import dataclass, field

import pandas as pd

from noughts.analysis.audit import Audit
from noughts.analysis.quiz import Quiz
from noughts.analysis.tournament import Tournament
from noughts.base.records import Record
from noughts.base.words import counted
from noughts.game.rules import Game


@dataclass(frozen=True, eq=False, repr=False)
class Study(Record):
    """Some agents, judged in every way that applies. A part that does not apply is None or empty.

    Attributes:
        game: The board.
        seed: The seed, as text, since R cannot hold every one as a number.
        agents: One row for each: agent, description, network (whether it plays by one), kind.
        rates: Each agent's rates against random, as `evaluate()` gives them.
        leader: The agent that scores highest against random.
        lengths: How long the leader's games as X are: moves, result, share, method, n_games.
        example: The moves of one such game.
        findings: The main results, each in a sentence or two.
        sample: One run of 200 games for each agent whose rates are exact.
        tournament: The round robin, if there are two agents or more.
        audits: Each agent's audit, with only its 200 most costly mistakes listed. Its summary adds
            line_chance, how often the losing line works, and line_tries if games showed that.
        slips: The leader's rates against a perfect player, by that player's `mistake_rate`.
        openings: X's chance of winning after each first move: network, cell, share. The rows
            without a network are the truth.
        metrics: Each network's `metrics`, with a first column `network`.
        history: Each network's `history`, likewise.
        calibration: Each network's forecasts: network, result, truth, forecast.
        sweep: The table from `sweep()`, if one was given.
        board: The playable board's tables, packed for `playable()`.
        headlines: The three or four short sentences with which a report opens.
        notes: How the tournament was played, such as from which openings.
        quiz: On a large board, the agents' mistake rates, with 200 mistakes of each.

    Examples:
        >>> nt.study(["random", "perfect"], seed=1).leader
        'perfect'
    """

    game: Game
    seed: str
    agents: pd.DataFrame
    rates: pd.DataFrame
    leader: str
    lengths: pd.DataFrame
    example: str
    findings: list[str] = field(default_factory=list)
    sample: pd.DataFrame | None = None
    tournament: Tournament | None = None
    audits: list[Audit] = field(default_factory=list)
    slips: pd.DataFrame | None = None
    openings: pd.DataFrame | None = None
    metrics: pd.DataFrame | None = None
    history: pd.DataFrame | None = None
    calibration: pd.DataFrame | None = None
    sweep: pd.DataFrame | None = None
    board: str | None = None
    headlines: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    quiz: Quiz | None = None

    def __repr__(self) -> str:
        count = len(self.agents)
        items = [textwrap.fill(f"- {text}", 88, subsequent_indent="  ") for text in self.findings]
        return "\n".join([f"<study of {counted(count, 'agent')} on {self.game}>", *items])

    def _repr_html_(self) -> str:
        return f"<ul>{''.join(f'<li>{html.escape(text)}</li>' for text in self.findings)}</ul>"

"""Mistake rates over a set of positions."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from noughts.agents.base import Attempt
from noughts.agents.rules import wins_and_blocks
from noughts.analysis.means import mean_chance, paired_difference
from noughts.analysis.mistakes import describe_moves, worst_first
from noughts.analysis.statistics import Estimate
from noughts.base.compiled import Array
from noughts.base.frames import TEXT
from noughts.base.records import Record, sentence
from noughts.game.boards import holding_moves, legal_cells, winners
from noughts.game.codes import has_cheap_graph
from noughts.game.marks import PLAYING
from noughts.game.puzzles import STAGES, Puzzles, stages_of
from noughts.game.rules import Game
from noughts.game.solver import ILLEGAL, LOSS, WIN
from noughts.simulation.games import naming_the_game

ALL = "all"
_NOT_SOLVED = 0  # stands for a result that is not known, and lies between a loss and a win
_ONLY_TACTICS = "the board is too large to solve, so only missed wins and blocks are mistakes"
_A_SAMPLE = "its answers are exact, and the positions are a sample of the game's"
_PAIRS = {
    **dict.fromkeys(["agent", "other"], TEXT),
    "positions": "int64",
    **dict.fromkeys(["difference", "difference_low", "difference_high", "p_value"], "float64"),
    "method": TEXT,
}


@dataclass(frozen=True, eq=False, repr=False)
class Quiz(Record):
    """How often some agents make a mistake, which is a move with a worse result than another's.

    Attributes:
        summary: For each agent, a row for each stage and a last, `all`: agent, stage, positions,
            mistake_rate and its 95% interval over positions, missed_wins, missed_blocks, forfeit,
            method, reason.
        pairs: A row for each two agents: agent, other, positions, the difference between their
            mistake rates with its interval, p_value, method.
        mistakes: agent, stage, seat, board, move, better, before, after, cost, probability.
        game: The rules.

    Examples:
        >>> nt.quiz("one_step", game="connect_four").summary["stage"].tolist()
        ['opening', 'middle', 'end', 'all']
    """

    summary: pd.DataFrame
    pairs: pd.DataFrame
    mistakes: pd.DataFrame
    game: Game

    def _tables(self) -> Iterator[tuple[str, pd.DataFrame]]:
        """The summary is never cut, and one agent has no pairs."""
        yield "summary", self.summary
        _, pairs, mistakes = super()._tables()
        if len(self.pairs):
            yield pairs
        yield mistakes

    def _notes(self) -> list[str]:
        by_reason = self.summary.groupby("reason", sort=False)["agent"].unique()
        reasons = [f"{', '.join(names)}: {sentence(str(why))}" for why, names in by_reason.items()]
        return super()._notes() + reasons


class Answered(NamedTuple):
    """One agent's answers to the positions. `doubt` says why they may not be the whole truth."""

    name: str
    attempt: Attempt
    doubt: str = ""
    caveat: str = ""


class Paper:
    """Different positions, each of which counts once or `counts` (n,) times, and their marking."""

    def __init__(self, puzzles: Puzzles, game: Game, counts: Array | None = None) -> None:
        self.boards = puzzles.boards
        self.moves = puzzles.moves
        self.counts = np.ones(len(self.boards), np.int64) if counts is None else counts
        self.game = game
        self.stages = stages_of(self.boards)
        self.is_solved = puzzles.values is not None
        self.is_whole_game = _is_whole_game(self.boards, game)
        wins, blocks = wins_and_blocks(self.boards, game)
        self.can_win = wins.any(axis=1)
        values = puzzles.values
        self.values = _at_a_glance(self.boards, wins, game) if values is None else values
        best = self.values.max(axis=1, keepdims=True)
        #: (n, cells + 1) the score that each move gives away, and last a forfeit.
        self.costs = (best - np.column_stack([self.values, np.full(len(best), LOSS)])) / 2
        self.must_block = blocks.any(axis=1) & ~self.can_win & (best[:, 0] > LOSS)

    def marked(self, answers: Sequence[Answered]) -> Quiz:
        """Give the results of some agents."""
        summary = pd.DataFrame([row for one in answers for row in self._stages(one)])
        summary = summary.astype(dict.fromkeys(["agent", "stage", "method", "reason"], TEXT))
        rows = [self._pair(*pair) for pair in itertools.combinations(answers, 2)]
        pairs = pd.DataFrame(rows, columns=list(_PAIRS)).astype(_PAIRS)
        mistakes = pd.concat(map(self._mistakes, answers), ignore_index=True)
        for table in (summary, pairs, mistakes):
            naming_the_game(table, self.game)
        return Quiz(summary, pairs, mistakes, self.game)

    def _wrong(self, answered: Answered) -> Array:
        """Give the chance of each move that is a mistake, (n, cells + 1)."""
        return np.asarray(answered.attempt.chances * (self.costs > 0))

    def _chances(self, answered: Answered) -> Array:
        """Give the chance of a mistake on each position. Rounding could take a sum past 1."""
        return np.asarray(self._wrong(answered).sum(axis=1).clip(max=1))

    def _stages(self, answered: Answered) -> Iterator[dict[str, object]]:
        chances = self._chances(answered)
        is_exact = self.is_whole_game and not answered.doubt
        reasons = [] if is_exact else [answered.doubt or _A_SAMPLE]
        reasons += filter(None, [answered.caveat, "" if self.is_solved else _ONLY_TACTICS])
        stages = {name: self.stages == number for number, name in enumerate(STAGES)}
        for stage, rows in (stages | {ALL: np.ones(len(chances), np.bool_)}).items():
            if not rows.any():
                continue
            rate = mean_chance(chances[rows], self.counts[rows])
            yield {
                "agent": answered.name,
                "stage": stage,
                "positions": int(self.counts[rows].sum()),
                **_with_interval("mistake_rate", rate, is_exact),
                "missed_wins": self._mean(chances, rows & self.can_win),
                "missed_blocks": self._mean(chances, rows & self.must_block),
                "forfeit": self._mean(answered.attempt.forfeits, rows),
                "method": "exact" if is_exact else "sampled",
                "reason": "; ".join(reasons) or None,
            }

    def _mean(self, chances: Array, rows: Array) -> float:
        if not rows.any():
            return math.nan
        return float(np.average(chances[rows], weights=self.counts[rows]))

    def _pair(self, one: Answered, other: Answered) -> dict[str, object]:
        gap = paired_difference(self._chances(one), self._chances(other), self.counts)
        is_exact = self.is_whole_game and not (one.doubt or other.doubt)
        return {
            "agent": one.name,
            "other": other.name,
            "positions": int(self.counts.sum()),
            **_with_interval("difference", gap, is_exact),
            "p_value": math.nan if is_exact else gap.p_value,
            "method": "exact" if is_exact else "sampled",
        }

    def _mistakes(self, answered: Answered) -> pd.DataFrame:
        wrong = self._wrong(answered)
        rows, cells = np.nonzero(wrong)
        order = worst_first(self.costs[rows, cells], wrong[rows, cells])
        rows = rows[order]
        cells = cells[order]
        table = describe_moves(self.boards[rows], cells, self.game, self.values[rows])
        if not self.is_solved:
            results = table[["before", "after"]]
            table[["before", "after"]] = results.mask(results == "draw")
            table["cost"] = table["cost"].where(table["cost"] == 1)
        table.insert(0, "stage", pd.array(np.array(STAGES)[self.stages[rows]], TEXT))
        table.insert(0, "agent", pd.array([answered.name] * len(rows), TEXT))
        return table.assign(probability=wrong[rows, cells])


def _with_interval(name: str, found: Estimate, is_exact: bool) -> dict[str, float]:
    low, high = (found.value, found.value) if is_exact else (found.low, found.high)
    return {name: found.value, f"{name}_low": low, f"{name}_high": high}


def _at_a_glance(boards: Array, wins: Array, game: Game) -> Array:
    """Value the moves by what they win or lose at once, where the solver cannot go."""
    values = np.select([wins, holding_moves(boards, game)], [WIN, _NOT_SOLVED], LOSS)
    return np.where(legal_cells(boards, game), values, ILLEGAL).astype(np.int8)


def _is_whole_game(boards: Array, game: Game) -> bool:
    """Tell whether some different, unfinished boards are all that there are."""
    if not has_cheap_graph(game):
        return False
    return len(boards) == np.count_nonzero(winners(game.positions(), game) == PLAYING)

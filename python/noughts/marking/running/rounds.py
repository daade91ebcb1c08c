"""The games and the quiz behind the marks for matches and tactics.

Every submission gets the same questions and the same luck, however quick it is. The work comes in
rounds, each with one opening and a share of the quiz, so that a submission that has to be stopped
early has still met a fair sample of it.
"""

import math
from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from numpy.random import Generator

from noughts.agents.base import Agent, Attempt, Probe
from noughts.agents.registry import BUILT_IN
from noughts.agents.spot_check import SpotCheck
from noughts.analysis.exact import RANDOM
from noughts.base import limits
from noughts.base.compiled import Array
from noughts.base.seeds import child_seed, generator
from noughts.game.histories import Opening
from noughts.game.marks import O, X, movers
from noughts.game.puzzles import Puzzles, puzzles_of
from noughts.game.rules import Game
from noughts.marking.running.desk import Desk
from noughts.marking.running.examinee import Examinee
from noughts.simulation.games import Games, joined
from noughts.simulation.openings import one_game


def why_it_needs_whole_games(examinees: Mapping[int, Examinee]) -> str:
    """Say why a submission cannot be quizzed or begin from an opening, if it cannot."""
    runner = examinees[X].runner
    if runner.saved or runner.exact:
        return ""
    try:
        for seat in (O, X):  # an endless loop shows sooner as O, whose allowance is shorter
            spare = Examinee(runner, examinees[seat].full_convention, seat)
            if reason := SpotCheck(spare, spare.game, seat).why_it_needs_whole_games():
                return reason
        return ""
    finally:
        runner.stop()  # boards out of order may have spoilt what it remembers


class Rounds:
    """Plays and quizzes one submission.

    Attributes:
        played: How many rounds are done.
        own_games: Why it plays from the empty board and is not quizzed, if that is so.
        answers: Its chance of each move, (cells + 1,), on the quiz's first positions.
    """

    def __init__(self, examinees: Mapping[int, Examinee], desk: Desk) -> None:
        self.examinees = examinees
        self.desk = desk
        self.runner = examinees[X].runner
        self.scheme = self.runner.scheme
        self.played = 0
        self.own_games = ""
        self.answers: list[Array] = []
        self._opponents = [
            one if type(one) in BUILT_IN.values() else _AtTheDesk(one, desk)
            for one in self.scheme.opponents
        ]
        self._against_random: dict[int, list[Games]] = defaultdict(list)
        self._against_the_top: dict[int, list[Games]] = defaultdict(list)
        self._matches: dict[tuple[int, int], list[Games]] = defaultdict(list)

    def play(self, seconds: float) -> None:
        """Play every round, or as many as its time and its restarts allow, which is at least 1."""
        runner = self.runner
        began = self.runner.seconds
        runner.allow(seconds, firmly=False, restarts=limits.ROUND_RESTARTS)
        self.own_games = why_it_needs_whole_games(self.examinees)
        for opening in self.scheme.opening_lines:
            self._round(() if self.own_games else opening)
            self.played += 1
            self.desk.tell(self.played / (self.scheme.n_rounds + 1))
            spent = runner.seconds - began
            if runner.exhausted or spent + spent / self.played > seconds:
                break

    @property
    def puzzles(self) -> Puzzles:
        """The quiz's positions."""
        return puzzles_of(self.scheme.game, self.scheme.n_positions)

    def against_random(self, seat: int) -> Games:
        """Give its games against random play from the empty board."""
        return joined(self._against_random[seat])

    def from_the_start(self, seat: int) -> Games:
        """Give the games in which it made all its own moves."""
        return joined(self._against_random[seat] + self._against_the_top[seat])

    def match(self, rung: int, seat: int) -> Games:
        """Give its games against one opponent, in the order of the openings."""
        return joined(self._matches[rung, seat])

    def every_game(self, seat: int) -> Games:
        """Give all its games in a seat."""
        matches = [self.match(rung, seat) for rung in range(len(self._opponents))]
        return joined([*matches, self.from_the_start(seat)])

    def _round(self, opening: Opening) -> None:
        for seat in (O, X):
            self._against_random[seat].append(self._game(seat, RANDOM, (), "random"))
            for rung, opponent in enumerate(self._opponents):
                self._matches[rung, seat].append(self._game(seat, opponent, opening, rung))
            if self._opponents and not self.played:  # for a loss that no opening can be blamed for
                self._against_the_top[seat].append(self._game(seat, self._opponents[-1], (), "top"))
        if self.scheme.weights.tactics and not self.own_games:
            self._quiz()

    def _game(self, seat: int, opponent: Agent, opening: Opening, label: int | str) -> Games:
        examinee = self.examinees[seat]
        x, o = (examinee, opponent) if seat == X else (opponent, examinee)
        seed = child_seed(self.scheme.seed, "round", self.played, seat, label)
        return one_game(x, o, self.scheme.game, opening, seed)

    def _quiz(self) -> None:
        """Ask this round's positions, each as the first turn of a game that has come that far."""
        boards, moves, _, _ = self.puzzles
        first = len(self.answers)
        last = math.ceil(len(boards) * (self.played + 1) / self.scheme.n_rounds)
        rng = generator(self.scheme.seed, "quiz", self.played)
        chances = np.zeros((last, self.scheme.game.cells + 1))
        for seat, examinee in self.examinees.items():
            rows = first + np.flatnonzero(movers(boards[first:last]) == seat)
            follows_games = examinee.takes_moves or self.runner.starts_each_game
            if not len(rows):
                continue
            batches = rows[:, None] if follows_games else [rows]
            for some in batches:
                line = moves[some[0]]
                examinee.begin(seat, tuple(line[line >= 0].tolist()))
                chances[some] = examinee.attempt(boards[some], self.scheme.game, rng).chances
        self.answers.extend(chances[first:])


class _AtTheDesk(Agent):
    """One submission's own copy of a lecturer's opponent, which moves in the main thread."""

    plays_in_order = True

    def __init__(self, opponent: Agent, desk: Desk) -> None:
        self.name = opponent.name
        self.desk = desk
        self.opponent = desk.call(opponent.afresh)

    def begin(self, seat: int, opening: Opening) -> None:
        self.desk.call(lambda: self.opponent.begin(seat, opening))

    def attempt(
        self, boards: Array, game: Game, rng: Generator, probe: Probe | None = None
    ) -> Attempt:
        return self.desk.call(lambda: self.opponent.attempt(boards, game, rng))

"""Asking someone's code for its answers, and weighing the evidence that they are the whole truth.

It first plays one real game, in which an error is its own fault. If those calls change something,
the game is played again: a memo is full by then, and a history changes once more. Code that keeps
no state is then asked board by board, and at the end is asked again in another order. What is
asked depends on what is seen, and never on how long an answer takes.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from noughts.agents.base import Agent, Attempt, NotExactError, Probe, TooManyError
from noughts.agents.foreign.dice import Draw
from noughts.agents.foreign.observer import DRAWN_AT_THE_START
from noughts.agents.foreign.replays import REMEMBERS_A_DRAW
from noughts.agents.playing import any_move, line_text, plies
from noughts.base import limits
from noughts.base.compiled import Array
from noughts.base.seeds import generator
from noughts.game.histories import Opening, board_after
from noughts.game.rules import Game

# A search spends nearly all its time on boards with fewer marks than this.
_CHEAP_MARKS = 4
_REPEATED_AT_ONCE = 2000
# A float32 model may round differently from one call to the next.
_SAME = 1e-6
_DICE_ADVICE = (
    "for an exact result, return all the equally good moves, or pick one with a single "
    "random.choice() or sample()"
)

_GIVEN_THE_MOVES = "it is given the moves so far"
_DRAWS_AS_IT_STARTS = "it makes a random choice as each game starts"

_looks = itertools.count(1)


class KeepsStateError(NotExactError):
    """Its calls change something, so only whole games, played in order, can give a result."""

    keeps_state = True


class Answer(NamedTuple):
    """One call: the board (cells,), the draws that it made, and each move's chance."""

    board: Array
    draws: Sequence[Draw]
    chances: Array
    seed: int = 0  # if the call had one of its own, so that it can be repeated


class Inspection:
    """Asks an unproven agent about one seat's boards. Raises NotExactError if it is found out.

    Attributes:
        state: Why it must play its games in order, in words, once that is known.
    """

    def __init__(self, agent: Agent, game: Game, seat: int, calls: float = math.inf) -> None:
        self.agent = agent
        self.game = game
        self.seat = seat
        self.state = _GIVEN_THE_MOVES if agent.takes_moves else ""
        self._probe = Probe(calls)
        self._rng = generator(0, "inspection")
        self._first_game: dict[bytes, Answer] = {}
        self._has_changed = False
        self._kept = _Sample(game)

    @property
    def assumed(self) -> list[str]:
        """What an exact result about it would rest on."""
        found = []
        if self.state:
            found.append(f"{self.state}, so every game was played from its start")
        if clock := self._probe.seen.clock:
            twice = "so everything was asked twice, which is all the check there is"
            found.append(f"it reads the clock with `{clock}`, {twice}")
        return found

    @property
    def reads_the_clock(self) -> bool:
        """Whether its code was seen to."""
        return bool(self._probe.seen.clock)

    def begin(self, opening: Opening) -> None:
        """Play the first game. Raises KeepsStateError if it cannot be asked board by board."""
        with self._accusing():
            self._look_afresh()
            answers = self._play(opening)
            if self._probe.seen.change and not self.state:
                self._ask_again_singly(answers)
            if self._probe.seen.draw:
                raise NotExactError(self._probe.seen.draw)
            if self.state:
                raise KeepsStateError(self.state)
            self._first_game = {one.board.tobytes(): one for one in answers if not one.draws}
            self._look_afresh()  # at anything that a cache has come to hold, such as a player

    def ask(self, boards: Array) -> Attempt:
        """Give the whole truth about boards of one ply."""
        with self._accusing():
            if np.count_nonzero(boards[0]) < _CHEAP_MARKS:
                attempt = self._ask_what_is_new(boards)
            else:
                attempt = self._ask(boards)
        self._kept.add(boards, attempt, self._rng, keep_all=self.reads_the_clock)
        return attempt

    def ask_once(self, board: Array, script: Sequence[Draw]) -> Answer:
        """Make one call in a game that is played in order. Its dice begin with the script."""
        with self._accusing():
            self._probe.look = 0
            answer = self._call(board, self._rng, script, patient=False)
            if self._probe.seen.draw:
                raise NotExactError(self._probe.seen.draw)
            if list(answer.draws[: len(script)]) != list(script):
                raise NotExactError(REMEMBERS_A_DRAW)
        return answer

    def compare(self, board: Array, first: Array, later: Array) -> None:
        """Raise NotExactError if two answers to one question, each (cells + 1,), differ."""
        if np.abs(first - later).max() > _SAME:
            with self._accusing():
                raise NotExactError(_differs(board, first, later, self.game))

    def finish(self) -> None:
        """Ask again in another order, and then raise any failure, which is now its own fault."""
        with self._accusing():
            boards, chances = self._kept.rows()
            self._look_afresh()
            rows = self._rng.permutation(np.flatnonzero(self._worth_repeating(boards)))
            for first in range(0, len(rows), _REPEATED_AT_ONCE):
                some = rows[first : first + _REPEATED_AT_ONCE]
                later = self._ask(boards[some]).chances
                self._require_no_change()
                worst = np.abs(later - chances[some]).max(axis=1).argmax()
                self.compare(boards[some[worst]], chances[some[worst]], later[worst])
        if self._probe.failure is not None:
            raise self._probe.failure

    def can_play_side_by_side(self, opening: Opening) -> bool:
        """Tell whether its board and its seed alone decide each answer, in some real games."""
        if self.state:
            return False
        try:
            games = [self._play(opening) for _ in range(limits.STATE_GAMES)]
            answers = list(itertools.chain(*games))
            self._ask_again_singly([answers[row] for row in self._rng.permutation(len(answers))])
        except NotExactError:
            return False
        return True

    def blame_its_state(self, doubt: NotExactError) -> None:
        """Put its state down as the cause of a search's running out of calls."""
        doubt.seat = self.seat
        doubt.keeps_state = True
        advice = (
            "take the board alone"
            if self.agent.takes_moves
            else "keep nothing between calls but a cache"
        )
        doubt.args = (f"{self.state}, and {doubt}; for an exact result, have it {advice}",)

    def _play(self, opening: Opening) -> list[Answer]:
        """Play one game against random moves."""
        answers: list[Answer] = []

        def ask(boards: Array, player: int) -> Attempt:
            if player != self.seat:
                return any_move(boards, self.game)
            seed = int(self._rng.integers(2**31))
            answer = self._seeded_call(boards[0], seed, (), patient=False)
            answers.append(answer)
            return Attempt.of(answer.chances[None])

        self.agent.begin(self.seat, opening)
        for _ in plies(ask, board_after(opening, self.game)[None], self.game, self._rng):
            pass
        return answers

    def _ask_again_singly(self, answers: list[Answer]) -> None:
        self._look_afresh()
        for first in answers:
            later = self._seeded_call(first.board, first.seed, first.draws, patient=True)
            self._require_no_change()
            if list(later.draws) != list(first.draws):
                raise NotExactError(REMEMBERS_A_DRAW)
            self.compare(first.board, first.chances, later.chances)

    def _seeded_call(
        self, board: Array, seed: int, script: Sequence[Draw], *, patient: bool
    ) -> Answer:
        """Make a call that can be repeated."""
        return self._call(board, generator(seed), script, patient=patient)._replace(seed=seed)

    def _call(
        self, board: Array, rng: Generator, script: Sequence[Draw], *, patient: bool
    ) -> Answer:
        probe = self._probe
        probe.script = script
        probe.draws = ()
        probe.patient = patient
        attempt = self.agent.attempt(board[None], self.game, rng, probe)
        return Answer(board, probe.draws, attempt.chances[0])

    def _ask(self, boards: Array) -> Attempt:
        self._probe.script = None
        self._probe.patient = True
        return self.agent.attempt(boards, self.game, self._rng, self._probe)

    def _ask_what_is_new(self, boards: Array) -> Attempt:
        """The first game's answers serve again, since a search is slow on the opening boards."""
        chances = np.zeros((len(boards), self.game.cells + 1))
        is_new = np.ones(len(boards), np.bool_)
        for answer in self._first_game.values():
            rows = (boards == answer.board).all(axis=1)
            chances[rows] = answer.chances
            is_new &= ~rows
        if is_new.any():
            chances[is_new] = self._ask(boards[is_new]).chances
        return Attempt.of(chances)

    def _worth_repeating(self, boards: Array) -> Array:
        """With nothing against it, only the cheap boards and the empty one are asked about again.

        That is for randomness that cannot be seen, which is most often used for the first move.
        """
        if self._has_changed or self.reads_the_clock:
            return np.ones(len(boards), np.bool_)
        marks = np.count_nonzero(boards, axis=1)
        return np.asarray((marks == 0) | (marks >= _CHEAP_MARKS))

    def _look_afresh(self) -> None:
        """Take what it can reach as it is now, with any memo as full as it has become."""
        probe = self._probe
        self._has_changed |= bool(probe.seen.change)
        probe.seen = probe.seen._replace(change="")
        probe.look = next(_looks)

    def _require_no_change(self) -> None:
        seen = self._probe.seen
        if seen.change:
            changes = f"it changes `{seen.change}` between calls"
            self.state = _DRAWS_AS_IT_STARTS if seen.change == DRAWN_AT_THE_START else changes
            raise NotExactError(seen.draw) if seen.draw else KeepsStateError(self.state)

    @contextmanager
    def _accusing(self) -> Iterator[None]:
        """Add to a doubt whom it is about, and what is known of them."""
        try:
            yield
        except NotExactError as doubt:
            if doubt.seat is None:
                doubt.seat = self.seat
                doubt.keeps_state = bool(self.state)
                if not isinstance(doubt, KeepsStateError | TooManyError):
                    doubt.args = (self._in_full(str(doubt)),)
            raise

    def _in_full(self, doubt: str) -> str:
        seen = self._probe.seen
        if seen.draw:  # which would explain any answers that differ
            return f"{seen.draw}; {_DICE_ADVICE}"
        if not doubt.startswith("it answered"):
            return f"{doubt}; {_DICE_ADVICE}"
        if self.state:
            advice = "for an exact result, have it start each game afresh"
            return f"{self.state}, and {doubt}; {advice}"
        if seen.clock:
            advice = "for an exact result, limit its depth and not its time"
            return f"it reads the clock with `{seen.clock}`, and {doubt}; {advice}"
        return f"{doubt}; for an exact result, have its answer depend on the board alone"


class _Sample:
    """The first boards that were asked about and a fair sample of the rest, with their answers."""

    def __init__(self, game: Game) -> None:
        self._boards = [np.zeros((0, game.cells), np.int8)]
        self._chances = [np.zeros((0, game.cells + 1))]
        self._ranks = np.zeros(0)

    def add(self, boards: Array, attempt: Attempt, rng: Generator, *, keep_all: bool) -> None:
        """Give each board a random rank, and keep those with the lowest."""
        if keep_all:
            self._boards.append(boards)
            self._chances.append(attempt.chances)
            return
        most = limits.BOARDS_REPEATED
        ranks = rng.random(len(boards))
        ranks[: max(0, most // 2 - len(self._ranks))] = 0
        new = ranks < (self._ranks.max() if len(self._ranks) >= most else 1)
        self._boards.append(boards[new])
        self._chances.append(Attempt(attempt.policy[new], attempt.forfeits[new]).chances)
        ranks = np.concatenate([self._ranks, ranks[new]])
        rows = np.argsort(ranks, kind="stable")[:most]
        all_boards, all_chances = self.rows()
        self._boards = [all_boards[rows]]
        self._chances = [all_chances[rows]]
        self._ranks = ranks[rows]

    def rows(self) -> tuple[Array, Array]:
        """Give the boards, and each move's chance on them."""
        return np.concatenate(self._boards), np.concatenate(self._chances)


def _differs(board: Array, first: Array, later: Array, game: Game) -> str:
    lost = line_text([int((first - later).argmax())], game)
    gained = line_text([int((later - first).argmax())], game)
    if first.max() < 1 - _SAME or later.max() < 1 - _SAME:
        return (
            f"it answered with other chances of {lost} and {gained}, later, on {game.text(board)}"
        )
    return f"it answered {lost}, and later {gained}, on {game.text(board)}"

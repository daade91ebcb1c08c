"""A submission in one seat: a function agent that forfeits, and that is rationed and timed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from noughts.agents.base import Attempt, NotExactError, Probe
from noughts.agents.foreign.answers import Reader
from noughts.agents.foreign.base import BadAnswerError
from noughts.agents.foreign.callers import Failure, Reply
from noughts.agents.foreign.conventions import Convention
from noughts.agents.foreign.dice import Draw
from noughts.agents.foreign.functions import FunctionAgent
from noughts.base.compiled import Array
from noughts.base.seeds import generator
from noughts.game.rules import Game
from noughts.marking.runner import FATAL, Runner

# Restarts are slow, so they are rationed. A crash uses one of these, and a broken limit two.
RESTARTS = 12
# A submission that has yet to make a legal move gets fewer.
RESTARTS_UNPROVEN = 3
# In games, a board that takes this long is asked three times; one that takes far longer, once.
SLOW_SECONDS, SLOWER_SECONDS = 0.25, 5.0
RETIMED_BOARDS, RETIMING_SECONDS = 20, 5.0


class ExhaustedError(Exception):
    """The submission has used the time or the restarts for this stage of its examination."""


class Examinee(FunctionAgent):
    """Asks one seat's questions, and keeps what it learns by the board's bytes."""

    game: Game

    def __init__(self, runner: Runner, reading: Convention, game: Game, seat: int) -> None:
        super().__init__(runner, runner.entry, reading, on_error="forfeit")
        self.runner, self.game, self.seat = runner, game, seat
        self.replies: dict[bytes, Reply] = {}  # the latest, or the first that was at fault
        self.seconds: dict[bytes, float] = {}  # the quickest, as noise only ever adds time
        self.unsteady = False  # it draws, or has both answered and failed on one board
        self.has_moved = False
        self._costly: dict[bytes, list[Attempt]] = defaultdict(list)
        self._deadline, self._restarts = 0.0, 0

    def allow(self, seconds: float) -> None:
        """Begin a stage, with this much time and a new ration of restarts."""
        self._deadline, self._restarts = self.runner.seconds + seconds, 0

    @property
    def exhausted(self) -> bool:
        """Whether this stage must end."""
        ration = RESTARTS if self.has_moved else RESTARTS_UNPROVEN
        return self._restarts >= ration or self.runner.seconds > self._deadline

    def calls(
        self,
        asked: Sequence[tuple[Array, int, Sequence[Draw]]],
        game: Game,
        rng: Generator,
        probe: Probe | None,
    ) -> list[Reply]:
        """Ask within the rations. A board that was fatal is not asked about twice."""
        known = [self._fatal(board.tobytes()) for board, _, _ in asked]
        fresh = [one for one, reply in zip(asked, known, strict=True) if reply is None]
        questions = [
            (self.question(board, player, game, script), int(np.count_nonzero(board)))
            for board, player, script in fresh
        ]
        arriving = self.runner.stream(questions, int(rng.integers(2**31)), watched=bool(probe))
        replies, loose = [], False
        for reply in known:
            if reply is None:
                if probe and self.exhausted:
                    self.runner.stop()  # it may be working on the rest
                    raise ExhaustedError
                reply, drew = next(arriving)
                loose |= drew
                if reply.failure is not None and reply.failure.kind in FATAL:
                    self._restarts += 1 if reply.failure.kind == "crash" else 2
            replies.append(reply)
        self.unsteady |= loose or any(reply.draws for reply in replies)
        if loose:
            raise NotExactError
        return replies

    def judged(self, reader: Reader, reply: Reply, board: Array) -> Array | BadAnswerError:
        """Read a reply, and keep it for the feedback."""
        answer, key = reader.read(reply, board), board.tobytes()
        if isinstance(answer, BadAnswerError) and reply.failure is None:
            reply = replace(reply, failure=Failure(str(answer), kind="illegal move"))
        earlier = self.replies.get(key)
        self.unsteady |= earlier is not None and bool(earlier.failure) != bool(reply.failure)
        if earlier is None or earlier.failure is None:
            self.replies[key] = reply
        if reply.failure is None:
            self.has_moved = True
            self.seconds[key] = min(reply.seconds, self.seconds.get(key, np.inf))
        return answer

    def play(self, board: Array, rng: Generator) -> Attempt:
        """Answer in a real game. Where it is slow, a few answers serve for all."""
        key = board.tobytes()
        known = self._costly.get(key, [])
        if len(known) >= 3 or (known and self.seconds.get(key, 0) > SLOWER_SECONDS):
            return known[rng.integers(len(known))]
        attempt = self.attempt(board[None], self.game, rng)
        if self.seconds.get(key, 0) > SLOW_SECONDS and not attempt.forfeits[0]:
            self._costly[key].append(attempt)
        return attempt

    def retime(self, boards: Array, frequency: Array) -> None:
        """Time the costliest boards again, as a first call may have filled a cache or compiled."""
        seconds = np.array([self.seconds.get(board.tobytes(), 0) for board in boards])
        left = RETIMING_SECONDS
        for row in np.argsort(-seconds * frequency)[:RETIMED_BOARDS]:
            if 0 < seconds[row] < left:
                (reply,) = self.calls([(boards[row], self.seat, ())], self.game, generator(0), None)
                if reply.failure is not None:
                    return
                self.seconds[boards[row].tobytes()] = min(seconds[row], reply.seconds)
                left -= reply.seconds

    def forget(self) -> None:
        """Drop the faults from questions out of order, which are unfair to one that keeps state."""
        self.replies.clear()

    def fault_on(self, board: Array) -> Failure | None:
        """Give the fault that was seen on a board, if any."""
        return self.replies.get(board.tobytes(), Reply()).failure

    def _fatal(self, key: bytes) -> Reply | None:
        reply = self.replies.get(key, Reply())
        return (
            reply if reply.failure and reply.failure.kind in FATAL and not self.unsteady else None
        )

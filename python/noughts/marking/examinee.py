"""A submission in one seat: its answers read as policies, where a fault forfeits the game."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from noughts.agents.answers import BadAnswerError, read_answer
from noughts.base.compiled import Array
from noughts.game.rules import Game
from noughts.marking.runner import FATAL, Fault, Reply, Runner

# Restarts are slow, so they are rationed. A crash uses one of these, and a broken limit two.
RESTARTS = 12
# A submission that has yet to make a legal move gets fewer.
RESTARTS_UNPROVEN = 3
# In games, a board that takes this long is asked three times; one that takes far longer, once.
SLOW_SECONDS, SLOWER_SECONDS = 0.25, 5.0
RETIMED_BOARDS, RETIMING_SECONDS = 20, 5.0


class ExhaustedError(Exception):
    """The submission has used the time or the restarts for this stage of its examination."""


class Examinee:
    """Asks one seat's questions, and keeps what it learns by the board's bytes."""

    def __init__(self, runner: Runner, game: Game, seat: int) -> None:
        self.runner, self.game, self.seat = runner, game, seat
        self.replies: dict[bytes, Reply] = {}  # the latest, or the first that was at fault
        self.seconds: dict[bytes, float] = {}  # the quickest, as noise only ever adds time
        self.drew = False  # from a global generator
        self.wavered = False  # it has both answered and failed on one board
        self.has_moved = False
        self._costly: dict[bytes, list[Array]] = defaultdict(list)
        self._read: dict[tuple[bytes, str], tuple[Array, Fault | None]] = {}
        self._deadline, self._restarts = 0.0, 0

    def allow(self, seconds: float) -> None:
        """Begin a stage, with this much time and a new ration of restarts."""
        self._deadline, self._restarts = self.runner.seconds + seconds, 0

    @property
    def exhausted(self) -> bool:
        """Whether this stage must end."""
        return self._out_of_restarts or self.runner.seconds > self._deadline

    @property
    def _out_of_restarts(self) -> bool:
        return self._restarts >= (RESTARTS if self.has_moved else RESTARTS_UNPROVEN)

    def ask(self, boards: Array, seed: int) -> Array:
        """Give policies (n, cells), with zeros for a fault. A fatal board is not asked twice."""
        policy = np.zeros(boards.shape)
        rows = [row for row, board in enumerate(boards) if not self._is_fatal(board.tobytes())]
        replies = self.runner.ask(boards[rows], seed)
        for row in rows:
            if self.exhausted:
                self.runner.stop()  # it may be working on the rest
                raise ExhaustedError
            policy[row] = self._note(boards[row], next(replies))
        return policy

    def play(self, board: Array, rng: np.random.Generator) -> Array:
        """Give its policy in a real game. Where it is slow, a few answers serve for all."""
        key, seed = board.tobytes(), int(rng.integers(2**31))
        known = self._costly.get(key, [])
        if len(known) >= 3 or (known and self.seconds.get(key, 0) > SLOWER_SECONDS):
            return known[seed % len(known)]
        if self._is_fatal(key) and not (self.drew or self.wavered):
            return np.zeros(len(board))
        (reply,) = self.runner.ask(board[None], seed)
        return self._note(board, reply)

    def retime(self, boards: Array, frequency: Array) -> None:
        """Time the costliest boards again, as a first call may have filled a cache or compiled."""
        seconds = np.array([self.seconds.get(board.tobytes(), 0) for board in boards])
        left = RETIMING_SECONDS
        for row in np.argsort(-seconds * frequency)[:RETIMED_BOARDS]:
            if 0 < seconds[row] < left:
                (reply,) = self.runner.ask(boards[row : row + 1], 0)
                if reply.fault is not None:
                    return
                self.seconds[boards[row].tobytes()] = min(seconds[row], reply.seconds)
                left -= reply.seconds

    def forget(self) -> None:
        """Drop the faults from questions out of order, which are unfair to one that keeps state."""
        self.replies.clear()

    def fault_on(self, board: Array) -> Fault | None:
        """Give the fault that was seen on a board, if any."""
        return self.replies.get(board.tobytes(), Reply()).fault

    def _is_fatal(self, key: bytes) -> bool:
        fault = self.replies[key].fault if key in self.replies else None
        return fault is not None and fault.kind in FATAL

    def _note(self, board: Array, reply: Reply) -> Array:
        key = board.tobytes()
        policy, fault = self._judge(board, reply)
        earlier = self.replies.get(key)
        self.drew |= reply.drew
        self.wavered |= earlier is not None and (earlier.fault is None) != (fault is None)
        if earlier is None or earlier.fault is None:
            self.replies[key] = replace(reply, fault=fault)
        if fault is None:
            self.has_moved = True
            self.seconds[key] = min(reply.seconds, self.seconds.get(key, np.inf))
            if self.seconds[key] > SLOW_SECONDS:
                self._costly[key].append(policy)
        elif fault.kind in FATAL:
            self._restarts += 1 if fault.kind == "crash" else 2
        return policy

    def _judge(self, board: Array, reply: Reply) -> tuple[Array, Fault | None]:
        if reply.fault is not None:
            return np.zeros(len(board)), reply.fault
        key = board.tobytes(), repr(reply.answer)
        if key not in self._read:
            try:
                policy = read_answer(reply.answer, board, self.game, "move", self.runner.language)
                self._read[key] = policy, None
            except BadAnswerError as error:
                self._read[key] = np.zeros(len(board)), Fault("illegal move", str(error))
        return self._read[key]

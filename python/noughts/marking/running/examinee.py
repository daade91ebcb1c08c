"""A submission in one seat: a function agent that forfeits, and whose answers are noted."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from noughts.agents.base import Probe
from noughts.agents.foreign.answers import Reader
from noughts.agents.foreign.base import BadAnswerError
from noughts.agents.foreign.callers import Failure, Reply
from noughts.agents.foreign.conventions import Convention
from noughts.agents.foreign.dice import Draw
from noughts.agents.foreign.functions import FunctionAgent
from noughts.base.compiled import Array
from noughts.game.rules import Game
from noughts.marking.running.runner import FATAL, Runner

ANSWERS_KEPT = 5000


class Examinee(FunctionAgent):
    """Asks one seat's questions, and keeps what it learns by the board's bytes."""

    game: Game

    def __init__(self, runner: Runner, convention: Convention, seat: int) -> None:
        interface = runner.scheme.interface
        is_function = not (interface.command or interface.adapter)
        name = is_function * runner.scheme.entry(runner.language) or runner.file.name
        super().__init__(runner, name, convention, exact=runner.exact, on_error="forfeit")
        self.runner = runner
        self.game = runner.scheme.game
        self.seat = seat
        self.opaque = runner.opaque
        self.caveat = self.caveat or runner.caveat
        self.inexact = self.inexact or self.opaque
        self.asked = 0
        self.failures = Counter[bytes]()
        self.answers_given: dict[bytes, object] = {}  # the first few, as they were returned
        self.faults: dict[bytes, Failure] = {}
        self.seconds: dict[bytes, float] = {}  # the quickest, as noise only ever adds time
        self.cpu_seconds: dict[bytes, float] = {}  # likewise; speed is marked on these
        # It draws, keeps state, is given the moves, or has both answered and failed on one board.
        self.varies = self.takes_moves
        self._latest: list[Reply] = []

    def calls(
        self,
        asked: Sequence[tuple[Array, int, Sequence[Draw]]],
        game: Game,
        rng: Generator,
        probe: Probe | None,
    ) -> list[Reply]:
        """Ask the runner. A board that was fatal is not asked about twice, unless it varies."""
        self.varies |= probe is not None and bool(probe.seen.change)
        known = [self._fatal(board.tobytes()) for board, _, _ in asked]
        fresh = [one for one, reply in zip(asked, known, strict=True) if reply is None]
        self.runner.marks = min((int(np.count_nonzero(one[0])) for one in fresh), default=0)
        arrived = iter(super().calls(fresh, game, rng, probe))
        self._latest = [reply or next(arrived) for reply in known]
        self.varies |= any(reply.draws for reply in self._latest)
        return self._latest

    def judged(self, reader: Reader, reply: Reply, board: Array) -> Array | BadAnswerError:
        return self._noted(board, reply, reader.read(reply, board))

    def _by_values(
        self, board: Array, reader: Reader, rng: Generator, probe: Probe | None
    ) -> Array | BadAnswerError:
        answer = super()._by_values(board, reader, rng, probe)
        failure = next(filter(None, (reply.failure for reply in self._latest)), None)
        seconds = sum(reply.seconds for reply in self._latest)
        cpu = sum(map(_cpu_seconds, self._latest))
        return self._noted(board, Reply(failure=failure, seconds=seconds, cpu_seconds=cpu), answer)

    def forget(self) -> None:
        """Drop what came of questions out of order, which are unfair to one that keeps state."""
        self.varies = True
        self.faults.clear()
        self.answers_given.clear()
        self.runner.stop()  # games start from the state that the file itself sets up

    def _noted(
        self, board: Array, reply: Reply, answer: Array | BadAnswerError
    ) -> Array | BadAnswerError:
        key = board.tobytes()
        failed = isinstance(answer, BadAnswerError)
        self.varies |= key in (self.seconds if failed else self.faults)
        if key not in self.faults and len(self.answers_given) < ANSWERS_KEPT:
            self.answers_given[key] = reply.answer
        self.asked += 1
        if failed:
            self.failures[key] += 1
            problem = str(answer)
            if self.runner.scheme.interface.command:
                problem = problem.replace("In Python, cells", "Cells")
            self.faults[key] = reply.failure or Failure(problem, kind="illegal move")
        else:
            self.runner.has_moved = True
            self.seconds[key] = min(reply.seconds, self.seconds.get(key, np.inf))
            self.cpu_seconds[key] = min(_cpu_seconds(reply), self.cpu_seconds.get(key, np.inf))
        return answer

    def _fatal(self, key: bytes) -> Reply | None:
        fault = self.faults.get(key)
        return Reply(failure=fault) if fault and fault.kind in FATAL and not self.varies else None


def _cpu_seconds(reply: Reply) -> float:
    return reply.seconds if reply.cpu_seconds is None else reply.cpu_seconds

"""Asking a submission that a command runs, within the same rations as a function."""

import dataclasses
import threading
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from noughts.agents.foreign.callers import Failure, Reply
from noughts.agents.foreign.guest import Parameter, Question
from noughts.agents.foreign.observer import Seen
from noughts.agents.programs.commands import Program
from noughts.agents.programs.dialogue import launch
from noughts.agents.programs.registry import PROTOCOLS
from noughts.base.errors import SHORTAGES, NoughtsError
from noughts.base.processes.stopped import StoppedError
from noughts.game.histories import Opening
from noughts.game.orders import an_order, another_order
from noughts.marking.collecting.submissions import Submission
from noughts.marking.running.runner import Runner
from noughts.marking.settings import Scheme

if TYPE_CHECKING:
    from noughts.base.processes.child import Child

_OPAQUE = "it is a program, whose insides cannot be seen"
_TRUSTED = "the course takes a program's answer to depend on the board alone"


class ProgramRunner(Runner):
    """With `exact=True` a program is examined as a function that keeps no state would be.

    So it is still asked again, by another order of moves, and is sampled if an answer changes.
    """

    def __init__(self, submission: Submission, scheme: Scheme, cancel: threading.Event) -> None:
        super().__init__(submission, scheme, cancel)
        interface = scheme.interface
        is_trusted = interface.exact is True and scheme.examines
        self.language = "Python"
        self.exact = None
        self.parameters = [Parameter("board", required=True)]
        self.takes_moves = not is_trusted
        self.opaque, self.caveat = ("", _TRUSTED) if is_trusted else (_OPAQUE, "")
        program = Program(interface.command, self.folder, interface.protocol, 0, "The program")
        self._protocol = PROTOCOLS[interface.protocol](program, self._launch)
        self._asked: set[bytes] = set()

    def load(self) -> Failure | None:
        """Start it. Nothing shows that it has loaded but its first answer."""
        self.stop()
        try:
            assert self._protocol.dialogue
        except NoughtsError as error:
            if getattr(error.__cause__, "errno", None) in SHORTAGES:
                raise error.__cause__ or error from None
            return Failure(f"{self.scheme.interface.command[0]}: {error}", kind="crash")
        return None

    def begin(self, seat: int) -> None:
        self._protocol.begin()

    def ask(
        self, questions: Sequence[Question], seed: int, *, watched: bool, steps: int = 0
    ) -> tuple[list[Reply], Seen]:
        replies = []
        for question in questions:
            self._require_rations()
            replies.append(self._reply(question))
        return replies, Seen()

    def stop(self) -> None:
        self._protocol.stop()
        self._let_go()

    def _launch(self, program: Program) -> "Child":
        from noughts.marking.running.building import words_in
        from noughts.marking.running.process import environment

        self._let_go()
        self.folder.mkdir(parents=True, exist_ok=True)  # it may have removed its own
        command = tuple(words_in(self.folder, program.command))
        self._child = launch(
            dataclasses.replace(program, command=command),
            environment(self.home),
            megabytes=self.scheme.limits.memory,
            cancel=self.cancel,
        )
        return self._child

    def _let_go(self) -> None:
        """Count the time of a process that has ended."""
        self._spent = self._own_seconds
        self._child = None

    def _reply(self, question: Question) -> Reply:
        seconds = self._seconds_allowed()
        self._protocol.program = dataclasses.replace(self._protocol.program, timeout=seconds)
        if self._child is None and (fault := self.load()):
            self._count(fault, seconds)
            return Reply(failure=fault)
        child = self._child
        began = time.perf_counter()
        assert child is not None
        cpu = child.cpu_seconds
        try:
            answer = self._protocol.move(question.board, self._moves(question), self.scheme.game)
        except StoppedError as error:
            return Reply(failure=self._failure(error, seconds))
        if self._child is not child:  # Gomocup's protocol may have started it again
            child = self._child or child
            cpu = 0.0
        cpu = max(0.0, child.cpu_seconds - cpu)
        return Reply(answer, seconds=time.perf_counter() - began, cpu_seconds=cpu)

    def _seconds_allowed(self) -> float:
        """One that is told its time would spend all of the openings' allowance."""
        limits = self.scheme.limits
        if self._protocol.TELLS_THE_TIME:
            return limits.move
        starting = self._child is None or not self._child.clock
        return super()._seconds_allowed() + limits.load * starting

    def _moves(self, question: Question) -> Opening:
        if self.takes_moves:
            return tuple(question.moves)
        key = question.board.tobytes()
        order = another_order if key in self._asked else an_order
        self._asked.add(key)
        return order(question.board, self.scheme.game)

    def _failure(self, error: StoppedError, seconds: float) -> Failure:
        problem = str(error)
        if error.kind == "timeout":
            problem = f"It gave no answer within {seconds:g} s. End each line, and flush it."
        message = self._tidy(f"{problem} {self._protocol.abandon()}")
        fault = Failure(message, kind=error.kind, trace=self._tidy(error.detail))
        self._let_go()
        self._count(fault, seconds)
        return fault

"""Calling a user's Python function, with arguments that the engine has prepared.

Marking's child process loads this file, and those that it imports, without the package.
r/R/caller.R does the same job for R.
"""

import copy
import inspect
import os
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple

import numpy as np

from .dice import Draw
from .observer import Observer, Seen
from .overflow import WIDE, Alarm, Form, form_for, handed, wider
from .reach import Reach, scope_of

Function = Callable[..., object]
#: Gives the function to call in place of another.
Wrap = Callable[[Function], Function]


class Parameter(NamedTuple):
    """A function's parameter. `default` is None unless it is a number or text."""

    name: str
    required: bool
    default: object = None
    keyword_only: bool = False


class Question(NamedTuple):
    """One call, and the outcomes that its first draws must have.

    `place` is where the board goes among the arguments, or the name of the global that holds it.
    `look` numbers the look at what the function can reach that this call is part of, or is 0.
    `seat` is the side that it plays. `moves` are the cells played so far, counted from 0, for an
    agent that takes them. `begins` marks a game's first call, for code that starts each game.
    """

    board: Any
    place: int | str
    arguments: Sequence[Any]
    keywords: dict[str, Any]
    script: Sequence[int] = ()
    look: int = 0
    seat: int = 0
    moves: Sequence[int] = ()
    begins: bool = False


class Fields(dict[str, Any]):
    """A mapping whose keys are attributes too, as Kaggle's observations are."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


class Call(NamedTuple):
    """What a call returned or raised, its draws, and its board as it left it."""

    answer: object
    error: BaseException | None
    draws: Sequence[Draw]
    seconds: float
    board: object
    cpu_seconds: float


class Guest:
    """Calls one function. An int8 board is widened if the function's sums do not fit in it."""

    def __init__(self, function: Callable[..., object]) -> None:
        self.function = function
        self.form: Form | None = None
        self._observer: Observer | None = None

    def __getstate__(self) -> dict[str, object]:
        """A copy looks afresh for what it must watch."""
        return vars(self) | {"_observer": None}

    def wrapped(self, wrap: Wrap) -> "Guest":
        """Give a twin that calls `wrap(function)`."""
        twin = copy.copy(self)
        twin.function = wrap(self.function)
        return twin

    def ask(
        self,
        questions: Sequence[Question],
        *,
        watched: bool,
        each: Callable[[Call], Call] = lambda call: call,
    ) -> tuple[list[Call], Seen]:
        """Make the calls. If `watched`, follow their scripts and tell what else they did.

        `each` sees every call as soon as it ends, for a process that may not survive the next.
        """
        if not watched or not questions:
            self._observer = None  # these calls may make generators that it would not know of
            return [each(self._call(question, None)) for question in questions], Seen()
        observer = self._observer = self._observer or Observer(self.function)
        place = questions[0].place
        calls = []
        with observer.observing(questions[0].look, place if isinstance(place, str) else ""):
            for question in questions:
                call = self._call(question, observer)
                observer.after_a_call()
                calls.append(each(call))
        return calls, observer.seen

    def _prepare(self, question: Question, observer: Observer | None) -> None:
        """Have `function` be the one for this question."""

    def _call(self, question: Question, observer: Observer | None) -> Call:
        if observer:
            observer.dice.follow(question.script)
        draws = observer.dice.draws if observer else ()
        try:
            self._prepare(question, observer)
        except (Exception, SystemExit) as raised:
            return Call(None, raised, draws, 0.0, None, 0.0)

        board = question.board
        is_int8 = isinstance(board, np.ndarray) and board.dtype == np.int8
        if is_int8:
            if self.form is None:
                self.form = form_for(Reach(self.function), has_alarm=True)
            board = handed(board, self.form)
        may_overflow = is_int8 and self.form is not WIDE

        place = question.place
        arguments = list(question.arguments)
        if isinstance(place, str):
            scope_of(self.function)[place] = board
        else:
            arguments.insert(place, board)

        alarm = Alarm()
        answer = error = None
        began = time.perf_counter()
        cpu_began = _cpu_time()
        try:
            with np.errstate(over="log", call=alarm) if may_overflow else nullcontext():
                answer = self.function(*arguments, **question.keywords)
        except (Exception, SystemExit) as raised:
            error = raised
        seconds = time.perf_counter() - began
        cpu = _cpu_time() - cpu_began

        too_big = isinstance(error, OverflowError) and "int8" in str(error)
        if self.form and may_overflow and (alarm.rang or too_big):
            self.form = wider(self.form)
            return self._call(question, observer)
        left = scope_of(self.function).get(place) if isinstance(place, str) else board
        return Call(_kept(answer), error, draws, seconds, left, cpu)


def _cpu_time() -> float:
    """Count all our threads, and the processes that we have waited for."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def untensored(value: Any) -> Any:
    """Copy a PyTorch tensor to an array. NumPy itself refuses one with gradients or on a GPU."""
    return np.array(value.tolist()) if hasattr(type(value), "requires_grad") else value


def _kept(answer: object) -> object:
    """A function may hand back one list or array that it overwrites each time."""
    if isinstance(answer, list):
        return [_kept(item) for item in answer]
    return answer.copy() if isinstance(answer, np.ndarray | set | dict) else untensored(answer)


def parameters_of(function: Callable[..., object]) -> list[Parameter]:
    """List a function's parameters. `*args` counts as one, and ends those that have a place."""
    try:
        signature = inspect.signature(function)
    except ValueError:
        return [Parameter("board", required=True)]
    return [
        Parameter(
            "..." if one.kind is one.VAR_POSITIONAL else one.name,
            one.default is one.empty and one.kind is not one.VAR_POSITIONAL,
            one.default if isinstance(one.default, str | int | float) else None,
            one.kind is one.KEYWORD_ONLY,
        )
        for one in signature.parameters.values()
        if one.kind is not one.VAR_KEYWORD
    ]

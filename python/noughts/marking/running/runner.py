"""Asking a submission about boards, within its rations, and restarting it when it dies.

The marker sends `load`, and then each batch of questions as one line, in its child's own
serialization. The child writes lines of JSON: `{}` when its interpreter is up, its function's
`parameters` when the file has loaded, then `answer`, `board`, `draws`, `seconds` and `cpu` as each
question is done, and what was `seen` with a batch's last. A file whose function is a PyTorch module
sends `network` first.
`error` and `trace` report a failure. The child never sees a mark.
"""

import io
import json
import os
import pickle
import re
import shutil
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from noughts.agents.base import TooManyError
from noughts.agents.foreign.callers import Caller, Failure, Reply
from noughts.agents.foreign.guest import Parameter, Question
from noughts.agents.foreign.loading import OutOfStepsError
from noughts.agents.foreign.observer import Seen
from noughts.base.errors import NoughtsError
from noughts.base.limits import CHILD_START_SECONDS
from noughts.base.paths import BUNDLED
from noughts.base.processes.stopped import StoppedError
from noughts.bridges.r.players import STEPS_A_SECOND, r_question
from noughts.bridges.r.to_r import to_r
from noughts.bridges.r.wire import dumps
from noughts.game.forms import as_fields
from noughts.marking.collecting.programs import SAVED
from noughts.marking.collecting.submissions import Submission
from noughts.marking.interface import own_environment
from noughts.marking.settings import Scheme

if TYPE_CHECKING:
    from noughts.base.processes.child import Child

FATAL = ("timeout", "out of memory", "crash")
# Restarts are slow, so they are rationed. A crash uses one of these, and a broken limit two.
RESTARTS = 12
# A submission that has yet to make a legal move gets fewer.
RESTARTS_UNPROVEN = 3
_EXHAUSTED = (
    "it stopped or ran out of time too often to be asked about every position; for an exact "
    "result, it has to answer them all within the limits"
)
# The lines of Python's crash report that say nothing about the submission.
_NOT_THEIRS = re.compile(
    r'^(Current thread|Extension modules|  File ".*[/\\](child|guest|loading|adapters).py").*\n?',
    re.M,
)


class ExhaustedError(TooManyError):
    """The submission has used the time or the restarts for this stage of its examination."""


def rscript() -> str:
    """Find R, preferring the one that is hosting us."""
    folder = os.environ.get("R_HOME")
    found = shutil.which("Rscript", path=os.path.join(folder, "bin")) if folder else None
    if not (found := found or shutil.which("Rscript") or _registered_rscript()):
        raise NoughtsError("Marking R files needs Rscript. Install R, or put it on the PATH.")
    return found


def _registered_rscript() -> str | None:
    """R's installer for Windows leaves PATH alone, and notes its folder in the registry."""
    if sys.platform == "win32":
        import winreg

        for hive in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
            with suppress(OSError), winreg.OpenKey(hive, r"Software\R-core\R") as key:
                folder = winreg.QueryValueEx(key, "InstallPath")[0]
                if found := shutil.which("Rscript", path=os.path.join(folder, "bin")):
                    return found
    return None


class Runner(Caller):
    """Keeps one submission running. `stop` must follow its use."""

    portable = False
    opaque = caveat = ""  # as for an agent

    def __init__(self, submission: Submission, scheme: Scheme, cancel: threading.Event) -> None:
        self.home = submission.home
        self.file = submission.program.file
        self.folder = submission.folder
        self.scheme = scheme
        self.cancel = cancel
        self.saved = submission.program.language == SAVED
        self.is_model = self.saved  # which the child reads under the convention
        self.language = "R" if submission.program.language == "R" else "Python"
        self.notes: list[str] = []  # from loading
        self.marks = scheme.game.cells  # on the emptiest of the boards that are being asked about
        self.exact = scheme.interface.exact  # a saved agent knows for itself
        self.adapter = None if self.saved else scheme.interface.adapter
        on_kaggle = self.language == "Python" and scheme.convention.get("shape") == "connectx"
        self.starts_each_game = bool(self.adapter) or (on_kaggle and not self.saved)
        self.has_moved = False
        self._child: Child | None = None
        self._spent = self._deadline = 0.0
        self._began = time.monotonic()
        self._interpreters = 1  # on Windows, a launcher stays beside Python or R
        self._restarts = 0
        self._has_hung = False
        self._firmly = True
        self._ration = RESTARTS

    @property
    def seconds(self) -> float:
        """The time that the submission has taken so far, or that a hurried marker counts."""
        return max(self._own_seconds, (time.monotonic() - self._began) * self.scheme.least_pace)

    @property
    def _own_seconds(self) -> float:
        return self._spent + (self._child.clock if self._child else 0)

    def allow(self, seconds: float, *, firmly: bool = True, restarts: int = RESTARTS) -> None:
        """Begin a stage, with this much time and a new ration of restarts."""
        self._deadline = self.seconds + seconds
        self._restarts = 0
        self._firmly = firmly
        self._ration = restarts

    @property
    def exhausted(self) -> bool:
        """Whether this stage must end."""
        ration = self._ration if self.has_moved else RESTARTS_UNPROVEN
        return self._restarts >= ration or self.seconds > self._deadline

    def load(self) -> Failure | None:
        """Start the submission afresh, and say why if it does not load."""
        from noughts.marking.running.process import environment, start

        self.stop()
        limits = self.scheme.limits
        folder = self.file.parent
        folder.mkdir(parents=True, exist_ok=True)  # it may have removed its own
        if self.adapter and self.adapter.language != self.language:
            return Failure(
                f"It is in {self.language}, and the course takes {self.adapter.language}."
            )
        settings = environment(folder, own_environment() if self._course_python else os.environ)
        self._child = start(self._command(), folder, settings, limits.memory, self.cancel)
        if fault := self._receive(CHILD_START_SECONDS)[0].failure:
            said = " ".join([fault.message, *fault.trace.split()[-30:]])
            raise NoughtsError(f"{self.language} did not start, so nothing was marked. {said}")
        self._child.find_descendants()
        self._interpreters = self._child.processes
        self._child.send("load")  # only now, so that no process of the student's is in that count
        # The time that a saved model takes is that of our libraries, and not the student's doing.
        self.is_model = self.saved
        seconds = limits.load + CHILD_START_SECONDS if self.saved else limits.load
        fault = self._receive(seconds)[0].failure
        if self.is_model and not self.saved:
            fault = self._receive(CHILD_START_SECONDS)[0].failure
        if fault:
            self.stop()
            return fault
        self._child.find_descendants()  # the student's own, whose work counts in the speed mark
        return None

    def ask(
        self, questions: Sequence[Question], seed: int, *, watched: bool, steps: int = 0
    ) -> tuple[list[Reply], Seen]:
        """Raises ExhaustedError if the rations run out in a stage that was allowed firmly."""
        replies = []
        seen = Seen()
        sent = False
        for row in range(len(questions)):
            self._require_rations()
            if self._child is None:
                sent = False
                if fault := self.load():
                    message = f"It did not load again. {fault.message}"
                    replies.append(Reply(failure=Failure(message, kind="crash")))
                    self._restarts += 1
                    continue
            if self._child and not sent:
                self._child.send(self._line(questions[row:], (seed + row) % 2**31, watched, steps))
                sent = True
            starts = self.starts_each_game and questions[row].begins
            starting = self.scheme.limits.load if starts else 0
            reply, also_seen = self._receive(self._seconds_allowed() + starting)
            replies.append(reply)
            seen = seen.joined(also_seen)
        return replies, seen

    def on_trial(self, steps: int) -> Caller:
        return _OnTrial(self, steps)

    def stop(self) -> None:
        """End the child process, if there is one."""
        if self._child is not None:
            child = self._child
            self._child = None
            self._spent = self._own_seconds
            child.close()

    @property
    def _course_python(self) -> str:
        """A saved model is ours to read."""
        return "" if self.saved or self.language == "R" else self.scheme.interface.python

    def _require_rations(self) -> None:
        if self._firmly and self.exhausted:
            self.stop()  # it may be working on the rest
            raise ExhaustedError(_EXHAUSTED)

    def _seconds_allowed(self) -> float:
        """The openings' allowance is for slow searches, not for one endless loop after another."""
        limits = self.scheme.limits
        return limits.move if self._has_hung else limits.for_move(self.marks)

    def _count(self, fault: Failure, seconds: float) -> None:
        """Charge for a fault that has cost it its process."""
        if fault.kind == "timeout":
            self._has_hung = True
            self._spent = self._spent + seconds
        self._restarts += 2 if fault.kind in ("timeout", "out of memory") else 1

    def _line(self, questions: Sequence[Question], seed: int, watched: bool, steps: int) -> str:
        if self.language == "R":
            request = [seed, watched, steps / STEPS_A_SECOND, list(map(r_question, questions))]
            return dumps(to_r(request)).hex()
        stream = io.BytesIO()
        _Pickler(stream, 4).dump((seed, watched, steps, questions))
        return stream.getvalue().hex()

    def _command(self) -> list[str]:
        here = Path(__file__).parent
        scheme = self.scheme
        names = [f"./{self.file.name}", scheme.entry(self.language)]
        adapter = str(self.adapter.file) if self.adapter else ""
        if self.language == "R":
            names = [names[0], f"adapter={adapter}" if adapter else names[1]]
            shared = str(BUNDLED / "r" / "R")
            return [rscript(), "--no-init-file", str(here / "child.R"), shared, *names]
        convention = "detect" if scheme.detects else dict(scheme.convention) or None
        folders = [str(one) for one in self.file.parents if one.is_relative_to(self.home)]
        model = {"game": as_fields(scheme.game), "convention": convention}
        script = {"folders": folders, "adapter": adapter, "afresh": self.starts_each_game}
        parts = {"model": model} if self.saved else {"model": model, "script": script}
        python = self._course_python or sys.executable
        # A submission may import noughts, which is not on the path when R is the host.
        libraries = "" if self._course_python else str(here.parents[2])
        return [python, str(here / "child.py"), *names, json.dumps(parts, default=str), libraries]

    def _receive(self, seconds: float) -> tuple[Reply, Seen]:
        assert self._child is not None
        try:
            line = self._child.receive(seconds).decode(errors="replace")
            message = json.loads(line, object_hook=_mapping)
            return self._read(message), Seen(*map(str, message.get("seen", ())))
        except StoppedError as error:
            fault = Failure(str(error), kind=error.kind, trace=self._tidy(error.detail))
        except (ValueError, TypeError, AttributeError, LookupError, RecursionError):
            fault = Failure("It broke its connection to the marker.", kind="crash")
        self._count(fault, seconds)
        self.stop()
        return Reply(failure=fault), Seen()

    def _read(self, message: dict[str, Any]) -> Reply:
        self.is_model |= "network" in message
        if "parameters" in message:
            self.parameters = [Parameter(*one) for one in message["parameters"]]
            self.drew_as_it_loaded = bool(message.get("drew"))
            self.exact = message["exact"] if self.saved else self.exact
            self.notes = [*map(str, message.get("notes", ()))]
            if skipped := message["skipped"]:
                self.notes.append(f"The part of {self.file.name} that {skipped} was left out.")
        draws = [(odds, pick) for odds, pick in message.get("draws", ())]
        if "error" not in message:
            seconds = float(message.get("seconds", 0))
            # The work of a process that it keeps running is in no count but the clock's.
            has_helpers = self._child and self._child.processes > self._interpreters
            cpu = None if has_helpers else float(message.get("cpu", seconds))
            answer = message.get("answer")
            board = message.get("board")
            return Reply(answer, None, draws, seconds, board, cpu_seconds=cpu)
        summary = " ".join(self._tidy(message["error"]).split())[:400].rstrip(":")
        return Reply(failure=Failure(summary, trace=self._tidy(message["trace"])), draws=draws)

    def _tidy(self, text: str) -> str:
        text = text.replace(f"{self.home}{os.sep}", "").replace(f"{self.home.as_posix()}/", "")
        return _NOT_THEIRS.sub("", text.replace(f"./{self.file.name}", self.file.name)).strip("\n")


class _Pickler(pickle.Pickler):
    """Writes arrays as lists, since one version of NumPy cannot always read another's."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return np.array, (value.tolist(), value.dtype.str)
        if isinstance(value, np.generic):
            return type(value), (value.item(),)
        return NotImplemented


class _OnTrial(Caller):
    """A runner whose calls are cut short, for trying conventions that may be wrong."""

    def __init__(self, runner: Runner, steps: int) -> None:
        self.runner = runner
        self.steps = steps
        self.language = runner.language
        self.parameters = runner.parameters
        self.starts_each_game = runner.starts_each_game

    def ask(
        self, questions: Sequence[Question], seed: int, *, watched: bool
    ) -> tuple[list[Reply], Seen]:
        replies, seen = self.runner.ask(questions, seed, watched=watched, steps=self.steps)
        failures = (reply.failure.message for reply in replies if reply.failure)
        if any("OutOfStepsError" in message or "time limit" in message for message in failures):
            raise OutOfStepsError
        return replies, seen


def _mapping(fields: dict[str, Any]) -> dict[Any, Any]:
    """JSON's keys are text, so Python's child sends a mapping as pairs under an empty key."""
    if list(fields) != [""]:
        return fields
    return {tuple(key) if isinstance(key, list) else key: value for key, value in fields[""]}

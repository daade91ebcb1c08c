"""Asking a submission about boards, and restarting it when it dies.

The marker sends a line of questions, each `seed:player:cells`. The child writes lines of JSON: `{}`
when its interpreter is up, `{}` when the file has loaded, then `answer`, `seconds` and `drew` for
each question. `error` and `trace` report a failure. The child never sees a mark.
"""

import json
import os
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError
from noughts.base.paths import BUNDLED
from noughts.game.lines import movers
from noughts.marking.settings import Limits

if TYPE_CHECKING:
    from noughts.marking.process import Child

LANGUAGES = {".py": "Python", ".r": "R"}
START_SECONDS = 60
QUESTIONS_SENT = 64
FATAL = ("timeout", "out of memory", "crash")
# The lines of Python's crash report that say nothing about the submission.
_NOT_THEIRS = re.compile(r'^(Current thread|Extension modules|  File ".*/child.py").*\n?', re.M)


@dataclass(frozen=True)
class Fault:
    """Why there is no move: `illegal move`, `error`, or one of `FATAL`."""

    kind: str
    message: str
    trace: str = ""


@dataclass(frozen=True)
class Reply:
    """What came back for one board."""

    answer: object = None
    fault: Fault | None = None
    seconds: float = 0.0
    drew: bool = False


def rscript() -> str:
    """Find R, preferring the one that is hosting us."""
    folder = os.environ.get("R_HOME")
    found = shutil.which("Rscript", path=os.path.join(folder, "bin")) if folder else None
    if not (found := found or shutil.which("Rscript")):
        raise NoughtsError("Marking R files needs Rscript. Install R, or put it on the PATH.")
    return found


class Runner:
    """Keeps one submission running, from a copy in a folder of its own."""

    def __init__(self, file: Path, home: Path, limits: Limits, cancel: threading.Event) -> None:
        self.file, self.home, self.limits, self.cancel = file, home, limits, cancel
        self.language = LANGUAGES[file.suffix.lower()]
        self._child: Child | None = None
        self._spent = 0.0
        self._has_hung = False

    @property
    def seconds(self) -> float:
        """The time that the submission has taken so far."""
        return self._spent + (self._child.clock if self._child else 0)

    def load(self) -> Fault | None:
        """Start the submission afresh, and say why if it does not load."""
        from noughts.marking.process import Child

        self.stop()
        try:
            self.home.mkdir(exist_ok=True)
            shutil.copyfile(self.file, self.home / self.file.name)
        except OSError as error:
            return Fault("error", f"The file cannot be read: {error.strerror or 'not a file'}.")
        self._child = Child(self._command(), self.home, self.limits.memory, self.cancel)
        if fault := self._receive(START_SECONDS).fault:
            said = " ".join([fault.message, *fault.trace.split()[-30:]])
            raise NoughtsError(f"{self.language} did not start, so nothing was marked. {said}")
        if fault := self._receive(self.limits.load).fault:
            self.stop()
        return fault

    def ask(self, boards: Array, seed: int) -> Iterator[Reply]:
        """Yield a reply for each board. Only after a fatal one may the caller stop reading."""
        seeds = (seed + np.arange(len(boards))) % 2**31
        sent = 0
        for row, board in enumerate(boards):
            if self._child is None:
                if fault := self.load():
                    yield Reply(fault=Fault("crash", f"It did not load again. {fault.message}"))
                    continue
                sent = row
            if row == sent and self._child:
                sent = row + QUESTIONS_SENT
                self._child.send(_questions(boards[row:sent], seeds[row:sent]))
            # The openings' allowance is for slow searches, not for one endless loop after another.
            marks = len(board) if self._has_hung else int(np.count_nonzero(board))
            yield self._receive(self.limits.for_move(marks))

    def stop(self) -> None:
        """End the child process, if there is one."""
        if self._child is not None:
            child, self._child, self._spent = self._child, None, self.seconds
            child.close()

    def _command(self) -> list[str]:
        here, file = Path(__file__).parent, f"./{self.file.name}"
        if self.language == "Python":
            return [sys.executable, "-P", str(here / "child.py"), file]
        caller = BUNDLED / "r" / "R" / "caller.R"
        return [rscript(), "--no-init-file", str(here / "child.R"), str(caller), file]

    def _receive(self, seconds: float) -> Reply:
        from noughts.marking.process import StoppedError

        assert self._child is not None
        try:
            return self._read(json.loads(self._child.receive(seconds).decode(errors="replace")))
        except StoppedError as error:
            fault = Fault(error.kind, str(error), self._tidy(error.detail))
        except (ValueError, TypeError, AttributeError, RecursionError):
            fault = Fault("crash", "It broke its connection to the marker.")
        if fault.kind == "timeout":
            self._has_hung, self._spent = True, self._spent + seconds
        self.stop()
        return Reply(fault=fault)

    def _read(self, message: dict[str, Any]) -> Reply:
        drew = bool(message.get("drew"))
        if "error" not in message:
            return Reply(message.get("answer"), None, float(message.get("seconds", 0)), drew)
        summary = " ".join(self._tidy(message["error"]).split())[:300].rstrip(":")
        return Reply(fault=Fault("error", summary, self._tidy(message["trace"])), drew=drew)

    def _tidy(self, text: str) -> str:
        text = text.replace(f"{self.home}/", "").replace(f"./{self.file.name}", self.file.name)
        return _NOT_THEIRS.sub("", text).strip("\n")


@contextmanager
def running(file: Path, limits: Limits, cancel: threading.Event) -> Iterator[Runner]:
    """Yield a runner, and afterwards remove every process and file that it made."""
    from noughts.marking.process import kill_strays

    with tempfile.TemporaryDirectory(prefix="noughts-", ignore_cleanup_errors=True) as folder:
        runner = Runner(file, Path(folder).resolve(), limits, cancel)
        try:
            yield runner
        finally:
            runner.stop()
            kill_strays(runner.home)


def _questions(boards: Array, seeds: Array) -> str:
    cells = (row.tobytes().decode() for row in boards + np.int8(ord("0")))
    return " ".join(map("{}:{}:{}".format, seeds, movers(boards), cells))

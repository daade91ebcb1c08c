"""Asking a submission about boards, and restarting it when it dies.

The marker sends a line of questions, each a word in its child's own serialization. The child writes
lines of JSON: `{}` when its interpreter is up, its function's `parameters` when the file has
loaded, then `answer`, `board`, `draws`, `loose` and `seconds` for each question. `error` and
`trace` report a failure. The child never sees a mark.
"""

import base64
import json
import os
import pickle
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from noughts.agents.foreign.callers import Caller, Failure, Reply
from noughts.agents.foreign.guest import Parameter, Question
from noughts.base.errors import NoughtsError
from noughts.base.paths import BUNDLED
from noughts.bridges.r.players import r_question
from noughts.bridges.r.to_r import to_r
from noughts.bridges.r.wire import dumps
from noughts.marking.settings import Limits

if TYPE_CHECKING:
    from noughts.marking.process import Child

LANGUAGES = {".py": "Python", ".r": "R"}
START_SECONDS = 60
QUESTIONS_SENT = 32
FATAL = ("timeout", "out of memory", "crash")
# The lines of Python's crash report that say nothing about the submission.
_NOT_THEIRS = re.compile(
    r'^(Current thread|Extension modules|  File ".*[/\\](child|guest).py").*\n?', re.M
)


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
    """Keeps one submission running, from a copy in a folder of its own."""

    def __init__(self, file: Path, home: Path, limits: Limits, cancel: threading.Event) -> None:
        self.file, self.home, self.limits, self.cancel = file, home, limits, cancel
        self.language = LANGUAGES[file.suffix.lower()]
        self.entry, self.skipped_input = "move", False
        self._child: Child | None = None
        self._spent = 0.0
        self._has_hung = False

    @property
    def seconds(self) -> float:
        """The time that the submission has taken so far."""
        return self._spent + (self._child.clock if self._child else 0)

    def load(self) -> Failure | None:
        """Start the submission afresh, and say why if it does not load."""
        from noughts.marking.process import Child

        self.stop()
        try:
            self.home.mkdir(exist_ok=True)
            shutil.copyfile(self.file, self.home / self.file.name)
        except OSError as error:
            return Failure(f"The file cannot be read: {error.strerror or 'not a file'}.")
        self._child = Child(self._command(), self.home, self.limits.memory, self.cancel)
        if fault := self._receive(START_SECONDS)[0].failure:
            said = " ".join([fault.message, *fault.trace.split()[-30:]])
            raise NoughtsError(f"{self.language} did not start, so nothing was marked. {said}")
        if fault := self._receive(self.limits.load)[0].failure:
            self.stop()
        return fault

    def stream(
        self, questions: Sequence[tuple[Question, int]], seed: int, *, watched: bool
    ) -> Iterator[tuple[Reply, bool]]:
        """Yield the reply to each question, given with its ply, and whether it drew loosely.

        Only after a fatal one, or after `stop`, may the caller stop reading.
        """
        sent = 0
        for row, (_, ply) in enumerate(questions):
            if self._child is None:
                if fault := self.load():
                    message = f"It did not load again. {fault.message}"
                    yield Reply(failure=Failure(message, kind="crash")), False
                    continue
                sent = row
            if row == sent and self._child:
                sent = row + QUESTIONS_SENT
                some = enumerate(questions[row:sent], seed + row)
                self._child.send(" ".join(self._word(one, at, watched) for at, (one, _) in some))
            # The openings' allowance is for slow searches, not for one endless loop after another.
            yield self._receive(self.limits.move if self._has_hung else self.limits.for_move(ply))

    def _word(self, question: Question, seed: int, watched: bool) -> str:
        if self.language == "R":
            return dumps(to_r([seed % 2**31, watched, r_question(question)])).hex()
        return base64.b64encode(pickle.dumps((seed % 2**31, watched, tuple(question)))).decode()

    def stop(self) -> None:
        """End the child process, if there is one."""
        if self._child is not None:
            child, self._child, self._spent = self._child, None, self.seconds
            child.close()

    def _command(self) -> list[str]:
        here, file = Path(__file__).parent, f"./{self.file.name}"
        if self.language == "Python":
            return [sys.executable, "-P", str(here / "child.py"), file, self.entry]
        shared = str(BUNDLED / "r" / "R")
        return [rscript(), "--no-init-file", str(here / "child.R"), shared, file, self.entry]

    def _receive(self, seconds: float) -> tuple[Reply, bool]:
        from noughts.marking.process import StoppedError

        assert self._child is not None
        try:
            message = json.loads(self._child.receive(seconds).decode(errors="replace"))
            return self._read(message), bool(message.get("loose"))
        except StoppedError as error:
            fault = Failure(str(error), kind=error.kind, trace=self._tidy(error.detail))
        except (ValueError, TypeError, AttributeError, RecursionError):
            fault = Failure("It broke its connection to the marker.", kind="crash")
        if fault.kind == "timeout":
            self._has_hung, self._spent = True, self._spent + seconds
        self.stop()
        return Reply(failure=fault), False

    def _read(self, message: dict[str, Any]) -> Reply:
        if "parameters" in message:
            self.parameters = [Parameter(*one) for one in message["parameters"]]
            self.skipped_input = bool(message["skipped"])
        draws = [(odds, pick) for odds, pick in message.get("draws", ())]
        if "error" not in message:
            seconds = float(message.get("seconds", 0))
            return Reply(message.get("answer"), None, draws, seconds, message.get("board"))
        summary = " ".join(self._tidy(message["error"]).split())[:300].rstrip(":")
        return Reply(failure=Failure(summary, trace=self._tidy(message["trace"])), draws=draws)

    def _tidy(self, text: str) -> str:
        text = text.replace(f"{self.home}{os.sep}", "").replace(
            f"./{self.file.name}", self.file.name
        )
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

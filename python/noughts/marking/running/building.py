"""Building a submission, and keeping the compiler's words if that fails."""

import glob
import os
import stat
import subprocess
import threading
from collections.abc import Sequence
from pathlib import Path

from noughts.agents.foreign.callers import Failure
from noughts.base.errors import SHORTAGES
from noughts.base.processes import channels
from noughts.base.processes.child import Child
from noughts.base.processes.stopped import StoppedError
from noughts.marking.collecting.submissions import Submission
from noughts.marking.running.process import environment
from noughts.marking.settings import Scheme
from noughts.marking.statuses import FAILED_BUILD

LINES_KEPT = 40
CHARACTERS_A_LINE = 300


def build(submission: Submission, scheme: Scheme, cancel: threading.Event) -> Failure | None:
    """Run each step in the submission's folder, and say why if one fails."""
    for step in scheme.interface.build:
        said: list[str] = []
        if problem := _run(step, submission, scheme, cancel, said):
            written = " ".join([Path(step[0]).name, *step[1:]])
            words = "\n".join(said).replace(f"{submission.folder}{os.sep}", "").strip("\n")
            message = f"It did not build with `{written}`. {problem}"
            return Failure(message, kind=FAILED_BUILD, trace=words)
    return None


def words_in(folder: Path, command: Sequence[str]) -> list[str]:
    """Make a command ready to run in a folder: patterns such as `*.java` become its files."""
    program = folder / command[0]
    if program.is_relative_to(folder) and program.is_file():  # a zip forgets what may be run
        program.chmod(program.stat().st_mode | stat.S_IXUSR)
    words = [str(program)]
    for word in command[1:]:
        found = sorted(glob.glob(word, root_dir=folder, recursive=True)) if "*" in word else []
        # A student's file must not pass for an option.
        words += [name if name[0].isalnum() else os.path.join(".", name) for name in found] or [
            word
        ]
    return words


def _run(
    step: Sequence[str],
    submission: Submission,
    scheme: Scheme,
    cancel: threading.Event,
    said: list[str],
) -> str:
    """Give what went wrong, if anything did, and leave the first of its output in `said`."""
    folder = submission.folder
    limits = scheme.limits
    channel = channels.Streams()
    channel.ends = {**channel.ends, "stdin": subprocess.DEVNULL, "stderr": subprocess.STDOUT}
    try:
        command = words_in(folder, step)
        settings = environment(submission.home)
        child = Child(command, channel, folder, settings, megabytes=limits.memory, cancel=cancel)
    except OSError as error:
        if error.errno in SHORTAGES:
            raise
        return f"{step[0]} does not start: {error.strerror}."
    try:
        while True:
            _keep(child.receive(limits.build - child.clock), said)
    except StoppedError as error:
        _keep(child.unread(), said)
        if error.kind == "timeout":
            return f"It was still running after {limits.build:g} s."
        return "" if child.wait(limits.build - child.clock) == 0 else str(error)
    finally:
        child.close()


def _keep(line: bytes, said: list[str]) -> None:
    if len(said) < LINES_KEPT and line.strip():
        said.append(line[:CHARACTERS_A_LINE].decode(errors="replace"))

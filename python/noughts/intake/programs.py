"""Making agents of commands."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from noughts.agents.base import Agent
from noughts.agents.foreign.conventions import Convention
from noughts.agents.foreign.requests import Request
from noughts.agents.programs.agent import ProgramAgent
from noughts.agents.programs.commands import Program, executable, name_for, words_of
from noughts.agents.programs.registry import PROTOCOLS
from noughts.base import limits
from noughts.base.checks import one_of, real
from noughts.base.errors import NoughtsError
from noughts.base.paths import PathLike, as_path
from noughts.intake.catalogue import check_options
from noughts.intake.foreign import CHECKING

PREFIX = "program:"

USUAL_TIMEOUT = 10

_OPTIONS = ("protocol", "cwd", "timeout")


def checked_program(
    command: PathLike | Sequence[PathLike],
    protocol: str = "lines",
    cwd: PathLike | None = None,
    timeout: float = USUAL_TIMEOUT,
) -> Program:
    """Find a command's executable, and check how it is to be run."""
    protocol = one_of(protocol, "protocol", PROTOCOLS)
    timeout = real(timeout, "timeout", least=0.001, most=limits.PROGRAM_SECONDS)
    folder = Path(os.path.abspath(as_path("." if cwd is None else cwd)))
    if not os.path.isdir(folder):
        raise NoughtsError(f"cwd must be a folder, and {folder} is not one.")
    words = words_of(command, folder)
    full_command = (executable(words[0], folder), *words[1:])
    return Program(full_command, folder, protocol, timeout, name_for(words))


def split_text(source: Any, written: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """Read a source such as `program:java Bot`, and give back the options that are not its own."""
    if not (isinstance(source, str) and source.startswith(PREFIX)):
        return source, written
    own = {key: value for key, value in written.items() if key in _OPTIONS}
    others = {key: value for key, value in written.items() if key not in _OPTIONS}
    return checked_program(source.removeprefix(PREFIX), **own), others


def from_program(source: Program, request: Request) -> Agent:
    """Make an agent of a program. Its protocol fixes the question, so a convention is refused."""
    check_options("a program", request.options, CHECKING)
    protocol = PROTOCOLS[source.protocol](source)
    protocol.check_convention(request)
    convention = Convention().changed(request.changes)
    made = ProgramAgent(protocol, convention, **request.options)
    made.game = request.game
    return made

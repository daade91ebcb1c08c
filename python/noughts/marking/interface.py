"""How a course's submissions are built and called. A slip here is refused before anyone is run."""

import ast
import os
import re
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any

from noughts.agents.programs.commands import words_of
from noughts.agents.programs.registry import PROTOCOLS
from noughts.base import limits
from noughts.base.checks import flag, listed, one_of
from noughts.base.errors import NoughtsError, shown
from noughts.base.paths import as_path, existing_file, in_order, opened
from noughts.marking.course import Settings

Words = tuple[str, ...]
OLDEST_PYTHON = (3, 10)
OLDEST_NUMPY = (1, 22)
_ADAPTER_LANGUAGES = {".py": "Python", ".r": "R"}
_FOR_A_SHELL = {"|", "||", ";", "&", ">", ">>", "<", "2>", "2>&1", "cd"}
_START = re.compile(r"^(?:def +start *\(|start *(?:<-|=) *(?:function|\\) *\()\s*([\w.]+)", re.M)
_VERSIONS = (
    "import sys; print(*sys.version_info[:2], flush=True); import numpy; print(numpy.__version__)"
)


@dataclass(frozen=True)
class Adapter:
    """A course's file that defines `start`, and the names that it takes from a program."""

    file: Path
    language: str
    names: Words


@dataclass(frozen=True)
class Interface:
    """By default a submission is a function, which our own Python or R calls."""

    adapter: Adapter | None = None
    command: Words = ()
    build: tuple[Words, ...] = ()  # each step's command
    protocol: str = "lines"
    exact: bool | None = None
    files: Mapping[str, Path] = field(default_factory=dict)  # by their place in a submission
    python: str = ""


def interface_of(given: Settings) -> Interface:
    """Check a course's settings."""
    for name in ("adapter", "python"):
        if given.command is not None and getattr(given, name) is not None:
            raise NoughtsError(f"Give command or {name}, not both. A command runs by itself.")
    if given.protocol is not None and given.command is None:
        raise NoughtsError("protocol is for programs. Give the command that runs them too.")
    return Interface(
        adapter=None if given.adapter is None else _adapter(given.adapter),
        command=() if given.command is None else _command(_words(given.command), "command"),
        build=() if given.build is None else _steps(given.build),
        protocol=one_of(
            "lines" if given.protocol is None else given.protocol, "protocol", PROTOCOLS
        ),
        exact=None if given.exact is None else flag(given.exact, "exact"),
        files={} if given.files is None else _files(given.files),
        python="" if given.python is None else _python(given.python),
    )


def own_environment() -> dict[str, str]:
    """Give our environment without what would lead another interpreter to our libraries."""
    ours = ("PYTHONPATH", "PYTHONHOME")
    return {name: value for name, value in os.environ.items() if name not in ours}


def _adapter(given: Any) -> Adapter:
    if not isinstance(given, str | os.PathLike):
        raise NoughtsError(
            "In marking, adapter must be a .py or .R file that defines start(program, player), "
            "as each submission runs in a process of its own."
        )
    file = existing_file(given).absolute()
    if (language := _ADAPTER_LANGUAGES.get(file.suffix.lower())) is None:
        raise NoughtsError(f"An adapter is a .py or .R file, and {file.name} is neither.")
    with opened(file) as stream:
        content = stream.read(limits.SETTINGS_BYTES)
    if language == "Python":
        try:
            ast.parse(content, file.name)
        except (SyntaxError, ValueError) as error:
            raise NoughtsError(f"The adapter does not load: {error}.") from None
    source = content.decode("utf-8-sig", "replace")
    if (start := _START.search(source)) is None:
        raise NoughtsError(f"The adapter {file.name} must define start(program, player).")
    names = re.findall(rf"\b{re.escape(start[1])}[.$](\w+)", source)
    return Adapter(file, language, tuple(dict.fromkeys(names)))


def _words(command: object) -> list[str]:
    return words_of(command, Path(os.devnull))  # no folder of ours may decide how it is split


def _steps(build: object) -> tuple[Words, ...]:
    parts = groupby(_words(build), lambda word: word == "&&")
    return tuple(_command(list(words), "build") for joins, words in parts if not joins)


def _command(words: list[str], setting: str) -> Words:
    """A bare name or a full path is the marker's to provide. Any other path is the student's."""
    if special := sorted(set(words) & {*_FOR_A_SHELL, "&&"}):
        raise NoughtsError(
            f"{setting} is run with no shell, so it cannot use {special[0]}. Write it as "
            f"sh -c '...', or put it in a script among the course's files."
        )
    first = os.path.expanduser(words[0])
    if os.path.dirname(first) and not os.path.isabs(first):
        return tuple(words)
    if (found := shutil.which(first)) is None:
        raise NoughtsError(
            f"{setting} needs {shown(first)}, which is not installed or not on the PATH. If it is "
            f"a file in each submission, write ./{os.path.basename(first)}."
        )
    return os.path.abspath(found), *words[1:]


def _files(given: object) -> dict[str, Path]:
    """A folder stands for what it holds. Hidden files and Python's caches are left out."""
    found = {}
    for path in map(as_path, listed(given)):
        if not path.is_dir():
            found[path.name] = existing_file(path).absolute()
            continue
        for file in filter(Path.is_file, in_order(path.rglob("*"))):
            place = file.relative_to(path)
            if not any(part.startswith(".") or part == "__pycache__" for part in place.parts):
                found[place.as_posix()] = file.absolute()
            if len(found) > limits.SUBMISSION_FILES:
                raise NoughtsError(f"{path} holds over {limits.SUBMISSION_FILES:,} files.")
    if not found:
        raise NoughtsError("files holds no file. Give the folder of the course's starter files.")
    return found


def _python(given: Any) -> str:
    """A link is not followed, since a virtual environment's interpreter is one."""
    if (
        found := shutil.which(str(as_path(given)) if os.path.dirname(as_path(given)) else given)
    ) is None:
        raise NoughtsError(f"python must be an interpreter, such as venv/bin/python, not {given}.")
    python = os.path.abspath(found)
    try:
        told = subprocess.run(
            [python, "-c", _VERSIONS],
            env=own_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=limits.INTERPRETER_SECONDS,
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        told = b""
    numbers = tuple(map(int, re.findall(rb"\d+", told)))
    if numbers[:2] < OLDEST_PYTHON:
        raise NoughtsError(
            f"{python} is not Python 3.10 or later. An older one can run submissions as programs, "
            f"with command."
        )
    if numbers[2:4] < OLDEST_NUMPY:
        raise NoughtsError(f"{python} needs NumPy 1.22 or later, in which boards are made.")
    return python

"""Running a user's Python file, and finding the function that it defines.

Marking's child process loads this file, and those that it imports, without the package.
"""

import __future__

import ast
import inspect
import io
import sys
import types
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import lru_cache
from pathlib import Path
from typing import Any

from .dice import Watch
from .generators import drawn_since_seeding, seed_torch_if_unused
from .reach import scope_of
from .unattended import NeedsAPerson, no_keyboard, unattended

_DREW = "__drew_as_it_loaded__"


class OutOfStepsError(BaseException):
    """A trial call has gone on for too long. A function's own `except Exception` lets it pass."""


def load_function(
    file: Path, entry: str, module: types.ModuleType
) -> tuple[Callable[..., object], str]:
    """Load a file as `module`. Gives its function, and what was left out, as `run` tells it."""
    skipped = load(file, file.read_bytes(), module)
    return entry_of(module, entry, file), skipped


def load(file: Path, source: bytes, module: types.ModuleType) -> str:
    """Run a file, and note if it draws. The global generators must just have been seeded."""
    watch = Watch()
    with watch.watching_a_load():
        skipped = run(file, source, module, seed_torch_if_unused)
    setattr(module, _DREW, bool(watch.loose) or drawn_since_seeding())
    return skipped


def run(
    file: Path,
    source: bytes,
    module: types.ModuleType,
    before_each: Callable[[], None] = lambda: None,
) -> str:
    """Run a file as `module`, leaving out any statement that needs a person, as a game loop does.

    Gives what the first such statement does, as in "waits for the keyboard", or else nothing.
    """
    module.__file__ = str(file.resolve())
    skipped = ""
    with unattended():
        for statement in _statements(source, str(file)):
            before_each()
            try:
                exec(statement, vars(module))
            except NeedsAPerson as need:
                skipped = skipped or str(need)
            except (Exception, SystemExit):
                if not skipped:  # afterwards, a statement may need what was never typed
                    raise
    return skipped


@lru_cache(maxsize=8)
def _statements(source: bytes, name: str) -> list[types.CodeType]:
    tree = ast.parse(source, name)
    whole = compile(tree, name, "exec", dont_inherit=True)
    flags = whole.co_flags & __future__.annotations.compiler_flag
    return [
        compile(ast.Module([statement], []), name, "exec", flags, dont_inherit=True)
        for statement in tree.body
    ]


def is_torch_module(value: object) -> bool:
    """Tell, without importing PyTorch."""
    layers = sys.modules.get("torch.nn")
    return layers is not None and isinstance(value, layers.Module)


def drew_as_it_loaded(code: object) -> bool:
    """Tell whether a loaded file, or the one that a function came from, drew as it ran."""
    is_marked = isinstance(code, types.ModuleType) or is_torch_module(code)
    scope = vars(code) if is_marked else scope_of(code)
    return bool(scope.get(_DREW))


def entry_of(
    module: types.ModuleType,
    entry: str,
    file: Path,
    make: Callable[[type], object] = lambda kind: kind(),
) -> Any:
    """Give a file's function, or for `Class.method` that of the object which `make` gives.

    An empty `entry` is the file's last callable, as on Kaggle.
    """
    if not entry:
        callables = [name for name, value in vars(module).items() if callable(value)]
        entry = callables[-1] if callables else "move"
    found: Any = module
    for name in entry.split("."):
        found = getattr(make(found) if isinstance(found, type) else found, name, None)
    if not callable(found):
        wanted = "move(board) or move(board, player)" if entry == "move" else entry
        functions = _listing("functions", defined_in(module, inspect.isfunction))
        classes = _listing("classes", defined_in(module, inspect.isclass))
        raise NameError(f"{file.name} must define {wanted}.{functions}{classes}")
    if is_torch_module(found):  # its class may be PyTorch's own, which does not lead to the file
        setattr(found, _DREW, drew_as_it_loaded(module))
    return found


def defined_in(module: types.ModuleType, is_wanted: Callable[[Any], bool]) -> list[str]:
    """Name a file's own functions or classes."""
    return [
        name
        for name, value in vars(module).items()
        if is_wanted(value) and value.__module__ == module.__name__
    ]


def _listing(kind: str, names: list[str]) -> str:
    return f" Its {kind} are {', '.join(names[:12])}." if names else ""


def step_limited(function: Callable[..., object], steps: int) -> Callable[..., object]:
    """Shown the wrong symbols, a function may wait for ever for a free cell, or ask a person."""

    def limited(*arguments: object, **keywords: object) -> object:
        left = steps
        before = sys.gettrace()

        def count(*_: object) -> Any:
            nonlocal left
            left -= 1
            if left < 0:
                raise OutOfStepsError
            return count

        quiet = redirect_stdout(io.StringIO())
        with quiet, no_keyboard(), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            sys.settrace(count)
            try:
                return function(*arguments, **keywords)
            except NeedsAPerson as need:
                raise EOFError(f"it {need}") from None
            finally:
                sys.settrace(before)

    limited.__wrapped__ = function  # type: ignore[attr-defined]
    return limited

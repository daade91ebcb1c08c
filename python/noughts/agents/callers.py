"""Calling a user's move function, whatever language it is in."""

import sys
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from noughts.agents.answers import Failure
from noughts.agents.signatures import arity
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError, described
from noughts.base.seeds import borrowed_generators
from noughts.game.lines import movers


class Caller(Protocol):
    """A move function, here or in another interpreter."""

    language: str
    portable: bool

    def __call__(self, boards: Array, seed: int) -> tuple[list[object], bool]:
        """Ask about each board in turn, with the global generators seeded and then restored.

        Gives the raw answers, ending at the first `Failure`, and whether a generator was used.
        """


class PythonCaller:
    """Calls `f(board)` or `f(board, player)`."""

    language = "Python"
    portable = True

    def __init__(self, function: Callable[..., object], name: str) -> None:
        self.function = function
        try:
            self.arity = arity(function, name)
        except TypeError as error:
            raise NoughtsError(str(error)) from None

    def __call__(self, boards: Array, seed: int) -> tuple[list[object], bool]:
        answers: list[object] = []
        with borrowed_generators(seed) as used:
            for board, player in zip(boards, movers(boards).tolist(), strict=True):
                try:
                    answer = self.function(*(board.copy(), player)[: self.arity])
                    # A function may hand back one list or array that it overwrites each time.
                    answers.append(answer.copy() if hasattr(answer, "copy") else answer)
                except (Exception, SystemExit) as error:
                    answers.append(Failure(described(error), error))
                    break
            return answers, used()


def load_move_function(path: Path) -> Callable[..., object]:
    """Run a Python file and give its `move` function."""
    module = types.ModuleType(f"noughts_agent_{path.stem}")
    module.__file__ = str(path)
    # Dataclasses look their module up while it runs. Unlisted afterwards, its functions are
    # sent to workers by value.
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(path.parent))
    try:
        with borrowed_generators(0):
            exec(compile(path.read_bytes(), str(path), "exec"), module.__dict__)
    except (Exception, SystemExit) as error:
        raise NoughtsError(f"{path.name} does not load: {described(error)}") from error
    finally:
        sys.path.remove(str(path.parent))
        sys.modules.pop(module.__name__, None)
    move: Any = getattr(module, "move", None)
    if not callable(move):
        raise NoughtsError(f"{path.name} must define move(board) or move(board, player).")
    return move  # type: ignore[no-any-return]

"""Watching other people's Python code for random numbers.

A draw among a few outcomes from a global generator is made by a stand-in, which follows a script
and writes the draw down, so that the call can be replayed with every outcome. Any other draw is
*loose*: the state of some generator changes, a generator is made, or the system gives entropy.

Marking's child process loads this file without the package, so it imports nothing from it.
"""

import gc
import os
import random
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
from numpy.random import BitGenerator, bit_generator

#: How many outcomes there were, or the chance of each; and which of them came up.
Draw = tuple[int | list[float], int]

# Later draws of one call are real ones, which ends a loop that waits for a free cell.
MOST_DRAWS = 32
MOST_SIDES = 10_000
# These make generators and ask for entropy to name their files and graphs, not to choose a move.
_HOUSEKEEPERS = ("importlib", "numba", "tensorflow", "tempfile")

_current = threading.local()


class Watch:
    """Watches the calls of one function. `scope` is its globals, where a draw may have an alias."""

    def __init__(self, scope: dict[str, Any] | None = None) -> None:
        self.scope = scope or {}
        self.loose = False
        self.draws: list[Draw] = []
        self._script: Sequence[int] | None = None
        self._live: list[Any] | None = None
        self._aliases: dict[str, Any] = {}
        self._spare = _Spare(0)
        self._entry: object = None

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Set `loose` if the block draws loosely. The caller must hold the global generators."""
        if self._live is None:
            self._live = _live_generators()
            self._aliases = {k: _ALIASES[id(v)] for k, v in self.scope.items() if id(v) in _ALIASES}
        live, outer = self._live, getattr(_current, "watch", None)
        self.loose, before = False, _states(live)
        with ExitStack() as stack:
            for owner, name, stand_in in _STAND_INS:
                stack.callback(setattr, owner, name, getattr(owner, name))
                setattr(owner, name, stand_in)
            stack.callback(self.scope.update, {name: self.scope[name] for name in self._aliases})
            self.scope.update(self._aliases)
            stack.callback(setattr, _current, "watch", outer)
            stack.callback(setattr, self, "_entry", None)
            _current.watch, self._entry = self, sys._getframe(2)  # the frame of the with statement
            yield
        self.loose |= _states(live) != before

    def follow(self, script: Sequence[int]) -> None:
        """Begin a call whose first draws have these outcomes. Without this, every draw is loose."""
        self._script, self.draws = script, []

    def can_draw(self, sides: int) -> bool:
        """Tell whether a draw with this many outcomes can be written down."""
        return self._script is not None and len(self.draws) < MOST_DRAWS and 0 < sides <= MOST_SIDES

    def draw(self, odds: int | list[float]) -> int:
        """Give the script's next outcome, or past its end any one."""
        sides, script = odds if isinstance(odds, int) else len(odds), self._script or ()
        if sides == 1:
            return 0
        if len(self.draws) < len(script):
            pick = script[len(self.draws)] % sides
        else:
            (pick,) = self._spare.choices(range(sides), None if isinstance(odds, int) else odds)
        self.draws.append((odds, pick))
        return pick

    def notice(self, *, new_generator: bool) -> None:
        """Count a source of randomness as loose, unless a library used it for its own affairs."""
        frame: Any = sys._getframe()
        while frame is not None and frame is not self._entry:
            if frame.f_globals.get("__name__", "").partition(".")[0] in _HOUSEKEEPERS:
                self._live = None if new_generator else self._live
                return
            frame = frame.f_back
        self.loose = True


class _Spare(random.Random):
    unwatched = True


def _watch() -> Watch | None:
    return getattr(_current, "watch", None)


def _live_generators() -> list[Any]:
    """Find every generator in the process, the global ones included, but for the engine's own."""
    kinds: list[type] = [random.Random, BitGenerator]
    for kind in kinds:
        kinds += kind.__subclasses__()
    watched = {
        kind
        for kind in kinds
        if not (hasattr(kind, "unwatched") or issubclass(kind, random.SystemRandom))
    }
    file_names = getattr(getattr(tempfile, "_name_sequence", None), "_rng", None)
    return [one for one in gc.get_objects() if type(one) in watched and one is not file_names]


def _states(generators: list[Any]) -> list[object]:
    return [
        random.Random.getstate(one) if isinstance(one, random.Random) else _frozen(one.state)
        for one in generators
    ]


def _frozen(state: object) -> object:
    if isinstance(state, dict):
        return [_frozen(part) for part in state.values()]
    return state.tobytes() if isinstance(state, np.ndarray) else state


_GLOBAL: Any = random.choice.__self__  # type: ignore[attr-defined]
_CHOICE: Any = np.random.choice
_RANDINT: Any = np.random.randint
_SEED_SOURCE: Any = vars(bit_generator)["ISeedSequence"]


def _randbelow(sides: int) -> int:
    """All of `choice`, `randint`, `randrange`, `shuffle` and `sample` draw through this method."""
    watch = _watch()
    if watch and watch.can_draw(sides):
        return watch.draw(sides)
    return int(type(_GLOBAL)._randbelow(_GLOBAL, sides))


def _choice(a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
    watch, items = _watch(), np.asarray(a)
    sides = len(items) if items.ndim else int(items)
    if not (watch and watch.can_draw(sides) and size in (None, 1, (1,))):
        return _CHOICE(a, size, replace, p)
    _CHECKER.choice(a, size, replace, p)  # raises what NumPy would
    odds = sides if p is None else (np.asarray(p, float) / np.sum(p, dtype=float)).tolist()
    picked = watch.draw(odds) if size is None else np.array([watch.draw(odds)])
    return items[picked] if items.ndim else picked


def _randint(low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
    watch, (start, stop) = _watch(), (0, low) if high is None else (low, high)
    if not watch or np.ndim(start) or np.ndim(stop):
        return _RANDINT(low, high, size, dtype)
    sides, count = int(stop) - int(start), 1 if size is None else int(np.prod(size))
    if count > 4 or not watch.can_draw(sides):
        return _RANDINT(low, high, size, dtype)
    picks = np.array([int(start) + watch.draw(sides) for _ in range(count)], dtype)
    if size is None:
        return int(picks[0]) if dtype is int else picks[0]
    return picks.reshape(size)


def _noticed(function: Callable[..., Any], *, new_generator: bool) -> Callable[..., Any]:
    def stand_in(*arguments: Any, **keywords: Any) -> Any:
        if current := _watch():
            current.notice(new_generator=new_generator)
        return function(*arguments, **keywords)

    return stand_in


class _SeedCheck(type):
    """NumPy's generators cannot be patched, but each new one asks if its seed is a sequence."""

    __instancecheck__ = _noticed(lambda _, seed: isinstance(seed, _SEED_SOURCE), new_generator=True)


class _Unwatched(np.random.MT19937):
    unwatched = True


_CHECKER: Any = np.random.RandomState(_Unwatched(0))
_STAND_INS: list[tuple[object, str, object]] = [
    (_GLOBAL, "_randbelow", _randbelow),
    (np.random, "choice", _choice),
    (np.random, "randint", _randint),
    # Reseeding shows in no state if the old state is put back afterwards.
    (random, "seed", _noticed(random.seed, new_generator=False)),
    (np.random, "seed", _noticed(np.random.seed, new_generator=False)),
    (random.Random, "seed", _noticed(random.Random.seed, new_generator=True)),
    (bit_generator, "ISeedSequence", _SeedCheck("ISeedSequence", (), {})),
    (random, "_urandom", _noticed(os.urandom, new_generator=False)),
    (os, "urandom", _noticed(os.urandom, new_generator=False)),
]
_ALIASES = {id(getattr(owner, name)): new for owner, name, new in _STAND_INS[1:]}

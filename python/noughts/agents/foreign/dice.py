"""Watching other people's Python code for random numbers.

A draw among a few outcomes from a global generator is made by a stand-in, which follows a script
and writes the draw down, so that the call can be replayed with every outcome. Any other draw is
*loose*: the state of some generator changes, a generator is made, or the system gives entropy.

Marking's child process loads this file without the package, so it imports nothing from it.
"""

import functools
import importlib.util
import os
import random
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple

import numpy as np
from numpy.random import bit_generator

from .generators import PYTHON_GLOBAL, Source, global_sources

#: How many outcomes there were, or the chance of each; and which of them came up.
Draw = tuple[int | list[float], int]

# Later draws of one call are real ones, which ends a loop that waits for a free cell.
MOST_DRAWS = 32
MOST_SIDES = 10_000
# These make generators and ask for entropy to name their files and graphs, not to choose a move.
_HOUSEKEEPERS = ("importlib", "numba", "tensorflow", "tempfile")
# The second is only in later versions.
_NUMBA_DRAWS = ("numba.cpython.randomimpl", "numba.np.random.legacy")
_TOO_MANY_DRAWS = "it makes more random choices in one call than can be followed"

_current = threading.local()


class _StandIn(NamedTuple):
    owner: Any
    name: str
    function: object


class Watch:
    """Watches the calls of one function.

    Attributes:
        loose: What the last block was seen to do, such as "it called `random.random()`".
        draws: Those that were followed in the last call.
        aliases: Stand-ins for the draws that the function's module has imported by name.
    """

    def __init__(self, scope: dict[str, Any] | None = None) -> None:
        """`scope` is the function's globals, where a draw may have been imported by name."""
        self.loose = ""
        self.draws: list[Draw] = []
        self._scope = scope or {}
        known = _BY_ORIGINAL | {id(one.owner._C.Generator): one.function for one in _torch_hooks()}
        self.aliases = {
            name: known[id(value)] for name, value in self._scope.items() if id(value) in known
        }
        self._script: Sequence[int] | None = None
        self._spare = _Spare(0)
        self._entry: object = None
        self._stand_ins: Sequence[_StandIn] = ()
        self._originals: list[_StandIn] = []
        self._replaced: dict[str, object] = {}
        self._compilations = 0

    @contextmanager
    def watching(self, held: Sequence[Source]) -> Iterator[None]:
        """Set `loose` if the block draws loosely. The caller must hold the global generators."""
        sources = [*global_sources(), *held]
        before = [source.state() for source in sources]
        with _pausing_for_numba(), self._standing_in(_HOOKS + _DRAWS + _torch_hooks()):
            yield
        for source, state in zip(sources, before, strict=True):
            if not self.loose and source.state() != state:
                self.loose = f"it drew from {source.name}"

    @contextmanager
    def watching_a_load(self) -> Iterator[None]:
        """Set `loose` if the block makes a generator. It can import no stand-in by mistake."""
        with self._standing_in(_HOOKS):
            yield

    def follow(self, script: Sequence[int]) -> None:
        """Begin a call whose first draws have these outcomes. Without this, every draw is loose."""
        self._script = script
        self.draws = []

    def can_draw(self, sides: int) -> bool:
        """Tell whether a draw with this many outcomes can be written down."""
        if self._script is None:
            return False
        fits = len(self.draws) < MOST_DRAWS and sides <= MOST_SIDES
        if not fits:
            self.notice(_TOO_MANY_DRAWS)
        return fits and sides > 0

    def draw(self, odds: int | list[float]) -> int:
        """Give the script's next outcome, or past its end any one."""
        sides = odds if isinstance(odds, int) else len(odds)
        script = self._script or ()
        if sides == 1:
            return 0
        if len(self.draws) < len(script):
            pick = script[len(self.draws)] % sides
        else:
            (pick,) = self._spare.choices(range(sides), None if isinstance(odds, int) else odds)
        self.draws.append((odds, pick))
        return pick

    def notice(self, seen: str) -> None:
        """Count a source of randomness as loose, unless a library used it for its own affairs."""
        frame: Any = sys._getframe()
        while not self.loose and frame is not None and frame is not self._entry:
            if frame.f_globals.get("__name__", "").partition(".")[0] in _HOUSEKEEPERS:
                return
            frame = frame.f_back
        self.loose = self.loose or seen

    def compiling(self, change: int) -> None:
        """Take the stand-ins away while numba compiles, as it knows only the real functions."""
        was_compiling = self._compilations > 0
        self._compilations += change
        if self._compilations > 0 and not was_compiling:
            self._put_back()
        elif was_compiling and self._compilations == 0:
            self._put_in()

    @contextmanager
    def _standing_in(self, stand_ins: Sequence[_StandIn]) -> Iterator[None]:
        outer = _watch()
        self.loose = ""
        self._stand_ins = stand_ins
        self._entry = sys._getframe(4)  # the frame of the caller's with statement
        _current.watch = self
        self._put_in()
        try:
            yield
        finally:
            self._put_back()
            _current.watch = outer
            self._entry = None

    def _put_in(self) -> None:
        self._originals = [
            _StandIn(owner, name, getattr(owner, name)) for owner, name, _ in self._stand_ins
        ]
        for owner, name, function in self._stand_ins:
            setattr(owner, name, function)
        self._replaced = {name: self._scope[name] for name in self.aliases}
        self._scope.update(self.aliases)

    def _put_back(self) -> None:
        for owner, name, function in self._originals:
            setattr(owner, name, function)
        self._scope.update(self._replaced)


class _Spare(random.Random):
    unwatched = True


def _watch() -> Watch | None:
    return getattr(_current, "watch", None)


def _pausing_for_numba() -> Any:
    events = sys.modules.get("numba.core.event")
    if events is None:
        return nullcontext()
    _show_numba_the_real_draws()
    return events.install_listener("numba:compiler_lock", _numba_listener(events))


@functools.cache
def _show_numba_the_real_draws() -> None:
    """It notes them once, as it first compiles, and that may be in a thread that has no watch."""
    for name in _NUMBA_DRAWS:
        if importlib.util.find_spec(name):
            importlib.import_module(name)


@functools.cache
def _numba_listener(events: Any) -> object:
    class Listener(events.Listener):  # type: ignore[misc]
        def on_start(self, event: object) -> None:
            if watch := _watch():
                watch.compiling(+1)

        def on_end(self, event: object) -> None:
            if watch := _watch():
                watch.compiling(-1)

    return Listener()


_CHOICE: Any = np.random.choice
_RANDINT: Any = np.random.randint
_SEED_SOURCE: Any = vars(bit_generator)["ISeedSequence"]


def _randbelow(sides: int) -> int:
    """All of `choice`, `randint`, `randrange`, `shuffle` and `sample` draw through this method."""
    watch = _watch()
    if watch and watch.can_draw(sides):
        return watch.draw(sides)
    return int(type(PYTHON_GLOBAL)._randbelow(PYTHON_GLOBAL, sides))


def _choice(a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
    watch = _watch()
    items = np.asarray(a)
    sides = len(items) if items.ndim else int(items)
    if not (watch and size in (None, 1, (1,)) and watch.can_draw(sides)):
        return _CHOICE(a, size, replace, p)
    _CHECKER.choice(a, size, replace, p)  # raises what NumPy would
    odds = sides if p is None else (np.asarray(p, float) / np.sum(p, dtype=float)).tolist()
    picked = watch.draw(odds) if size is None else np.array([watch.draw(odds)])
    return items[picked] if items.ndim else picked


def _randint(low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
    watch = _watch()
    start, stop = (0, low) if high is None else (low, high)
    if not watch or np.ndim(start) or np.ndim(stop):
        return _RANDINT(low, high, size, dtype)
    sides = int(stop) - int(start)
    count = 1 if size is None else int(np.prod(size))
    if count > 4 or not watch.can_draw(sides):
        return _RANDINT(low, high, size, dtype)
    picks = np.array([int(start) + watch.draw(sides) for _ in range(count)], dtype)
    if size is None:
        return int(picks[0]) if dtype is int else picks[0]
    return picks.reshape(size)


def _noticed(function: Callable[..., Any], seen: str) -> Callable[..., Any]:
    def stand_in(*arguments: Any, **keywords: Any) -> Any:
        if watch := _watch():
            watch.notice(seen)
        return function(*arguments, **keywords)

    return stand_in


def _by_name(module: Any, written: str, names: str) -> list[_StandIn]:
    """Make stand-ins that only tell which function was called. Others show in the state."""
    return [
        _StandIn(module, name, _noticed(getattr(module, name), f"it called `{written}.{name}()`"))
        for name in names.split()
    ]


_NEW_GENERATOR = "it made a random generator"
_ENTROPY = "it asked the system for random numbers"


class _SeedCheck(type):
    """NumPy's generators cannot be patched, but each new one asks if its seed is a sequence."""

    __instancecheck__ = _noticed(lambda _, seed: isinstance(seed, _SEED_SOURCE), _NEW_GENERATOR)


def _torch_hooks() -> list[_StandIn]:
    torch = sys.modules.get("torch")
    return [_StandIn(torch, "Generator", _noticed_class(torch._C.Generator))] if torch else []


@functools.cache
def _noticed_class(real: type) -> type:
    """Stand in for a compiled class of generators. What it makes and accepts are the real ones."""

    class Maker(type):
        __call__ = _noticed(lambda _, *given, **named: real(*given, **named), _NEW_GENERATOR)

        def __instancecheck__(cls, value: object) -> bool:
            return isinstance(value, real)

    return Maker(real.__name__, (), {})


class _Unwatched(np.random.MT19937):
    unwatched = True


_CHECKER: Any = np.random.RandomState(_Unwatched(0))
_HOOKS = [
    _StandIn(random.Random, "seed", _noticed(random.Random.seed, _NEW_GENERATOR)),
    _StandIn(bit_generator, "ISeedSequence", _SeedCheck("ISeedSequence", (), {})),
    _StandIn(random, "_urandom", _noticed(os.urandom, _ENTROPY)),
]
_DRAWS = [
    _StandIn(np.random, "choice", _choice),
    _StandIn(np.random, "randint", _randint),
    _StandIn(os, "urandom", _noticed(os.urandom, _ENTROPY)),
    # Reseeding shows in no state if the old state is put back afterwards.
    *_by_name(random, "random", "seed random uniform choices gauss getrandbits"),
    *_by_name(np.random, "np.random", "seed random rand randn uniform shuffle permutation"),
]
_BY_ORIGINAL = {id(getattr(owner, name)): function for owner, name, function in _DRAWS}
_DRAWS.append(_StandIn(PYTHON_GLOBAL, "_randbelow", _randbelow))

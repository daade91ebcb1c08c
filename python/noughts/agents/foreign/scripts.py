"""A user's Python file in this process: for its function, for an adapter, or as on Kaggle."""

import importlib.util
import inspect
import re
import sys
import threading
import traceback
import types
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import partial
from io import StringIO
from pathlib import Path
from typing import Any

from noughts.agents.foreign import adapter_advice
from noughts.agents.foreign.adapters import Start, adapted, run_afresh
from noughts.agents.foreign.callers import AdaptedCaller, Caller
from noughts.agents.foreign.guest import Function
from noughts.agents.foreign.loading import defined_in, drew_as_it_loaded, entry_of, load
from noughts.agents.foreign.notes import note_left_out, too_long_to_load
from noughts.agents.foreign.unattended import NeedsAPerson, OutOfTime, time_limit, unattended
from noughts.base import limits
from noughts.base.errors import NoughtsError, described
from noughts.base.paths import opened
from noughts.base.progress import waiting
from noughts.base.seeds import borrowed_generators
from noughts.game.marks import X

Adapter = Callable[[Any, int], object]
_imports = threading.RLock()


@dataclass(frozen=True)
class Script:
    """A file as it was when it was named, for a second seat or a worker to load later."""

    path: Path
    source: bytes
    folders: tuple[Path, ...]  # that it imports from

    @classmethod
    def read(cls, path: Path) -> "Script":
        with opened(path) as stream:
            source = stream.read()
        path = path.resolve()
        return cls(path, source, (path.parent, *_package_roots(path, source)))


def _package_roots(path: Path, source: bytes) -> list[Path]:
    """A file may import the package that it is in, as it would from the top of its project."""
    names = re.findall(r"^\s*(?:from|import) +(\w+)", source.decode("latin-1"), re.MULTILINE)
    packages = [one for one in path.parents if one.name in names and one.name not in sys.modules]
    return [one.parent for one in packages if importlib.util.find_spec(one.name) is None]


class Home:
    """Where some files find the modules beside them.

    Those are listed only while it is entered. So an edited file or another student's is read
    anew, and functions are sent to workers by value.
    """

    def __init__(self, *scripts: Script) -> None:
        self._folders = [folder for script in scripts for folder in script.folders]
        self._modules: dict[str, types.ModuleType] = {}

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Let the block import from the folders."""
        with _imports:
            known = dict(sys.modules)
            folders = list(map(str, self._folders))
            sys.modules.update(self._modules)
            sys.path[:0] = folders
            wrote_none = sys.dont_write_bytecode
            sys.dont_write_bytecode = True
            try:
                yield
            finally:
                sys.dont_write_bytecode = wrote_none
                new = sys.modules.keys() - known.keys() - self._modules.keys()
                self._modules |= {name: sys.modules[name] for name in new if self._holds(name)}
                for name in self._modules:
                    sys.modules.pop(name, None)
                sys.modules.update({name: known[name] for name in self._modules if name in known})
                for folder in filter(sys.path.__contains__, folders):
                    sys.path.remove(folder)

    def load(self, script: Script, *, tells: bool = True) -> types.ModuleType:
        """Run a file. If it `tells`, a note says what was left out."""
        module = types.ModuleType(f"noughts_agent_{script.path.stem}")
        with self.loading(script):
            sys.modules[module.__name__] = module  # dataclasses look it up while it runs
            try:
                skipped = load(script.path, script.source, module)
            finally:
                sys.modules.pop(module.__name__, None)
        if tells:
            note_left_out(script.path, skipped)
        return module

    @contextmanager
    def loading(self, script: Script) -> Iterator[None]:
        """Run the block quietly, seeded and within the time limit, and word its errors."""
        name = script.path.name
        try:
            with (
                waiting(f"Loading {name}"),
                borrowed_generators(0),
                self.entered(),
                redirect_stdout(StringIO()),
                time_limit(limits.LOAD_SECONDS),
            ):
                yield
        except _NeedsAdapterError:
            raise
        except OutOfTime as stop:
            frames = traceback.extract_tb(stop.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == str(script.path)]
            raise too_long_to_load(script.path, lines[0] if lines else None) from None
        except (Exception, SystemExit) as error:
            raise NoughtsError(f"{name} does not load: {described(error)}") from error

    def _holds(self, name: str) -> bool:
        module = sys.modules[name]
        places = list(filter(None, [getattr(module, "__file__", None)]))
        if not places and isinstance(module, types.ModuleType):  # a folder with no __init__.py
            places = list(vars(module).get("__path__", ()))
        tops = {folder / name.partition(".")[0] for folder in self._folders}
        return any(tops & {Path(one).with_suffix(""), *Path(one).parents} for one in places)


class _NeedsAdapterError(NoughtsError):
    """A file has loaded, but its entry cannot be had without an adapter."""


def python_function(path: Path, entry: str) -> Function:
    """Run a Python file, and the modules beside it that it imports, and give its function."""
    script = Script.read(path)
    home = Home(script)
    module = home.load(script)

    def make(kind: type) -> object:
        try:
            with unattended():
                return kind()
        except (Exception, NeedsAPerson) as error:
            cause = f"it {error}" if isinstance(error, NeedsAPerson) else described(error)
            raise _NeedsAdapterError(adapter_advice.for_class(kind, entry, cause)) from error

    with home.loading(script):
        try:
            function: Function = entry_of(module, entry, path, make)
        except NameError as missing:
            if defined_in(module, inspect.isclass):
                raise _NeedsAdapterError(f"{missing} {adapter_advice.FOR_A_METHOD}") from None
            raise
    return function


class _Starts:
    """Gives each seat's start, and loads the files once for each, so that two share no globals."""

    def __init__(self, prepare: Callable[..., Start]) -> None:
        self._prepare = prepare
        self._loaded: dict[int, Start] = {}

    def __reduce__(self) -> tuple[object, ...]:
        """A worker loads the files for itself, since a module that is sent there comes apart."""
        return _Starts, (self._prepare,)

    def __call__(self, seat: int, *, tells: bool = False) -> Start:
        if seat not in self._loaded:
            self._loaded[seat] = self._prepare(seat, tells=tells)
        return self._loaded[seat]


@dataclass(frozen=True)
class _AtHome:
    """A start that can import the modules beside its files."""

    home: Home
    start: Start
    drew_as_it_loaded: bool = False

    def __call__(self) -> Function:
        with self.home.entered():
            return self.start()


def adapted_caller(program: object, adapter: Adapter | Path, name: str) -> Caller:
    """Give the caller of a file or any object, through an adapter or the file that defines one."""
    code = Script.read(program) if isinstance(program, Path) else program
    start = Script.read(adapter) if isinstance(adapter, Path) else adapter
    starts = _Starts(partial(_adapter_start, code, start))
    first: Any = starts(X, tells=True)
    caller = AdaptedCaller(starts, name)
    caller.drew_as_it_loaded = first.drew_as_it_loaded
    caller.portable = not isinstance(program, types.ModuleType)
    return caller


def _adapter_start(program: object, adapter: Any, seat: int, *, tells: bool) -> Start:
    home = Home(*(one for one in (program, adapter) if isinstance(one, Script)))
    if isinstance(program, Script):
        program = home.load(program, tells=tells)
    if isinstance(script := adapter, Script):
        module = home.load(script, tells=tells)
        with home.loading(script):
            adapter = entry_of(module, "start", script.path)
    drew = drew_as_it_loaded(program) or drew_as_it_loaded(adapter)
    return _AtHome(home, partial(adapted, adapter, program, seat), drew)


def kaggle_caller(path: Path, entry: str) -> Caller:
    """Give the caller of a file that is run afresh for each game."""
    starts = _Starts(partial(_kaggle_start, Script.read(path), entry))
    starts(X, tells=True)
    return AdaptedCaller(starts, path.name)


def _kaggle_start(script: Script, entry: str, seat: int, *, tells: bool) -> Start:
    """The first run shows that the file loads, and imports what later ones need."""
    home = Home(script)
    module = home.load(script, tells=tells)
    with home.loading(script):
        entry_of(module, entry, script.path)
    return _AtHome(home, partial(run_afresh, script.path, script.source, entry))

"""The program that runs one Python submission. `runner.py` describes what it reads and writes.

It is started as a script, and imports the package only for a saved model: that takes ten times as
long as the rest of its start, for every submission and again after every crash. It calls a function
with the library's own code, from the files that are written to be loaded alone.
A course may run all these with its own interpreter, so they keep to Python 3.10 and NumPy 1.22.
"""

import contextlib
import dataclasses
import faulthandler
import importlib
import io
import itertools
import json
import os
import pickle
import random
import sys
import time
import traceback
import types
import warnings
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

MOST_ITEMS = 400
PACKAGE = Path(__file__).parents[2]
Message = dict[str, object]
Send = Callable[[Message], None]

# The library's files that can be loaded alone, as a package of their own.
sys.modules["_calling"] = types.ModuleType("_calling")
sys.modules["_calling"].__path__ = [str(PACKAGE / "agents" / "foreign")]
adapters, calling, loading = (
    importlib.import_module(f"_calling.{one}") for one in ("adapters", "guest", "loading")
)


class Script:
    """A Python file, which can import from its own folder and those that hold it.

    If it starts each game `afresh`, that is by the course's `adapter`, or else as on Kaggle.
    """

    def __init__(
        self, file: Path, entry: str, folders: list[str], adapter: str, afresh: bool
    ) -> None:
        module = sys.modules["submission"] = types.ModuleType("submission")
        sys.path[:0] = folders
        source = file.read_bytes()
        skipped = loading.load(file, source, module)
        if adapter:
            start = _start_in(Path(adapter))
            self.guest = adapters.Seats(lambda seat: partial(adapters.adapted, start, module, seat))
            self.move = self.guest.some_function()
        else:
            self.move = loading.entry_of(module, entry, file)
            again = partial(adapters.run_afresh, file.resolve(), source, entry)
            self.guest = adapters.Seats(lambda seat: again) if afresh else calling.Guest(self.move)
        self.told = {"skipped": skipped, "drew": loading.drew_as_it_loaded(module)}

    def ask(self, questions: list[object], watched: bool, steps: int, each: object) -> Any:
        """Make the calls, each cut short after any `steps`, and tell what was seen."""
        guest = (
            self.guest.wrapped(partial(loading.step_limited, steps=steps)) if steps else self.guest
        )
        return guest.ask(questions, watched=watched, each=each)[1]


def _start_in(adapter: Path) -> Any:
    """Load a course's adapter, which can import the modules beside it."""
    module = sys.modules["course_adapter"] = types.ModuleType("course_adapter")
    sys.path.append(str(adapter.parent))
    return loading.load_function(adapter, "start", module)[0]


class Saved:
    """A model or a table. Only this needs the whole library, which reads it as `agent()` does."""

    def __init__(self, source: object, game: dict[str, Any], convention: object) -> None:
        library = importlib.import_module("noughts")
        self.game = library.Game(**game)
        if isinstance(source, Path) and source.suffix.lower() == ".noughts":
            convention = None
        with warnings.catch_warnings(record=True) as caught:
            self.agent = library.agent(source, game=self.game, convention=convention).afresh()
        ours = [str(one.message) for one in caught if one.filename == __file__]
        exact = None if self.agent.unproven else not self.agent.inexact
        self.guest = calling.Guest(self.move)
        self.told = {"skipped": False, "notes": ours, "exact": exact}
        with contextlib.suppress(library.NoughtsError):
            self.move(self.game.board())  # which compiles whatever it needs

    def move(self, board: Any) -> Any:
        """Give a probability for each cell."""
        rng = np.random.default_rng(random.getrandbits(64))
        return self.agent.choose(board.astype(np.int8)[None], self.game, rng)[0]

    def ask(self, questions: list[object], watched: bool, steps: int, each: object) -> Any:
        """Make the calls unwatched, as the agent itself has told whether it draws."""
        return self.guest.ask(questions, watched=False, each=each)[1]


class Network(Saved):
    """A script's PyTorch module. Its `forward` is the student's code, so it is watched."""

    def __init__(self, script: Script, game: dict[str, Any], convention: object) -> None:
        self.rng = np.random.default_rng(0)
        super().__init__(script.move, game, convention)
        self.told |= script.told

    def move(self, board: Any) -> Any:
        """Give a probability for each cell, with no seeding that would look like a draw."""
        return self.agent.give(board.astype(np.int8)[None], self.game, self.rng)[0]

    def ask(self, questions: list[object], watched: bool, steps: int, each: object) -> Any:
        """Make the calls, and tell what was seen."""
        return self.guest.ask(questions, watched=watched, each=each)[1]


class _Unpickler(pickle.Unpickler):
    """Reads the marker's questions, whose classes are in guest.py."""

    def find_class(self, module: str, name: str) -> Any:
        ours = module.startswith("noughts.")
        return getattr(calling, name) if ours else super().find_class(module, name)


def serve(
    load: Callable[[Send], Script | Saved], source: Iterator[str], replies: int | str
) -> None:
    """Load the submission, then answer questions until the marker leaves."""
    with open(replies, "a" if isinstance(replies, str) else "w", encoding="ascii") as sink:

        def send(message: Message) -> None:
            print(json.dumps(message), file=sink, flush=True)

        send({})
        if next(source, None) is None:  # the word to load
            return
        try:
            _seed(0)
            player = load(send)
            send({"parameters": calling.parameters_of(player.move), **player.told})
        except BaseException as error:
            send(_failure(error))
            return
        for line in source:
            _answer(player, send, *_Unpickler(io.BytesIO(bytes.fromhex(line))).load())


def _answer(
    player: Script | Saved,
    send: Send,
    seed: int,
    watched: bool,
    steps: int,
    questions: list[object],
) -> None:
    """Each reply leaves at once, but for the last, which waits to tell what was seen."""
    replies: list[Message] = []

    def note(reply: Message) -> None:
        replies.append(reply)
        if len(replies) < len(questions):
            send(reply)

    _seed(seed)
    seen = calling.Seen()
    while len(replies) < len(questions):
        try:
            rest = questions[len(replies) :]
            seen = seen.joined(player.ask(rest, watched, steps, lambda call: note(_reply(call))))
        except BaseException as error:
            note(_failure(error))
    send(replies[len(questions) - 1] | {"seen": seen})


def _growing(file: str) -> Iterator[str]:
    with open(file, "rb") as stream:
        while True:
            line = stream.readline()
            while not line.endswith(b"\n"):
                time.sleep(0.001)
                line += stream.readline()
            yield line.decode("ascii")


def _reply(call: Any) -> Message:
    message = {"draws": call.draws, "seconds": call.seconds, "cpu": call.cpu_seconds}
    if call.error is not None:
        return message | _failure(call.error)
    return message | {"answer": _plain(call.answer), "board": _plain(call.board)}


def _seed(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(seed)


def _plain(value: Any, depth: int = 3) -> object:
    """Reduce an answer to what JSON can hold."""
    if hasattr(value, "__array__"):
        value = calling.untensored(value)
        value = np.asarray(value).ravel()[:MOST_ITEMS].tolist() if np.ndim(value) else value.item()
    if value is None or (isinstance(value, int) and abs(value) < 2**53):
        return value
    if dataclasses.is_dataclass(value) or hasattr(value, "_asdict"):  # so a part can be picked
        value = value._asdict() if isinstance(value, tuple) else vars(value)  # type: ignore[attr-defined]
    if depth and isinstance(value, Mapping):
        pairs = itertools.islice(value.items(), MOST_ITEMS)
        return {"": [[_plain(key, 1), _plain(item, depth - 1)] for key, item in pairs]}
    if depth and isinstance(value, list | tuple | set | frozenset | range):
        return [_plain(item, depth - 1) for item, _ in zip(value, range(MOST_ITEMS), strict=False)]
    return float(value) if isinstance(value, Real) else str(value)[:400]


def _failure(error: BaseException) -> Message:
    if "submission" not in sys.modules:  # a saved model has no lines of its own to show
        return {"error": str(error), "trace": ""}
    report = traceback.TracebackException.from_exception(error)
    own = __file__, str(PACKAGE), sys.modules["ast"].__file__ or __file__
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(own)]
    trace = "".join(report.format())[-4000:]
    return {"error": f"{type(error).__name__}: {report}"[:1000], "trace": trace}


def main(name: str, entry: str, settings: str, libraries: str, requests: str, replies: str) -> None:
    """Serve one file. `settings` holds any script's folders, and a model's game and convention."""
    faulthandler.enable()
    here = Path(__file__).parent.resolve()
    sys.path[:] = [one for one in [*sys.path, libraries] if one and Path(one).resolve() != here]
    sys.argv = [name]
    options = json.loads(settings)

    def load(send: Send) -> Script | Saved:
        if "script" not in options:
            return Saved(Path(name), **options["model"])
        script = Script(Path(name), entry, **options["script"])
        if not loading.is_torch_module(script.move):
            return script
        send({"network": True})
        return Network(script, **options["model"])

    if requests.isdecimal():  # channels.py describes the two ways
        for pipe in (requests, replies):
            os.set_inheritable(int(pipe), False)
        with open(int(requests), encoding="ascii") as lines:
            serve(load, lines, int(replies))
    else:
        serve(load, _growing(requests), replies)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""The program that runs one Python submission. `runner.py` describes what it reads and writes.

It is started as a script, and does not import the package: that would take ten times as long as
the rest of its start, for every submission and again after every crash. It calls the function with
the library's own code, from the three files that are written to be loaded alone.
"""

import base64
import faulthandler
import importlib
import itertools
import json
import os
import pickle
import random
import sys
import time
import traceback
import types
from collections.abc import Iterable, Iterator, Mapping
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

MOST_ITEMS = 400
FOREIGN = Path(__file__).parents[1] / "agents" / "foreign"
Message = dict[str, object]


def serve(file: Path, entry: str, source: Iterable[str], replies: int | str) -> None:
    """Load the submission, then answer questions until the marker leaves."""
    package = sys.modules["_calling"] = types.ModuleType("_calling")
    package.__path__ = [str(FOREIGN)]
    calling, loading = (importlib.import_module(f"_calling.{one}") for one in ("guest", "loading"))
    with open(replies, "a" if isinstance(replies, str) else "w", encoding="ascii") as sink:

        def send(message: Message) -> None:
            print(json.dumps(message), file=sink, flush=True)

        send({})
        try:
            module = sys.modules["submission"] = types.ModuleType("submission")
            _seed(0)
            move, skipped = loading.load_function(file, entry, module)
            guest = calling.Guest(move)
            send({"parameters": calling.parameters_of(move), "skipped": skipped})
        except BaseException as error:
            send(_failure(error))
            return
        for line in source:
            for word in line.split():
                seed, watched, question = pickle.loads(base64.b64decode(word))  # from the marker
                _seed(seed)
                send(_answer(guest, calling.Question(*question), watched))


def _numbered_files(stem: str) -> Iterator[str]:
    for number in itertools.count(1):
        while not (request := Path(f"{stem}{number}")).exists():
            time.sleep(0.001)
        yield request.read_text("ascii")


def _answer(guest: Any, question: object, watched: bool) -> Message:
    try:
        (call,), loose = guest.ask([question], watched=watched)
        message = {"draws": call.draws, "loose": loose, "seconds": call.seconds}
        if call.error is not None:
            return message | _failure(call.error)
        return message | {"answer": _plain(call.answer), "board": _plain(call.board)}
    except BaseException as error:
        return _failure(error)


def _seed(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002


def _plain(value: Any, depth: int = 3) -> object:
    """Reduce an answer to what JSON can hold."""
    if hasattr(value, "__array__"):
        value = np.asarray(value).ravel()[:MOST_ITEMS].tolist() if np.ndim(value) else value.item()
    if value is None or (isinstance(value, int) and abs(value) < 2**53):
        return value
    if depth and isinstance(value, Mapping):
        return {str(k)[:100]: _plain(v, depth - 1) for k, v in list(value.items())[:MOST_ITEMS]}
    if depth and isinstance(value, list | tuple | set | frozenset | range):
        return [_plain(item, depth - 1) for item, _ in zip(value, range(MOST_ITEMS), strict=False)]
    return float(value) if isinstance(value, Real) else str(value)[:400]


def _failure(error: BaseException) -> Message:
    report = traceback.TracebackException.from_exception(error)
    own = __file__, str(FOREIGN), sys.modules["ast"].__file__ or __file__
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(own)]
    trace = "".join(report.format())[-4000:]
    return {"error": f"{type(error).__name__}: {report}"[:1000], "trace": trace}


if __name__ == "__main__":
    faulthandler.enable()
    name, function, requests, replies = sys.argv[1:]
    # A submission may import noughts, which is not on the path when R is the host.
    sys.path.append(str(Path(__file__).parents[2]))
    sys.argv = [name]
    if requests.isdecimal():  # channels.py describes the two ways
        for pipe in (requests, replies):
            os.set_inheritable(int(pipe), False)
        with open(int(requests), encoding="ascii") as lines:
            serve(Path(name), function, lines, int(replies))
    else:
        serve(Path(name), function, _numbered_files(requests), replies)

"""The program that runs one Python submission. `runner.py` describes what it reads and writes.

It is started as a script, and imports nothing from the package: that would take ten times as long
as the rest of its start, for every submission and again after every crash.
"""

import faulthandler
import json
import os
import random
import runpy
import sys
import time
import traceback
import types
from collections.abc import Callable
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

MOST_ITEMS = 400
SIGNATURES = Path(__file__).parents[1] / "agents" / "signatures.py"
Message = dict[str, object]


def serve(file: Path, requests: int, replies: int) -> None:
    """Load the submission, then answer boards until the marker leaves."""
    with open(requests) as source, open(replies, "w") as sink:

        def send(message: Message) -> None:
            print(json.dumps(message), file=sink, flush=True)

        send({})
        try:
            move = _load(file)
        except BaseException as error:
            send(_failure(error))
            return
        send({})
        for line in source:
            for question in line.split():
                seed, player, cells = question.split(":")
                board = np.array(list(map(int, cells)), np.int8)
                send(_answer(move, board, int(player), int(seed)))


def _load(file: Path) -> Callable[..., object]:
    module = sys.modules["submission"] = types.ModuleType("submission")
    module.__file__ = str(file.resolve())
    _seed(0)
    exec(compile(file.read_bytes(), file.name, "exec"), module.__dict__)
    move: Any = getattr(module, "move", None)
    if not callable(move):
        raise NameError(f"{file.name} must define move(board) or move(board, player).")
    count = runpy.run_path(str(SIGNATURES))["arity"](move, "move")
    return lambda *arguments: move(*arguments[:count])


def _answer(move: Callable[..., object], board: object, player: int, seed: int) -> Message:
    _seed(seed)
    untouched = _next_draws()
    _seed(seed)
    began = time.perf_counter()
    try:
        answer = move(board, player)
        seconds = time.perf_counter() - began
        message: Message = {"answer": _plain(answer), "seconds": seconds}
    except BaseException as error:
        message = _failure(error)
    return message | {"drew": _next_draws() != untouched}


def _seed(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002


def _next_draws() -> tuple[float, float]:
    return random.random(), np.random.random()  # noqa: NPY002


def _plain(answer: object) -> object:
    """Reduce an answer to one plain value or a flat list of them."""
    items = np.array(list(answer) if isinstance(answer, set | frozenset) else answer, object)
    values = [_item(value) for value in items.ravel()[:MOST_ITEMS]]
    return values if items.ndim else values[0]


def _item(value: object) -> object:
    value = value.item() if isinstance(value, np.generic) else value
    if value is None or (isinstance(value, int) and abs(value) < 2**53):
        return value
    return float(value) if isinstance(value, Real) else str(value)[:100]


def _failure(error: BaseException) -> Message:
    report = traceback.TracebackException.from_exception(error)
    own = __file__, str(SIGNATURES)
    report.stack[:] = [frame for frame in report.stack if frame.filename not in own]
    trace = "".join(report.format())[-4000:]
    return {"error": f"{type(error).__name__}: {report}"[:1000], "trace": trace}


if __name__ == "__main__":
    faulthandler.enable()
    name, *pipes = sys.argv[1:]
    # A submission may import noughts, which is not on the path when R is the host.
    sys.path.append(str(Path(__file__).parents[2]))
    sys.argv = [name]
    for pipe in pipes:
        os.set_inheritable(int(pipe), False)
    serve(Path(name), *map(int, pipes))

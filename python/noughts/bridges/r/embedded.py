"""Starting R inside this process, with rpy2, when Python is the host."""

import atexit
import contextlib
import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from noughts.base.errors import NoughtsError, described
from noughts.base.paths import BUNDLED
from noughts.bridges.r.link import Transport
from noughts.bridges.r.to_r import to_r
from noughts.bridges.r.wire import dumps

PACKAGE = BUNDLED / "r"
R_PACKAGES = ("cli", "ggplot2", "rlang", "tibble")

# The engine is already here, so the package's copy in this library must not load reticulate.
_CONNECT = """function(library, transport) {
  options(noughts.python_is_host = TRUE)
  .libPaths(c(library, .libPaths()))
  package <- loadNamespace("noughts", lib.loc = library)
  package$use_transport(transport)
  package$serve
}"""


def start_r(dispatch: Transport) -> Transport:
    """Start R, give it the engine's dispatcher, and return the way to send it requests."""
    r = _interface()
    for name in R_PACKAGES:
        if not r.baseenv["system.file"](package=name)[0]:
            wanted = ", ".join(f'"{one}"' for one in R_PACKAGES)
            raise NoughtsError(f"R lacks {name}. In R, run install.packages(c({wanted})).")

    def as_raw(data: bytes) -> Any:
        return r.ByteSexpVector.from_memoryview(memoryview(data))

    def from_r(request: Any) -> Any:
        try:
            with _on_ctrl_c(signal.default_int_handler):
                return as_raw(dispatch(_as_bytes(request)))
        except Exception:  # rpy2 would log it and hand R a NULL
            return as_raw(dumps(to_r({"error": traceback.format_exc()})))

    callback = r.rternalize(from_r)
    _alive.append(callback)
    library = _library(r.baseenv["R.home"]("bin")[0], r.baseenv["R.version.string"][0])
    serve = r.evalr(_CONNECT)(str(library), callback)

    def interrupt_r(*_: object) -> None:
        r.openrlib.rlib.R_interrupts_pending = 1

    def ask_r(request: bytes) -> bytes:
        # A KeyboardInterrupt raised while R runs would be lost in one of rpy2's callbacks.
        with _on_ctrl_c(interrupt_r):
            return _as_bytes(serve(as_raw(request)))

    return ask_r


_alive: list[object] = []  # R holds only a pointer to the callback
atexit.register(_alive.clear)  # rpy2 prints an error if it outlives rpy2's own modules


@contextlib.contextmanager
def _on_ctrl_c(handler: Callable[..., object]) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler if before is None else before)


def _as_bytes(raw: Any) -> bytes:
    return np.asarray(raw).tobytes()


def _interface() -> Any:
    # R's installer for Windows leaves PATH alone, and rpy2 finds it in the registry.
    if sys.platform != "win32" and not shutil.which("R") and not os.environ.get("R_HOME"):
        raise NoughtsError(
            'This needs R. Install R 4.5 or later, then run pip install ".[r]" in the '
            "noughts folder."
        )
    try:
        from rpy2 import rinterface

        rinterface.initr(interactive=False)
    except Exception as error:  # rpy2 fails in many ways when it cannot find or load R
        raise NoughtsError(
            f"This needs rpy2 and R 4.5 or later ({described(error)}). "
            f'Run pip install ".[r]" in the noughts folder.'
        ) from error
    return rinterface


def _library(r_bin: str, r_version: str) -> Path:
    """Install the bundled R code once, so that `library(noughts)` always matches this engine."""
    sources = [PACKAGE / "DESCRIPTION", PACKAGE / "NAMESPACE", *sorted((PACKAGE / "R").iterdir())]
    content = b"".join([r_bin.encode(), r_version.encode(), *map(Path.read_bytes, sources)])
    library = _cache() / f"r-{hashlib.sha256(content).hexdigest()[:16]}"
    if library.is_dir():
        return library
    with tempfile.TemporaryDirectory(dir=library.parent) as scratch:
        source, fresh = Path(scratch, "noughts"), Path(scratch, "library")
        (source / "R").mkdir(parents=True)
        for file in sources:
            shutil.copyfile(file, source / file.relative_to(PACKAGE))
        manifest = source / "DESCRIPTION"
        manifest.write_bytes(re.sub(rb" +reticulate.*\n", b"", manifest.read_bytes()))
        fresh.mkdir()
        flags = ["--no-docs", "--no-test-load", "--no-byte-compile", f"--library={fresh}"]
        command = [str(Path(r_bin, "R")), "CMD", "INSTALL", *flags, str(source)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise NoughtsError(f"R could not load noughts: {' '.join(done.stderr.split())[-300:]}")
        with contextlib.suppress(OSError):  # another process got there first
            fresh.rename(library)
    return library


def _cache() -> Path:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "noughts")
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else Path(tempfile.mkdtemp(prefix="noughts-"))

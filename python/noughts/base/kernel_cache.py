"""Keeping compiled kernels on disk, under a key that covers the whole engine's source.

A kernel holds a copy of each helper and constant that it uses, from whichever file. Numba's own
cache watches only the kernel's file, and would go on running the old copies.
"""

import contextlib
import hashlib
import os
import pickle
import secrets
import sys
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import caching, serialize

# The layers that hold kernels. What a kernel uses is in its own layer or an earlier one.
ENGINE = ("base", "game", "agents", "simulation", "analysis", "learning")
_DIGEST_BYTES = 32


@cache
def engine_digest() -> str:
    """Digest the engine's source and the versions that compile it."""
    package = Path(__file__).parents[1]
    digest = hashlib.sha256(f"{numba.__version__} {np.__version__}".encode())
    for file in sorted(file for layer in ENGINE for file in (package / layer).rglob("*.py")):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


class _Files:
    """A file for each signature, which begins with its checksum. A damaged one is as if absent."""

    def __init__(self, folder: str, kernel: str) -> None:
        self.folder, self.kernel = Path(folder), kernel

    def _path(self, key: object) -> Path:
        signature = hashlib.sha256(repr(key).encode()).hexdigest()[:16]
        return self.folder / f"{self.kernel}.{engine_digest()}.{signature}.nbc"

    def load(self, key: object) -> object:
        try:
            content = self._path(key).read_bytes()
        except OSError:
            return None
        checksum, code = content[:_DIGEST_BYTES], content[_DIGEST_BYTES:]
        return pickle.loads(code) if hashlib.sha256(code).digest() == checksum else None

    def save(self, key: object, compiled: object) -> None:
        code, scratch = serialize.dumps(compiled), self.folder / f"{secrets.token_hex(6)}.part"
        try:
            scratch.write_bytes(hashlib.sha256(code).digest() + code)
            os.replace(scratch, self._path(key))
        finally:
            scratch.unlink(missing_ok=True)
        for file in self.folder.glob(f"{self.kernel}.*.nbc"):
            if engine_digest() not in file.name:
                file.unlink(missing_ok=True)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Any) -> None:
        super().__init__(function)
        name = f"{Path(function.__code__.co_filename).stem}.{function.__name__}"
        self._cache_file = _Files(self.cache_path, f"{name}.{sys.implementation.cache_tag}")

    def _index_key(self, signature: object, codegen: Any) -> object:
        return signature, codegen.magic_tuple()

    def save_overload(self, signature: object, compiled: object) -> None:
        with contextlib.suppress(OSError):  # a full disk costs only the next start's time
            super().save_overload(signature, compiled)


def keep_on_disk(kernel: Any) -> None:
    """Give a kernel a cache, if there is anywhere to write one."""
    with contextlib.suppress(RuntimeError, OSError):
        kernel._cache = _Cache(kernel.py_func)

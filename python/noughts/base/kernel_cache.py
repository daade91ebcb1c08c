"""Keeping compiled kernels on disk, under a key that covers all the source that they can use.

A kernel holds a copy of each helper and constant that it uses, from whichever file. Numba's own
cache watches only the kernel's file, and would go on running the old copies.
"""

import contextlib
import hashlib
import os
import pickle
import re
import secrets
import sys
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import caching, serialize
from numba.core.runtime import rtsys

_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(r"^from noughts\.([\w.]+) import (\([^)]*|.*)", re.MULTILINE)
_DIGEST_BYTES = 32


@cache
def _digest(file: Path) -> str:
    """Digest a file, those of ours that it imports, and the versions that compile them."""
    source = file.read_text(encoding="utf-8")
    digest = hashlib.sha256(f"{numba.__version__} {np.__version__} {source}".encode())
    for module, names in _IMPORT.findall(source):
        place = _PACKAGE.joinpath(*module.split("."))
        # What is imported from a folder is a file in it.
        for stem in [place, *(place / name for name in re.findall(r"\w+", names))]:
            if stem.with_suffix(".py").is_file():
                digest.update(_digest(stem.with_suffix(".py")).encode())
    return digest.hexdigest()[:16]


class _Files:
    """A file for each signature, which begins with its checksum. A damaged one is as if absent."""

    def __init__(self, folder: str, kernel: str, source: Path) -> None:
        self.folder, self.kernel, self.source = Path(folder), kernel, source

    def _path(self, key: object) -> Path:
        signature = hashlib.sha256(repr(key).encode()).hexdigest()[:16]
        return self.folder / f"{self.kernel}.{_digest(self.source)}.{signature}.nbc"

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
            if _digest(self.source) not in file.name:
                file.unlink(missing_ok=True)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Any) -> None:
        super().__init__(function)
        module = function.__module__.removeprefix("noughts.")
        name = f"{module}.{function.__name__}.{sys.implementation.cache_tag}"
        # No key holds a path, so in a folder that the user chose all copies share their kernels.
        folder = numba.config.CACHE_DIR or self.cache_path
        self._cache_file = _Files(folder, name, Path(function.__code__.co_filename))

    def _index_key(self, signature: object, codegen: Any) -> object:
        return signature, codegen.magic_tuple()

    def load_overload(self, signature: object, context: Any) -> object:
        """Start only the runtime, where numba would also import everything that compiling needs."""
        rtsys.initialize(context)
        return self._load_overload(signature, context)

    def save_overload(self, signature: object, compiled: object) -> None:
        with contextlib.suppress(OSError):  # a full disk costs only the next start's time
            super().save_overload(signature, compiled)


def keep_on_disk(kernel: Any) -> None:
    """Give a kernel a cache, if there is anywhere to write one."""
    with contextlib.suppress(RuntimeError, OSError):
        kernel._cache = _Cache(kernel.py_func)

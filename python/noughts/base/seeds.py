"""Seeds: one from the user, and children derived from what is played."""

import hashlib
import random
import secrets
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from noughts.base.checks import whole


def resolve_seed(seed: object) -> int:
    """Check a user's seed, or draw a fresh one that R can hold as an integer."""
    if seed is None:
        return secrets.randbelow(2**31)
    return whole(seed, "seed", least=0, most=2**64 - 1)


def child_seed(seed: int, *labels: str | int) -> int:
    """Derive a 63-bit seed that depends only on the parent and the labels."""
    text = ascii([str(part) for part in (seed, *labels)])
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "little") >> 1


class _EngineBits(np.random.PCG64):
    """Tells the watch on users' functions that a draw from it, in any thread, is not theirs."""

    unwatched = True


def generator(seed: int, *labels: str | int) -> np.random.Generator:
    """Make the generator for one labelled use of a seed."""
    return np.random.Generator(_EngineBits(child_seed(seed, *labels)))


_turn = threading.RLock()
_thread = threading.local()


@contextmanager
def borrowed_generators(seed: int) -> Iterator[None]:
    """Seed the global generators for other people's code, and put them back afterwards.

    There is one set for the whole process, so threads take turns.
    """
    if getattr(_thread, "shares", False):
        yield
        return
    with _turn:
        python_state = random.getstate()
        numpy_state = np.random.get_state(legacy=False)  # noqa: NPY002
        random.seed(seed)
        np.random.seed(seed % 2**32)  # noqa: NPY002
        try:
            with _borrowed_from_torch(seed):
                yield
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)  # noqa: NPY002


@contextmanager
def generators_borrowed_once(seed: int) -> Iterator[None]:
    """Borrow them for many calls that need no seeds of their own, which is far quicker."""
    shared_before = getattr(_thread, "shares", False)
    with borrowed_generators(seed):
        _thread.shares = True
        try:
            yield
        finally:
            _thread.shares = shared_before


@contextmanager
def _borrowed_from_torch(seed: int) -> Iterator[None]:
    """PyTorch is no dependency. Its generator is borrowed only if someone's code has loaded it."""
    theirs = _torch_generator()
    if theirs is None:
        try:
            yield
        finally:
            if theirs := _torch_generator():  # the block imported it, and may have seeded it
                theirs.seed()
        return
    state = theirs.get_state()
    theirs.manual_seed(seed)
    try:
        yield
    finally:
        theirs.set_state(state)


def _torch_generator() -> Any:
    return getattr(sys.modules.get("torch"), "default_generator", None)


def share_generators() -> None:
    """Let this thread use the generators that the thread that started it has borrowed."""
    _thread.shares = True

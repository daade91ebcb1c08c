"""Seeds: one from the user, and children derived from what is played."""

import hashlib
import random
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager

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


def generator(seed: int, *labels: str | int) -> np.random.Generator:
    """Make the generator for one labelled use of a seed."""
    return np.random.default_rng(child_seed(seed, *labels))


@contextmanager
def borrowed_generators(seed: int) -> Iterator[Callable[[], bool]]:
    """Seed the global generators for other people's code, and put them back afterwards.

    Yields a function that tells whether either generator has been used so far.
    """
    python_state, numpy_state = random.getstate(), np.random.get_state(legacy=False)  # noqa: NPY002
    random.seed(seed)
    np.random.seed(seed % 2**32)  # noqa: NPY002
    start = _global_state()
    try:
        yield lambda: _global_state() != start
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002


def _global_state() -> tuple[object, ...]:
    state = np.random.get_state(legacy=False)["state"]  # noqa: NPY002
    return random.getstate(), *(np.asarray(part).tobytes() for part in state.values())

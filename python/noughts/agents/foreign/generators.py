"""Finding the random generators in this process, and seeing whether one has moved.

Marking's child process loads this file without the package, so it imports nothing from it.
"""

import ctypes
import gc
import os
import random
import sys
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.random import BitGenerator

PYTHON_GLOBAL: Any = random.choice.__self__  # type: ignore[attr-defined]
_TWISTER_WORDS = 624  # a Mersenne Twister's place among its words, just after it is seeded
_TWISTER_BYTES = 4 * (_TWISTER_WORDS + 1)  # those words, and that place

_unseeded = [np.random.default_rng()]
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _unseeded.append(np.random.default_rng()))


def unseeded() -> np.random.Generator:
    """Give the generator for an agent that is given none.

    Making one for each call would count as a draw against a function that consults an exact agent.
    """
    return _unseeded[-1]


class Source(NamedTuple):
    """A generator, as a reason would name it, and a way to read its state."""

    name: str
    state: Callable[[], object]


def global_sources() -> list[Source]:
    """List the libraries' own generators. No search finds them once `gc.freeze()` has run."""
    sources = [
        _source("the generator of `random`", PYTHON_GLOBAL),
        _source("NumPy's global generator", _numpy_global()),
    ]
    if torch := sys.modules.get("torch"):
        sources.append(_source("PyTorch's generator", torch.default_generator))
    if numba := sys.modules.get("numba._helperlib"):
        for pointer in (numba.rnd_get_py_state_ptr(), numba.rnd_get_np_state_ptr()):
            sources.append(Source("numba's generator", partial(_twister_at, pointer)))
    return sources


def named_sources(generators: Iterable[tuple[str, Any]]) -> list[Source]:
    """List the generators that some code is known to hold."""
    return [
        _source(f"the generator `{name}`", one)
        for name, one in generators
        if one is not PYTHON_GLOBAL and not isinstance(one, random.SystemRandom)
    ]


def other_sources() -> list[Source]:
    """Search for the rest, which a library's object may hold. The engine's own are left out."""
    kinds: list[type] = [random.Random, BitGenerator]
    for kind in kinds:
        kinds += kind.__subclasses__()
    watched = {
        kind
        for kind in kinds
        if not (hasattr(kind, "unwatched") or issubclass(kind, random.SystemRandom))
    }
    file_names = getattr(getattr(tempfile, "_name_sequence", None), "_rng", None)
    left_out = (PYTHON_GLOBAL, _numpy_global(), file_names)
    found = [one for one in gc.get_objects() if type(one) in watched]
    if unseeded().bit_generator not in found:  # `gc.freeze()` has hidden it
        found.append(unseeded().bit_generator)
    return [_source("a generator of its own", one) for one in found if one not in left_out]


def drawn_since_seeding() -> bool:
    """Tell whether a global generator has given a number since it was seeded."""
    if (torch := sys.modules.get("torch")) and _has_drawn(torch):
        return True
    python_place = random.getstate()[1][-1]
    numpy_place = _numpy_global().state["state"].get("pos")
    return python_place != _TWISTER_WORDS or numpy_place not in (_TWISTER_WORDS, None)


def seed_torch_if_unused() -> None:
    """PyTorch takes its seed from the system, and a file may import it after all were seeded."""
    if (torch := sys.modules.get("torch")) and not _has_drawn(torch):
        torch.default_generator.manual_seed(0)


def _has_drawn(torch: Any) -> bool:
    unused = torch.Generator().manual_seed(torch.initial_seed())
    return not torch.equal(unused.get_state(), torch.get_rng_state())


def _numpy_global() -> Any:
    """A course's NumPy may be older than `get_bit_generator`."""
    return np.random.mtrand._rand._bit_generator


def _source(name: str, generator: Any) -> Source:
    if isinstance(generator, random.Random):
        return Source(name, partial(random.Random.getstate, generator))
    if isinstance(generator, np.random.RandomState):
        return Source(name, lambda: _frozen(generator.get_state(legacy=False)))
    if isinstance(generator, np.random.Generator):
        return _source(name, generator.bit_generator)
    if isinstance(generator, np.random.MT19937):
        return Source(name, lambda: _twister_at(generator.ctypes.state_address))
    if isinstance(generator, BitGenerator):
        return Source(name, lambda: _frozen(generator.state))
    return Source(name, lambda: generator.get_state().numpy().tobytes())  # PyTorch's


def _twister_at(address: int) -> bytes:
    """Copy a Mersenne Twister's state. The libraries' own getters take longer than most moves."""
    return ctypes.string_at(address, _TWISTER_BYTES)


def _frozen(state: object) -> object:
    if isinstance(state, dict):
        return [_frozen(part) for part in state.values()]
    return state.tobytes() if isinstance(state, np.ndarray) else state

"""Objects that stay on their own side, and cross as references."""

import itertools
import secrets
import weakref
from dataclasses import dataclass

from noughts.base.errors import NoughtsError

# A reference that R restores from disk in another run must not match a new object.
_RUN = secrets.token_hex(4)
_numbers = itertools.count()
_lent: dict[str, object] = {}
_released: list[str] = []


@dataclass(frozen=True, eq=False)
class RObject:
    """An R function, model or plot. R keeps it for as long as this reference lives."""

    id: str
    name: str
    is_function: bool

    def __post_init__(self) -> None:
        weakref.finalize(self, _released.append, self.id)

    def __repr__(self) -> str:
        return f"<R {'function' if self.is_function else 'object'} {self.name}>"


def lend(value: object) -> str:
    """Keep an object for R, and give its id."""
    key = f"{_RUN}-{next(_numbers)}"
    _lent[key] = value
    return key


def lent(key: str) -> object:
    """Find an object that R holds."""
    if key not in _lent:
        raise NoughtsError("This agent or evaluator is no longer in memory. Make it again.")
    return _lent[key]


def take_back(keys: list[str]) -> None:
    """Let go of objects that R has finished with."""
    for key in keys:
        _lent.pop(key, None)


def released() -> list[str]:
    """List, once, the R objects that Python has finished with."""
    return [_released.pop() for _ in range(len(_released))]

"""R's functions as reticulate shows them to Python, as `r.bot` in a document's Python chunk.

Called as they are, they would get a NumPy array and have their cells counted from 0. So they are
handed back to R, and asked there like any other R function.
"""

import itertools
import sys
from collections.abc import Mapping
from typing import Any

from noughts.base.errors import NoughtsError
from noughts.bridges.r.host import r_link

_waiting: list[object] = []


def as_in_r(source: Any, convention: Any) -> tuple[Any, Any]:
    """Give an agent's source and convention, with reticulate's R functions as references."""
    if "rpycall" not in sys.modules:
        return source, convention
    if isinstance(source, Mapping) and _holds_r_code(source):
        raise NoughtsError(
            "This is an R model that reticulate has taken apart. Make it an agent in R, as in "
            "bot <- nt_agent(fit), and use r.bot."
        )
    if not _is_r_function(source):
        return source, convention
    if isinstance(convention, Mapping):
        convention = {
            key: _reference(value) if _is_r_function(value) else value
            for key, value in convention.items()
        }
    return _reference(source), convention


def set_aside(value: object) -> None:
    """Keep an object that is to cross by reticulate, in either direction."""
    _waiting.append(value)


def handed_over() -> object:
    """Give reticulate the object that was set aside."""
    return _waiting.pop()


def _is_r_function(value: object) -> bool:
    return callable(value) and getattr(value, "__module__", None) == "rpytools.call"


def _reference(function: Any) -> object:
    set_aside(function.__closure__[0].cell_contents)  # a capsule, which reticulate unwraps
    return r_link()("take_function")


def _holds_r_code(parts: Mapping[Any, Any], depth: int = 3) -> bool:
    """A fitted model holds its call or formula, which no table of moves does."""
    return any(
        type(part).__name__ == "PyCapsule"
        or _is_r_function(part)
        or (depth > 0 and isinstance(part, Mapping) and _holds_r_code(part, depth - 1))
        for part in itertools.islice(parts.values(), 100)
    )

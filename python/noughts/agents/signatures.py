"""Which arguments a move function takes.

Marking's child process runs this file without the package, so it imports nothing from it.
"""

import inspect
from collections.abc import Callable


def arity(function: Callable[..., object], name: str) -> int:
    """A second parameter gets the player, unless it has a default and another purpose."""
    try:
        signature = inspect.signature(function)
    except ValueError:
        return 1
    second = list(signature.parameters)[1:2]
    for count in (2, 1) if {"player", "mark", "me", "turn"}.intersection(second) else (1, 2):
        try:
            signature.bind(*range(count))
        except TypeError:
            continue
        return count
    raise TypeError(f"{name} takes {signature}. It must take (board) or (board, player).")

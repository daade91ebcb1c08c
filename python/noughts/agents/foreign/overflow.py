"""Boards are int8, in which sums soon wrap round. Someone's code must get the true ones.

It is handed an int64 board, unless it may depend on the bytes of an int8 one. Then it gets a board
whose whole-array sums widen, and an alarm on sums of single cells. Where no alarm would ring, the
cells widen too, which is slower.

Marking's child process loads this file without the package, so it imports nothing from it.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .reach import Reach

_NEEDING_INT8 = {
    *("tobytes", "bytes", "bytearray", "memoryview", "frombuffer", "view", "data", "ctypes"),
    *("dtype", "int8", "itemsize"),
}
_GROWING_SUMS = (np.add, np.subtract, np.multiply, np.power, np.left_shift, np.square, np.matmul)
_UNALARMED = {"<<", "<<=", "**", "**=", "pow"}  # NumPy lets these wrap round in silence
_CELL_SUMS = ("add", "sub", "mul", "floordiv", "mod", "pow", "lshift", "rshift", "and", "or", "xor")

#: The class of the boards that some code is handed. A plain array is int64.
Form = type[np.ndarray[Any, Any]]
WIDE: Form = np.ndarray


def form_for(reach: Reach, *, has_alarm: bool) -> Form:
    """Choose the boards that serve some code best."""
    used = reach.uses.names | reach.uses.operators
    if used and not (used & _NEEDING_INT8 or reach.compiled):
        return WIDE
    unheard = _UNALARMED if has_alarm else {*_UNALARMED, "*", "*="}
    return WideningCells if used & unheard else Widening


def wider(form: Form) -> Form:
    """Give the boards to try after an overflow. Their bytes change only as a last resort."""
    return WideningCells if form is Widening else WIDE


class Widening(np.ndarray[Any, Any]):
    """An int8 array whose sums give int64 where int8 cannot hold them."""

    def __array_ufunc__(self, ufunc: Any, method: Any, *inputs: Any, **options: Any) -> Any:
        plain = [_plain(one) for one in inputs]
        if "out" in options:
            options["out"] = tuple(map(_plain, options["out"]))
        if ufunc not in _GROWING_SUMS or method != "__call__" or "dtype" in options:
            return getattr(ufunc, method)(*plain, **options)
        result = ufunc(*map(_wide, plain))
        if result.dtype == np.int64 and (result.astype(np.int8) != result).any():
            if "out" in options and options["out"][0].dtype == np.int8:
                raise OverflowError("The result does not fit in the board's int8.")
            if "out" not in options:
                return result
        narrow = ufunc(*plain, **options)
        return narrow.view(type(self)) if narrow.dtype == np.int8 and narrow.ndim else narrow

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))


class WideningCells(Widening):
    """An int8 array whose single cells widen too."""

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return Cell(found) if type(found) is np.int8 else found


class Cell(np.int8):
    """An int8 whose sums give another or, where int8 cannot hold them, an int64."""

    def __repr__(self) -> str:
        return repr(np.int8(int(self)))


def _cell_sum(name: str, *, reflected: bool) -> Callable[[Cell, Any], Any]:
    operation = getattr(operator, f"__{name}__")

    def method(cell: Cell, other: Any) -> Any:
        is_narrow = isinstance(other, int | np.int8)
        pair = (np.int64(cell), _wide(other)) if is_narrow else (np.int8(int(cell)), other)
        result = operation(*reversed(pair)) if reflected else operation(*pair)
        return Cell(result) if is_narrow and -128 <= result <= 127 else result

    return method


for _name in _CELL_SUMS:
    setattr(Cell, f"__{_name}__", _cell_sum(_name, reflected=False))
    setattr(Cell, f"__r{_name}__", _cell_sum(_name, reflected=True))

# As an error in the user's own code should call them.
Widening.__name__ = WideningCells.__name__ = "numpy.ndarray"
Cell.__name__ = "numpy.int8"


class Alarm:
    """Stops a call at its first overflow, before a wrong key can reach the function's own cache."""

    rang = False

    def write(self, message: str) -> None:
        """Take a message from `np.errstate`."""
        if "scalar" in message:
            self.rang = True
            raise OverflowError(message)


def handed(boards: NDArray[Any], form: Form) -> NDArray[Any]:
    """Give someone's code its own copy of int8 boards."""
    return boards.astype(np.int64) if form is WIDE else boards.copy().view(form)


def _plain(value: Any) -> Any:
    return value.view(np.ndarray) if isinstance(value, Widening) else value


def _wide(value: Any) -> Any:
    is_narrow = isinstance(value, np.ndarray | np.generic) and value.dtype == np.int8
    return value.astype(np.int64) if is_narrow else value

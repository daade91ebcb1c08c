"""R's own serialization (XDR, version 2), for the plain values that cross between R and Python.

R reads and writes it natively, and it keeps NA, names and shapes. So neither reticulate nor rpy2
converts anything, and both give the same results.
"""

import struct
from dataclasses import dataclass, field
from typing import Any

import numpy as np

NA_INTEGER = -(2**31)
NA_REAL = struct.unpack(">d", bytes.fromhex("7ff80000000007a2"))[0]

_SYMBOL, _PAIR, _CHAR, _NULL, _REFERENCE = 1, 2, 9, 254, 255
_TYPES = {"logical": 10, "integer": 13, "double": 14, "character": 16, "list": 19, "raw": 24}
_KINDS = {code: kind for kind, code in _TYPES.items()}
_LAYOUTS = {"logical": ">i4", "integer": ">i4", "double": ">f8", "raw": "u1"}
_IS_OBJECT, _HAS_ATTRIBUTES, _HAS_TAG = 1 << 8, 1 << 9, 1 << 10
_UTF8, _ASCII = 8 << 12, 64 << 12
_HEADER = b"X\n" + struct.pack(">iii", 2, 0x040000, 0x020300)
_INT, _TWO_INTS = struct.Struct(">i"), struct.Struct(">ii")


@dataclass
class Vector:
    """An R vector. `values` is an array of numbers, or a list of texts (None is NA) or vectors."""

    kind: str
    values: Any
    attributes: dict[str, "Vector"] = field(default_factory=dict)

    def attribute(self, name: str) -> list[Any]:
        """Give an attribute's values, or none."""
        return list(self.attributes[name].values) if name in self.attributes else []


def texts(*values: str) -> Vector:
    """Make a character vector."""
    return Vector("character", list(values))


def dumps(value: Vector | None) -> bytes:
    """Write what R's `unserialize()` reads."""
    parts = [_HEADER]
    _write(value, parts)
    return b"".join(parts)


def loads(data: bytes) -> Vector:
    """Read what R's `serialize(version = 2)` wrote."""
    value: Vector = _Reader(data).item()
    return value


def _write(value: Vector | None, parts: list[bytes]) -> None:
    if value is None:
        parts.append(_INT.pack(_NULL))
        return
    flags = _HAS_ATTRIBUTES * bool(value.attributes) | _IS_OBJECT * ("class" in value.attributes)
    parts.append(_TWO_INTS.pack(_TYPES[value.kind] | flags, len(value.values)))
    if value.kind == "list":
        for item in value.values:
            _write(item, parts)
    elif value.kind == "character":
        parts.extend(map(_text, value.values))
    else:
        parts.append(np.asarray(value.values, _LAYOUTS[value.kind]).tobytes())
    for name, attribute in value.attributes.items():
        parts.append(_TWO_INTS.pack(_PAIR | _HAS_TAG, _SYMBOL) + _text(name))
        _write(attribute, parts)
    if value.attributes:
        parts.append(_INT.pack(_NULL))


def _text(text: str | None) -> bytes:
    if text is None:
        return _TWO_INTS.pack(_CHAR, -1)
    data = text.encode(errors="replace").replace(b"\0", b"")  # R's strings cannot hold NUL
    return _TWO_INTS.pack(_CHAR | (_ASCII if data.isascii() else _UTF8), len(data)) + data


class _Reader:
    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, len(_HEADER)
        self.symbols: list[str] = []

    def integer(self) -> int:
        self.at += 4
        return int(_INT.unpack_from(self.data, self.at - 4)[0])

    def text(self) -> str | None:
        _, size = _TWO_INTS.unpack_from(self.data, self.at)
        self.at += 8 + max(size, 0)
        return None if size < 0 else self.data[self.at - size : self.at].decode(errors="replace")

    def item(self) -> Any:
        flags = self.integer()
        code = flags & 255
        if code == _NULL:
            return None
        if code == _REFERENCE:
            return self.symbols[(flags >> 8) - 1]
        if code == _SYMBOL:
            self.symbols.append(self.text() or "")
            return self.symbols[-1]
        if code == _PAIR:
            name, value = self.item(), self.item()
            return {name: value, **(self.item() or {})}
        values = self.values(_KINDS[code], self.integer())
        return Vector(_KINDS[code], values, self.item() if flags & _HAS_ATTRIBUTES else {})

    def values(self, kind: str, length: int) -> Any:
        if kind == "list":
            return [self.item() for _ in range(length)]
        if kind == "character":
            return [self.text() for _ in range(length)]
        numbers = np.frombuffer(self.data, _LAYOUTS[kind], length, self.at)
        self.at += numbers.nbytes
        return numbers.astype(numbers.dtype.newbyteorder("="))

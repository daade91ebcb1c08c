"""A convention: how a board goes into someone's function, model or table, and what comes out."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from noughts.base.checks import listed, one_of, whole
from noughts.base.errors import NoughtsError, shown, unknown

FIRST_CELL = {"Python": 0, "R": 1}
PLAIN = (1, 2, 0)
ONE_HOT = ((1, 0), (0, 1), (0, 0))
#: As the symbol of an empty cell, this stands for the cell's own number.
NUMBER = "number"
CHOICES = {
    "view": ("fixed", "mover"),
    "shape": ("flat", "grid", "text", "planes", "connectx"),
    "answer": ("cell", "row_col", "column", "board", "scores", "probabilities", "value", "outcome"),
    "container": ("list", "array", "tuple", "dict", "padded"),
    "origin": ("top", "bottom"),
}
NAMED: dict[str, dict[str, object]] = {
    "cs50": {"symbols": ("X", "O", None), "shape": "grid", "answer": "row_col", "first_cell": 0},
    "connectx": {"shape": "connectx", "answer": "column", "first_cell": 0},
}
_CLASSES = {"draw": 0, "tie": 0, "0": 0, "x": 1, "win": 1, "1": 1, "o": 2, "loss": 2, "2": 2}
_ESSENTIAL = ("symbols", "view", "shape", "answer", "first_cell")


@dataclass(frozen=True)
class Convention:
    """The manual's page on judging your own agent explains each field."""

    symbols: tuple[Any, ...] = PLAIN
    view: str = "fixed"
    shape: str = "flat"
    answer: str = "cell"
    first_cell: int = 0
    container: str | None = None
    classes: tuple[str, ...] | None = None
    arguments: tuple[Any, ...] | None = None
    variable: str | None = None
    pick: Any = None
    encode: Any = None
    predict: Any = None
    origin: str | None = None

    def changed(self, changes: Mapping[str, Any]) -> "Convention":
        """Give this convention with some checked changes."""
        if changes.get("shape") == "planes" and "symbols" not in changes and not self.width:
            changes = {"symbols": ONE_HOT, **changes}
        return dataclasses.replace(self, **changes)

    def mapping(self) -> dict[str, Any]:
        """Write it as a user would."""
        items = ((field.name, getattr(self, field.name)) for field in dataclasses.fields(self))
        return {key: value for key, value in items if key in _ESSENTIAL or value is not None}

    @property
    def width(self) -> int:
        """How many numbers stand for a cell: 0 unless the symbols are vectors."""
        return len(self.symbols[0]) if isinstance(self.symbols[0], tuple) else 0

    @property
    def beyond_detection(self) -> bool:
        """Whether it calls the function in a way of the user's own."""
        return bool(self.arguments or self.variable or self.encode or self.predict)

    @property
    def outcomes(self) -> list[int]:
        """What each of a model's outputs is the chance of: 0 a draw, 1 the first symbol, 2 not."""
        return [_CLASSES[name.lower()] for name in self.classes or ("draw", "X", "O")]

    def written(self, language: str, default: "Convention") -> str:
        """Write the argument that asks for it, leaving out what is the default."""
        for name, fields in NAMED.items():
            if self == default.changed(fields):
                return f'convention = "{name}"' if language == "R" else f'convention="{name}"'
        own = {k: v for k, v in self.mapping().items() if v != getattr(default, k)}
        own = own or {"symbols": self.symbols}
        if language == "R":
            return f"convention = list({', '.join(f'{k} = {_in_r(v)}' for k, v in own.items())})"
        return f"convention={own}".replace("'", '"')


def default_for(language: str) -> Convention:
    """Give the convention of a function that was written for noughts."""
    return Convention(first_cell=FIRST_CELL[language])


def undecided(name: str, candidates: list[str]) -> NoughtsError:
    """Make the refusal for when no convention is clearly best."""
    return NoughtsError(
        f"No convention of {name} is clearly best. Give the one that it was made for, such as: "
        f"{'; '.join(candidates[:4])}."
    )


def _in_r(value: object) -> str:
    if isinstance(value, tuple):
        nested = any(isinstance(item, tuple) for item in value)
        return f"{'list' if nested else 'c'}({', '.join(map(_in_r, value))})"
    if value is None:
        return "NA"
    return f'"{value}"' if isinstance(value, str) else str(value)


def checked_changes(given: object) -> dict[str, Any]:
    """Read a convention's name or mapping as checked changes to the default one."""
    if given is None:
        return {}
    if isinstance(given, str):
        return dict(NAMED[one_of(given, "convention", [*NAMED, "detect"])])
    if not isinstance(given, Mapping):
        raise NoughtsError(
            f"convention must be a name such as 'cs50' or 'detect', or a mapping such as "
            f"{{'shape': 'grid'}}, not {shown(given)}."
        )
    changes = {key: _checked(key, value) for key, value in given.items() if value is not None}
    if changes.get("shape") == "connectx" and changes.get("origin") == "bottom":
        raise NoughtsError("A ConnectX board always begins with its top row, so leave out origin.")
    return changes


def _checked(key: str, value: Any) -> object:
    if key in CHOICES:
        return one_of(value, key, CHOICES[key])
    match key:
        case "symbols":
            return _symbols(value)
        case "first_cell":
            return whole(value, key, least=0, most=1)
        case "classes":
            return _classes(value)
        case "arguments":
            return tuple(listed(value))
        case "variable":
            return str(value)
        case "pick":
            if isinstance(value, list | tuple):
                return tuple(_checked(key, part) for part in value)
            return value if isinstance(value, str) else whole(value, key, least=0)
        case "encode" | "predict":
            if callable(value) or getattr(value, "is_function", False):
                return value
            raise NoughtsError(f"A convention's {key} must be a function, not {shown(value)}.")
    raise unknown("part of a convention", key, [one.name for one in dataclasses.fields(Convention)])


def token(value: Any) -> Any:
    """Give a symbol in one form, whichever library or language wrote it. R's NA is None."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Real):
        return None if value != value else value
    return value if isinstance(value, str) else None


def _symbols(value: Any) -> tuple[Any, ...]:
    items = listed(tuple(value) if isinstance(value, str) else value)
    symbols = tuple(
        token(one) if listed(one) == [one] else tuple(map(token, listed(one)))
        for one in (item.tolist() if isinstance(item, np.ndarray) else item for item in items)
    )
    if len(symbols) != 3 or len(set(symbols)) != 3:
        raise NoughtsError(
            f"symbols must be three different values, for X, O and an empty cell, such as "
            f"(1, -1, 0), not {shown(value)}."
        )
    if any(isinstance(one, tuple) for one in symbols[:2]):
        numbers = all(
            isinstance(one, tuple) and all(isinstance(part, Real) for part in one)
            for one in symbols
        )
        if not numbers or len(set(map(len, symbols))) != 1:
            raise NoughtsError(
                f"A one-hot code needs three vectors of numbers, of one length, not {shown(value)}."
            )
    return symbols


def _classes(value: object) -> tuple[str, ...]:
    names = tuple(map(str, listed(value)))
    outcomes = [_CLASSES.get(name.lower()) for name in names]
    if None in outcomes or len(set(outcomes)) < len(names) or outcomes in ([], [0]):
        raise NoughtsError(
            f"classes must name each output once, from draw, X and O (or draw, win and loss), "
            f"not {shown(value)}."
        )
    return names

"""Users' tables, such as a Q-table in a dict or a JSON file, asked as if they were functions."""

import json
import re
from collections.abc import Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any, Self

import numpy as np

from noughts.agents.foreign.answers import are_chances, flattened
from noughts.agents.foreign.callers import Caller, Failure, PythonCaller, Reply
from noughts.agents.foreign.conventions import NUMBER, Convention, token
from noughts.agents.foreign.guest import Parameter, Question
from noughts.agents.foreign.observer import Seen
from noughts.base.errors import NoughtsError, described, shown

Key = tuple[object, ...]

_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)"|np\.\w+|(None|null|[-+]?\d+(?:\.\d*)?)""")
_MISSING = Reply(failure=Failure("no entry for it. on_error='random' plays such boards"))
_NUMBER = re.compile(r"[-+]?\d+(\.\d*)?")


class TableCaller(Caller):
    """Looks boards up. A key is a board, or a board and a move, however it is written."""

    parameters = (Parameter("board", required=True),)

    def __init__(self, table: Mapping[Any, Any], cells: int) -> None:
        self.table = table
        self.cells = cells
        self._entries: dict[Key, Any] | None = None

    @property
    def entries(self) -> dict[Key, Any]:
        """The table by each board's symbols."""
        if self._entries is None:
            self._entries = _indexed(self.table, self.cells)
        return self._entries

    def ask(
        self, questions: Sequence[Question], seed: int, *, watched: bool
    ) -> tuple[list[Reply], Seen]:
        return [self.look_up(one.board) for one in questions], Seen()

    def look_up(self, board: object) -> Reply:
        """Give the entry for a board as a convention shows it."""
        key = _symbols(board, self.cells)
        return Reply(self.entries[key]) if key in self.entries else _MISSING

    def symbols(self) -> list[object]:
        """List what its keys are written with, if they are few enough to be marks."""
        found = {symbol for key in self.entries for symbol in key}
        return sorted(found, key=repr) if len(found) <= 4 else []

    def holds_numbers(self) -> bool:
        """Tell whether each entry is one number, which may be a cell or the board's value."""
        return all(isinstance(value, Real) for value in self.entries.values())

    def evident(self) -> dict[str, object]:
        """Give the parts of a convention that its keys and values leave no doubt about."""
        parts: dict[str, object] = {}
        for marks in ("XO", "xo"):
            if len(rest := set(self.symbols()) - set(marks)) == 1:
                parts["symbols"] = (*marks, *rest)
        values = self.entries.values()
        if any(isinstance(one, Mapping) or len(flattened(one)) == self.cells for one in values):
            given = [one for one in values if any(flattened(one))]  # a finished board has none
            parts["answer"] = (
                "probabilities" if given and all(map(are_chances, given)) else "scores"
            )
        return parts

    def can_hold(self, convention: Convention) -> bool:
        """Tell whether its keys are written with no symbols but a convention's."""
        own = convention.beyond_detection or convention.width or convention.symbols[2] == NUMBER
        return bool(own) or set(self.symbols()) <= set(map(_symbol, flattened(convention.symbols)))

    def composed(self, encode: Any, predict: Any) -> Caller:
        if predict:
            return PythonCaller(lambda board: predict(self.table, board)).composed(encode, None)
        return PythonCaller(self.table.__getitem__).composed(encode, None)

    def afresh(self) -> Self:
        return type(self)(self.table, self.cells)


def read_table(path: Path) -> Mapping[Any, Any]:
    """Read a JSON file that maps boards to moves or values."""
    try:
        table = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise NoughtsError(f"{path.name} is not JSON: {described(error)}.") from None
    if not isinstance(table, dict):
        raise NoughtsError(f"{path.name} must hold one object, with a key for each board.")
    return table


def _indexed(table: Mapping[Any, Any], cells: int) -> dict[Key, Any]:
    entries: dict[Key, Any] = {}
    strays = []
    for key, value in table.items():
        symbols = _symbols(key, cells)
        board = symbols[:cells]
        move = symbols[cells:]
        if len(board) < cells or len(move) > 2:
            strays.append(key)
        elif move:
            entries.setdefault(board, {})[move[0] if len(move) == 1 else move] = value
        else:
            entries[board] = value
    if strays:
        advice = "Pass game=, or a convention with encode, which makes the key from a board."
        if len(entries) >= len(strays):
            advice = f"Remove {'it' if len(strays) == 1 else f'the {len(strays)} such keys'}."
        raise NoughtsError(
            f"The table's key {shown(strays[0])} is not a board of {cells} cells. {advice}"
        )
    return entries


def _symbols(key: object, cells: int) -> Key:
    if isinstance(key, bytes) and len(key) in (cells, 4 * cells, 8 * cells):
        key = _from_bytes(key, len(key) // cells)
    parts = [key] if isinstance(key, str) else flattened(key)
    return tuple(_symbol(one) for part in parts for one in _split(part, cells))


def _from_bytes(key: bytes, size: int) -> object:
    """Read an array's bytes. Those of a float, taken for an integer, are far too large a mark."""
    integers = np.frombuffer(key, f"i{size}")
    is_small = np.array_equal(integers, integers.astype(np.int16))
    return integers if is_small else np.frombuffer(key, f"f{size}")


def _split(part: object, cells: int) -> Sequence[object]:
    """Read text that holds a whole board: `XO./.X./...`, `1,0,-1,...`, or a printed list."""
    if not isinstance(part, str) or len(part) < cells:
        return [part]
    if len(plain := part.replace("/", "").replace("|", "").replace("\n", "")) == cells:
        return plain
    if "," in part and not set(part) & set("'\"(["):
        return [item.strip() or item for item in part.split(",")]
    if not set(part) - set("-01"):
        return re.findall("-?[01]", part)
    found = [one for one in _QUOTED.finditer(part) if one.lastindex]
    items = [None if one[0] in ("None", "null") else one[one.lastindex or 0] for one in found]
    return [piece for item in items for piece in _split(item, cells)] if items != [part] else items


def _symbol(value: object) -> object:
    """In a key, 1, 1.0 and "1" are one symbol."""
    if isinstance(value, str) and _NUMBER.fullmatch(value):
        value = float(value)
    if type(value) is int or value is None:
        return value
    symbol = token(value)
    return int(symbol) if isinstance(symbol, float) and symbol.is_integer() else symbol

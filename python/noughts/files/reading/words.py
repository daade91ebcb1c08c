"""Cells as text, and the spellings of one value that people and programs produce."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike

from noughts.base.compiled import Array

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "<na>", "null", "none", "?"})
EMPTY_MARKS = frozenset({".", "-", "_", " ", "b", "e", "blank", "empty"})
MARKS = frozenset({"x", "o", "0", "1", "2", "-1"}) | EMPTY_MARKS | MISSING

_LOOKALIKES = str.maketrans("\u2212\u2013\u2014\u00d7\u25cb", "---xo", "\u200b\ufeff")
_WHOLE = re.compile(r"\+?(-?\d+)(?:[.,]0+)?(?:e[+-]?0+)?")


@dataclass(frozen=True, eq=False)
class Column:
    """Row `i` holds `words[codes[i]]`, so each different text is understood only once."""

    codes: Array
    words: list[str]

    def __getitem__(self, row: int) -> str:
        return self.words[int(self.codes[row])]

    def map(self, read: Callable[[str], object], dtype: DTypeLike) -> Array:
        """Apply a function of the text to every row."""
        return np.asarray(np.fromiter(map(read, self.words), dtype, len(self.words))[self.codes])

    def mostly(self, test: Callable[[str], object]) -> bool:
        """Tell whether at least half of the rows pass a test."""
        return 2 * int(self.map(lambda word: bool(test(word)), bool).sum()) >= len(self.codes)


def column_of(values: pd.Series) -> Column:
    """Read values of any type as text. A missing value is the empty text."""
    try:
        codes, uniques = pd.factorize(values, use_na_sentinel=False)
    except (TypeError, NotImplementedError):  # lists cannot be hashed
        codes, uniques = pd.factorize(values.map(text_of))
    return Column(codes, [text_of(value) for value in uniques.tolist()])


def text_of(value: object) -> str:
    """Write a value as a CSV file would hold it."""
    if isinstance(value, str):
        return value
    if isinstance(value, np.ndarray | list | tuple):
        return f"[{', '.join(map(text_of, value))}]"
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if value is None or value is pd.NA or value != value:
        return ""
    return str(value).removesuffix(".0") if isinstance(value, float | np.floating) else str(value)


def plain(text: str) -> str:
    """Put text in lower case, with ASCII in place of characters that only look like it."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    return text.lower()


def clean(word: str) -> str:
    """Spell a mark, a move or a label one way: ` X ` is `x`, and `+1.0` is `1`."""
    word = plain(word).strip().strip("'\"").strip()
    whole = _WHOLE.fullmatch(word)
    return whole[1] if whole else word


def number_in(word: str) -> int:
    """Read a whole number from 0, or give -1."""
    word = clean(word)
    return int(word) if word.isdecimal() and len(word) < 18 else -1


def key_of(name: str) -> str:
    """Spell a column's name one way: `Move 1 (X)` is `move_1_x`."""
    return re.sub(r"[\W_]+", "_", plain(name).replace("#", " no ")).strip("_")

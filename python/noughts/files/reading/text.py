"""Delimited text and ARFF, in any encoding and with any separator."""

import codecs
import csv
import re
from itertools import islice

import numpy as np
import pandas as pd

from noughts.base.errors import NoughtsError, described, shown
from noughts.files.reading.header import ROWS_SEARCHED, headed, is_data, tabled, without_blank_rows
from noughts.files.reading.names import header_score
from noughts.files.reading.parsing import SPACES, parse, widest
from noughts.files.reading.sheet import Sheet, check_shape

WHOLE_LINE = "\x1f"  # a separator that never occurs
SEPARATORS = ("\t", ";", ",", "|")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def as_utf8(name: str, data: bytes, encoding: str | None, notes: list[str]) -> bytes:
    """Recode a file as UTF-8 with no byte-order mark."""
    chosen = encoding or _encoding(data)
    try:
        if not (chosen == "utf-8" and data.isascii()):
            data = data.decode(chosen).lstrip("\ufeff").encode()
    except LookupError as error:
        raise NoughtsError(f"There is no text encoding called {shown(encoding)}.") from error
    except UnicodeError as error:
        if encoding or chosen != "utf-8" or data.startswith(codecs.BOM_UTF8):
            raise NoughtsError(f"{name} is not {chosen} text. Give its encoding=.") from error
        notes.append(
            f"{name}: not UTF-8, so read as Windows-1252. If names look wrong, give encoding=."
        )
        data = data.decode("cp1252", errors="replace").encode()
    if b"\0" in data:
        raise NoughtsError(f"{name} is not text. Save it as CSV, xlsx or Parquet.")
    return data.removesuffix(b"\x1a")


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    start = data[:400]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if abs(even - odd) > len(start) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def read_text(name: str, data: bytes, notes: list[str]) -> Sheet:
    """Read UTF-8 text as a table."""
    if data.count(b"\r") > data.count(b"\n") and data.count(b"\n") < 2:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if re.search(rb"(?im)^[ \t]*@attribute\s", data[:100_000]):
        return _read_arff(name, data, notes)
    if b"```" in data[:200]:  # a table pasted from a page, with its code fence
        data = re.sub(rb"(?m)^```\w*(?=\r?$)", b"", data)
    return tabled(_grid(name, data, _separator(data), notes))


def _read_arff(name: str, data: bytes, notes: list[str]) -> Sheet:
    start = re.search(rb"(?im)^[ \t]*@data\b.*", data)
    if start is None:
        raise NoughtsError(f"{name} is ARFF with no @data line. Save it again.")
    top, body = data[: start.end()], re.sub(rb"(?m)^[ \t]*%.*", b"", data[start.end() :])
    names = re.findall(r"""(?im)^[ \t]*@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)""", top.decode())
    if re.search(rb"(?m)^[ \t]*\{", body):
        raise NoughtsError(f"{name} is sparse ARFF. Save it as ordinary ARFF or CSV.")
    heading = ",".join("?" * len(names)).encode()  # holds the table open to its full width
    quote = "'" if body.count(b"'") > body.count(b'"') else '"'
    grid = _grid(name, b"\n" * top.count(b"\n") + heading + body, ",", notes, quote)
    rows = without_blank_rows(grid).take(slice(1, None))
    return headed(rows, [one.strip("'\"") for one in names])


def _separator(data: bytes) -> str:
    """Choose the separator that reveals a header or, failing that, splits most rows of data."""
    text = data.lstrip(b"\r\n")[:200_000].decode(errors="ignore")
    filled = (line[:20_000] for line in text.splitlines() if line.strip(" \t,;"))
    lines = list(islice(filled, ROWS_SEARCHED))
    scores = {
        separator: max((header_score(_split(line, separator)) for line in lines), default=0)
        for separator in (WHOLE_LINE, *SEPARATORS, SPACES)
    }
    lines = [line for line in lines if is_data([line])] or lines
    common = [one for one in SEPARATORS if 2 * sum(one in line for line in lines) > len(lines)]
    # A title such as "Moves in week 3" must not pass for a header with spaces between its names.
    if scores[SPACES] < 2 or any(scores[one] for one in common):
        scores[SPACES] = 0
    if any(scores.values()):
        return max(scores, key=scores.__getitem__)
    if common:
        return common[0]
    boards = sum(bool(re.fullmatch(r"(?i)[xo ]{9}|[xo /]{11}", line)) for line in lines)
    return WHOLE_LINE if 2 * boards > len(lines) else SPACES


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _grid(name: str, data: bytes, separator: str, notes: list[str], quote: str = '"') -> Sheet:
    """Read every row as text, with the line that it starts on."""
    count = data.count(b"\n") + 1
    check_shape(name, count - 1, 1)
    width = widest(data, separator)
    check_shape(name, count - 1, width)
    try:
        table = parse(data, separator, quote, width)
    except pd.errors.ParserError as error:
        row = re.search(r"starting at row (\d+)", str(error))
        if row is None:
            raise NoughtsError(f"{name} cannot be read as a table ({described(error)}).") from error
        cause = "a quotation mark is never closed. Close it or remove it."
        raise NoughtsError(f"{name}, line {int(row[1])}: {cause}") from error
    grid = Sheet(name, table, np.arange(1, len(table) + 1), notes=notes)
    if len(table) < count - data.endswith(b"\n"):
        _allow_for_line_breaks(grid, separator)
    return grid


def _allow_for_line_breaks(grid: Sheet, separator: str) -> None:
    """Correct the line numbers, and report a pair of stray quotes that has swallowed rows."""
    swallowed = np.zeros(len(grid), bool)
    for column in map(grid.column, range(grid.width)):
        breaks = column.map(lambda word: word.count("\n"), np.int64)
        grid.lines[:] += np.cumsum(breaks) - breaks
        swallowed |= (breaks > 0) & column.map(lambda word: word.count(separator) > 1, bool)
    for row in np.flatnonzero(swallowed)[:1]:
        grid.note(
            f"quotes on {grid.place(row)} make several lines one cell. Check that they should."
        )

"""Excel workbooks."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from noughts.base.errors import NoughtsError, unknown
from noughts.base.progress import progress
from noughts.files.reading.header import ROWS_SEARCHED, is_data, tabled
from noughts.files.reading.names import header_score
from noughts.files.reading.sheet import MOST_MARKUP_BYTES, Sheet, check_bytes, check_shape
from noughts.files.reading.words import text_of


def read_workbook(file: Path, title: str | None) -> Sheet:
    """Read the worksheet with this title, or the only one that holds games or positions."""
    with zipfile.ZipFile(file) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
    check_bytes(file.name, unpacked, MOST_MARKUP_BYTES)
    with _opened(file, results=False) as book:
        title = _chosen(file.name, {page.title: page for page in book.worksheets}, title)
        rows = _all_rows(file.name, book[title])
    if any(cell.startswith("=") for row in rows for cell in row):
        # A formula stands for its stored result. One that has none is text, such as =team.
        with _opened(file, results=True) as book:
            for row, results in zip(rows, _all_rows(file.name, book[title]), strict=False):
                for place, result in enumerate(results):
                    row[place] = row[place] if result in ("", "#NAME?") else result
    table = pd.DataFrame(dict(enumerate(zip_longest(*rows, fillvalue=""))), dtype=object)
    return tabled(Sheet(file.name, table, np.arange(1, len(table) + 1), "row"))


@contextmanager
def _opened(file: Path, *, results: bool) -> Iterator[Any]:
    import openpyxl

    with file.open("rb") as stream, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which are not read
        with closing(openpyxl.load_workbook(stream, read_only=True, data_only=results)) as book:
            yield book


def _chosen(name: str, pages: dict[str, Any], title: str | None) -> str:
    if title is not None:
        if title not in pages:
            raise unknown(f"sheet in {name}", title, pages)
        return title
    if len(pages) == 1:
        return next(iter(pages))
    tables = [
        one
        for one, page in pages.items()
        if any(
            header_score(row) or (len("".join(row)) >= 5 and is_data(row))
            for row in islice(_rows(page), ROWS_SEARCHED)
        )
    ]
    if len(tables) != 1:
        titles = ", ".join(map(repr, (tables or list(pages))[:10]))
        raise NoughtsError(f"{name} has the sheets {titles}. Choose one with sheet=.")
    return tables[0]


def _rows(page: Any) -> Iterator[list[str]]:
    page.reset_dimensions()  # the size that a worksheet declares is often wrong
    for values in page.iter_rows(values_only=True):
        end = len(values)
        while end and values[end - 1] is None:
            end -= 1
        yield [text_of(value) for value in values[:end]]


def _all_rows(name: str, page: Any) -> list[list[str]]:
    rows, width = [], 0
    with progress("Reading", page.max_row or 1 << 20) as advance:
        for row in _rows(page):
            rows.append(row)
            width = max(width, len(row))
            check_shape(name, len(rows), width)
            advance(1)
    return rows

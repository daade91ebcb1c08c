"""Finding the table among a file's rows: past titles and empty rows, and under its header."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from noughts.files.reading.names import header_score
from noughts.files.reading.sheet import Sheet, blank_rows
from noughts.files.reading.words import MARKS, clean, column_of, number_in, plain, text_of

ROWS_SEARCHED = 60
_VALUE = re.compile(r"[a-s]\d{1,2}|-?[\d.-]+|[xob\d._/|-]{4,}")


def is_data(row: Sequence[str]) -> bool:
    """Tell whether a row is mostly marks, moves, boards and numbers."""
    words = [word for cell in row for word in re.findall(r"[^\s,;()\[\]'\"]+", plain(cell[:2000]))]
    values = sum(word in MARKS or bool(_VALUE.fullmatch(word)) for word in words)
    boards = any(re.fullmatch(r"[xo._/-]{9,}", word) for word in words)
    spaced = any(re.fullmatch(r"(?i)[xo ]{9}", cell) for cell in row)
    return boards or spaced or 2 * values > len(words)


def is_counting(names: Sequence[str]) -> bool:
    """Tell whether these are the names that pandas or R make up: 0, 1, 2 or V1, V2, V3."""
    numbers = [clean(name).removeprefix("v") for name in names]
    return any(numbers == [str(n + first) for n in range(len(names))] for first in (0, 1))


def tabled(grid: Sheet) -> Sheet:
    """Turn all the rows of a text file or a worksheet into a table."""
    grid = without_blank_rows(grid)
    top = grid.table.iloc[:ROWS_SEARCHED].astype(object).to_numpy()
    rows = [[text_of(value) for value in row] for row in top]
    scores = [header_score(row) for row in rows]
    if any(scores):
        at = scores.index(max(scores))
        _note_passed(
            grid, [row for row in range(at) if is_data(rows[row]) and _full(rows, row, at)]
        )
        return headed(_without_repeats(grid.take(slice(at + 1, None)), rows[at]), rows[at])
    return _under_unknown_names(grid, rows)


def _under_unknown_names(grid: Sheet, rows: list[list[str]]) -> Sheet:
    """Find the first row of data. A row as full as it, just above, is the header."""
    first = next((at for at, row in enumerate(rows) if is_data(row)), min(1, len(rows)))
    counting = first < len(rows) and _filled(rows[first]) >= 9 and is_counting(rows[first][:9])
    if counting or (first < len(rows) and _names_cells(rows[first])):
        first += 1
    below = _filled(rows[first]) if first < len(rows) else 0
    named = first > 0 and _filled(rows[first - 1]) >= max(2, below - 1)
    _note_passed(grid, list(range(first - (named and not counting))))
    body = grid.take(slice(first, None))
    return headed(body, rows[first - 1]) if named else _trimmed(body)


def without_blank_rows(sheet: Sheet) -> Sheet:
    """Leave out empty rows. Nine spaces alone, among boards with spaces, are the empty board."""
    blank = blank_rows(sheet.table)
    if sheet.width == 1 and blank.any():
        column = sheet.column(0)
        if any(len(word) == 9 and " " in word and word.strip() for word in column.words):
            blank &= column.map(lambda word: word != " " * 9, bool)
    return sheet.take(~blank) if blank.any() else sheet


def headed(body: Sheet, names: list[str]) -> Sheet:
    """Name the columns, leaving out row names and columns with neither a name nor a value."""
    names = [body.text(name) for name in names]
    while names and not names[-1]:
        names.pop()
    overlong = ~blank_rows(body.table.iloc[:, len(names) :])
    one_more = overlong.all() and blank_rows(body.table.iloc[:, len(names) + 1 :]).all()
    if len(body) and one_more and _are_row_names(body):
        names, overlong = ["", *names], ~overlong  # R's write.table gives them no heading
    names = names[: body.width]
    places = [
        place
        for place, name in enumerate(names)
        if not (place == 0 and name in ("", "Unnamed: 0", "...1") and _are_row_names(body))
        and (name or not blank_rows(body.table.iloc[:, [place]]).all())
    ]
    header = [names[place] for place in places]
    made_up = len(header) > 1 and is_counting(header)
    table = body.table.iloc[:, places]
    return replace(body, table=table, header=None if made_up else header, overlong=overlong)


def _without_repeats(body: Sheet, names: list[str]) -> Sheet:
    """Leave out copies of the header, which files that were joined end to end have."""
    rows = np.arange(len(body))
    for place, name in reversed(list(enumerate(names))):
        if name:
            rows = rows[(body.table.iloc[rows, place] == name).to_numpy()]
    return body.take(np.delete(np.arange(len(body)), rows)) if len(rows) else body


def _trimmed(body: Sheet) -> Sheet:
    """Leave out the empty columns on either side of a table that has no header."""
    used = [at for at in range(body.width) if not blank_rows(body.table.iloc[:, [at]]).all()]
    return replace(body, table=body.table.iloc[:, used[0] : used[-1] + 1]) if used else body


def _are_row_names(body: Sheet) -> bool:
    column = column_of(body.table.iloc[:1000, 0])
    numbers = all(number_in(word) >= 0 for word in column.words)
    return numbers and len(column.words) == len(column.codes)


def _names_cells(row: list[str]) -> bool:
    """Tell a header that looks like moves, such as C1 to C9 or a1 to c3, but is no legal game."""
    cells = [name for name in map(clean, row) if re.fullmatch(r"[a-z]\d{1,3}", name)]
    by_row = sorted(cells, key=lambda name: (int(name[1:]), name[0]))
    by_column = sorted(cells, key=lambda name: (name[0], int(name[1:])))
    one_letter = len({name[0] for name in cells}) == 1
    return len(set(cells)) >= 9 and (one_letter or cells in (by_row, by_column))


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _full(rows: list[list[str]], row: int, header: int) -> bool:
    return _filled(rows[row]) >= _filled(rows[header])


def _note_passed(grid: Sheet, rows: list[int]) -> None:
    """Own up to passing over rows that might have been meant as data."""
    if rows:
        lines = ", ".join(map(str, grid.lines[np.array(rows)]))
        grid.note(f"took {grid.unit}{'s' * (len(rows) > 1)} {lines} for a heading, not for data.")

"""Reading Moodle's grading worksheet or Canvas's gradebook export, so as to fill in one column.

Each cell keeps its place in the text, so that all the rest can go back exactly as it came.
"""

import codecs
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from noughts.base import limits
from noughts.base.errors import NoughtsError, shown, warn
from noughts.base.paths import PathLike, as_path, existing_file, opened
from noughts.files.reading.opening.text import recoded
from noughts.marking.collecting.sites import CANVAS, MOODLE
from noughts.marking.course import path_in

_NUMBER = re.compile(r"\d{1,6}(?:[.,]\d+)?")
_PARTICIPANT = re.compile(r"\D+(\d+)")  # "Participant 12", in the lecturer's language
_ASSIGNMENT = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)", re.DOTALL)
_CANVAS_HEADERS = (["student", "id"], ["lastname", "firstname", "id"])
_AS_IT_CAME = "Give the .csv file as the site exported it."


class Cell(NamedTuple):
    """A cell's text, and where it is written in the file."""

    text: str
    start: int
    end: int


Cells = list[Cell]


@dataclass(frozen=True)
class Row:
    """A student. `about` holds the cells that say who they are, and `closed` why no grade fits."""

    id: str
    name: str
    about: tuple[str, ...]
    grade: Cell
    closed: str = ""


@dataclass(frozen=True)
class Gradebook:
    """A site's file. `headers` are those of each row's `about`, and `most` is the full grade."""

    name: str
    site: str
    text: str
    separator: str
    column: str
    most: str
    headers: tuple[str, ...]
    rows: list[Row]

    def filled(self, percents: Mapping[Row, float]) -> str:
        """Give the file with these rows' grades, on its scale and with its decimal mark."""
        parts = []
        position = 0
        for row in sorted(percents, key=lambda row: row.grade.start):
            grade = f"{percents[row] * _number(self.most) / 100:.2f}"
            grade = grade.replace(".", ",") if "," in self.most else grade
            parts.append(self.text[position : row.grade.start])
            parts.append(f'"{grade}"' if self.separator in grade else grade)
            position = row.grade.end
        return "".join(parts) + self.text[position:]


def read_gradebook(given: PathLike) -> Gradebook:
    """Read a file, whose path may be followed by a colon and the column to fill in."""
    path = str(as_path(given)) if not isinstance(given, str) or not given else given
    file = existing_file(path_in(path))
    wanted = path.partition(f"{file.name}:")[2].strip()
    text = _text(file)
    separator = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    header, *rows = list(_rows(text, separator, file.name)) or [[]]
    names = [cell.text for cell in header]
    folded = [name.casefold() for name in names]
    if any(folded[: len(first)] == first for first in _CANVAS_HEADERS):
        site = CANVAS
        read = _canvas
    elif len(names) > 3 and rows and _PARTICIPANT.fullmatch(rows[0][0].text):
        site = MOODLE
        read = _moodle
    else:
        raise NoughtsError(
            f"{file.name} does not begin as Moodle's grading worksheet or Canvas's gradebook "
            f"export does, with a row of headings and then the students. {_AS_IT_CAME}"
        )
    try:
        _check_widths(rows, header, text)
        column, most, students = read(names, rows, wanted)
        _check_ids(students)
    except NoughtsError as error:
        raise NoughtsError(f"{file.name}: {error}") from None
    headers = tuple(names[: len(students[0].about)])
    return Gradebook(file.name, site, text, separator, names[column], most, headers, students)


def _text(file: Path) -> str:
    """Both sites take UTF-8. A byte-order mark stays, as Excel needs it."""
    with opened(file) as stream:
        content = stream.read(limits.GRADEBOOK_BYTES + 1)
    if len(content) > limits.GRADEBOOK_BYTES:
        raise NoughtsError(f"{file.name} is too large to be a gradebook. Check the path.")
    try:
        recoding, guessed = recoded(file.name, content, None)
    except NoughtsError:
        raise NoughtsError(f"{file.name} is not text. {_AS_IT_CAME}") from None
    if guessed:
        warn(f"{file.name} is not UTF-8, as it was when exported. Check the names in its copy.")
    mark = "\ufeff" if content.startswith(codecs.BOM_UTF8) else ""
    return mark + recoding.decode()


def _rows(text: str, separator: str, name: str) -> Iterator[Cells]:
    """Give the rows that are not blank. The csv module does not tell where a cell stands."""
    cell = rf'(?P<cell> *"(?P<quoted>(?:[^"]++|"")*+)" *|(?! *")[^{separator}\r\n]*)'
    pattern = re.compile(rf"{cell}(?P<end>{separator}|\r\n?|\n|\Z)")
    position = int(text.startswith("\ufeff"))
    row = list[Cell]()
    while position < len(text) or row:
        if (found := pattern.match(text, position)) is None:
            raise NoughtsError(
                f"{name}, line {_line(text, position)}: a quotation mark is out of place. "
                + _AS_IT_CAME
            )
        words = found["cell"] if found["quoted"] is None else found["quoted"].replace('""', '"')
        row.append(Cell(words.strip(), *found.span("cell")))
        position = found.end()
        if found["end"] != separator:
            if any(one.text for one in row):
                yield row
            row = []


def _line(text: str, position: int) -> int:
    return 1 + len(re.findall(r"\r\n?|\n", text[:position]))


def _check_widths(rows: list[Cells], header: Cells, text: str) -> None:
    for row in rows:
        if len(row) != len(header):
            raise NoughtsError(
                f"line {_line(text, row[0].start)} has {len(row)} cells, and the headings have "
                f"{len(header)}. {_AS_IT_CAME}"
            )


def _check_ids(students: list[Row]) -> None:
    if not students:
        raise NoughtsError("it lists no students. Export it again without a filter.")
    seen = set()
    for row in students:
        if row.id in seen:
            raise NoughtsError(f"two rows have the id {row.id}. {_AS_IT_CAME}")
        seen.add(row.id)


def _moodle(names: list[str], rows: list[Cells], wanted: str) -> tuple[int, str, list[Row]]:
    column = _moodle_column(names, rows, wanted)
    changeable = names.index("Grade can be changed") if "Grade can be changed" in names else 0
    students = []
    for row in rows:
        if (participant := _PARTICIPANT.fullmatch(row[0].text)) is None:
            raise NoughtsError(f"{shown(row[0].text)} is no participant. {_AS_IT_CAME}")
        about = tuple(cell.text for cell in row[:column])
        # Under anonymous marking there are no names, and the second column is the status.
        name = about[1] if column > 2 and names[1] != "Status" else about[0]
        closed = "locked" if row[changeable].text == "No" else ""
        students.append(Row(participant[1], name, about, row[column], closed))
    return column, rows[0][column + 1].text, students


def _moodle_column(names: list[str], rows: list[Cells], wanted: str) -> int:
    """Headings are translated, so go by the layout: the full grade follows it in every row."""
    columns = [{row[at].text for row in rows} for at in range(len(names))]
    fitting = [
        at
        for at in range(2, len(names) - 1)
        if all(not text or _NUMBER.fullmatch(text) for text in columns[at])
        and len(columns[at + 1]) == 1
        and _number(rows[0][at + 1].text)
    ]
    if not fitting:
        raise NoughtsError(
            "no column of numbers is followed by the same maximum grade in every row. The "
            f"assignment must be graded in points, not on a scale. {_AS_IT_CAME}"
        )
    english = [at for at in fitting if names[at] == "Grade"]
    return _chosen(names, fitting if wanted else english or fitting, wanted)


def _canvas(names: list[str], rows: list[Cells], wanted: str) -> tuple[int, str, list[Row]]:
    points = next((row for row in rows if row[0].text.casefold() == "points possible"), None)
    assignments = [at for at, name in enumerate(names) if _ASSIGNMENT.fullmatch(name)]
    if points is None or not assignments:
        raise NoughtsError(
            "it lists no assignment with its Points Possible. Publish the assignment, and export "
            "the gradebook again."
        )
    # A total in a grading period called 2025 has a heading like an assignment's.
    in_points = [at for at in assignments if _number(points[at].text)]
    column = _chosen(names, assignments if wanted else in_points or assignments, wanted)
    if not _number(points[column].text):
        raise NoughtsError(f"{names[column]} is worth no points. Give it some, and export again.")
    folded = [name.casefold() for name in names]
    ids = folded.index("id")
    last = folded.index("section") if "section" in folded else ids + 1
    closed = {"EX": "excused", "N/A": "not open for grading"}
    students = []
    for row in (row for row in rows if row[ids].text):
        about = tuple(cell.text for cell in row[:last])
        grade = row[column]
        if not about[ids].isdecimal():
            raise NoughtsError(f"{shown(about[ids])} is no student's ID. {_AS_IT_CAME}")
        name = ", ".join(about[:ids])
        students.append(Row(about[ids], name, about, grade, closed.get(grade.text.upper(), "")))
    return column, points[column].text, students


def _chosen(names: list[str], columns: list[int], wanted: str) -> int:
    """Take the only column, or the one that was named by its heading, its title or its id."""

    def is_called(name: str) -> bool:
        parts = _ASSIGNMENT.fullmatch(name)
        return wanted.casefold() in map(str.casefold, [name, *(parts.groups() if parts else ())])

    found = [at for at in columns if not wanted or is_called(names[at])]
    if len(found) == 1:
        return found[0]
    choices = [names[at] for at in found or columns]
    problem = "several columns could take the grades" if found else f"no column is {shown(wanted)}"
    raise NoughtsError(
        f"{problem}. Put a colon and one of these after the file's name: {'; '.join(choices)}."
    )


def _number(text: str) -> float:
    """Give 0 for what is no number. Neither site groups thousands."""
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else 0.0

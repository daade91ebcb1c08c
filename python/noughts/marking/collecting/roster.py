"""Who handed in what, from the names in a class's folder."""

import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from noughts.base import limits
from noughts.marking.collecting.programs import OTHER_LANGUAGES, Claim, companions, program_in
from noughts.marking.collecting.sites import CANVAS, Origin, origins_of
from noughts.marking.collecting.unpacking import LIBRARIES
from noughts.marking.settings import Scheme


@dataclass
class Student:
    """One row of the gradebook. `files` maps what was handed in to its place in the submission."""

    name: str
    id: str | None = None
    files: dict[Path, str] = field(default_factory=dict)
    main: str = ""  # the file that plays, where that is already known
    origin: Origin | None = None

    @property
    def is_from_canvas(self) -> bool:
        """Whether Canvas named its files, and may have renamed one that was sent again."""
        return self.origin is not None and self.origin.site == CANVAS


def printable(text: str) -> str:
    """Replace what a terminal would obey, or a file could not hold. Lines and tabs stay."""
    unsafe = ("Cc", "Cs")
    return "".join(
        "\ufffd" if unicodedata.category(one) in unsafe and one not in "\n\t" else one
        for one in text.replace("\r\n", "\n")
    )


def one_line(text: str) -> str:
    """Make a name or a note safe to print on one line."""
    return printable(text).replace("\n", " ").replace("\t", " ")


def students_in(paths: list[Path], scheme: Scheme) -> list[Student]:
    """Sort a class's files and folders by student, and give each a name of their own."""
    students = _from_site(paths, scheme)
    taken = {path for student in students for path in student.files}
    students += _by_own_names([path for path in paths if path not in taken], scheme)
    students.sort(key=lambda student: min(path.parts for path in student.files))
    counts = Counter(one_line(student.name).casefold() for student in students)
    used: set[str] = set()
    for student in students:
        wanted = one_line(student.name)
        if counts[wanted.casefold()] > 1:
            wanted = f"{wanted} ({student.id})" if student.id else next(iter(student.files)).name
        wanted = one_line(wanted).encode()[: limits.STUDENT_NAME_BYTES].decode(errors="ignore")
        student.name = wanted
        copies = 1
        while student.name.casefold() in used:
            copies += 1
            student.name = f"{wanted} ({copies})"
        used.add(student.name.casefold())
    return students


def _from_site(paths: list[Path], scheme: Scheme) -> list[Student]:
    origins = origins_of(path.name for path in paths)
    students: dict[tuple[str, str | None], Student] = {}
    for path in paths:
        if (origin := origins.get(path.name)) is None or (origin.site == CANVAS and path.is_dir()):
            continue
        name = origin.name.lstrip(". ") or origin.id or "unnamed"  # or its page would be hidden
        new = Student(name, origin.id, origin=origin)
        student = students.setdefault((origin.name, origin.id), new)
        student.files[path] = origin.file if origin.file.strip(".") and not path.is_dir() else ""
    if len(students) == 1:  # ai_2024_1001_ann.py and ai_2024_1002_bob.py only look like Canvas's
        (only,) = students.values()
        if only.is_from_canvas and sum(_plays(path, scheme) for path in only.files) > 1:
            return []
    return list(students.values())


def _by_own_names(paths: list[Path], scheme: Scheme) -> list[Student]:
    """A file or a folder that defines no move, and that another file uses, is that one's helper."""
    programs = {path: one for path in paths if (one := program_in(path, scheme))}
    mentioned = set().union(*(one.mentions for one in programs.values()))
    spare = {one.name: one for one in paths if one.name in mentioned and not _plays(one, scheme)}
    needs = {
        path: companions(one, spare, scheme)
        for path, one in programs.items()
        if path.name not in spare
    }
    helpers = set().union(*needs.values())
    students = []
    for path in (path for path in paths if path not in helpers):
        if path in programs:
            files = {one: one.name for one in [path, *needs.get(path, [])]}
            students.append(Student(path.stem, None, files, path.name))
        elif path.suffix.lower() in (".zip", *OTHER_LANGUAGES) and not path.is_dir():
            students.append(Student(path.stem, None, {path: path.name}))
        elif path.is_dir() and path.name not in LIBRARIES:
            students.append(Student(path.name, None, {path: ""}))
    return students


def _plays(path: Path, scheme: Scheme) -> bool:
    programs = (program_in(file, scheme) for file in [path, *path.rglob("*")])
    return any(one and one.claim == Claim.DEFINES for one in programs)

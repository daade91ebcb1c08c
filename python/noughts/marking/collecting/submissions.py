"""Submissions: each student's files, copied into a temporary folder of their own."""

import itertools
import os
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from noughts.base import limits
from noughts.base.errors import NoughtsError
from noughts.base.paths import in_order
from noughts.marking.collecting.downloads import Download, check_class_size, listing
from noughts.marking.collecting.programs import (
    DOCUMENTS,
    KINDS,
    OTHER_LANGUAGES,
    SAVED,
    Claim,
    Program,
    companions,
    likeliest,
    program_in,
    programs_in,
)
from noughts.marking.collecting.roster import Student, one_line, students_in
from noughts.marking.collecting.sites import Origin, first_name_of
from noughts.marking.collecting.starters import commanded, folder_of, lay_over
from noughts.marking.collecting.unpacking import (
    ZIP_ERRORS,
    Item,
    Room,
    files_in,
    is_zip,
    members_of,
    open_zip,
    raise_if_ours,
    skipped,
    some_of,
    texts_in,
)
from noughts.marking.settings import Scheme


@dataclass(frozen=True)
class Submission:
    """A student's files in `home`, the one that plays, and what the student should be told."""

    name: str
    id: str | None
    home: Path
    program: Program
    notes: tuple[str, ...]
    origin: Origin | None = None  # if a course site named it
    place: Path = Path()  # of `folder`, within `home`

    @property
    def folder(self) -> Path:
        """Where it is built and run, and where the course's files are."""
        return self.home / self.place

    @property
    def file(self) -> str | None:
        """The path of the file that plays, within the submission."""
        inside = self.program.file.relative_to(self.home)
        return one_line(inside.as_posix()) if inside.parts else None

    @property
    def is_its_file(self) -> bool:
        """Whether it is named after the file that plays."""
        return self.name in (self.program.file.stem, self.program.file.name)


class Collector(ExitStack):
    """Gathers submissions, and removes its copies on leaving. `notes` are about the whole class."""

    def __init__(self, scheme: Scheme) -> None:
        super().__init__()
        self.scheme = scheme
        self.used = 0
        self.notes: list[str] = []

    def whole_class(self, source: Path, out: Path | None) -> list[Submission]:
        """Give a submission for each student in a folder or a zip."""
        if not (source.is_dir() or is_zip(source)):
            problem = "is a file, not a folder or a zip" if source.exists() else "does not exist"
            raise NoughtsError(f"{source} {problem}. Give a whole class, or check one file.")
        download = Download(self.scheme.limits.size, out, self._new_folder)
        paths = download.entries(source)
        students = students_in(paths, self.scheme)
        owned = {path for student in students for path in student.files}
        notes = skipped(one for one in download.left_out if not _within(one, owned))
        if not students:
            told = one_line(" ".join([f"A submission is {KINDS}.", *notes]))
            raise NoughtsError(f"{source} holds nothing to mark. {told}")
        if others := [path.name for path in paths if path not in owned and os.path.lexists(path)]:
            notes.append(f"Skipped {', '.join(others)}: not a kind of file that can play.")
        for student in students:
            if helpers := student.main and list(student.files.values())[1:]:
                notes.append(f"Kept with {student.main}, and not marked: {', '.join(helpers)}.")
        self.notes = list(map(one_line, notes))
        return [self._gathered(student, download.left_out) for student in students]

    def single(self, source: Path) -> Submission:
        """Give one student's submission: a folder, a zip, or a file with those that it uses."""
        if source.is_dir():
            return self._gathered(Student(source.resolve().name, None, {source: ""}))
        if is_zip(source):
            return self._gathered(Student(source.stem, None, {source: source.name}))
        if self.scheme.interface.command:
            return self._gathered(Student(source.stem, None, {source: source.name}))
        if (program := program_in(source, self.scheme)) is None:
            raise NoughtsError(f"{source.name} is not a submission. Give {KINDS}.")
        beside = {path.name: path for path in listing(source.parent)}
        files = {file: file.name for file in [source, *companions(program, beside, self.scheme)]}
        return self._gathered(Student(source.stem, None, files, source.name))

    def _gathered(self, student: Student, left_out: Iterable[Item] = ()) -> Submission:
        home = self._new_folder()
        room = Room(self.scheme.limits.size, limits.SUBMISSION_FILES)
        room.left_out += (one for one in left_out if _within(one, student.files))
        present = {path: place for path, place in student.files.items() if os.path.lexists(path)}
        items = (one for path, to in present.items() for one in files_in(path, home / to, to))
        room.fill(itertools.islice(items, limits.CLASS_FILES))
        if student.is_from_canvas:
            _undo_numbering(home, self.scheme)
        if student.main:
            found = _named(home / student.main, room, self.scheme)
        else:
            found = _searched(home, room, self.scheme)
        self.used += room.used
        check_class_size(self.used)
        notes = skipped(room.left_out)
        if self.scheme.interface.command:
            program, folder = commanded(home, self.scheme)
        else:
            if len(found) > 1 or not student.main:
                notes += _choice(found, home, self.scheme)
            program = found[0] if found else _nothing(home)
            folder = folder_of(program, home, self.scheme)
        notes += [] if program.problem else lay_over(folder, program, self.scheme)
        if program.other_language:
            notes.append(f"It is in {program.other_language}, which was not set up.")
        if program.source and program.file.suffix.lower() in DOCUMENTS:
            program.file.write_text(program.source, "utf-8", "replace")
        name = one_line(student.name)
        told = tuple(map(one_line, notes))
        return Submission(
            name, student.id, home, program, told, student.origin, folder.relative_to(home)
        )

    def _new_folder(self) -> Path:
        folder = tempfile.TemporaryDirectory(prefix="noughts-", ignore_cleanup_errors=True)
        return Path(self.enter_context(folder)).resolve()


def _within(item: Item, paths: Iterable[Path]) -> bool:
    return not {item.target, *item.target.parents}.isdisjoint(paths)


def _undo_numbering(home: Path, scheme: Scheme) -> None:
    """Canvas calls a second upload helper-1.py, which nothing could import."""
    mentioned = set().union(*(one.mentions for one in programs_in(home, scheme)))
    for file in listing(home):
        name, is_sure = first_name_of(file.name)
        plain = file.with_name(name)
        is_code = plain.suffix.lower() in (".py", ".h", ".hpp", *OTHER_LANGUAGES)
        wanted = is_sure or is_code or name in (*mentioned, scheme.file, "Makefile")
        if wanted and file.name not in mentioned and not plain.exists():
            file.rename(plain)


def _named(file: Path, room: Room, scheme: Scheme) -> list[Program]:
    """Take the file that was named, unless it is a notebook that writes the one that plays."""
    if not file.is_file() or (program := program_in(file, scheme)) is None:
        return []
    written = [one for path in _write_files([program], room) if (one := program_in(path, scheme))]
    return likeliest([program, *(one for one in written if one.claim == Claim.DEFINES)], scheme)


def _write_files(programs: list[Program], room: Room) -> list[Path]:
    """Write what notebooks' %%writefile cells would."""
    items = [item for one in programs for item in texts_in(one.writes, one.file.parent)]
    room.fill(items)
    return [item.target for item in items]


def _searched(home: Path, room: Room, scheme: Scheme) -> list[Program]:
    """Find the likeliest programs, opening zips until one defines the function."""
    opened: set[Path] = set()
    for depth in range(limits.NESTED_ZIPS + 1):
        programs = programs_in(home, scheme)
        if _write_files(programs, room):
            programs = programs_in(home, scheme)
        found = likeliest(programs, scheme)
        if found and found[0].claim == Claim.DEFINES:
            break
        for file in in_order(set(filter(is_zip, home.rglob("*"))) - opened):
            opened.add(file)
            problem = "inside too many zips" if depth == limits.NESTED_ZIPS else _unzip(file, room)
            if problem:
                room.left_out.append(Item(file.name, file, problem=problem))
    return found


def _unzip(file: Path, room: Room) -> str:
    """Unpack a zip beside itself, or give its problem."""
    try:
        with open_zip(file) as archive:
            room.fill(one for one in members_of(archive, file.parent) if one.target != file)
    except ZIP_ERRORS as error:
        raise_if_ours(error)
        return "a damaged zip"
    return ""


def _choice(found: list[Program], home: Path, scheme: Scheme) -> list[str]:
    """Say which file was taken, where another reading was possible."""
    names = [one.file.relative_to(home).as_posix() for one in found]
    if len(names) > 1:
        return [f"{names[0]} was marked, and not {some_of(names[1:])}."]
    if names and scheme.file and not found[0].is_named(scheme.file):
        return [f"There is no {scheme.file}, so {names[0]} was marked."]
    if names and found[0].language == SAVED and not scheme.file:
        if any(one.source for one in programs_in(home, scheme)):
            return [f"No file defines {scheme.function or 'move'}, so {names[0]} was marked."]
    return []


def _nothing(home: Path) -> Program:
    files = [path for path in in_order(home.rglob("*")) if path.is_file()]
    held = some_of(file.name for file in files) or "no file"
    languages = list(filter(None, (OTHER_LANGUAGES.get(file.suffix.lower()) for file in files)))
    problem = f"A submission is {KINDS}. This holds {held}."
    commonest = max(languages, key=languages.count, default="")
    return Program(home, None, problem=problem, other_language=commonest)

"""Setting a submission up: the folder that it runs in, and the course's files."""

import filecmp
import shutil
from contextlib import suppress
from pathlib import Path

from noughts.base.paths import in_order
from noughts.marking.collecting.programs import OTHER_LANGUAGES, SCRIPTS, Program
from noughts.marking.collecting.unpacking import some_of
from noughts.marking.settings import Scheme

_LANGUAGES = {**SCRIPTS, **OTHER_LANGUAGES}


def commanded(home: Path, scheme: Scheme) -> tuple[Program, Path]:
    """Give the file that stands for a submission that a command runs, and the folder to run in."""
    files = [path for path in in_order(home.rglob("*")) if path.is_file()]
    if not files:
        return Program(home, None, problem="It holds no file."), home
    if not scheme.file:
        folder = _working_folder(home, scheme)
        return _program(min(files, key=lambda file: _standing(file, folder, scheme))), folder
    named = [file for file in files if Program(file, None).is_named(scheme.file)]
    alike = [file for file in files if file.suffix.lower() == Path(scheme.file).suffix.lower()]
    if named:
        program = _program(min(named, key=lambda file: len(file.parts)))
        return program, folder_of(program, home, scheme)
    if len(alike) == 1:  # a loose file is named after its student
        with suppress(FileExistsError, NotADirectoryError):
            target = alike[0].parent / scheme.file
            target.parent.mkdir(parents=True, exist_ok=True)
            return _program(alike[0].rename(target)), alike[0].parent
    held = some_of(file.name for file in files)
    return Program(home, None, problem=f"There is no {scheme.file}. This holds {held}."), home


def folder_of(program: Program, home: Path, scheme: Scheme) -> Path:
    """Give the folder from which the course's paths start."""
    depth = len(Path(scheme.file).parts) if scheme.file and program.is_named(scheme.file) else 1
    folder = program.file.parents[min(depth, len(program.file.parents)) - 1]
    return folder if folder.is_relative_to(home) else home


def lay_over(folder: Path, program: Program, scheme: Scheme) -> list[str]:
    """Copy in the course's files, but never over the one that plays. Gives notes."""
    changed = []
    for place, source in scheme.interface.files.items():
        target = folder / place
        if target == program.file:
            continue
        if target.is_file() and _differ(source, target):
            changed.append(place)
        _make_way(target, folder)
        shutil.copy(source, target)
    return [f"The course's own copy took the place of {some_of(changed)}."] if changed else []


def _program(file: Path) -> Program:
    return Program(file, _LANGUAGES.get(file.suffix.lower(), "program"))


def _standing(file: Path, folder: Path, scheme: Scheme) -> tuple[bool, bool, bool, int]:
    """Put first the student's own code: what is not the course's, and then what they changed."""
    starter = scheme.interface.files.get(file.relative_to(folder).as_posix())
    is_untouched = starter is not None and not _differ(starter, file)
    return file.suffix.lower() not in _LANGUAGES, is_untouched, starter is not None, len(file.parts)


def _working_folder(home: Path, scheme: Scheme) -> Path:
    """Pass through folders that hold only another, unless the course's commands name it."""
    interface = scheme.interface
    folder = home
    words = [word for step in (*interface.build, interface.command) for word in step]
    tops = {Path(word).parts[0] for word in [*words, *interface.files] if Path(word).parts}
    while len(held := list(folder.iterdir())) == 1 and held[0].is_dir():
        if held[0].name in tops:
            break
        folder = held[0]
    return folder


def _differ(one: Path, other: Path) -> bool:
    """Line endings do not count."""
    if filecmp.cmp(one, other, shallow=False):
        return False
    return one.read_bytes().splitlines() != other.read_bytes().splitlines()


def _make_way(target: Path, folder: Path) -> None:
    for parent in target.parents:
        if parent.is_relative_to(folder) and parent.is_file():
            parent.unlink()
    if target.is_dir():
        shutil.rmtree(target)
    target.unlink(missing_ok=True)
    target.parent.mkdir(parents=True, exist_ok=True)

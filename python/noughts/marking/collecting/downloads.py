"""Opening a class's folder or zip, down to the level that has an entry for each student."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from noughts.base import limits
from noughts.base.errors import NoughtsError
from noughts.base.paths import in_order
from noughts.marking.collecting.programs import ENDINGS
from noughts.marking.collecting.sites import is_from_site
from noughts.marking.collecting.unpacking import (
    ZIP_ERRORS,
    Item,
    Room,
    is_clutter,
    is_zip,
    members_of,
    open_zip,
    too_large,
)

OUTPUTS = ("grades.csv", "report.html", "feedback")
GRADES_UPLOAD = "upload_grades.csv"
FEEDBACK_UPLOAD = "upload_feedback.zip"


@dataclass
class Download:
    """A class as it was handed over. `left_out` is what its zips held but did not yield."""

    megabytes: float  # the most for one submission
    out: Path | None
    new_folder: Callable[[], Path]
    left_out: list[Item] = field(default_factory=list)

    def entries(self, source: Path, zips: int = 0) -> list[Path]:
        """List a folder or a zip, or else a lone one inside it that holds the whole class."""
        folder, zips = (source, zips) if source.is_dir() else (self._unpacked(source), zips + 1)
        absent = {one.target for one in self.left_out if one.target.parent == folder}
        paths = in_order({*filter(_is_handed_in, absent), *self._students_part(folder)})
        if len(paths) != 1 or is_from_site(paths[0].name) or zips > limits.NESTED_ZIPS:
            return paths
        # A zip's top folder is just what was zipped. On disk, it may be the only student's.
        wraps = paths[0].is_dir() and (zips or _holds_a_class(paths[0]))
        return self.entries(paths[0], zips) if wraps or is_zip(paths[0]) else paths

    def _students_part(self, folder: Path) -> list[Path]:
        """Leave out the marks, of this class or an earlier one."""
        paths = [path for path in listing(folder) if not _holds_marks(path)]
        names = (*OUTPUTS, GRADES_UPLOAD, FEEDBACK_UPLOAD)
        own = [folder / name for name in names if _holds_marks(folder)]
        out = self.out and self.out.resolve()
        return [path for path in paths if path not in own and path.resolve() != out]

    def _unpacked(self, file: Path) -> Path:
        folder = self.new_folder()
        room = Room(limits.CLASS_BYTES / 1e6, limits.CLASS_FILES)
        try:
            archive = open_zip(file)
        except ZIP_ERRORS as error:
            raise NoughtsError(f"Cannot open {file.name} ({error}). Download it again.") from None
        with archive:
            items = list(members_of(archive, folder))
            lone_zip = [one.target.suffix.lower() for one in items if one.size] == [".zip"]
            refused = {"size": 0, "problem": too_large(self.megabytes)}
            items = [
                one if lone_zip or one.size <= self.megabytes * 1e6 else one._replace(**refused)  # type: ignore[arg-type]
                for one in items
            ]
            check_class_size(sum(one.size for one in items), len(items))
            room.fill(items)
        for item in room.left_out:  # so that a student who has nothing else still gets a row
            with suppress(OSError):
                item.target.parent.mkdir(parents=True, exist_ok=True)
        self.left_out += room.left_out
        return folder


def check_class_size(size: int, files: int = 0) -> None:
    """Refuse a class that would fill the disk."""
    if size > limits.CLASS_BYTES or files > limits.CLASS_FILES:
        raise NoughtsError(
            f"The class is past the limit of {limits.CLASS_BYTES / 1e9:g} GB or "
            f"{limits.CLASS_FILES:,} files, unpacked. Mark it in parts, or lower the size limit."
        )


def listing(folder: Path) -> list[Path]:
    """List what a folder visibly holds."""
    try:
        return in_order(path for path in folder.iterdir() if not is_clutter(path.name))
    except OSError as error:
        raise NoughtsError(f"Cannot read {folder}: {error.strerror}.") from error


def _is_handed_in(path: Path) -> bool:
    return path.suffix.lower() in (*ENDINGS, ".zip") or is_from_site(path.name)


def _holds_a_class(folder: Path) -> bool:
    paths = listing(folder)
    if len(paths) == 1 and paths[0].is_dir() and not is_from_site(paths[0].name):
        return not paths[0].is_symlink() and _holds_a_class(paths[0])
    bundles = len(paths) > 1 and all(path.is_dir() or is_zip(path) for path in paths)
    return bundles or any(is_from_site(path.name) for path in paths)


def _holds_marks(folder: Path) -> bool:
    return all(os.path.exists(folder / name) for name in OUTPUTS)

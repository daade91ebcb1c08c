"""Copying students' files and unpacking their zips, within a size and only into a given folder."""

import itertools
import os
import re
import shutil
import stat
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from noughts.base import limits
from noughts.base.errors import SHORTAGES
from noughts.base.paths import in_order
from noughts.marking.collecting.programs import DOCUMENTS, SCRIPTS
from noughts.marking.collecting.sites import is_hidden

#: What reading a damaged zip can raise.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, NotImplementedError)
NAMES_SHOWN = 5
CODE = (*SCRIPTS, *DOCUMENTS)
LIBRARIES = ("venv", "renv", "site-packages", "node_modules")
_OUTSIDE = re.compile(r"|\.\.[. ]*|[A-Za-z]:.*")  # as a path's first part, empty is the root
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)


class Item(NamedTuple):
    """A file or a folder that is to be written at `target`, unless it has a problem."""

    name: str
    target: Path
    size: int = 0
    write: Callable[[], object] = lambda: None
    problem: str = ""


@dataclass
class Room:
    """What may still be written, and the items that were left out."""

    megabytes: float
    files: int
    used: int = 0
    left_out: list[Item] = field(default_factory=list)

    def fill(self, items: Iterable[Item]) -> None:
        """Write the programs first and then the smallest, so that data crowds out no code."""
        for item in sorted(
            items, key=lambda one: (one.target.suffix.lower() not in CODE, one.size)
        ):
            if problem := item.problem or self._lack(item) or _written(item):
                self.left_out.append(item._replace(problem=problem))
            else:
                self.used = self.used + item.size
                self.files = self.files - 1

    def _lack(self, item: Item) -> str:
        if self.used + item.size > self.megabytes * 1e6:
            return too_large(self.megabytes)
        return "" if self.files else f"past the limit of {limits.SUBMISSION_FILES:,} files"


def too_large(megabytes: float) -> str:
    """Word the problem of a file that does not fit."""
    return f"past the size limit of {megabytes:,g} MB for a submission"


def some_of(names: Iterable[str]) -> str:
    """List the first few different names."""
    different = list(dict.fromkeys(names))
    more = len(different) - NAMES_SHOWN
    first = ", ".join(different[:NAMES_SHOWN])
    return f"{first} and {more:,} more" if more > 0 else first


def skipped(items: Iterable[Item]) -> list[str]:
    """Give a sentence for each reason that items were left out."""
    names = defaultdict(list)
    for item in items:
        names[item.problem].append(item.name)
    return [f"Skipped {some_of(own)}: {problem}." for problem, own in names.items()]


def _written(item: Item) -> str:
    try:
        item.write()
    except ZIP_ERRORS as error:
        raise_if_ours(error)
        with suppress(OSError, ValueError):
            item.target.unlink()
        return (
            f"unreadable ({error.strerror})" if isinstance(error, OSError) else "damaged in the zip"
        )
    return ""


def raise_if_ours(error: Exception) -> None:
    """Never let a full disk, or another shortage of the marker's, pass for a bad file."""
    if isinstance(error, OSError) and error.errno in SHORTAGES:
        raise error


def is_clutter(name: str) -> bool:
    """Tell what a system or an editor left behind, which is passed over in silence."""
    return is_hidden(name) or name in ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")


def files_in(source: Path, target: Path, name: str = "") -> Iterator[Item]:
    """List a file, or all that a folder holds. Only `source` itself may be a link."""
    try:
        if source.is_file():
            size = source.stat().st_size
            yield Item(name or source.name, target, size, partial(_copy, source, target))
            return
        inside = in_order(path for path in source.iterdir() if not is_clutter(path.name))
    except OSError as error:
        raise_if_ours(error)
        yield Item(name or source.name, target, problem=f"unreadable ({error.strerror})")
        return
    yield Item(name or source.name, target, 0, partial(target.mkdir, parents=True, exist_ok=True))
    for path in inside:
        label = f"{name}/{path.name}".lstrip("/")
        if path.is_symlink() or path.name in LIBRARIES:
            problem = "a link" if path.is_symlink() else "installed libraries"
            yield Item(label, target / path.name, problem=problem)
        else:
            yield from files_in(path, target / path.name, label)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def texts_in(texts: Mapping[str, str], folder: Path) -> Iterator[Item]:
    """List the files that a notebook writes, apart from any that were handed in as well."""
    for name, text in texts.items():
        parts = [part for part in name.split("/") if part != "."]
        # One at an absolute path, such as Kaggle's /kaggle/working, goes beside the notebook.
        parts = parts[-1:] if any(map(_OUTSIDE.fullmatch, parts)) else parts
        if not parts or _OUTSIDE.fullmatch(parts[-1]) or any(map(_DEVICE.fullmatch, parts)):
            continue
        target = folder.joinpath(*parts)
        content = text.encode(errors="replace")
        if not os.path.lexists(target):
            yield Item(name, target, len(content), partial(_write, content, target))


def _write(content: bytes, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(content)


def is_zip(path: Path) -> bool:
    """Go by the name, since models and documents are zips too."""
    return path.suffix.lower() == ".zip" and path.is_file()


def open_zip(file: Path) -> zipfile.ZipFile:
    """Open a zip. A Mac writes names in UTF-8 without saying so, and Windows in its code page."""
    try:
        return zipfile.ZipFile(file, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(file)


def members_of(archive: zipfile.ZipFile, target: Path) -> Iterator[Item]:
    """List a zip's members. zipfile never gives more bytes than a member's stated size."""
    for member in archive.infolist():
        name = member.filename.replace("\\", "/")
        parts = [part for part in re.split("/+", name.rstrip("/")) if part != "."]
        inside = list(itertools.takewhile(lambda part: not _OUTSIDE.fullmatch(part), parts))
        place = target.joinpath(*inside)
        if inside != parts:
            yield Item(name, place / "outside", problem="a path that leads outside the zip")
        elif not parts or any(map(is_clutter, parts)):
            continue
        elif tops := [parts[:at] for at, part in enumerate(parts, 1) if part in LIBRARIES]:
            yield Item("/".join(tops[0]), target.joinpath(*tops[0]), problem="installed libraries")
        elif problem := _problem(member, parts):
            yield Item(name, place, problem=problem)
        else:
            # extract() also replaces the characters that Windows does not allow.
            member.filename = "/".join(parts)
            if name.endswith("/"):
                member.filename += "/"
            yield Item(name, place, member.file_size, partial(archive.extract, member, target))


def _problem(member: zipfile.ZipInfo, parts: list[str]) -> str:
    if stat.S_ISLNK(member.external_attr >> 16):
        return "a link"
    if member.flag_bits & 1:
        return "locked with a password"
    # zipfile unpacks the other methods without a bound on memory.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "compressed by an unusual method"
    if os.name == "nt" and any(map(_DEVICE.fullmatch, parts)):
        return "a name that Windows keeps for a device"
    return ""

"""The file that keeps each finished student, so that a stopped run can be resumed.

It is JSON Lines. A header gives the format's version, a digest of the settings and of our own code,
and the seed. Each later line has a digest of one submission, and its evidence. It is removed when
the run ends. Whatever does not match, or cannot be read, is marked again.
"""

import dataclasses
import hashlib
import json
import os
import secrets
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from numbers import Real
from pathlib import Path
from typing import Any

from noughts.base.errors import Note, NoughtsError, warn
from noughts.base.locks import locked
from noughts.base.paths import in_order
from noughts.files.fingerprints import fingerprint
from noughts.game.rules import Game
from noughts.marking.collecting.submissions import Submission
from noughts.marking.course import Settings, path_in
from noughts.marking.running.evidence import Evidence
from noughts.marking.running.packing import packed_evidence, unpacked_evidence

FORMAT = "noughts marking"
VERSION = 1
FILE = ".unfinished.jsonl"
_PACKAGE = Path(__file__).parents[2]
_UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class Journal:
    """The students who are finished. With no file, it keeps nobody.

    Attributes:
        seed: That of the stopped run, if this one resumes it.
    """

    def __init__(self, file: Path | None = None, settings: str = "", seed: int = 0) -> None:
        self.file = file
        self.seed = seed
        self._kept: dict[str, Any] = {}
        self._digests: dict[str, str] = {}
        self._lock = threading.Lock()
        header = {"format": FORMAT, "version": VERSION, "settings": settings}
        if file is not None and not self._resume(file, header):
            self._write(header | {"seed": seed}, "wb")

    def recall(self, submission: Submission) -> Evidence | None:
        """Give a submission's evidence if it is kept. Ask before it runs and changes its files."""
        if self.file is None:
            return None
        digest = self._digests[submission.name] = _submission_digest(submission)
        with suppress(*_UNREADABLE):
            return unpacked_evidence(self._kept[digest], submission)
        return None

    def add(self, evidence: Evidence) -> None:
        """Keep a student, unless mending the machine could change the result. Any thread may."""
        if self.file is not None and not (evidence.load_fault or evidence.missing_libraries):
            digest = self._digests[evidence.submission.name]
            self._write({"submission": digest, "evidence": packed_evidence(evidence)}, "ab")

    def _write(self, record: Mapping[str, object], mode: str) -> None:
        """A line begins with its line break, which cuts it off from any that was left torn."""
        assert self.file is not None
        try:
            with self._lock, self.file.open(mode) as stream:
                stream.write(b"\n" * (mode == "ab") + json.dumps(record).encode())
        except OSError as error:
            raise NoughtsError(f"Cannot write {self.file}: {error.strerror}.") from error

    def _resume(self, file: Path, header: Mapping[str, object]) -> bool:
        first, *students = list(_records(file)) or [{}]
        seed = first.get("seed")
        if first != {**header, "seed": seed} or not isinstance(seed, int):
            if students:
                warn("The stopped run had other settings, so everyone is marked again.", Note)
            return False
        self.seed = seed
        self._kept = {str(one.get("submission")): one.get("evidence") for one in students}
        return True


@contextmanager
def open_journal(folder: Path | None, settings: Settings, seed: int) -> Iterator[Journal]:
    """Hold a folder's journal for the block, and remove it if the block finishes."""
    if folder is None:
        yield Journal(seed=seed)
        return
    file = folder / FILE
    with locked(file):
        yield Journal(file, settings_digest(settings), seed)
    with suppress(OSError):  # on Windows, a run that was waiting has it open
        file.unlink()


def settings_digest(settings: Settings) -> str:
    """Digest all that a result depends on, apart from the submission and a drawn seed."""
    paths = settings.with_paths()
    given = {name: _plain(value, name in paths) for name, value in vars(settings).items()}
    code = [one for one in _PACKAGE.rglob("*") if one.suffix in (".py", ".R")]
    return _digest([given, _contents(code, _PACKAGE)])


def _plain(value: object, has_paths: bool) -> object:
    if has_paths and isinstance(value, str | os.PathLike):
        path = path_in(value)
        held = _contents(path.rglob("*"), path) if path.is_dir() else None
        return [str(value), fingerprint(path) if path.is_file() else held]
    if isinstance(value, Mapping):
        return {str(key): _plain(one, has_paths) for key, one in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(one, has_paths) for one in value]
    if isinstance(value, Game):
        return dataclasses.asdict(value)
    if value is None or isinstance(value, str | Real):
        return repr(value)
    return secrets.token_hex()  # a function or an agent may have changed unseen


def _submission_digest(submission: Submission) -> str:
    files = _contents(submission.home.rglob("*"), submission.home)
    return _digest([submission.name, submission.file, submission.notes, files])


def _contents(paths: Iterable[Path], top: Path) -> list[tuple[str, str]]:
    files = (one for one in paths if one.is_file() and "__pycache__" not in one.parts)
    return [
        (file.relative_to(top).as_posix(), hashlib.sha256(file.read_bytes()).hexdigest())
        for file in in_order(files)
    ]


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _records(file: Path) -> Iterator[dict[str, Any]]:
    with suppress(FileNotFoundError):  # the run that we waited for has removed it
        for line in file.read_bytes().splitlines():
            with suppress(*_UNREADABLE):
                yield dict(json.loads(line))

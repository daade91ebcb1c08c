"""A course's settings as they are given: as arguments, or in one TOML file.

A field of `Settings` is a keyword of `mark` and `check`. It is then a key of the file too, and a
stopped run is not resumed once it has changed. If its type names `PathLike`, its paths are relative
to the file, and a change to what they hold counts as a change to it.
"""

import dataclasses
import json
import os
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from noughts.base import limits
from noughts.base.checks import one_of
from noughts.base.errors import NoughtsError
from noughts.base.paths import PathLike, existing_file, opened
from noughts.files.reading.opening.text import recoded
from noughts.game.rules import Game, GameLike

#: For a mapping to which an argument adds its keys, where any other setting would be replaced.
BY_KEY = {"by_key": True}


@dataclass(frozen=True)
class Settings:
    """What `mark` and `check` share, not yet checked. None means that it was not given."""

    entry: str | None = None
    convention: str | Mapping[str, Any] | None = None
    adapter: PathLike | None = None
    command: str | Sequence[str] | None = None
    build: str | Sequence[str] | None = None
    protocol: str | None = None
    exact: bool | None = None
    files: PathLike | Sequence[PathLike] | None = None
    python: PathLike | None = None
    opponents: PathLike | object = None
    openings: object = None
    n_positions: int | None = None
    weights: Mapping[str, float] | None = field(default=None, metadata=BY_KEY)
    limits: Mapping[str, float] | None = field(default=None, metadata=BY_KEY)
    game: GameLike | None = None
    budget: int | None = None
    n_games: int | None = None
    seed: int | None = None

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> Self:
        """Pick the settings from a call's arguments, over those in the file that it names."""
        path = arguments["settings"]
        values = vars(cls() if path is None else cls.read(existing_file(path)))
        for one in dataclasses.fields(cls):
            given = arguments[one.name]
            filed = values[one.name]
            if one.metadata == BY_KEY and isinstance(given, Mapping) and isinstance(filed, Mapping):
                given = {**filed, **given}
            values[one.name] = filed if given is None else given
        return cls(**values)

    @classmethod
    def read(cls, file: Path) -> Self:
        """Read a course's file."""
        names = [one.name for one in dataclasses.fields(cls)]
        if not (table := _table(file)):
            raise NoughtsError(f"{file.name} holds no settings. Check that it was saved in full.")
        try:
            values = {one_of(key, "setting", names): value for key, value in table.items()}
            values |= {key: read(values[key]) for key, read in _READERS.items() if key in values}
        except NoughtsError as error:
            raise NoughtsError(f"{file.name}: {error}") from None
        for name in cls.with_paths() & values.keys():
            values[name] = _beside(values[name], file.absolute().parent)
        return cls(**values)

    @classmethod
    def with_paths(cls) -> set[str]:
        """Name the settings that may hold paths."""
        return {one.name for one in dataclasses.fields(cls) if "PathLike" in str(one.type)}


def path_in(text: str | os.PathLike[str]) -> Path:
    """Give the path in a setting, which may be followed by a colon and a function or options."""
    drive, rest = os.path.splitdrive(os.path.expanduser(text))
    return Path(drive + rest if os.path.exists(drive + rest) else drive + rest.partition(":")[0])


def _table(file: Path) -> dict[str, Any]:
    with opened(file) as stream:
        content = stream.read(limits.SETTINGS_BYTES + 1)
    if len(content) > limits.SETTINGS_BYTES:
        raise NoughtsError(f"{file.name} is too large to be a course's settings. Check the path.")
    text = recoded(file.name, content, None)[0].decode()
    try:
        return tomllib.loads("\n".join(text.splitlines()))
    except tomllib.TOMLDecodeError as error:
        raise NoughtsError(
            f'{file.name} is not TOML: {error}. Write one setting a line, as in entry = "minimax".'
        ) from None


def _game(value: Any) -> object:
    if not isinstance(value, Mapping):
        return value
    names = [one.name for one in dataclasses.fields(Game)]
    return Game(**{one_of(key, "rule of a game", names): rule for key, rule in value.items()})


def _convention(value: Any) -> object:
    """TOML has no null, so a mapping may also be JSON in a string."""
    if not (isinstance(value, str) and value.lstrip().startswith("{")):
        return value
    try:
        return json.loads(value)
    except ValueError as error:
        raise NoughtsError(f"convention is not JSON: {error}.") from None


_READERS: dict[str, Callable[[Any], object]] = {"game": _game, "convention": _convention}


def _beside(value: object, folder: Path) -> object:
    """Text that is no path, such as an agent's or a command's name, stays as it is."""
    if isinstance(value, list):
        return [_beside(one, folder) for one in value]
    if isinstance(value, Mapping):
        return {key: _beside(one, folder) for key, one in value.items()}
    if not isinstance(value, str) or not value or value.startswith("program:"):
        return value
    path = path_in(value)
    # What lies only in the working folder is still looked for beside the file, and so is refused.
    is_path = "/" in value or os.path.exists(folder / path) or os.path.exists(path)
    return str(folder / os.path.expanduser(value)) if is_path else value

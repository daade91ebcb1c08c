"""A folder of agents, such as a learner's checkpoints."""

import re
from pathlib import Path

from noughts.base.errors import NoughtsError
from noughts.base.paths import by_numbers

_CODE = (".py", ".r")
_ENDINGS = (*_CODE, ".noughts", ".keras", ".h5", ".hdf5", ".json", ".pkl", ".pickle")


def agent_files(folder: Path) -> list[Path]:
    """List a folder's agents, with 9 before 10. A file that another one uses is its helper."""
    files = [
        file
        for file in folder.iterdir()
        if file.is_file() and file.suffix.lower() in _ENDINGS and file.name[0] not in "._"
    ]
    code = {file: file.read_bytes() for file in files if file.suffix.lower() in _CODE}
    agents = [file for file in files if not _is_helper(file, code)]
    if not agents:
        raise NoughtsError(f"{folder} holds no agent: no file ends in {', '.join(_ENDINGS)}.")
    return sorted(agents, key=lambda file: by_numbers(file.name))


def _is_helper(file: Path, code: dict[Path, bytes]) -> bool:
    imported = rf"^\s*(from|import)\s+{re.escape(file.stem)}\b"
    named = rf"""["']{re.escape(file.name)}["']"""
    use = re.compile(f"{imported}|{named}".encode(), re.MULTILINE)
    return any(use.search(text) for other, text in code.items() if other != file)

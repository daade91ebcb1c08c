"""Files that PyTorch saved. None is opened as a model: each gets the lines that load it."""

import io
import pickletools
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

from noughts.base import limits
from noughts.base.paths import opened

ENDINGS = (".pt", ".pth", ".ckpt")
# Before it wrote zips, torch.save() began with this number, pickled, and two more pickles.
_OLD_START = b"\x80\x02\x8a\x0a" + (0x1950A86A20F9469CFC6C).to_bytes(10, "little")
_OLD_HEADERS = 3
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError)
_STATE_DICT = "collections OrderedDict"


def how_to_load(path: Path) -> str | None:
    """Say how to load a file, if PyTorch saved it, whatever it is called."""
    with opened(path) as stream:
        start = stream.read(limits.PYTORCH_START_BYTES)
    if start.startswith(_OLD_START):
        return _for_pickle(path, start, _OLD_HEADERS)
    with suppress(*_BAD_ZIP), zipfile.ZipFile(path) as archive:
        names = {name.partition("/")[2]: name for name in archive.namelist()}
        if "constants.pkl" in names:
            return _for_whole_model(path, f"torch.jit.load({str(path)!r}, 'cpu')", "")
        if "data.pkl" in names:
            with archive.open(names["data.pkl"]) as member:
                return _for_pickle(path, member.read(limits.PYTORCH_START_BYTES), 0)
    return None


def _for_pickle(path: Path, start: bytes, headers: int) -> str:
    key, kind = _first_object(start, headers)
    if key is None and kind not in (None, _STATE_DICT):
        call = f"torch.load({str(path)!r}, 'cpu', weights_only=False)"
        return _for_whole_model(path, call, ", where its class is defined")
    weights = f"torch.load({str(path)!r}, 'cpu', weights_only=True)"
    if key is not None and kind == _STATE_DICT:  # a checkpoint, with the weights under a key
        weights += f"[{key[:100]!r}]"
    return _with_lines(
        f"{path.name} was saved by PyTorch, and cannot play without its network's class. "
        f"Load it in Python, with that class for Net:",
        "model = Net()",
        f"model.load_state_dict({weights})",
    )


def _for_whole_model(path: Path, call: str, where: str) -> str:
    return _with_lines(
        f"{path.name} was saved by PyTorch as a whole model, so loading it runs code. "
        f"If you trust it, load it in Python{where}:",
        "import torch",
        f"model = {call}",
    )


def _with_lines(*lines: str) -> str:
    last = "agent = nt.agent(model, convention='detect')  # if it plays badly, give its convention"
    return "\n    ".join([*lines, last])


def _first_object(start: bytes, headers: int) -> tuple[str | None, str | None]:
    """Give the last text before a pickle first names a class or function, and that name."""
    stream, text = io.BytesIO(start), None
    with suppress(ValueError):
        for _ in range(headers):
            list(pickletools.genops(stream))
        for instruction, argument, _ in pickletools.genops(stream):
            if instruction.name == "GLOBAL":
                return text, argument
            if isinstance(argument, str):
                text = argument
    return None, None

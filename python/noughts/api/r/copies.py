"""What lets R's handles outlive the process: an object as bytes, and back."""

import os
import re
import sys
import tempfile
from pathlib import Path

from noughts.agents.tables import TableAgent
from noughts.base import limits
from noughts.base.errors import NoughtsError
from noughts.files.networks import model_bytes, model_from
from noughts.files.saving import load, save
from noughts.intake.written import without_options
from noughts.learning.keras import forks
from noughts.learning.keras.networks import is_keras_model


def snapshot(value: object) -> dict[str, bytes] | None:
    """Give the content of the file that would hold an object, or None if it cannot be saved."""
    if isinstance(value, TableAgent) and value.weights.nbytes > limits.R_COPY_BYTES:
        return None
    try:
        if is_keras_model(value):
            return {"keras": model_bytes(value)}
        with tempfile.TemporaryDirectory() as folder:
            save(value, Path(folder, "kept.noughts"))
            return {"noughts": Path(folder, "kept.noughts").read_bytes()}
    except NoughtsError:
        return None


def restore(saved: dict[str, bytes]) -> object:
    """Make the object of a snapshot. Like loading a file, this runs no code from it."""
    if "keras" in saved:
        return model_from(saved["keras"], "The saved network")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kept.noughts").write_bytes(saved["noughts"])
        return load(Path(folder, "kept.noughts"))


def agent_file(source: str) -> str | None:
    """Give the file that an agent's text names, if it is not a built-in name."""
    path = without_options(source)
    return path if re.search("[./]", path) and os.path.isfile(Path(path).expanduser()) else None


def notice_fork() -> None:
    """Give up what stayed behind in the parent: TensorFlow's threads and joblib's workers."""
    forks.notice_fork()
    if reusable := sys.modules.get("joblib.externals.loky.reusable_executor"):
        vars(reusable)["_executor"] = None

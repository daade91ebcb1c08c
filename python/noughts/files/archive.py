"""The container of a `.noughts` file: a zip of a JSON manifest, arrays and models.

Nothing in it is a pickle, and nothing in it is run.
"""

import io
import json
import math
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError, described
from noughts.files.estimators import estimator_bytes, estimator_from
from noughts.learning.estimators import Estimator
from noughts.learning.networks import Model, load_keras

MANIFEST = "manifest.json"
VERSION = 1
MOST_BYTES = 4_500_000_000

Node = dict[str, Any]


class Writer:
    """Adds members to an open zip. Each method returns what the manifest should hold."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive

    def member(self, name: str, content: bytes) -> str:
        """Store bytes under a name, numbered if it is taken."""
        if name in self.archive.namelist():
            name = f"{len(self.archive.namelist())}-{name}"
        # The default date, 1980, keeps the clock out of the file.
        self.archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
        return name

    def array(self, name: str, values: Array) -> str:
        """Store an array of numbers."""
        buffer = io.BytesIO()
        np.save(buffer, values, allow_pickle=False)
        return self.member(f"{name}.npy", buffer.getvalue())

    def model(self, model: Model) -> str:
        """Store a Keras model as an ordinary `.keras` file, if it could be loaded again."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model.keras")
            model.save(path)
            try:
                load_model(path)
            except NoughtsError as error:
                raise NoughtsError(
                    "This model holds Python code, such as a Lambda or custom layer, which a "
                    "saved file may not run. Use Keras's own layers."
                ) from error
            return self.member(path.name, path.read_bytes())

    def estimator(self, model: Estimator) -> str:
        """Store a scikit-learn model as a `.skops` file, if it could be loaded again."""
        return self.member("model.skops", estimator_bytes(model))

    @staticmethod
    def table(table: pd.DataFrame) -> list[Node]:
        """Write a small table into the manifest itself."""
        return [
            {
                "name": name,
                "type": str(column.dtype),
                "values": [_json_value(value) for value in column.tolist()],
            }
            for name, column in table.items()
        ]


class Reader:
    """Reads back what a `Writer` stored."""

    def __init__(self, archive: zipfile.ZipFile, path: Path) -> None:
        self.archive = archive
        _refuse_if_huge(archive, path)
        self.manifest = json.loads(archive.read(MANIFEST))
        if self.manifest["format"] != "noughts":
            raise ValueError("it is another program's file")
        if self.manifest["version"] > VERSION:
            raise NoughtsError(
                f"{path.name} has format version {self.manifest['version']}, and this noughts "
                f"reads up to {VERSION}. Upgrade noughts."
            )

    def member(self, name: str) -> bytes:
        """Read stored bytes."""
        return self.archive.read(name)

    def array(self, name: str) -> Array:
        """Read an array."""
        with self.archive.open(name) as stream:
            values = np.lib.format.read_array(stream, allow_pickle=False)
            stream.read()  # the checksum is tested at the end of the member
        return values

    def model(self, name: str) -> Model:
        """Read a Keras model."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model.keras")
            path.write_bytes(self.member(name))
            try:
                return load_model(path)
            except NoughtsError as error:
                raise ValueError(str(error)) from error

    def estimator(self, name: str) -> Estimator:
        """Read a scikit-learn model."""
        content = self.member(name)
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _refuse_if_huge(archive, Path(name))
        return estimator_from(content)

    @staticmethod
    def table(columns: list[Node]) -> pd.DataFrame:
        """Read a table."""
        return pd.DataFrame(
            {one["name"]: pd.Series(one["values"], dtype=one["type"]) for one in columns}
        )


def load_model(path: Path) -> Model:
    """Load a `.keras` or `.h5` file in Keras's safe mode, which refuses stored code."""
    keras = load_keras()
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            _refuse_if_huge(archive, path)
    try:
        return keras.models.load_model(path, compile=False, safe_mode=True)
    except Exception as error:  # Keras raises many types for a bad file
        raise NoughtsError(
            f"{path.name} is not a Keras model that loads safely ({described(error)[:120]})."
        ) from error


def _refuse_if_huge(archive: zipfile.ZipFile, path: Path) -> None:
    if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
        raise NoughtsError(f"{path.name} unpacks to over {MOST_BYTES / 1e9:g} GB, the limit.")


def _json_value(value: Any) -> object:
    if pd.isna(value):
        return None
    return str(value) if isinstance(value, float) and math.isinf(value) else value

"""Opening a file of any format, or a data frame, as a sheet."""

import json
import os
import re
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from noughts.base.errors import NoughtsError, described, shown
from noughts.base.paths import existing_file
from noughts.files.archive import MANIFEST
from noughts.files.reading.header import headed, without_blank_rows
from noughts.files.reading.sheet import MOST_MARKUP_BYTES, Sheet, check_bytes, check_shape
from noughts.files.reading.text import as_utf8, read_text
from noughts.files.reading.words import text_of
from noughts.files.reading.workbooks import read_workbook
from noughts.files.saving import load
from noughts.files.tables import METADATA, VERSION
from noughts.game.rules import Game
from noughts.simulation.games import Games

_UNREAD = {
    b"\xd0\xcf\x11\xe0": "is an old or locked Excel file. Save it as xlsx or CSV",
    b"\x1f\x8b": "is compressed. Unpack it first",
    b"%PDF": "is a PDF. Save the table as xlsx or CSV",
}


def opened(source: object, *, sheet: str | None, encoding: str | None) -> Sheet | Games:
    """Open a path or a data frame. A file's contents, not its ending, tell its format."""
    if isinstance(source, Games):
        return source
    if isinstance(source, pd.DataFrame):
        return from_frame("The table", source)
    if not isinstance(source, str | os.PathLike):
        raise NoughtsError(f"Expected a file's path, a data frame or games, not {shown(source)}.")
    file = existing_file(source)
    try:
        return _from_file(file, sheet, encoding)
    except (NoughtsError, MemoryError):
        raise
    except PermissionError as error:
        raise NoughtsError(f"Cannot read {file}: {error.strerror}.") from error
    except Exception as error:  # a damaged file can fail in any layer, in any way
        cause = described(error)[:160]
        raise NoughtsError(f"{file.name} is damaged ({cause}). Save it again.") from error


def from_frame(name: str, frame: pd.DataFrame, stated: object = None) -> Sheet:
    """Take a table whose values have types. Its rows are counted from 1."""
    check_shape(name, *frame.shape)
    named = [level for level in frame.index.names if level is not None and level not in frame]
    game = _stated_game(name, stated or frame.attrs.get("game"))
    frame = frame.reset_index(named) if named else frame
    lines = np.arange(1, len(frame) + 1)
    body = without_blank_rows(Sheet(name, frame, lines, "row", typed=True, game=game))
    return headed(body, [text_of(label) for label in frame.columns])


def _stated_game(name: str, stated: object) -> Game | None:
    if stated is None or isinstance(stated, Game):
        return stated
    if not isinstance(stated, list | tuple | np.ndarray) or len(stated) != 3:
        raise NoughtsError(f"{name} gives its game as {shown(stated)}, not as [rows, cols, k].")
    return Game(*stated)


def _from_file(file: Path, sheet: str | None, encoding: str | None) -> Sheet | Games:
    check_bytes(file.name, file.stat().st_size)
    with file.open("rb") as stream:
        start = stream.read(4)
    if start == b"PK\x03\x04":
        return _from_zip(file, sheet)
    if sheet is not None:
        raise NoughtsError(f"{file.name} is not a workbook, so it has no sheets. Leave out sheet=.")
    if start == b"PAR1":
        return _from_parquet(file)
    for mark, problem in _UNREAD.items():
        if start.startswith(mark):
            raise NoughtsError(f"{file.name} {problem}.")
    notes: list[str] = []
    data = as_utf8(file.name, file.read_bytes(), encoding, notes)
    if file.suffix.lower() in (".json", ".jsonl") or re.match(rb'\s*\[?\s*\{\s*"', data[:200]):
        return replace(_from_json(file.name, data), notes=notes)
    return read_text(file.name, data, notes)


def _from_zip(file: Path, sheet: str | None) -> Sheet | Games:
    with zipfile.ZipFile(file) as archive:
        members = archive.namelist()
    if "[Content_Types].xml" in members:
        return read_workbook(file, sheet)
    if MANIFEST not in members:
        raise NoughtsError(f"{file.name} is an archive, but not xlsx. Save it as xlsx or CSV.")
    saved = load(file)
    if isinstance(saved, pd.DataFrame):
        return from_frame(file.name, saved)
    if not isinstance(saved, Games):
        raise NoughtsError(f"{file.name} holds neither games nor positions. Open it with load().")
    return saved


def _from_parquet(file: Path) -> Sheet:
    from pyarrow import parquet

    about = parquet.read_metadata(file)
    groups = [about.row_group(number) for number in range(about.num_row_groups)]
    check_shape(file.name, about.num_rows, about.num_columns)
    check_bytes(file.name, sum(group.total_byte_size for group in groups))
    chunks = [group.column(place) for group in groups for place in range(about.num_columns)]
    listed = sum(chunk.num_values for chunk in chunks if ".list." in chunk.path_in_schema)
    check_bytes(file.name, 8 * listed)
    ours = json.loads((about.metadata or {}).get(METADATA, b"{}"))
    if ours.get("version", VERSION) > VERSION:
        raise NoughtsError(
            f"{file.name} has format version {ours['version']}, and this noughts reads up to "
            f"{VERSION}. Upgrade noughts."
        )
    # Repeated text stays a dictionary, so that a small file cannot unpack to a huge table.
    texts = {chunk.path_in_schema for chunk in chunks if chunk.physical_type == "BYTE_ARRAY"}
    with parquet.ParquetFile(file, read_dictionary=sorted(texts)) as reader:
        frame = reader.read().to_pandas()
    for name, values in frame.items():
        if isinstance(values.dtype, pd.CategoricalDtype):
            sizes = values.cat.categories.astype(str).str.len().to_numpy(np.int64)
            check_bytes(file.name, int(np.append(sizes, 0)[values.cat.codes].sum()))
            frame[name] = values.astype(values.cat.categories.dtype)
    stated = (about.metadata or {}).get(b"PANDAS_ATTRS", b"{}")
    return from_frame(file.name, frame, ours.get("game") or json.loads(stated).get("game"))


def _from_json(name: str, data: bytes) -> Sheet:
    check_bytes(name, len(data), MOST_MARKUP_BYTES)
    records = _json_values(name, data.decode())
    if len(records) == 1 and isinstance(records[0], list):
        records = records[0]
    if not all(isinstance(record, dict) for record in records):
        raise NoughtsError(f'{name} must be a list of records, such as [{{"moves": "b2 a1"}}].')
    check_shape(name, len(records), len({key for record in records for key in record}))
    return from_frame(name, pd.DataFrame(records))


def _json_values(name: str, text: str) -> list[Any]:
    """Read one JSON value, or one after another as in JSON Lines."""
    decoder, gap, values, at = json.JSONDecoder(), re.compile(r"\S"), [], 0
    while found := gap.search(text, at):
        try:
            value, at = decoder.raw_decode(text, found.start())
        except json.JSONDecodeError as error:
            raise NoughtsError(f"{name}, line {error.lineno}: not JSON ({error.msg}).") from error
        values.append(value)
    return values

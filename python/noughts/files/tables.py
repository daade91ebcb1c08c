"""Writing tables and games for other programs: CSV, TSV, JSON and Parquet."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

import pandas as pd

from noughts.base.errors import NoughtsError
from noughts.base.paths import PathLike, atomic, writable_file
from noughts.simulation.games import Games

ENDINGS = (".csv", ".tsv", ".json", ".parquet")
# A spreadsheet runs a cell that starts with one of these. A leading ' keeps it as text.
FORMULA = r"^('*[=+\-@\t\r])"


def table_file(path: PathLike) -> Path:
    """Check, before any long work, that a table can be written there."""
    file = writable_file(path)
    if file.suffix.lower() not in ENDINGS:
        raise NoughtsError(f"{file.name} must end in one of {', '.join(ENDINGS)}.")
    return file


def game_tables(chunks: Iterable[Games]) -> Iterator[pd.DataFrame]:
    """Turn a stream of games into tables that number them throughout."""
    done = 0
    for games in chunks:
        table = games.to_frame()
        table["game"] += done
        done += len(games)
        yield table


def write_tables(tables: Iterable[pd.DataFrame], path: PathLike) -> None:
    """Write tables of the same columns to one file, holding one at a time."""
    ending = table_file(path).suffix.lower()
    with atomic(path) as scratch:
        if ending == ".parquet":
            _write_parquet(tables, scratch)
        else:
            with scratch.open("w", encoding="utf-8", newline="") as stream:
                write_text(tables, stream, ending[1:])


def write_text(tables: Iterable[pd.DataFrame], stream: TextIO, form: str) -> None:
    """Write tables of the same columns as one `csv`, `tsv` or `json` document."""
    for number, table in enumerate(tables):
        if form == "json":
            rows = table.to_json(orient="records", double_precision=15, force_ascii=False)
            stream.write(("," if number else "[") + rows[1:-1])
        else:
            separator = "\t" if form == "tsv" else ","
            text = _as_plain_text(table)
            text.to_csv(stream, sep=separator, index=False, header=not number, lineterminator="\n")
    if form == "json":
        stream.write("]\n")


def _as_plain_text(table: pd.DataFrame) -> pd.DataFrame:
    texts = [name for name, column in table.items() if pd.api.types.is_string_dtype(column)]
    return table.assign(
        **{str(name): table[name].str.replace(FORMULA, r"'\1", regex=True) for name in texts}
    )


def _write_parquet(tables: Iterable[pd.DataFrame], path: Path) -> None:
    import pyarrow
    from pyarrow import parquet

    with contextlib.ExitStack() as stack:
        writer = None
        for table in tables:
            part = pyarrow.Table.from_pandas(table, preserve_index=False)
            writer = writer or stack.enter_context(parquet.ParquetWriter(path, part.schema))
            writer.write_table(part)

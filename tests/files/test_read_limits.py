"""Input past a limit is refused before it is unpacked, and chunks do not show in the result."""

import zipfile

import numpy as np
import pyarrow
import pytest
from pyarrow import parquet

import noughts as nt
from noughts import read_games
from noughts.base import limits
from noughts.files.reading.layout import transcripts
from noughts.files.reading.opening import text


def test_a_huge_file_is_refused_by_its_size(tmp_path):
    with (tmp_path / "games.csv").open("wb") as stream:
        stream.truncate(limits.FILE_BYTES + 10**6)

    with pytest.raises(nt.NoughtsError, match=r"games.csv holds 501 MB, and the limit is 500 MB"):
        read_games(tmp_path / "games.csv")


@pytest.mark.parametrize(
    ("content", "limit"),
    [
        (b"\n" * 20_000_001, "rows"),
        (b"a," * 3000, "columns"),
        (b"a," * 999 + b"\n" * 10**6, "cells"),
    ],
    ids=["rows", "columns", "cells"],
)
def test_a_small_file_that_would_make_a_huge_table_is_refused(tmp_path, content, limit):
    (tmp_path / "games.csv").write_bytes(content)

    with pytest.raises(nt.NoughtsError, match=f"{limit}, which is the limit"):
        read_games(tmp_path / "games.csv")


def test_a_workbook_is_refused_by_its_unpacked_size(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MARKUP_BYTES", 10**6)
    with zipfile.ZipFile(tmp_path / "games.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", " " * 2 * 10**6)

    with pytest.raises(nt.NoughtsError, match="holds 2 MB, and the limit is 1 MB"):
        read_games(tmp_path / "games.xlsx")


@pytest.mark.parametrize(
    ("rows", "word"), [(20_000_001, "a1"), (100_000, "a1 " * 10_000)], ids=["rows", "text"]
)
def test_parquet_is_refused_by_its_unpacked_size(tmp_path, rows, word):
    column = pyarrow.DictionaryArray.from_arrays(np.zeros(rows, np.int8), [word])
    parquet.write_table(
        pyarrow.table({"moves": column}), tmp_path / "g.parquet", store_schema=False
    )

    assert (tmp_path / "g.parquet").stat().st_size < 10**6
    with pytest.raises(nt.NoughtsError, match="limit"):
        read_games(tmp_path / "g.parquet")


def test_rows_and_lines_carry_over_from_chunk_to_chunk(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "CHUNK_CELLS", 200)
    monkeypatch.setattr(text, "BLOCK_BYTES", 64)
    monkeypatch.setattr(transcripts, "TEXTS_AT_ONCE", 7)
    games = nt.simulate(300, seed=1)
    table = games.to_frame().assign(x=["a\nb", "c,d", "e"] * 100)
    rows = table.to_csv(index=False, lineterminator="\n") + "\n" * 100 + "1,a,b,a1 a1,1"
    (tmp_path / "games.csv").write_bytes(rows.encode())

    with pytest.warns(UserWarning, match="line 502: move 2 is a1"):
        found = read_games(tmp_path / "games.csv", skip_bad=True)
    np.testing.assert_array_equal(found.moves, games.moves)
    assert found.x.tolist() == table["x"].tolist()

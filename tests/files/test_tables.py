"""What noughts writes reads back the same, here and in other programs."""

import csv
import dataclasses
import io
import json
import unicodedata

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

import noughts as nt
from noughts import read_games, read_positions
from noughts.files.tables import ENDINGS, game_tables, write_tables, write_text

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

BOARDS = [nt.Game(), nt.Game(3, 3, 2), nt.Game(3, 4, 3), nt.Game(4, 3, 3), nt.Game(15, 15, 5)]
BOARDS += [nt.Game(misere=True), nt.Game(6, 7, 4, gravity=True)]
BOARDS += [nt.Game(3, 4, 3, misere=True, gravity=True)]
AWKWARD = st.text("=+-@'\" ,;|\t\r\nxoé1", min_size=1, max_size=6)


def assert_same(found, games):
    assert found.game == games.game
    assert found.moves.dtype == games.moves.dtype
    np.testing.assert_array_equal(found.moves, games.moves)
    pd.testing.assert_frame_equal(found.to_frame(), games.to_frame())


@pytest.mark.parametrize("game", BOARDS, ids=str)
@pytest.mark.parametrize("ending", ENDINGS)
def test_games_and_positions_read_back_on_any_board(tmp_path, game, ending):
    games = nt.simulate(4, game=game, seed=1)
    write_tables([games.positions()], tmp_path / f"positions{ending}")
    positions = read_positions(tmp_path / f"positions{ending}")

    assert_same(read_games(nt.simulate(4, game=game, seed=1, out=tmp_path / f"g{ending}")), games)
    pd.testing.assert_frame_equal(positions, games.positions())
    assert positions.attrs == games.positions().attrs


@pytest.mark.parametrize("game", BOARDS, ids=str)
def test_saved_files_and_frames_read_back_on_any_board(tmp_path, game):
    games = nt.simulate(4, game=game, seed=1)
    nt.save(games, tmp_path / "games.noughts")

    assert_same(read_games(tmp_path / "games.noughts"), games)
    assert_same(read_games(games.to_frame()), games)
    assert_same(read_games(games.positions()), dataclasses.replace(games, x="X", o="O"))
    pd.testing.assert_frame_equal(read_positions(games.positions()), games.positions())


@pytest.mark.parametrize("ending", [".csv", ".tsv", ".parquet"])
def test_no_games_read_back_as_no_games(tmp_path, ending):
    assert read_games(nt.simulate(0, out=tmp_path / f"games{ending}")).moves.shape == (0, 9)


@given(
    names=st.lists(AWKWARD | st.text(min_size=1).filter(str.isprintable), min_size=2, max_size=2),
    ending=st.sampled_from(ENDINGS),
)
@pytest.mark.filterwarnings("ignore:.*(different players|several lines)")
def test_any_name_reads_back(tmp_path_factory, names, ending):
    x, o = (unicodedata.normalize("NFC", name) for name in names)
    games = dataclasses.replace(nt.simulate(2, seed=1), x=x, o=o)
    path = tmp_path_factory.getbasetemp() / f"names{ending}"
    write_tables(game_tables([games]), path)

    assert_same(read_games(path), games)


@pytest.mark.parametrize("dtype", ["str", object, "category"])
def test_no_text_in_a_csv_file_is_a_formula(dtype):
    names = ["=team", "+1", "-1", "@home", "\t=1", "'=quoted", "plain"]
    stream = io.StringIO()
    write_text([pd.DataFrame({"=name": pd.Series(names, dtype=dtype), "n": -1})], stream, "csv")
    rows = list(csv.reader(io.StringIO(stream.getvalue())))

    assert [row[0] for row in rows] == [f"'{name}" for name in ["=name", *names[:-1]]] + ["plain"]
    assert rows[1][1] == "-1"


@pytest.mark.parametrize("form", ["csv", "tsv", "json"])
def test_chunks_make_one_document(form):
    games, stream = nt.simulate(5, seed=1), io.StringIO()
    write_text(game_tables([games[:0], games[:2], games[2:]]), stream, form)
    table = games.to_frame()

    if form == "json":
        assert json.loads(stream.getvalue()) == table.to_dict("records")
    else:
        separator = "," if form == "csv" else "\t"
        assert stream.getvalue() == table.to_csv(sep=separator, index=False, lineterminator="\n")


def test_only_another_board_adds_columns(tmp_path):
    usual = nt.simulate(1, out=tmp_path / "usual.csv")
    wide = nt.simulate(1, game=nt.Game(3, 4, 3), out=tmp_path / "wide.csv")

    assert usual.read_text().startswith("game,x,o,moves,winner\n")
    assert pd.read_csv(wide).iloc[0, 5:].to_dict() == {"rows": 3, "cols": 4, "k": 3}
    with pytest.raises(nt.NoughtsError, match="about the board 3x4, k=3, not 3x3, k=3"):
        read_games(wide, game=nt.Game())


def test_parquet_carries_its_version_and_a_later_one_is_refused(tmp_path):
    table = parquet.read_table(nt.simulate(1, out=tmp_path / "games.parquet"))
    later = table.replace_schema_metadata({"noughts": '{"version": 3}'})
    parquet.write_table(later, tmp_path / "later.parquet")

    assert json.loads(table.schema.metadata[b"noughts"]) == {"version": 1, "game": [3, 3, 3]}
    with pytest.raises(nt.NoughtsError, match=r"version 3.*Upgrade noughts"):
        read_games(tmp_path / "later.parquet")


@pytest.mark.parametrize("name", ["games.csv", "games.parquet"])
def test_files_of_version_1_stay_readable(root, name):
    games = read_games(root / "tests" / "fixtures" / "v1" / name)

    assert games.game == nt.Game(3, 4, 3)
    assert games.to_frame().to_numpy().tolist() == [
        [1, "=team", "Gruppe Ä", "b1 a1 c1 a2 d1", 1],
        [2, "Gruppe Ä", "=team", "a1 d1 b1 d2 a3 d3", 2],
    ]


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_interrupted_write_leaves_the_old_file(tmp_path, ending):
    def interrupted():
        yield nt.simulate(2, seed=1).to_frame()
        raise KeyboardInterrupt

    path = tmp_path / f"games{ending}"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_tables(interrupted(), path)

    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"


@pytest.mark.r
def test_r_opens_a_written_csv_file(run, tmp_path):
    games = dataclasses.replace(nt.simulate(2, seed=1), x="=team", o='a "b", c')
    write_tables(game_tables([games]), tmp_path / "games.csv")
    script = 'g <- read.csv("games.csv"); cat(g$x[2], g$o[2], g$moves[2], sum(g$game), sep = "\\n")'

    printed = run("Rscript", "-e", script, cwd=tmp_path).stdout.splitlines()
    assert printed == ["'=team", 'a "b", c', games.to_frame()["moves"][1], "3"]

"""Games in every layout and format, and the refusal of those that could be misread."""

import json
import sys
import warnings

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import noughts as nt
from noughts import read_games
from noughts.files.reading.reader import read_training_data

pytestmark = pytest.mark.filterwarnings("ignore:.*read with")

X_WINS, O_WINS, DRAWN = "a1 a2 b1 b2 c1", "b1 b2 b3 a1 c2 c3", "b2 a1 b1 b3 a2 c2 c1 a3 c3"
THREE = [X_WINS, O_WINS, DRAWN]


@pytest.fixture
def samples(root):
    return root / "tests" / "fixtures" / "input"


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")

    def write(content, name="games.csv"):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder / name

    return write


def moves(games):
    return games.to_frame()["moves"].tolist()


def test_a_row_a_move_keeps_the_players_and_says_how_cells_were_counted(samples):
    with pytest.warns(UserWarning, match="cells counted from 0"):
        table = read_games(samples / "games-move-per-row.csv").to_frame()

    assert table.to_numpy().tolist() == [[1, "11", "12", X_WINS, 1], [2, "12", "11", O_WINS, 2]]


def test_rows_and_columns_are_not_transposed(samples):
    assert moves(read_games(samples / "games-row-col.csv")) == THREE


@pytest.mark.filterwarnings("error")
def test_a_typed_file_reads_without_comment(samples):
    games = read_games(samples / "games-typed.csv")

    assert moves(games) == THREE
    assert games.winners.tolist() == [1, 2, 0]
    assert games.x.tolist() == ["Gruppe Ä", "=team", "Gruppe Ä"]


@pytest.mark.parametrize(
    "text",
    [
        "a1 a2 b1 b2 c1",
        "A1,A2,B1,B2,C1,,,,",
        "0 3 1 4 2",
        "Moves\na1-a2-b1-b2-c1",
        'moves\n"[0, 3, 1, 4, 2]"',
        'moves\n"(0,0) (1,0) (0,1) (1,1) (0,2)"',
        "x;moves\nann;0,0 1,0 0,1 1,1 0,2",
        "Moves in week 3\nx;o;moves\nann;bo;a1, a2, b1, b2, c1",
        'x, o, moves\nann, bo, "a1, a2, b1, b2, c1"',
        "x,o,moves\nx,o,moves\nann,bo,a1 a2 b1 b2 c1",
        '"x" "o" "moves"\n"1" "ann" "bo" "a1 a2 b1 b2 c1"',
        "```\nmoves\na1 a2 b1 b2 c1\n```",
        "move1,move2,move3,move4,move5,move6,move7,move8\n0,3,1.0,4,2E+00,?,NA,",
        "move5,move4,move3,move2,move1,moves\n2,4,1,3,0,5",
        "Move 1 (col-row),Move 2,Move 3,Move 4,Move 5\n0-0,0-1,1-0,1-1,2-0",
        "game,move\n7,a1\n,a2\n,b1\n,b2\n,c1",
        "game,ply,move\n1,5,c1\n1,1,a1\n1,3,b1\n1,2,a2\n1,4,b2",
        "game,player,row,col\n1,X,0,0\n1,O,1,0\n1,X,0,1\n1,O,1,1\n1,X,0,2",
        "board\n.........\nx........\nx..o.....\nxx.o.....\nxx.oo....\nxxxoo....",
        '[{"moves": ["a1", "a2", "b1", "b2", "c1"]}]',
        '{"moves": [[0, 0], [1, 0], [0, 1], [1, 1], [0, 2]]}\n',
    ],
)
def test_one_game_in_many_layouts(file, text):
    assert moves(read_games(file(text))) == [X_WINS]


def test_interleaved_games_take_their_players_from_who_moved():
    rows = [
        (name, ply, (x, o)[ply % 2], move)
        for name, x, o, game in (("b", "ann", "bo", X_WINS), ("a", "bo", "cy", O_WINS))
        for ply, move in enumerate(game.split())
    ]
    table = pd.DataFrame(rows, columns=["game", "ply", "player", "move"])
    games = read_games(table.sort_values("ply", kind="stable"))

    assert moves(games) == [X_WINS, O_WINS]
    assert (games.x.tolist(), games.o.tolist()) == (["ann", "bo"], ["bo", "cy"])


@given(
    seed=st.integers(0, 999),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"]),
    end=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    case=st.sampled_from([str.lower, str.upper]),
    title=st.sampled_from(["", "Week 3", "Moves, by group", "sep=;", "2024"]),
    first=st.sampled_from([None, 0, 1]),
)
@pytest.mark.filterwarnings("ignore:.*(Windows-1252|for a heading)")
def test_how_a_file_was_saved_changes_nothing(
    file, seed, separator, encoding, end, case, title, first
):
    games = nt.simulate(12, seed=seed)
    rows = [[case("x"), case("Moves")]]
    for record, text in zip(games.moves, moves(games), strict=True):
        numbers = " ".join(str(cell + (first or 0)) for cell in record[record >= 0])
        rows.append(["Zoë", case(text) if first is None else numbers])
    text = end.join([title, *map(separator.join, rows)])
    found = read_games(file(text.encode(encoding)))

    np.testing.assert_array_equal(found.moves, games.moves)
    assert found.x == "Zoë"


@given(st.data())
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_damaged_file_gives_legal_games_or_one_line_of_error(root, file, data):
    name = data.draw(st.sampled_from(["typed", "row-col", "move-per-row"]))
    content = bytearray((root / f"tests/fixtures/input/games-{name}.csv").read_bytes())
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(content)))
        content[at : at + data.draw(st.integers(0, 30))] = data.draw(
            st.sampled_from([b"", b'"', b",", b";", b"\n", b"\r", b"9", b"\xff", b" "])
        )
    try:
        games = read_games(file(bytes(content)), skip_bad=data.draw(st.booleans()))
    except nt.NoughtsError as error:
        message = str(error)
    else:
        last = games.positions().groupby("game").last()
        assert nt.Game().winner(last).tolist() == games.winners.tolist()
        return
    assert message.startswith("games.csv")
    assert "\n" not in message
    assert "damaged" not in message


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        ("b2 a1 c3 b2", "move 4 is b2, which X took on move 1"),
        ("a1 a2 b1", "the game is unfinished after 3 moves"),
        (X_WINS + " c3", "play goes on after X won on move 5"),
        (DRAWN + " a1 a1", "play goes on after the board was full on move 9"),
        ("a1 d1", "move 2 is 'd1', which is not a cell of 3x3. For another board"),
        ("a1 3 b1 b2 c1", "move 2 is '3', which is not a cell"),
        ("a1 ? b1 b2 c1", "move 2 is missing"),
        ("", "there are no moves"),
        ("a1,a2,b1,b2,c1", "the row has more cells than the header"),
    ],
)
def test_a_bad_game_is_refused_or_listed_with_its_line_and_cause(file, game, cause):
    path = file(f'Title\n\nx,moves\n"two\nlines",{O_WINS}\n\nann,{game}\nbo,{DRAWN}\n')

    with pytest.raises(nt.NoughtsError, match=f"^games.csv, line 7: {cause}"):
        read_games(path)
    with pytest.warns(UserWarning, match=f"skipped 1 of 3 games.\n  line 7: {cause}"):
        assert moves(read_games(path, skip_bad=True)) == [O_WINS, DRAWN]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows of data"),
        ("x,o,moves\n", "no rows of data"),
        ("name,age\nann,31\n", "no games among the columns 'name, age'"),
        (f"moves,Moves\n{X_WINS},{O_WINS}", "two columns are called 'moves'"),
        (f'x,moves\nann,{X_WINS}\n"bo,{O_WINS}\n', "line 3: a quotation mark is never closed"),
        (f"first,moves\nO,{X_WINS}", "line 2: O moves first"),
        ("Move 1-O,Move 2-X,Move 3-O\n0,1,2", "O moves first"),
        ("game,mark,move\n1,O,a1\n1,X,a2\n1,O,b1\n1,X,b2\n1,O,c1", "line 2: O moves first"),
        ("game,ply,move\n1,1,a1\n1,2,a2\n1,5,b1\n1,6,b2\n1,7,c1", "line 4: the move's number"),
        ("move1,move2,move4\n0,1,2", "skip or repeat a number"),
        (f"moves,rows,cols,k\n{X_WINS},3,4,3\n{X_WINS},4,4,3", "line 3: the board changes"),
        ("board\nxx.oo....\n", "positions, not whole games"),
        ('[{"moves":\n', "line 2: not JSON"),
        ("PAR1 and no more", "is damaged"),
        ("PK\x03\x04 and no more", "is damaged"),
        ("\x01\0\0\x02", "is not text"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused(file, text, message):
    with pytest.raises(nt.NoughtsError, match=f"^games.csv.*{message}"):
        read_games(file(text))


def test_moves_that_are_legal_counted_from_0_or_1_need_first_cell(file):
    path = file("moves\n2 1 5 3 8\n")

    with pytest.raises(nt.NoughtsError, match="first_cell=0 or first_cell=1"):
        read_games(path)
    assert moves(read_games(path, first_cell=0)) == ["c1 b1 c2 a2 c3"]
    assert moves(read_games(path, first_cell=1)) == ["b1 a1 b2 c1 b3"]


def test_skipping_a_game_never_decides_how_the_others_are_read(file):
    path = file("moves\n2 1 5 3 8\n2 1 5 3 8\n0 3 1 4 2\n1 4 5 6 9\n")

    with pytest.raises(nt.NoughtsError, match="first_cell=0 or first_cell=1"):
        read_games(path, skip_bad=True)


def test_boards_beside_the_moves_must_match_them(samples, file):
    text = (samples / "games-move-per-row.csv").read_text()

    with pytest.raises(nt.NoughtsError, match="line 3: the board in post_state does not match"):
        read_games(file(text.replace(",3,x--o-----", ",3,x-o------", 1)))


def test_the_rules_overrule_a_label_and_a_warning_gives_its_line(file):
    rows = [f"ann,bo,{X_WINS},{label}" for label in ("X wins", "Ann", "1", "", "O", "bo")]

    with pytest.warns(
        UserWarning, match="overrule 2 winners.\n  line 6: .*'O', but X won.\n  line 7"
    ):
        games = read_games(file("\n".join(["x,o,moves,result", *rows])))
    assert games.winners.tolist() == [1] * 6


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (f'x,moves\n"ann,{O_WINS}\nbo,{DRAWN}\ncy",{X_WINS}', "line 2 make several lines one cell"),
        (f"x,o,moves\nAnn,ann,{X_WINS}", "'Ann' and 'ann' are counted as different"),
        (f"some notes\n{X_WINS}", "took line 1 for a heading"),
    ],
)
def test_what_may_be_a_slip_is_pointed_out(file, text, warning):
    with pytest.warns(UserWarning, match=warning):
        assert moves(read_games(file(text))) == [X_WINS]


@pytest.mark.parametrize("game", [nt.Game(3, 4, 3), nt.Game(4, 4, 4), nt.Game(15, 15, 5)], ids=str)
@pytest.mark.parametrize("skip_bad", [False, True])
def test_a_larger_board_is_never_read_as_3x3(file, game, skip_bad):
    games = nt.simulate(200, game=game, seed=1)
    path = file(games.to_frame()[["moves"]].to_csv(index=False))

    with pytest.raises(nt.NoughtsError, match="line "):
        read_games(path, skip_bad=skip_bad)
    np.testing.assert_array_equal(read_games(path, game=game).moves, games.moves)


def test_a_workbook_is_read_from_its_one_sheet_of_games(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    page = book.create_sheet("Week 3")
    for row in (["Games"], [], [None, "X", "O", "Moves"], [None, "=team", 12, X_WINS]):
        page.append(row)
    book.save(tmp_path / "one.xlsx")
    book.copy_worksheet(page).append([None, "ann", "bo", "a1 a1"])
    book.save(tmp_path / "two.xlsx")

    games = read_games(tmp_path / "one.xlsx")
    assert (games.x, games.o, moves(games)) == ("=team", "12", [X_WINS])
    with pytest.raises(nt.NoughtsError, match=r"'Week 3', 'Week 3 Copy'. Choose one with sheet="):
        read_games(tmp_path / "two.xlsx")
    with pytest.raises(nt.NoughtsError, match=r"two.xlsx, row 5: move 2 is a1"):
        read_games(tmp_path / "two.xlsx", sheet="Week 3 Copy")


def test_lists_in_a_frame_or_parquet_are_moves(tmp_path):
    table = pd.DataFrame({"moves": [[0, 3, 1, 4, 2]]})
    table.to_parquet(tmp_path / "games.parquet")

    assert moves(read_games(table)) == moves(read_games(tmp_path / "games.parquet")) == [X_WINS]


def test_another_encoding_can_be_named(file):
    path = file(f"x,moves\nЩи,{X_WINS}".encode("cp1251"))

    with pytest.warns(UserWarning, match="give encoding="):
        read_games(path)
    assert read_games(path, encoding="cp1251").x == "Щи"


@pytest.mark.parametrize(
    "options",
    [{"first_cell": 2}, {"skip_bad": "no"}, {"symbols": "xo"}, {"encoding": "?"}, {"sheet": 1}],
)
def test_a_bad_option_is_named(file, options):
    with pytest.raises(nt.NoughtsError, match=next(iter(options))):
        read_games(file(X_WINS), **options)


def test_training_data_are_games_where_there_are_moves_and_else_positions(samples):
    with warnings.catch_warnings(action="ignore"):
        found = {path.name: read_training_data(path) for path in samples.glob("*.*")}

    assert len(found) == 5
    for name, data in found.items():
        assert isinstance(data, nt.Games if name.startswith("games") else pd.DataFrame)


def test_a_move_beside_a_board_is_a_label_unless_games_are_numbered(file):
    table = read_training_data(file("board,move,turn\nx........,4,2\nxo.......,4,3\n"))

    assert table["move"].tolist() == [4, 4]


def test_csv_is_written_and_read_without_pyarrow(run, tmp_path):
    script = f"""
import sys; sys.modules["pyarrow"] = None
import noughts as nt
assert "openpyxl" not in sys.modules
path = nt.simulate(3, seed=1, out={str(tmp_path / "games.csv")!r})
print(nt.read_games(path).moves.tolist())
"""
    printed = run(sys.executable, "-c", script).stdout

    assert json.loads(printed) == nt.simulate(3, seed=1).moves.tolist()

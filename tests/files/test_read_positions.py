"""Positions in every layout, and what their symbols mean."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import noughts as nt
from noughts import read_games, read_positions
from noughts.learning.examples import examples_of

pytestmark = pytest.mark.filterwarnings("ignore:.*(read with|took columns|for a heading)")

GAME = nt.Game()
CELLS = [f"X{cell}" for cell in range(1, 10)]
HEADER = ",".join(CELLS)


@pytest.fixture
def samples(root):
    return root / "tests" / "fixtures" / "input"


@pytest.fixture
def public(root):
    return root.parent / "shared" / "input" / "public"


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("positions") / "boards.csv"

    def write(text):
        path.write_text(text, encoding="utf-8")
        return path

    return write


def test_a_space_is_an_empty_cell(samples):
    table = read_positions(samples / "positions-spaces.csv")

    assert GAME.text(table) == ["XX./OO./...", ".X./.O./.X.", ".../.../..."]
    assert list(table) == [*CELLS, "decision"]
    assert table["decision"].tolist() == [3, 1, 5]
    assert table.attrs["game"] == [3, 3, 3]


def test_nine_spaces_alone_are_the_empty_board(file):
    table = read_positions(file("XX OO    \n\n         \n"))

    assert GAME.text(table) == ["XX./OO./...", ".../.../..."]


def test_signed_numbers_with_no_header_say_how_they_were_read(samples):
    with pytest.warns(UserWarning, match="1 for X, -1 for O and 0 for empty"):
        table = read_positions(samples / "positions-signed.txt")

    assert GAME.text(table) == ["XO./.X./...", ".../.X./...", "XX./.O./..."]
    assert table["column_10"].tolist() == [8, 0, 2]


@pytest.mark.shared
@pytest.mark.parametrize("form", ["csv", "bare", "arff"])
def test_the_uci_endgames_keep_their_class(public, file, form):
    header, rows = (public / "uci-endgames.csv").read_text().split("\n", 1)
    attributes = "".join(f"@ATTRIBUTE '{name}' {{b,x,o}}\n" for name in header.split(","))
    top = {"csv": f"{header}\n", "bare": "", "arff": f"% UCI\n@relation t\n{attributes}@data\n%\n"}
    table = read_positions(file(top[form] + rows.replace("true", "positive")))
    winners = GAME.winner(table)

    assert np.bincount(winners).tolist() == [16, 626, 316]
    assert ((table.iloc[:, 9] == "positive") == (winners == 1)).all()
    assert "winner" not in table


@pytest.mark.shared
def test_public_files_hold_every_position_and_every_unfinished_one(public, unfinished):
    every = read_positions(public / "pixagan-best-moves.csv")
    one_hot = read_positions(public / "tictacnet-one-hot.csv")

    assert sorted(GAME.text(every)) == sorted(GAME.text(GAME.positions()))
    assert GAME.text(every)[0] == "XXX/XOO/XOO"
    assert sorted(GAME.text(one_hot)) == sorted(GAME.text(unfinished))
    assert list(one_hot)[9:] == [*(f"m{cell}" for cell in range(1, 10)), "turn", "score"]


@pytest.mark.parametrize(
    "text",
    [
        "board\nXO./.X./...",
        "xo--x----",
        "id;State\n1;XO_|_X_|___",
        'board\n"[1, -1, 0, 0, 1, 0, 0, 0, 0]"',
        "board\n120010000",
        "X,0,.,.,X,.,.,.,.",
        "a,b,c,d,e,f,g,h,i\nx,o,,,x,,,,",
        "0,1,2,3,4,5,6,7,8\n1,2,0,0,1,0,0,0,0",
        "V1,V2,V3,V4,V5,V6,V7,V8,V9,V10\nx,o,b,b,x,b,b,b,b,negative",
        "a1,a2,a3,b1,b2,b3,c1,c2,c3\nx,.,.,o,x,.,.,.,.",
        "C9,C8,C7,C6,C5,C4,C3,C2,C1\n.,.,.,.,x,.,.,o,x",
        f'"",{HEADER}\n"1",1,2,0,0,1,0,0,0,0',
        f"{HEADER}\n12,1,2,0,0,1,0,0,0,0",
    ],
)
def test_one_board_in_many_layouts(file, text):
    assert GAME.text(read_positions(file(text))) == ["XO./.X./..."]


@given(
    seed=st.integers(0, 999),
    count=st.integers(1, 6),
    symbols=st.permutations("012") | st.permutations(["0", "1", "-1"]) | st.just("bxo"),
    separator=st.sampled_from(",; \t"),
)
def test_any_symbols_give_the_right_boards_or_ask_which(file, seed, count, symbols, separator):
    boards = np.random.default_rng(seed).choice(GAME.positions(), count)
    path = file("\n".join(separator.join(symbols[mark] for mark in board) for board in boards))
    empty, x, o = symbols

    np.testing.assert_array_equal(read_positions(path, symbols=(x, o, empty)), boards)
    try:
        guessed = read_positions(path)
    except nt.NoughtsError as error:
        message = str(error)
    else:
        np.testing.assert_array_equal(guessed, boards)
        return
    assert "Say which with symbols=" in message


@given(
    order=st.permutations(range(18)), style=st.sampled_from(["X{n}_{p}", "{r}{c}-{p}", "{s}{n}"])
)
def test_one_hot_columns_come_in_any_order(order, style):
    boards = GAME.positions()[::200]
    names = [
        style.format(n=cell + 1, r=cell // 3, c=cell % 3, p=player, s=" xo"[player])
        for cell in range(9)
        for player in (1, 2)
    ]
    table = pd.DataFrame(nt.encode(boards), columns=names).iloc[:, order]

    np.testing.assert_array_equal(read_positions(table), boards)


@pytest.mark.parametrize("symbols", ["1,0,-1", [1, 0, -1], {"empty": -1, "X": 1, "O": 0}])
def test_symbols_settle_an_ambiguous_file(file, symbols):
    path = file("1 0 -1 -1 -1 -1 -1 -1 -1")

    with pytest.raises(nt.NoughtsError, match="Say which with symbols='1,0,-1' or"):
        read_positions(path)
    assert GAME.text(read_positions(path, symbols=symbols)) == ["XO./.../..."]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2,0,0,0,0,0,0,0,0", "the board O../.../... is impossible: X moves first"),
        ("1,1,1,2,2,2,0,0,0", "the board XXX/OOO/... is impossible: both players have a line"),
        ("1,0,0,0,7,0,0,0,0", "the cell b2 holds '7'"),
        ("1,0,0,0", "the cell b2 has no value"),
    ],
)
def test_a_bad_board_is_refused_or_listed_with_its_line_and_cause(file, row, cause):
    path = file(f"{HEADER}\n1,0,0,0,0,0,0,0,0\n\n{row}\n")

    with pytest.raises(nt.NoughtsError, match=f"^boards.csv, line 4: {cause}"):
        read_positions(path)
    with pytest.warns(UserWarning, match=f"skipped 1 of 2 rows.\n  line 4: {cause}"):
        assert GAME.text(read_positions(path, skip_bad=True)) == ["X../.../..."]


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("game", [nt.Game(3, 4, 3), nt.Game(4, 4, 4)], ids=str)
def test_a_larger_board_is_never_read_as_3x3(file, game, header):
    table = nt.simulate(5, game=game, seed=1).positions().filter(like="X")
    path = file(table.to_csv(index=False, header=header))

    with pytest.raises(nt.NoughtsError, match="give game="):
        read_positions(path, skip_bad=True)
    pd.testing.assert_frame_equal(read_positions(path, game=game), table)


@pytest.mark.parametrize("as_frame", [False, True])
def test_the_articles_table_loses_its_missing_rows_with_a_warning(file, as_frame):
    games = nt.simulate(20, seed=1)
    table = games.positions().drop(columns=["game", "ply"])
    lines = table.to_csv().splitlines()
    text = "\n".join([lines[0], "999" + ",NA" * 9 + ",1", *lines[1:]])
    source = pd.read_csv(io.StringIO(text)) if as_frame else file(text)

    with pytest.warns(UserWarning, match="dropped 1 row whose cells are all missing"):
        pd.testing.assert_frame_equal(read_positions(source), table)
    with pytest.warns(UserWarning, match="dropped 1 row"):
        np.testing.assert_array_equal(read_games(source).moves, games.moves)


@pytest.mark.parametrize("words", [("Tie", "X", "o wins"), ("0", "1", "2"), ("0", "1", "-1")])
@pytest.mark.filterwarnings("ignore:.*as a win for O")
def test_a_winner_column_is_ready_for_training(file, words):
    truth = nt.simulate(30, seed=1).positions()
    table = pd.DataFrame({"board": GAME.text(truth), "Winner": np.array(words)[truth["winner"]]})
    examples = examples_of(read_positions(file(table.to_csv(index=False))), GAME)

    np.testing.assert_array_equal(examples.winners, truth["winner"])


def test_the_rules_overrule_the_winner_of_a_finished_board_only(file):
    with pytest.warns(UserWarning, match="overrule 1 winner.\n  line 3: .*'O', but X won"):
        table = read_positions(file("board,winner\nxx.oo....,O\nxxxoo....,O\n"))

    assert table["winner"].tolist() == [2, 1]


def test_other_columns_keep_their_meaning(file):
    rows = "007;x........;0,5;1,234;'=a;TRUE\n8;.x.......;NA;2;NA;false"
    table = read_positions(file(f"id;board;value;unclear;team;ok\n{rows}")).drop(columns=CELLS)

    assert table.iloc[0].tolist() == ["007", 0.5, "1,234", "=a", True]
    assert np.isnan(table["value"][1])
    assert table["team"][1] == "NA"


def test_missing_cells_are_not_an_empty_board(file):
    with pytest.raises(nt.NoughtsError, match="holds no positions"):
        read_positions(file(f"{HEADER}\n{','.join(['NA'] * 9)}"))


def test_a_file_of_games_gives_the_board_after_each_move(samples):
    path = samples / "games-typed.csv"

    pd.testing.assert_frame_equal(read_positions(path), read_games(path).positions())

"""The example class, with every usual fault, is marked right."""

import pandas as pd
import pytest

import noughts as nt

pytestmark = pytest.mark.r

STATUSES = {
    "asks_for_input": "error",
    "counts_from_one": "illegal move",
    "counts_from_zero": "illegal move",
    "crashes": "crash",
    "minimax": "ok",
    "minimax_in_r": "ok",
    "never_loads": "timeout on loading",
    "no_colon": "error on loading",
    "only_as_x": "ok",
    "quits": "error",
    "random_ties": "ok",
    "reseeds": "ok",
    "runs_out_of_ideas": "error",
    "samples_one_number": "illegal move",
    "unclosed": "error on loading",
    "win_or_block": "ok",
}
HINTS = {
    "asks_for_input": "cannot read input",
    "counts_from_one": "Your answers count from 1",
    "counts_from_zero": "Your answers count from 0",
    "never_loads": "Take out any game loop",
    "only_as_x": "play only as X",
    "quits": "Do not end the program",
    "reseeds": "no effect on your opponent",
    "samples_one_number": "draws from 1:x",
}
PLAY = ["validity", "soundness", "strength"]


@pytest.fixture
def grades(marked):
    return marked[0].grades.set_index("submission")


@pytest.fixture
def seats(marked):
    return marked[0].seats.set_index("submission")


@pytest.fixture
def texts(marked):
    return {name: " ".join(text.split()) for name, text in marked[0].feedback.to_numpy()}


def test_each_file_gets_its_status(grades):
    assert grades["status"].to_dict() == STATUSES


def test_only_a_proof_counts_as_unbeatable(grades, texts):
    assert set(grades.index[grades["unbeatable"].fillna(False)]) == {"minimax", "minimax_in_r"}
    assert list(grades.index[grades["unbeatable"].isna()]) == ["random_ties"]
    assert "No loss was found" in texts["random_ties"]
    assert "unbeatable" not in texts["random_ties"]
    assert set(grades.index[:3]) == {"minimax", "minimax_in_r", "random_ties"}


def test_just_those_whose_dice_cannot_be_followed_are_sampled_and_get_intervals(grades):
    sampled = grades["method"] == "sampled"

    assert set(grades.index[sampled]) == {"random_ties", "reseeds"}
    assert (grades["grade_low"] < grades["grade_high"]).equals(sampled)
    assert grades["grade"].between(grades["grade_low"], grades["grade_high"]).all()


@pytest.mark.parametrize("pair", [["minimax", "minimax_in_r"], ["runs_out_of_ideas", "quits"]])
def test_one_algorithm_gets_the_same_marks_in_both_languages(grades, pair):
    python, r = grades.loc[pair, PLAY].to_numpy()

    assert python.tolist() == r.tolist()


def test_a_file_that_does_not_load_earns_nothing(grades):
    assert (grades.loc[["never_loads", "no_colon", "unclosed"], "grade"] == 0).all()


def test_failing_on_some_boards_earns_part_of_each_mark(grades):
    partial = grades.loc[["crashes", "quits", "samples_one_number"], PLAY]

    assert ((partial > 0) & (partial < grades.loc["minimax", PLAY])).all(axis=None)


def test_exact_rates_are_the_known_ones(seats):
    assert seats.loc["win_or_block", "win"].tolist() == pytest.approx([20311 / 22680, 529 / 756])


def test_seats_agree_with_an_audit(seats, root):
    audit = nt.audit(root / "examples" / "class" / "only_as_x.py").summary

    assert seats.loc["only_as_x", "unbeatable"].tolist() == [True, False]
    assert seats.loc["only_as_x", "losing_line"].iloc[1] == audit["losing_line"][1]


def test_reseeding_does_not_fix_the_opponent(seats):
    assert seats.loc["reseeds", ["win", "loss"]].gt(0.1).all(axis=None)


def test_every_losing_line_is_a_game_that_the_seat_loses(seats):
    game, lines = nt.Game(), seats.dropna(subset="losing_line")
    assert set(lines["method"]) == {"exact", "sampled"}
    for seat, line in zip(lines["seat"], lines["losing_line"], strict=True):
        board = game.board()
        for cell in line.split():
            board = game.play(board, cell)
        assert game.winner(board) == {"X": 2, "O": 1}[seat]


@pytest.mark.parametrize("name", HINTS)
def test_each_hint_goes_to_the_one_who_needs_it(texts, name):
    assert [other for other, text in texts.items() if HINTS[name] in text] == [name]


def test_feedback_shows_the_better_move_and_the_traceback(texts):
    assert "Move 2, b1, lost the game. Better: b2." in texts["only_as_x"]
    assert 'File "runs_out_of_ideas.py", line 9, in move' in texts["runs_out_of_ideas"]
    assert "quits.R, line 9: quit" in texts["quits"]
    assert "SyntaxError" in texts["no_colon"]
    assert "unclosed.R:3:1: unexpected '}'" in texts["unclosed"]


def test_the_gradebook_holds_the_grades(marked):
    marks, out = marked

    book = pd.read_csv(out / "grades.csv", dtype={"unbeatable": "boolean"})

    pd.testing.assert_frame_equal(book, marks.grades)


def test_a_feedback_page_names_nobody_else_and_no_folder(marked):
    pages = {page.stem: page.read_text() for page in (marked[1] / "feedback").iterdir()}

    assert set(pages) == set(STATUSES)
    for name, page in pages.items():
        assert [other for other in STATUSES if other in page.replace(name, "")] == []
        assert "noughts-" not in page
        assert "child." not in page


def test_the_report_lists_what_was_not_marked(marked):
    report = (marked[1] / "report.html").read_text()

    assert "essay.docx" in report
    assert "._minimax" not in report


@pytest.mark.browser
def test_the_report_links_to_pages_that_fit_a_phone(marked, browser):
    page = browser.new_page(viewport={"width": 360, "height": 700})
    report = (marked[1] / "report.html").as_uri()
    page.goto(report)
    links = page.eval_on_selector_all("a", "links => links.map(link => link.href)")

    assert len(links) == len(STATUSES)
    for address in [report, *links]:
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
    page.close()

"""The report, rendered by Quarto and used in Chromium."""

import os
import re
import shutil

import pytest

import noughts as nt

pytestmark = [pytest.mark.quarto, pytest.mark.browser]
AWKWARD = '<b>&"'
TITLE = "`r 1+1` {{< env HOME >}} *029* </script> $x$ @a -- \\"


def first_free(board):
    return list(board).index(0)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    agents = {AWKWARD: first_free, "net": "aggressive", "mcts": "mcts:iterations=30"}
    out = tmp_path_factory.mktemp("report") / "a page.html"
    spread = nt.sweep("q", seeds=[1, 2], settings={"episodes": 500})
    return nt.report(out, agents=agents | {"best": "minimax"}, title=TITLE, sweep=spread, seed=1)


def opened(browser, path, **device):
    context = browser.new_context(offline=True, **device)
    page, problems = context.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("requestfailed", lambda request: problems.append(request.url))
    page.goto(path.as_uri())
    yield page
    context.close()
    assert not problems


@pytest.fixture
def page(browser, report):
    yield from opened(browser, report)


@pytest.fixture
def phone(browser, report):
    size = {"width": 360, "height": 740}
    yield from opened(browser, report, viewport=size, has_touch=True, is_mobile=True)


def board(page):
    marks = page.locator("#play-board span").all_inner_texts()
    return nt.Game().text("".join(mark or "." for mark in marks))


def test_it_is_one_file_with_findings_first_and_computed_numbers(page, report):
    text = page.inner_text("main")

    assert list(report.parent.iterdir()) == [report]
    assert page.locator("main h2").first.inner_text() == "Findings"
    assert "best cannot be beaten in either seat" in text
    assert re.search(r"best\s+X\s+96.8%\s+3.2%\s+0.0%\s+exact", text)
    assert re.search(r"mcts\s+X\s+[\d.]+% \([\d.]+ to [\d.]+\).*sampled, 1,000 games", text)
    assert "No method can pass 68.4%" in text
    assert "spread over training seeds" in text
    assert page.evaluate("[...document.images].every(image => image.naturalWidth && image.alt)")


def test_users_text_stays_text(page):
    assert page.inner_text("h1") == page.title() == TITLE
    assert page.locator("main b").count() == 0
    for place in ("#win-rates td", "#the-tournament td", "h3", "#play-agent option"):
        assert AWKWARD in page.locator(place).all_text_contents()


def test_a_whole_game_by_mouse(page):
    page.click("[data-cell=b2]")
    assert page.inner_text("#play-status") == f"{AWKWARD} played a1. Your move, as X."
    assert page.locator("#play-thoughts span").all_inner_texts()[:2] == ["100%", "0%"]

    page.click("[data-cell=a1]", force=True)
    page.click("[data-cell=c3]")
    page.click("#play-undo")
    page.click("[data-cell=c1]")
    assert board(page) == "OOX/.X./..."
    assert page.inner_text("[data-cell=a3] small") == "win"

    page.click("[data-cell=a3]")
    assert page.inner_text("#play-status") == "You played a3. X wins."


def test_a_game_by_keyboard_as_o(page):
    page.select_option("#play-seat", "O")
    page.focus("[data-cell=a1]")
    for key in ("ArrowDown", "Enter", "ArrowRight", "Space"):
        page.keyboard.press(key)

    assert board(page) == "XXX/OO./..."
    assert page.inner_text("#play-status").endswith("X wins.")


def test_stepping_through_a_losing_line(page):
    expected = nt.Game().board()
    page.click("#play-line")
    for move in nt.audit(first_free).summary["losing_line"][1].split():
        page.click("#play-line")
        expected = nt.Game().play(expected, move)
        assert board(page) == nt.Game().text(expected)

    page.select_option("#play-agent", "best")
    assert page.inner_text("#play-line") == "It never loses"


def test_on_a_phone(phone):
    phone.select_option("#play-agent", "mcts")
    phone.tap("[data-cell=b2]")

    assert board(phone).count("O") == 1
    assert "sampled" in phone.inner_text("#play-caption")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_large_board_says_that_it_is_sampled(tmp_path):
    game = nt.Game(7, 9, 4)
    text = nt.report(tmp_path / "r.html", agents="one_step", game=game, n_games=30).read_text()

    assert "too large to solve, so every figure is sampled" in text
    assert 'id="play-board"' not in text


def test_a_quarto_outside_its_conda_environment_is_explained(command, tmp_path):
    if not os.environ.get("QUARTO_DENO"):
        pytest.skip("this Quarto is not conda's")
    bare = {"PATH": "/usr/bin:/bin", "HOME": str(tmp_path), "QUARTO_PATH": shutil.which("quarto")}

    done = command("report", "random", "--board", "2x2", "--k", 2, env=bare, cwd=tmp_path, status=2)

    assert "activated environment" in done.stderr

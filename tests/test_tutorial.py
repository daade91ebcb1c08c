"""The tutorial renders, gives the same results in both languages, and says only what is true."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

import noughts as nt

SOURCE = Path(__file__).parents[1] / "docs" / "tutorial.qmd"
TEXT = " ".join(SOURCE.read_text(encoding="utf-8").split())
RESULT = re.compile(r"\d\.\d+|true|false|exact|\b[abc][123]\b")


@pytest.fixture(scope="module")
def page(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tutorial")
    shutil.copy(SOURCE, folder)
    environment = os.environ | {"RETICULATE_PYTHON": sys.executable}
    run("quarto", "render", SOURCE.name, cwd=folder, env=environment, timeout=900)
    return folder / "tutorial.html"


@pytest.fixture(scope="module")
def players():
    """The agents that the reader writes."""
    names = {"nt": nt}
    for chunk in re.findall(r"```\{python\}\n(.*?)```", SOURCE.read_text(encoding="utf-8"), re.S):
        if "def sensible" in chunk or "def careful" in chunk:
            exec(chunk, names)
    return names["sensible"], names["careful"]


def results_in(tab):
    printed = " ".join(one.text for one in tab.select(".cell-output-stdout")).lower()
    printed = re.sub(r"(?<= )[01](?= +[abc][123] )", r"\g<0>.0", printed)  # R prints 1.0 as 1
    found = (float(one) if one[0].isdigit() else one for one in RESULT.findall(printed))
    return [one for one in found if one != 0]


@pytest.mark.r
@pytest.mark.quarto
def test_every_step_gives_the_same_in_both_languages(page):
    document = BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser")
    steps = [one.select(".tab-pane") for one in document.select(".panel-tabset")]

    assert len(steps) == TEXT.count("## Python") == TEXT.count("## R ")
    assert sum(len(results_in(python)) for python, _ in steps) > 50
    for python, r in steps:
        assert results_in(python) == pytest.approx(results_in(r), abs=6e-4)
        assert len(python.select("img")) == len(r.select("img"))
    assert len(document.select(".tab-pane img")) == 2 * TEXT.count(".show()")
    assert document.select(".cell-output-stderr, .cell-output-error") == []
    assert results_in(steps[-1][0]) == ["true", "exact"]  # the last exercise's proof
    assert page.with_name("first-hour.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.r
@pytest.mark.quarto
@pytest.mark.browser
def test_it_works_offline_on_a_phone(page, browser):
    with browser.new_context(offline=True, viewport={"width": 390, "height": 844}) as context:
        screen, problems = context.new_page(), []
        screen.on("pageerror", lambda error: problems.append(error))
        screen.on("requestfailed", lambda request: problems.append(request.url))
        screen.goto(page.as_uri())
        for language, call in (("R", "nt_audit(careful)"), ("Python", "nt.audit(careful)")):
            screen.get_by_role("tab", name=language, exact=True).first.click()
            assert call in screen.inner_text("main")
            assert screen.evaluate("document.documentElement.scrollWidth") <= 390
        assert screen.get_by_text("Your move, as X.").count() == 2
    assert problems == []


def test_what_it_says_of_the_readers_agents(players):
    sensible, careful = players
    as_x, as_o = nt.evaluate(sensible)["loss"]
    mended = nt.audit(careful)

    assert as_x == 0
    assert f"only one game in {1 / as_o:.0f}." in TEXT
    assert f"200 games in {(1 - as_o) ** -200:.0f} would show no loss" in TEXT
    assert mended.summary["unbeatable"].tolist() == [True, True]
    assert set(mended.mistakes["before"]) == {"win"}


def test_the_answers_to_the_exercises(players):
    b2, a1, b1 = (nt.evaluate("random", start=cell)["win"][0] for cell in ("b2", "a1", "b1"))
    assert f"The chances are {b2:.1%}, {a1:.1%} and {b1:.1%}." in TEXT
    assert set(nt.solve(each_move=True)["result"]) == {"draw"}

    assert f"to play {nt.games_needed(*players)['games'][1]:,.0f} games" in TEXT

    as_x, as_o = nt.evaluate(nt.best_reply("random", never_lose=True))["win"]
    assert f"{as_x:.1%} as X and {as_o:.1%} as O" in TEXT

    misere = nt.solve(each_move=True, game=nt.Game(misere=True))
    assert misere.query("result != 'loss'")["move"].tolist() == ["b2"]

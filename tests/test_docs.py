"""Every example in the README and the manual runs, and prints what the page says."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import noughts as nt
from noughts.cli.main import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEEDS = {"README": "r", "r": "r", "marking": "r", "your-agent": "r", "reports": "quarto"}
# A block of code, and the block of its output if one follows at once.
BLOCK = re.compile(r"^```(python|r|sh)\n(.*?)^```\n(?:\n```(?:text)?\n(.*?)^```)?", re.S | re.M)


def marked(page):
    marks = [getattr(pytest.mark, NEEDS[page.stem])] if page.stem in NEEDS else []
    return pytest.param(page, marks=marks, id=page.name)


def run_commands(code):
    printed = ""
    for words in (shlex.split(line, comments=True) for line in code.splitlines()):
        if words[:1] == ["noughts"]:  # make and pip are what CI itself runs
            result = CliRunner().invoke(app, words[1:], input="", catch_exceptions=False)
            assert result.exit_code == 0, (words, result.output)
            printed += result.stdout
    return printed


@pytest.mark.parametrize("page", [marked(page) for page in PAGES if BLOCK.search(page.read_text())])
def test_the_examples(page, run, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RETICULATE_PYTHON", sys.executable)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    namespace = {}
    for language, code, expected in BLOCK.findall(page.read_text()):
        if language == "python":
            exec(compile(code, page.name, "exec"), namespace)
            printed = capsys.readouterr().out
        elif language == "r":
            (tmp_path / "example.R").write_text(code)
            printed = run("Rscript", "example.R").stdout
        else:
            printed = run_commands(code)
        if expected:
            assert printed.split() == expected.split(), printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", file.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


def test_the_reference_names_everything_public():
    text = (ROOT / "docs" / "reference.md").read_text()

    assert [name for name in nt.__all__ if f"`{name}`" not in text] == []

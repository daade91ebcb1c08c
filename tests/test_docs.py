"""Every example in the README and the manual runs, and prints what the page says."""

import codeop
import os
import re
import shlex
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from typer.testing import CliRunner

import noughts as nt
from noughts.cli.main import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# A block of code, and the block of its output if one follows at once.
BLOCK = re.compile(r"^```(python|r|sh)\n(.*?)^```\n(?:\n```(?:text)?\n(.*?)^```)?", re.S | re.M)
DONE = "-- the example has run --"
# Reads folders' names, and runs the example in each. A new page starts with nothing attached.
R_SESSION = f"""
local({{
  input <- file("stdin", "r")
  attached <- search()
  last <- ""
  while (length(folder <- readLines(input, 1))) {{
    if (folder != last) {{
      setwd(last <- folder)
      rm(list = ls(globalenv()), envir = globalenv())
      for (name in setdiff(search(), attached)) detach(name, character.only = TRUE)
    }}
    source("example.R", print.eval = TRUE, encoding = "UTF-8")
    cat("\\n{DONE}\\n")
    flush(stdout())
  }}
}})
"""


class RSession:
    """One R process for all the pages, since starting R and its Python costs more than they do."""

    def __init__(self, folder):
        self.script, self.log, self.process = folder / "session.R", folder / "stderr", None
        self.script.write_text(R_SESSION, encoding="utf-8")

    def run(self, code, folder):
        if self.process is None:
            with self.log.open("w") as log:
                self.process = subprocess.Popen(
                    ["Rscript", self.script],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    encoding="utf-8",
                    env=os.environ | {"RETICULATE_PYTHON": sys.executable},
                )
        (folder / "example.R").write_text(code, encoding="utf-8")
        print(folder, file=self.process.stdin, flush=True)
        timer, printed = threading.Timer(300, self.process.kill), ""
        timer.start()
        try:
            for line in self.process.stdout:
                if line.strip() == DONE:
                    return printed
                printed += line
        finally:
            timer.cancel()
        self.close()
        pytest.fail(printed + self.log.read_text(encoding="utf-8")[-3000:])

    def close(self):
        process, self.process = self.process, None
        if process:
            process.communicate(timeout=60)


@pytest.fixture(scope="module")
def r_session(tmp_path_factory):
    session = RSession(tmp_path_factory.mktemp("r"))
    yield session
    session.close()


def text_of(page):
    return page.read_text(encoding="utf-8")


def marked(page):
    in_r = "```r\n" in text_of(page) or page.stem == "marking"
    marks = [pytest.mark.r] * in_r + [pytest.mark.torch] * (page.stem == "pytorch")
    return pytest.param(page, marks=marks, id=page.name)


def run_commands(code):
    printed = ""
    for words in (shlex.split(line, comments=True) for line in code.splitlines()):
        if words[:1] == ["noughts"]:  # make and pip are what CI itself runs
            result = CliRunner().invoke(app, words[1:], input="", catch_exceptions=False)
            assert result.exit_code == 0, (words, result.output)
            printed += result.stdout
    return printed


@pytest.mark.parametrize("page", [marked(page) for page in PAGES if BLOCK.search(text_of(page))])
def test_the_examples(page, r_session, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    namespace = {}
    for language, code, expected in BLOCK.findall(text_of(page)):
        if language == "python":
            exec(compile(code, page.name, "exec"), namespace)
            printed = capsys.readouterr().out
        elif language == "r":
            printed = r_session.run(code, tmp_path)
        else:
            printed = run_commands(code)
        if expected:
            assert printed.split() == expected.split(), printed


@pytest.mark.parametrize("page", [*PAGES, ROOT / "docs/tutorial.qmd"], ids=lambda page: page.name)
def test_the_python_can_be_pasted_at_the_console(page):
    """There a blank line ends a loop or a function, and nothing else does."""
    for code in re.findall(r"^```\{?python\}?\n(.*?)^```", text_of(page), re.S | re.M):
        typed = []
        for line in [*code.splitlines(), ""]:
            typed.append(line)
            if codeop.compile_command("\n".join(typed)):
                typed.clear()
        assert typed == []


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", text_of(file), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


def test_the_reference_names_everything_public():
    text = text_of(ROOT / "docs" / "reference.md")

    assert [name for name in nt.__all__ if f"`{name}`" not in text] == []

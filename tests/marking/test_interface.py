"""Arguments, names and the commands."""

import io

import pandas as pd
import pytest

import noughts as nt
from noughts import check, mark


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": {"sped": 1}}, "Did you mean 'speed'"),
        ({"weights": {"speed": -1}}, "The speed weight must be a number"),
        ({"weights": [1, 2, 3, 4]}, "must give numbers by name"),
        ({"weights": dict.fromkeys(["validity", "soundness", "strength", "speed"], 0)}, "is 0"),
        ({"limits": {"load": 0}}, "The load limit must be a number"),
        ({"game": nt.Game(4, 4, 4)}, "up to 12 cells"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"out": __file__}, "is a file"),
    ],
)
def test_bad_options_are_refused_before_anything_runs(write, tmp_path, options, message):
    file = write("runs.py", f"open({str(tmp_path / 'ran')!r}, 'w')")

    with pytest.raises(nt.NoughtsError, match=message):
        mark(file.parent, **options)
    assert not (tmp_path / "ran").exists()


def test_bad_paths_are_refused(write, tmp_path):
    notes = write("notes.txt", "")
    for call, message in [
        (lambda: mark(tmp_path / "nowhere"), "does not exist"),
        (lambda: mark(notes), "is a file, not a folder"),
        (lambda: mark(notes.parent), "holds no .py or .R file"),
        (lambda: check(notes), "Give a .py or .R file"),
        (lambda: check(write("bot.py", ""), out=tmp_path / "bot.py"), "must end in .html"),
    ]:
        with pytest.raises(nt.NoughtsError, match=message):
            call()


def test_a_missing_r_is_the_markers_problem_and_not_a_zero(write, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("R_HOME", raising=False)

    with pytest.raises(nt.NoughtsError, match="needs Rscript"):
        check(write("bot.R", ""))


@pytest.mark.r
def test_files_that_share_a_name_keep_their_endings(write):
    write("same.py", "")

    assert set(mark(write("Same.R", "").parent).grades["submission"]) == {"same.py", "Same.R"}


@pytest.mark.posix  # Windows allows no < in a file's name
def test_names_and_messages_stay_text(write, tmp_path):
    name = "=1+1 <i>{{7}} #é"
    file = write(f"{name}.py", r"raise ValueError('<script>\x1b[2J\ud800')")

    marks = mark(file.parent, out=tmp_path / "out")

    assert pd.read_csv(tmp_path / "out" / "grades.csv")["submission"][0] == f"'{name}"
    assert "\x1b" not in marks.feedback["text"][0]
    for page in ("report.html", f"feedback/{name}.html"):
        html = (tmp_path / "out" / page).read_text(encoding="utf-8")
        assert "&lt;i&gt;{{7}}" in html
        assert "&lt;script&gt;" in html
        assert "<script>" not in html


def test_the_commands_write_the_same_page(write, command, tmp_path):
    file = write("bot.py", "def move(board):\n    print('thinking')\n    return 9\n")
    options = ("--seed", 1, "--weights", "speed=0,strength=30")

    marking = command("mark", file.parent, "--format", "csv", *options, cwd=tmp_path)
    checking = command("check", file, "--out", tmp_path / "bot.html", *options)

    assert pd.read_csv(io.StringIO(marking.stdout))["status"].tolist() == ["illegal move"]
    assert checking.stdout.startswith("bot.py: 0.0 out of 100")
    page = tmp_path / "marks" / "feedback" / "bot.html"
    assert page.read_bytes() == (tmp_path / "bot.html").read_bytes()

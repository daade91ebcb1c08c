"""The marker's faults are never a student's."""

import json
import os
import re
import shutil
import signal
import sys
import time

import pandas as pd
import pytest

import noughts as nt
from noughts.base import progress
from noughts.base.processes.child import Child

TINY = nt.Game(2, 2, 2)
FIRST_FREE = "def move(board):\n    return board.tolist().index(0)\n"
NO_ROOM = "raise OSError(28, 'No space left on device')"


@pytest.mark.posix
def test_a_disk_with_no_room_stops_the_run(write, zipped, run, tmp_path):
    large = {"bot.py": FIRST_FREE + "#" * 200_000}
    write("copied/ann/bot.py", large["bot.py"])
    write("nested/ann.zip", "").write_bytes(zipped(large))
    write("download.zip", "").write_bytes(zipped(large))
    write("running/ann.py", "open('cache', 'wb').write(bytes(200_000))\n" + FIRST_FREE)
    # The system refuses to write past 100 kB of a file, much as it would on a full disk.
    code = """if True:
        import pathlib, resource, noughts as nt
        nt.evaluate("random", game=nt.Game(2, 2, 2))
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
        for source in pathlib.Path("class").iterdir():
            try:
                print(nt.mark(source, game=nt.Game(2, 2, 2)))
            except nt.NoughtsError as error:
                print(error)
    """

    lines = run(sys.executable, "-c", code, cwd=tmp_path).stdout.splitlines()

    assert ["the temporary folder is full" in line for line in lines] == [True] * 4


def test_one_who_met_a_full_disk_is_tried_again_or_stops_the_run(checked, tmp_path):
    once = f"import os\nif not os.path.exists('tried'):\n    open('tried', 'w'); {NO_ROOM}\n"

    assert checked("a.py", once + FIRST_FREE, game=TINY)[0]["status"] == "ok"
    with pytest.raises(nt.NoughtsError, match="b had no room"):
        checked("b.py", NO_ROOM, limits={"size": 1e6})


def test_no_error_is_blamed_on_a_student_while_the_disk_is_nearly_full(checked, monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=500_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)

    assert checked("a.py", FIRST_FREE, game=TINY)[0]["status"] == "ok"
    with pytest.raises(nt.NoughtsError, match=r"b failed with 0\.5 MB left"):
        checked("b.py", "raise OSError('error writing to connection')", game=TINY)


def test_one_who_fills_the_disk_takes_the_blame(checked):
    source = f"open('runs', 'a').write('#'); assert open('runs').read() == '#'\n{NO_ROOM}"

    _, text = checked(
        "log.py", f"open('log', 'wb').write(bytes(10**6))\n{source}", limits={"size": 0.1}
    )

    assert "No space left" in text
    assert "AssertionError" not in text


@pytest.mark.filterwarnings("ignore::noughts.base.errors.Note")
@pytest.mark.parametrize(
    ("ending", "source", "told"),
    [
        (".py", "import torchh", "need torchh, which is not installed"),
        (".py", "def best(board): pass", "do not define move. Check entry"),
        (".py", "def move(board): return board[0][0]", r"forfeit most of their games \(error\)"),
        (".java", "class Bot {}", "are in Java, which was not set up"),
    ],
)
def test_when_most_fail_alike_the_lecturer_is_told_and_nobody_is_ranked(
    write, tmp_path, ending, source, told
):
    for name in "abc":
        write(name + ending, source)
    folder = write("d.py", FIRST_FREE).parent

    with pytest.warns(UserWarning, match=f"Nobody is ranked, as 3 of the 4 submissions {told}"):
        marks = nt.mark(folder, out=tmp_path / "out", game=TINY)

    report = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert repr(marks).startswith("Nobody is ranked")
    assert report.index("Nobody is ranked") < report.index("median grade")
    assert "&lt;NA" not in report
    assert marks.grades["submission"].tolist() == list("abcd")
    assert pd.read_csv(tmp_path / "out" / "grades.csv")["rank"].isna().all()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_half_a_class_is_not_most_of_it(write):
    for name in ("a.java", "b.java", "c.java", "d.cpp", "e.ipynb"):
        write(name, "")

    with pytest.warns(UserWarning, match=r"d: It is in C\+\+, which was not set up"):
        marks = nt.mark(write("f/g.py", FIRST_FREE).parents[1], game=TINY)

    assert "are in Java" not in repr(marks)
    assert "4 of the 6 submissions hold nothing that can play" in repr(marks)


SPINS = "import time\nend = time.process_time() + 0.03\nwhile time.process_time() < end: pass"


@pytest.mark.parametrize(
    ("name", "source", "works"),
    [
        ("naps.py", "import time\ndef move(b): time.sleep(0.03); return list(b).index(0)", False),
        ("spins.py", f"def move(b): exec({SPINS!r}, {{}}); return list(b).index(0)", True),
        pytest.param(
            "naps.R",
            "move <- function(b) { Sys.sleep(0.03); which(b == 0)[1] }",
            False,
            marks=pytest.mark.r,
        ),
        pytest.param(
            "spins.R",
            "cpu <- function() sum(proc.time()[1:2])\n"
            "move <- function(b) { end <- cpu() + 0.03; while (cpu() < end) 0; which(b == 0)[1] }",
            True,
            marks=pytest.mark.r,
        ),
    ],
)
def test_speed_is_work_and_not_waiting(checked, name, source, works):
    row, text = checked(name, source, game=TINY)

    assert (row["seconds_per_move"] > 0.025) == works
    assert "of CPU time a move" in text


def test_a_process_that_it_keeps_running_does_not_hide_its_work(checked, monkeypatch):
    find = Child.find_descendants

    def find_late(child):
        time.sleep(0.5)  # as on a busy machine
        find(child)

    monkeypatch.setattr(Child, "find_descendants", find_late)
    source = """
        import subprocess, sys, time
        engine = subprocess.Popen([sys.executable, "-Sc", "import time; time.sleep(600)"])
        def move(board):
            time.sleep(0.03)
            return list(board).index(0)
    """

    assert checked("waits.py", source, game=TINY)[0]["seconds_per_move"] >= 0.03


def test_a_log_shows_progress(write, monkeypatch, capsys):
    monkeypatch.setattr(progress, "LOG_SECONDS", 0)

    nt.mark(write("ann.py", FIRST_FREE).parent, game=TINY)

    assert re.search(r"^Marking: 1 of 1 done after \d+ s$", capsys.readouterr().err, re.M)


def test_gradescope_has_a_result_before_the_submission_runs_and_its_own_limits(write, tmp_path):
    results, early, page = (tmp_path / name for name in ("r.json", "early.json", "page.html"))
    file = write("bot.py", f"import shutil; shutil.copy({str(results)!r}, {str(early)!r})")

    nt.check(file, gradescope=results, out=page, limits={"memory": 900})

    assert json.loads(early.read_bytes())["output"].startswith("This is not a grade")
    assert "Make it load" in json.loads(results.read_bytes())["output"]
    assert "200 s in all, 900 MB" in page.read_text("utf-8")


def test_gradescope_is_told_before_its_time_is_up(write, tmp_path, monkeypatch):
    monkeypatch.setattr("noughts.base.limits.GRADESCOPE_SPARE_SECONDS", 0)
    file = write("bot.py", "import time; time.sleep(600)")

    with pytest.raises(nt.NoughtsError, match="Raise its timeout"):
        nt.check(file, gradescope=tmp_path / "r.json", limits={"total": 0.2, "load": 600})

    assert "time was nearly up" in json.loads((tmp_path / "r.json").read_bytes())["output"]


@pytest.mark.posix
def test_a_closed_terminal_cleans_up(write, tmp_path):
    import pexpect

    file = write("ann.py", "import time; time.sleep(600)")
    arguments = ["-m", "noughts", "mark", str(file.parent), "--limits", "load=600"]
    environment = os.environ | {"TMPDIR": str(tmp_path), "TERM": "xterm"}
    terminal = pexpect.spawn(
        sys.executable,
        arguments,
        cwd=tmp_path,
        env=environment,
        timeout=300,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    )
    terminal.expect("Marking")
    assert list(tmp_path.glob("noughts-*"))

    terminal.ptyproc.fileobj.close()
    terminal.wait()

    assert terminal.signalstatus is None
    assert not list(tmp_path.glob("noughts-*"))

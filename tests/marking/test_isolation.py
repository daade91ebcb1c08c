"""Whatever a submission does, it harms nobody else and leaves nothing behind."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from noughts import Game, check, mark
from noughts.base.processes.child import Child

TINY = Game(2, 2, 2)
FIRST_FREE = "def move(board):\n    return board.tolist().index(0)\n"
# Starts a helper in its own process group, and a daemon that has left both group and parent.
SPAWNS = """
import os, subprocess, sys, time
helper = subprocess.Popen(["sleep", "600"]).pid
code = "import subprocess as s; print(s.Popen(['sleep', '600'], stdout=-3).pid)"
daemon = int(subprocess.check_output([sys.executable, "-c", code], start_new_session=True))
with open({record!r} + ".part", "w") as record:
    print(os.getpid(), helper, daemon, file=record)
os.rename({record!r} + ".part", {record!r})
"""


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def is_running(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.posix
def test_no_process_outlives_marking(checked, tmp_path):
    record = tmp_path / "pids"

    row, _ = checked("spawns.py", SPAWNS.format(record=str(record)) + "os._exit(3)")

    assert row["status"] == "crash on loading"
    assert eventually(lambda: not any(map(is_running, record.read_text().split())))


@pytest.mark.posix
@pytest.mark.parametrize("ending", [signal.SIGINT, getattr(signal, "SIGKILL", None)])
def test_no_submission_outlives_an_interrupted_marker(write, tmp_path, ending):
    record = tmp_path / "pids"
    file = write("waits.py", SPAWNS.format(record=str(record)) + "time.sleep(600)")
    code = (
        "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from noughts.api.marking import check; check(sys.argv[1], limits={'load': 600})"
    )
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", code, file], env=environment) as marker:
        started = eventually(record.exists)
        marker.send_signal(ending)
    assert started
    child, helper, daemon = record.read_text().split()
    if ending == signal.SIGKILL:  # only a living marker can look for daemons
        os.kill(int(daemon), signal.SIGKILL)
    else:
        assert not list(tmp_path.glob("noughts-*"))

    assert eventually(lambda: not any(map(is_running, (child, helper, daemon))))


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("loops.py", "def move(board):\n    while True: print('again')\n"),
        pytest.param("loops.R", "move <- function(board) repeat {}\n", marks=pytest.mark.r),
    ],
)
def test_an_endless_loop_is_stopped(checked, name, source):
    row, text = checked(name, source, limits={"move": 0.05})

    assert (row["status"], row["grade"]) == ("timeout", 0)
    assert "a loop that cannot end" in text


def test_hanging_on_one_board_costs_only_that_board(write):
    source = """
        import time
        def move(board):
            if board.tolist() == [1, 2, 0, 0, 0, 0, 0, 0, 1]:
                {}
            return board.tolist().index(0)
    """
    write("hangs.py", source.format("time.sleep(600)"))
    marks = mark(write("raises.py", source.format("1 / 0")).parent, limits={"move": 2})

    grades = marks.grades.set_index("submission").sort_index()
    assert grades["status"].tolist() == ["timeout", "error"]
    assert set(grades["method"]) == {"exact"}
    assert marks.seats["failed_boards"].tolist() == [0, 1, 0, 1]
    assert marks.seats["forfeit"].tolist() == pytest.approx([0, 1 / 63, 0, 1 / 63])
    assert marks.seats["win"][1] == marks.seats["win"][3]


@pytest.mark.posix
def test_a_crash_shows_the_submissions_own_line(checked):
    source = "import os, resource\nresource.setrlimit(resource.RLIMIT_CORE, (0, 0))\nos.abort()"

    row, text = checked("aborts.py", source)

    assert row["status"] == "crash on loading"
    assert 'File "aborts.py", line 3' in text
    assert "child.py" not in text


def test_memory_is_limited(checked):
    source = "import time\nhoard = b'x' * 400_000_000\ntime.sleep(600)"

    row, text = checked("hoards.py", source, limits={"memory": 200, "load": 120})

    assert row["status"] == "out of memory on loading"
    assert "more than 200 MB" in text


def test_memory_that_only_seems_too_large_at_one_look_is_no_fault(checked, monkeypatch):
    judge = Child._check_memory
    seen = []

    def too_large_at_first(child, memory):
        """A process that is starting can show its parent's memory."""
        seen.append(memory)
        judge(child, 10**12 if len(seen) == 1 else memory)

    monkeypatch.setattr(Child, "_check_memory", too_large_at_first)

    row, _ = checked("rests.py", "import time\ntime.sleep(0.5)\n" + FIRST_FREE, game=TINY)

    assert len(seen) > 1
    assert row["status"] == "ok"


def test_running_out_of_total_time_falls_back_to_games(checked):
    source = "import time\n" + FIRST_FREE.replace("return", "time.sleep(0.02); return")

    row, text = checked("slow.py", source, limits={"total": 2})

    assert (row["status"], row["method"], row["validity"]) == ("ok", "sampled", 20)
    assert "ran out of time" in text


def test_submissions_cannot_shadow_each_others_imports(write):
    write("colorsys.py", "raise SystemExit")
    folder = write("imports.py", "import colorsys\n" + FIRST_FREE).parent

    grades = mark(folder, game=TINY).grades

    assert grades["status"].tolist() == ["ok", "error on loading"]
    assert sorted(os.listdir(folder)) == ["colorsys.py", "imports.py"]


@pytest.mark.r
def test_r_may_clear_its_workspace_close_connections_and_use_windows_text(write, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    file = write("tidy.R", "")
    file.write_bytes(
        b"# caf\xe9\r\nrm(list = ls(globalenv()), envir = globalenv())\r\n"
        b"typed <- readLines(stdin())\r\nsend <<- NULL\r\n"
        b"move <- function(board) {\r\n  if (all(board == 0)) closeAllConnections()\r\n"
        b"  if (sum(board) < 2) which(board == 0)[1] else stop('far enough')\r\n}\r\n"
    )

    assert "Error: far enough" in repr(check(file))


@pytest.mark.r
def test_really_quitting_r_is_a_crash(checked):
    row, text = checked("quits.R", "base::quit(status = 3)\n")

    assert row["status"] == "crash on loading"
    assert "exit status 3" in text

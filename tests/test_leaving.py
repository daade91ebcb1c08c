"""SIGTERM and a full disk end the program with nothing left behind, and no traceback."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

pytestmark = pytest.mark.posix

COMMAND = "-m noughts simulate 1000000 --x mcts --jobs 2 --out games.csv".split()  # noqa: SIM905
SCRIPT = "import noughts as nt; nt.simulate(10**6, x='mcts', n_jobs=2, out='games.csv')"
TOURNAMENT = "import noughts as nt; nt.tournament(['mcts', 'random'], n_games=10**6, n_jobs=2)"


def terminated(arguments, folder, ready):
    """Send SIGTERM once `ready` likes the program's children, and check that they end with it."""
    program = subprocess.Popen(
        [sys.executable, *arguments],
        cwd=folder,
        env=os.environ | {"TMPDIR": str(folder)},
        stderr=subprocess.PIPE,
        text=True,
    )
    try:
        while not ready(children := psutil.Process(program.pid).children(recursive=True)):
            assert program.poll() is None, program.stderr.read()
            time.sleep(0.1)
        program.terminate()
        complaints = program.communicate(timeout=60)[1]
    finally:
        program.kill()
    alive = psutil.wait_procs(children, timeout=5)[1]

    assert not [child for child in alive if child.status() != psutil.STATUS_ZOMBIE]
    assert (program.returncode, complaints) == (128 + signal.SIGTERM, "")


def busy(children):
    return sum(child.cpu_times().user > 1 for child in children) >= 2


@pytest.mark.parametrize("arguments", [COMMAND, ["-c", SCRIPT], ["-c", TOURNAMENT]])
def test_sigterm_leaves_no_worker_and_no_part_file(arguments, tmp_path):
    terminated(arguments, tmp_path, busy)

    assert not list(tmp_path.iterdir())


def test_sigterm_removes_markings_folder(tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "class" / "ann.py").write_text("open('started', 'w')\nwhile True: pass\n")

    terminated(
        ["-m", "noughts", "mark", "class"], tmp_path, lambda _: any(tmp_path.glob("*/started"))
    )
    assert not list(tmp_path.glob("noughts-*"))


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("words", ["evaluate random", "simulate 50000 --format csv"])
def test_a_full_disk_gives_one_line(words):
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "noughts", *words.split()]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, timeout=300)

    assert (done.returncode, done.stderr) == (
        2,
        "Cannot write the output: No space left on device.\n",
    )

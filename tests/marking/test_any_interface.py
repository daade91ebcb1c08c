"""Submissions behind an adapter, programs that are built and run, and a course's own files."""

import sys
import sysconfig
import textwrap
import venv
from pathlib import Path

import numpy as np
import pytest

import noughts as nt
from noughts.base.errors import Note

TINY = nt.Game(2, 3, 2)
FIRST_FREE = "def move(board): return list(board).index(0)"
PLAYER = """
    class Player:
        def __init__(self, number):
            self.number = number

        def pick(self, board):
            assert self.number == 1 + sum(map(bool, board)) % 2
            return list(board).index(0)
"""
ADAPTER = "def start(program, player): return program.Player(player).pick"
C_BOT = r"""
    #include <stdio.h>
    #include "course.h"
    int main(void) {
        char line[4096];
        while (fgets(line, sizeof line, stdin)) printf("%d\n", first_free(line)), fflush(stdout);
    }
"""
C_HEADER = """
    static int first_free(char *at) {
        int cell = 0;
        for (; *at != '.'; at++) cell += *at != '/';
        return cell;
    }
"""
LINE_BOT = """
    import random, sys
    for line in sys.stdin:
        free = [at for at, mark in enumerate(line.split()[0].replace("/", "")) if mark == "."]
        print({answer})
"""
BRAIN = """
    import sys
    taken = set()
    for line in map(str.strip, sys.stdin):
        if line.startswith(("START", "RESTART")):
            taken.clear()
            print("OK")
        elif line[:1].isdigit() or line.startswith("TURN"):
            taken.add(tuple(map(int, line.split()[-1].split(",")[:2])))
        if line.startswith(("BEGIN", "TURN", "DONE")):
            x, y = min({(x, y) for x in range(9) for y in range(9)} - taken)
            taken.add((x, y))
            print(f"{x},{y}")
"""
RUN = [sys.executable, "-S", "bot.py"]


@pytest.fixture
def course(tmp_path):
    """Write one of the course's own files."""

    def course(name, source):
        file = tmp_path / "course" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(textwrap.dedent(source), encoding="utf-8")
        return file

    return course


@pytest.fixture(scope="module")
def first_free_wins():
    return nt.evaluate(lambda board: list(board).index(0), game=TINY)["win"].tolist()


def words(result):
    return " ".join(repr(result).split())


def test_an_adapter_finds_the_file_that_it_needs_and_gives_a_proof(write, course, first_free_wins):
    write("ann/gui.py", "import solution")
    folder = write("ann/solution.py", PLAYER).parent

    result = nt.check(folder, adapter=course("course.py", ADAPTER), game=TINY)

    assert result.grades.loc[0, ["file", "method"]].tolist() == ["solution.py", "exact"]
    assert result.seats["win"].tolist() == pytest.approx(first_free_wins)


@pytest.mark.r
def test_an_adapter_in_r_plays_r_and_says_so_to_python(write, course, first_free_wins):
    write("ann.R", "player_for <- function(seat) function(board) which(board == 0)[1]")
    folder = write("bob.py", PLAYER).parent
    adapter = course("course.R", "start <- function(program, player) program$player_for(player)")

    marks = nt.mark(folder, adapter=adapter, game=TINY)

    assert marks.seats["win"].tolist() == pytest.approx(first_free_wins)
    assert "It is in Python, and the course takes R." in marks.feedback["text"][1]


def test_a_kaggle_file_is_run_afresh_for_each_game(write):
    source = """
        turns = []
        def agent(observation, configuration):
            turns.append(1)
            assert len(turns) <= 3
            return observation.board.index(0)
    """
    game = nt.Game(1, 6, 3, gravity=True)

    assert (
        nt.check(write("main.py", source), convention="connectx", game=game).grades["status"][0]
        == "ok"
    )


@pytest.mark.compilers
def test_programs_are_built_with_the_course_s_files_from_its_settings(
    write, course, zipped, first_free_wins
):
    course("starter/course.h", C_HEADER)
    course("starter/bot.c", "#error This is the stub.")
    settings = course(
        "course.toml",
        """
        entry = "bot.c"
        build = "gcc -c *.c && gcc -o bot bot.o"
        command = "./bot"
        files = "starter"
        exact = true
        game = { rows = 2, cols = 3, k = 2 }
        """,
    )
    folder = write("ann.c", C_BOT).parent
    write("bob/bot.c", C_BOT.replace("first_free(line)", "frist"))
    write("dee/notes.txt", "")
    members = {"work/bot.c": C_BOT, "work/course.h": "#error Edited."}
    (folder / "cy.zip").write_bytes(zipped(members))

    with pytest.warns(Note, match="cy: The course's own copy took the place of course.h"):
        marks = nt.mark(folder, settings=settings)

    grades = marks.grades.set_index("submission")
    statuses = {"ann": "ok", "cy": "ok", "bob": "failed build", "dee": "nothing to mark"}
    assert grades["status"].to_dict() == statuses
    assert grades.loc["ann", ["language", "method"]].tolist() == ["C", "exact"]
    assert marks.seats["win"].tolist() == pytest.approx(2 * first_free_wins)
    told = marks.feedback.set_index("submission")["text"]["bob"]
    assert "bot.c:" in told
    assert "frist" in told


def test_a_program_is_sampled_unless_it_is_declared_exact_and_keeps_to_that(write):
    options = {"command": RUN, "game": TINY, "n_games": 10, "seed": 1}
    steady = write("ann/bot.py", LINE_BOT.format(answer="free[0]")).parent
    fickle = write("bob/bot.py", LINE_BOT.format(answer="free[turn % len(free)]")).parent
    source = (
        (fickle / "bot.py")
        .read_text()
        .replace("line in sys.stdin", "turn, line in enumerate(sys.stdin)")
    )
    (fickle / "bot.py").write_text(source)

    assert "It is a program, whose insides cannot be seen" in words(nt.check(steady, **options))
    assert nt.check(steady, exact=True, **options).grades["method"][0] == "exact"
    assert nt.check(fickle, exact=True, **options).grades["method"][0] == "sampled"


@pytest.mark.parametrize(
    ("answer", "status", "told"),
    [
        ("1 / 0", "crash", "ZeroDivisionError"),
        ("'hello'", "error", "'hello' is not a move"),
        ("99", "illegal move", "returned 99"),
    ],
)
def test_a_program_s_failure_forfeits_and_is_explained(write, answer, status, told):
    file = write("bot.py", LINE_BOT.format(answer=answer))

    result = nt.check(file, command=RUN, game=TINY, n_games=2)

    assert result.grades.loc[0, ["status", "grade"]].tolist() == [status, 0]
    assert told in words(result)


def test_a_gomocup_brain_is_quizzed_and_plays_from_openings(write):
    options = {"game": nt.Game(9, 9, 5), "n_games": 2, "n_positions": 20, "seed": 1}
    function = "def move(board): return min(range(81), key=lambda c: (board[c], c % 9, c))"
    options |= {"opponents": ["random", "one_step"]}

    brain = nt.check(write("bot.py", BRAIN), command=RUN, protocol="gomocup", **options)

    same = nt.check(write("same.py", function), **options)
    columns = ["status", "validity", "mistake_rate", "matches"]
    assert brain.grades[columns].equals(same.grades[columns])


def test_a_build_that_never_ends_is_stopped(write):
    build = [sys.executable, "-S", "-c", "while True: print('compiling')"]

    result = nt.check(write("bot.py", FIRST_FREE), build=build, limits={"build": 0.2}, game=TINY)

    assert "still running after 0.2 s" in words(result)


def test_a_course_s_interpreter_needs_numpy_and_no_noughts(write, tmp_path, first_free_wins):
    venv.create(tmp_path / "env", symlinks=sys.platform != "win32")
    places = sysconfig.get_paths("venv", vars=dict.fromkeys(["base", "platbase"], tmp_path / "env"))
    python, libraries = Path(places["scripts"], "python"), Path(places["purelib"])
    source = "import importlib.util, only_here\nassert not importlib.util.find_spec('noughts')\n"
    file = write("bot.py", source + FIRST_FREE)
    with pytest.raises(nt.NoughtsError, match="needs NumPy"):
        nt.check(file, python=python, game=TINY)
    (libraries / "only_here.py").write_text("")
    ours = str(Path(np.__file__).parents[1])
    lend = f"import sys; sys.path.append({ours!r}); import numpy; sys.path.pop()"
    (libraries / "numpy.pth").write_text(lend)

    result = nt.check(file, python=python, game=TINY)

    assert result.grades.loc[0, ["status", "method"]].tolist() == ["ok", "exact"]
    assert result.seats["win"].tolist() == pytest.approx(first_free_wins)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"adapter": lambda program, player: 0}, "must be a .py or .R file"),
        ({"adapter": __file__}, "must define start"),
        ({"adapter": __file__, "command": RUN}, "command or adapter, not both"),
        ({"command": "no-such-java Bot"}, r"not installed .* write \./no-such-java"),
        ({"command": RUN, "entry": "bot.py:move"}, "names only the student's file"),
        ({"command": RUN, "entry": "../bot.py"}, "within each submission"),
        ({"command": RUN, "convention": "cs50"}, "is a program"),
        ({"command": RUN, "protocol": "gomocup", "game": TINY}, "five in a row"),
        ({"protocol": "gomocup"}, "Give the command"),
        ({"build": "cd src && make"}, "no shell"),
        ({"files": "no-such-folder"}, "no-such-folder"),
        ({"python": "no-such-python"}, "must be an interpreter"),
    ],
)
def test_a_slip_in_the_interface_is_refused_before_anyone_is_run(write, options, message):
    with pytest.raises(nt.NoughtsError, match=message):
        nt.check(write("bot.py", FIRST_FREE), **options)

"""What it costs to ask a program, beside a bare round trip on a pipe: one run, one core, warm.

    python tests/benchmarks/programs.py

The program is the example in C, which does next to nothing, so what is timed is the asking. The
bare round trip writes a ready line and reads the reply, with no time limit and no checks. Times are
the CPU time of both processes, which on one idle core is also the time that passes.
"""

from peers import Job, duration, print_longer, print_row, seconds  # isort: skip (it pins the process first)

import resource
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

import noughts as nt
from noughts.agents.programs.lines import Lines

EXAMPLES = Path(__file__).parents[2] / "examples" / "programs"
BOARD = "XO./.X./..."
LINE = f"{BOARD} O b2 b1 a1\n".encode()
CALLS = 30_000
GAMES = 150


def cpu_time():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def bare(bot):
    def ask():
        with subprocess.Popen(bot, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            for _ in range(CALLS):
                process.stdin.write(LINE)
                process.stdin.flush()
                process.stdout.readline()

    return Job(ask, CALLS)


def one_by_one(bot):
    """A call words its line, waits under the time limit, and parses and checks what is printed."""
    game = nt.Game()
    board = game.board(BOARD)

    def ask():
        protocol = Lines(nt.program(bot))
        for _ in range(CALLS):
            protocol.move(board, (4, 1, 0), game)
        protocol.stop()

    return Job(ask, CALLS)


def board_by_board(bot):
    player = nt.agent(nt.program(bot), exact=True)
    boards = np.tile(nt.Game().board(BOARD), (CALLS, 1))
    return Job(lambda: player.policy(boards), CALLS)


def in_games(source):
    def play():
        return nt.simulate(GAMES, x=source, seed=1).moves

    return Job(play, np.count_nonzero(play()[:, ::2] >= 0))


def last_free(board, moves):
    return max(set(range(len(board))) - set(moves))


def calls(folder):
    bot = folder / "bot"
    subprocess.run(["gcc", "-O2", "-o", bot, EXAMPLES / "bot.c"], check=True)
    jobs = bare(bot), one_by_one(bot), board_by_board(bot)
    trip, call, whole = seconds(*jobs, runs=5, clock=cpu_time)
    peer = "A bare round trip on a pipe"
    print_longer("A call to a program", peer, trip, call)
    print_longer("The same in `policy()`, from a board to its probabilities", peer, trip, whole)
    jobs = in_games(nt.agent(last_free, exact=False)), in_games(nt.program(bot))
    times = seconds(*jobs, runs=3, clock=cpu_time)
    print_longer(
        "A program's move in a sampled game", "A Python function that takes `moves`", *times
    )


def audit_in_java(folder):
    subprocess.run(["javac", "-d", folder, EXAMPLES / "Bot.java"], check=True)
    player = nt.agent(nt.program("java Bot", cwd=folder), exact=True)
    (taken,) = seconds(Job(lambda: nt.audit(player)), runs=3, clock=cpu_time)
    print_row("Audit the example in Java, with its start", "", "", duration(taken), "")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        calls(Path(name))
        audit_in_java(Path(name))

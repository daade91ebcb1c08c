"""Mark Connect Four agents of rising strength: `python tests/benchmarks/connect_four_class.py`.

It prints each one's grade, and our own CPU time: that of the marker and of the child's process,
less the time inside the student's function. Give numbers for other seeds. Each seed
draws other openings for the matches.
"""

import os
import sys
import tempfile
from pathlib import Path

import noughts as nt

HEADER = """
import os, random, time
FREE = lambda board: [c for c in (3, 2, 4, 1, 5, 0, 6) if not board[c]]
"""
RANDOM = "def choose(board, player): return random.choice(FREE(board))"
STACKER = "def choose(board, player): return FREE(board)[0]"
ALPHA_BETA = """
STEPS = (1, 6, 7, 8)  # a column takes seven bits, from its foot
BOARD = sum(63 << 7 * c for c in range(7))
CENTRE = 63 << 21

def has_four(marks):
    return any((pairs := marks & marks >> step) & pairs >> 2 * step for step in STEPS)

def windows(own, other):
    room, total = BOARD & ~other, 3 * (own & CENTRE).bit_count()
    for step in STEPS:
        a, b, c, d = own, own >> step, own >> 2 * step, own >> 3 * step
        free = room & room >> step & room >> 2 * step & room >> 3 * step
        two = a & b | c & d | (a | b) & (c | d)
        three = a & b & (c | d) | c & d & (a | b)
        total += 2 * (two & free).bit_count() + 3 * (three & free).bit_count()
    return total

def search(own, other, depth, alpha, beta):
    if has_four(other):
        return -1000 - depth, None
    if depth == 0 or own | other == BOARD:
        return (windows(own, other) - windows(other, own)) * (depth == 0), None
    best = None
    for column in (3, 2, 4, 1, 5, 0, 6):
        if cell := ((own | other) + (1 << 7 * column)) & 63 << 7 * column:
            score = -search(other, own | cell, depth - 1, -beta, -alpha)[0]
            if score > alpha:
                alpha, best = score, column
            if alpha >= beta:
                break
    return alpha, best

def choose(board, player):
    marks = [0, 0, 0]
    for cell, mark in enumerate(board.tolist()):
        marks[mark] |= 1 << 7 * (cell % 7) + 5 - cell // 7
    return search(marks[player], marks[3 - player], DEPTH, -9999, 9999)[1]
"""
# It only adds to its own board, so it cannot answer about a position from another game.
FOLLOWER = """
search_on = choose

def choose(board, player):
    global kept
    if (board > 0).sum() < 2:
        kept = 0 * board
    kept = kept + board * (kept == 0)
    return search_on(kept, player)
"""
TIMED = """
LOG = os.open({log!r}, os.O_WRONLY | os.O_APPEND | os.O_CREAT)

def move(board, player):
    began = time.process_time()
    column = choose(board, player)
    os.write(LOG, b"%f " % (time.process_time() - began))
    return column
"""
STUDENTS = {
    "random": RANDOM,
    "stacker": STACKER,
    **{f"depth {depth}": f"DEPTH = {depth}\n{ALPHA_BETA}" for depth in (2, 4, 6)},
    "depth 4, keeping its own board": f"DEPTH = 4\n{ALPHA_BETA}{FOLLOWER}",
}


def mark_all(seed):
    options = {"game": "connect_four", "convention": {"answer": "column"}, "seed": seed}
    with tempfile.TemporaryDirectory() as folder:
        file, log = Path(folder, "bot.py"), Path(folder).with_suffix(".log")
        for number, (name, source) in enumerate([("warming up", STACKER), *STUDENTS.items()]):
            file.write_text(HEADER + source + TIMED.format(log=str(log)))
            began = sum(os.times()[:4])
            row = nt.check(file, **options).grades.iloc[0]
            calls = list(map(float, log.read_text().split()))
            ours = sum(os.times()[:4]) - began - sum(calls)
            log.unlink()
            if number:
                print(
                    f"Seed {seed}, {name}: {row.grade} ({row.grade_low} to {row.grade_high}), "
                    f"tactics {row.tactics}, matches {row.matches}, speed {row.speed}; "
                    f"{len(calls)} calls in {sum(calls):.1f} s; our own CPU time {ours:.1f} s",
                    flush=True,
                )


if __name__ == "__main__":
    for text in sys.argv[1:] or ["1"]:
        mark_all(int(text))

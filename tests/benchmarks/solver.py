"""The solver and the walk, beside OpenSpiel, BitBully and plain Python. `make bench` runs it."""

import runpy
from functools import cache, partial
from pathlib import Path

import numpy as np
from peers import (
    Job,
    duration,
    peak_megabytes,
    print_longer,
    print_memory,
    print_row,
    print_rows,
    python,
    seconds,
)

import noughts as nt
from noughts.game.geometry import lines_of
from noughts.game.positions import graph_of
from noughts.game.rules import CONNECT_FOUR, checked_boards
from noughts.game.solver import Solver, solver_of

AGENTS = Path(__file__).with_name("rule_agents.py")
PONS = Path(__file__).parents[3] / "shared" / "input" / "public" / "pons"
PONS_SETS = ["L3_R1", "L2_R1", "L2_R2", "L1_R1", "L1_R2", "L1_R3"]


def cold(*boards, **options):
    """Solve with an empty table."""
    solver_of.cache_clear()
    return nt.solve(*boards, **options)


def values():
    import pyspiel
    from open_spiel.python.algorithms import minimax

    theirs = Job(lambda: minimax.alpha_beta_search(pyspiel.load_game("mnk(m=4,n=4,k=3)")))
    ours = Job(lambda: cold(game=nt.Game(4, 4, 3)))
    yield "The value of 4×4, k=3", "OpenSpiel alpha-beta", seconds(theirs, ours, runs=3)


def larger_boards():
    """Time what no peer here can solve."""
    works = {
        "Enumerate and solve 4×4, k=4": lambda: graph_of.__wrapped__(nt.Game(4, 4, 4)),
        "The value of 5×5, k=4": lambda: cold(game=nt.Game(5, 5, 4)),
        "The value of 5×6, k=4": lambda: cold(game=nt.Game(5, 6, 4)),
        "The value of 6×6, k=4": lambda: cold(game=nt.Game(6, 6, 4)),
        "Every first move on 5×5, k=4": lambda: cold(game=nt.Game(5, 5, 4), each_move=True),
    }
    times = seconds(*map(Job, works.values()), runs=3)
    for work, taken in zip(works, times, strict=True):
        print_row(work, "", "", duration(taken), "")


def connect_four(count=1000):
    """Positions from games in which neither side misses a win or a block. Both must agree."""
    import bitbully

    moves = nt.simulate(3 * count, x="one_step", o="one_step", game=CONNECT_FOUR, seed=1).moves
    plies = 14 + np.arange(len(moves)) % 7
    openings = [row[:ply] for row, ply in zip(moves, plies, strict=True) if row[ply + 1] >= 0]
    boards = np.zeros((count, CONNECT_FOUR.cells), np.int8)
    for board, opening in zip(boards, openings, strict=False):
        board[opening] = 1 + np.arange(len(opening)) % 2
    positions = [bitbully.Board((opening % 7).tolist()) for opening in openings[:count]]
    results = []

    def theirs():
        engine = bitbully.BitBully(opening_book=None)
        results.append([("draw", "win", "loss")[np.sign(engine.mtdf(one))] for one in positions])

    def ours():
        results.append(cold(boards, game=CONNECT_FOUR)["result"].tolist())

    times = seconds(Job(theirs, count), Job(ours, count), runs=1)
    assert all(one == results[0] for one in results)
    work = "A Connect Four position with 14 to 20 marks"
    yield work, "BitBully, no book; it also finds the distance", times


def pons_set(name):
    """Time and check the scores, BitBully's and ours, and then the results alone."""
    import bitbully

    words = (PONS / f"Test_{name}").read_text(encoding="utf-8").split()
    moves, scores = words[::2], np.array(words[1::2], int)
    boards = checked_boards(CONNECT_FOUR, moves)
    positions = [bitbully.Board([int(digit) - 1 for digit in one]) for one in moves]
    engine = bitbully.BitBully(opening_book="12-ply-dist")

    def theirs(search, top):
        found = [search(one) for one in positions]
        assert np.array_equal(np.clip(found, -top, top), scores.clip(-top, top))

    def ours(top):
        found = Solver(CONNECT_FOUR).scores(boards, 10**9, -top, top)[0]
        assert np.array_equal(found, scores.clip(-top, top))

    jobs = []
    for search, top in ((engine.mtdf, 21), (partial(engine.negamax, alpha=-1, beta=1), 1)):
        calls = engine.reset_transposition_table, partial(theirs, search, top), partial(ours, top)
        jobs += [Job(call, len(moves)) for call in calls]
    times = seconds(*jobs, runs=1)
    return times[1:3], times[4:6]  # emptying BitBully's table is not counted, though ours is


def pons():
    if not PONS.is_dir():
        return
    peer, results = "BitBully with the same book", []
    for name in PONS_SETS:
        scores, alone = pons_set(name)
        results.append(alone)
        yield f"The score of a position in Pons's set {name}", peer, scores
    yield "Its result alone, over the six sets", peer, np.mean(results, axis=0).tolist()


def start_up():
    baseline = "evaluate perfect"
    texts = ["solve --game connect_four", "quiz one_step --game connect_four"]
    commands = [partial(python, "-m", "noughts", *text.split()) for text in (baseline, *texts)]
    peer, *times = seconds(*map(Job, commands))
    for text, ours in zip(texts, times, strict=True):
        print_longer(f"`noughts {text}`", f"`noughts {baseline}`", peer, ours)


def plain_walk(game):
    """The chances of a draw, an X win and an O win for `lowest` as X, written plainly."""
    lines = lines_of(game).tolist()
    through = [[line for line in lines if cell in line] for cell in range(game.cells)]

    def wins(board, cell, mark):
        return any(all(at == cell or board[at] == mark for at in line) for line in through[cell])

    @cache
    def chances(board, mark):
        free = [cell for cell in range(game.cells) if not board[cell]]
        if not free:
            return 1, 0, 0
        if mark == 1:
            urgent = (cell for side in (1, 2) for cell in free if wins(board, cell, side))
            free = [next(urgent, free[0])]
        results = [
            (0, mark == 1, mark == 2)
            if wins(board, cell, mark)
            else chances((*board[:cell], mark, *board[cell + 1 :]), 3 - mark)
            for cell in free
        ]
        return tuple(sum(column) / len(free) for column in zip(*results, strict=True))

    return chances((0,) * game.cells, 1)


def walking():
    from noughts.analysis.examination import examine
    from noughts.analysis.trial import Trial

    game, lowest = nt.Game(4, 5, 4), nt.agent(runpy.run_path(AGENTS)["Lowest"](), exact=True)
    random = nt.agent("random")
    ours = Job(
        lambda: examine(lowest, 1, Trial(game, None, 0, budget=10**7), random).outcome.shares
    )
    found = []
    times = seconds(Job(lambda: found.append(plain_walk(game))), ours, runs=3)
    assert np.allclose(found[0], ours.call(), atol=1e-12)
    yield "Exact rates of a compiled agent as X on 4×5", "A memoised Python walk", times


def memory():
    lines = f"__import__('runpy').run_path({str(AGENTS)!r})['Lines']()"
    four = f"nt.audit({lines}, game=nt.Game(4, 4, 4))"
    five = (
        f"o = nt.evaluate({lines}, game=nt.Game(5, 5, 4), budget=6_428_411).iloc[1]; "
        "assert (o.method, round(o.win, 8), round(o.loss, 8)) == ('exact', 0.99990893, 0.00000165)"
    )
    print_memory("audit `lines` on 4×4", peak_megabytes(four))
    print_memory("exact rates of `lines` on 5×5, k=4", peak_megabytes(five))


if __name__ == "__main__":
    print_rows(values, connect_four, pons, walking)
    larger_boards()
    start_up()
    memory()

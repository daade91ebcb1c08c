"""Recognising the usual slips from how a submission behaves."""

import re
from collections.abc import Iterator

import numpy as np

from noughts.agents.foreign.answers import flattened
from noughts.agents.foreign.conventions import FIRST_CELL
from noughts.analysis.mistakes import move_costs
from noughts.base.compiled import Array
from noughts.game.boards import legal_cells, winning_moves
from noughts.game.rules import Game
from noughts.marking.findings import Findings, SeatFindings

# A pattern in a fault's kind and message, and what it usually means.
_SYMPTOMS = {
    r"^timeout on loading": (
        "Loading runs everything outside your functions. Take out any game loop, test or long "
        "training run, and leave only definitions."
    ),
    r"^timeout:": (
        "Look for a loop that cannot end, such as one that waits for a cell that is taken. If it "
        "is a search, remember the positions that it has already scored."
    ),
    r"SystemExit|quit\(\) was called|exit status": (
        "Do not end the program with exit() or quit(). Return a move from move()."
    ),
    r"ModuleNotFoundError|there is no package called": (
        "That library is not installed here. Your file is run alone, so it cannot import another "
        "file of yours either."
    ),
    r"FileNotFoundError|cannot open (the connection|file)": (
        "Your file is run alone in an empty folder. Put any data that it needs inside it."
    ),
    r"EOFError|waits for the keyboard": (
        "Nobody types while your file is marked, so it cannot read input. Use the board that "
        "move() is given."
    ),
    r"must define move": "The function must be called move, in lower case, at the top level.",
    r"has no attribute '(index|count)'": (
        "The board is a NumPy array. Use list(board) to get a list's methods."
    ),
    r"returned (None|NULL) on": (
        "On some boards move() returns nothing. Return the cell instead of printing it, and make "
        "sure that every path through the function ends in a move."
    ),
    r"^out of memory": "Look for a list or a table that grows without end.",
}


def hints(findings: Findings, game: Game) -> list[str]:
    """Give the likely causes of what went wrong."""
    if findings.load_fault is not None:
        told = {f"{findings.status}: {findings.load_fault.message}"}
    else:
        told = {f"{fault.kind}: {fault.message}" for _, fault in findings.faults}
    found = [hint for sign, hint in _SYMPTOMS.items() if any(re.search(sign, one) for one in told)]
    if not findings.seats:
        return found
    slips = list(_wrong_cells(findings, game)) or list(_only_as_x(findings, game))
    return [*slips, *found, *_seeds(findings)]


def _wrong_cells(findings: Findings, game: Game) -> Iterator[str]:
    if not any(fault.kind == "illegal move" for _, fault in findings.faults):
        return
    first, language = FIRST_CELL[findings.language], findings.language
    numbering = f"In {language} the cells are {first} to {game.cells - 1 + first}, row by row."
    answers = [
        (np.frombuffer(key, np.int8), cells)
        for key, reply in findings.replies.items()
        if (cells := np.asarray(flattened(reply.answer))).dtype.kind in "if" and len(cells)
    ]
    if not answers:
        return
    uses_sample = language == "R" and re.search(r"\bsample\s*\(", findings.source)
    if all(_are_legal(board, cells - (1 - first), game) for board, cells in answers):
        fix = "Add 1 to" if first else "Subtract 1 from"
        yield f"Your answers count from {1 - first}. {numbering} {fix} the cell that you return."
    elif game.gravity and all(cells.max() < game.cols + first for _, cells in answers):
        yield f"Your answers look like columns. Return its letter, or a cell. {numbering}"
    elif all(len(cells) == 2 and cells.max() <= max(game.rows, game.cols) for _, cells in answers):
        yield f"Your answers look like a row and a column. Return one number. {numbering}"
    elif uses_sample and all(
        cells.max() <= _last_legal(board, game) + 1 for board, cells in answers
    ):
        yield (
            "When x is a single number, R's sample(x, 1) draws from 1:x, so with one cell left to "
            "choose it can pick a taken one. Write x[sample.int(length(x), 1)] instead."
        )


def _are_legal(board: Array, cells: Array, game: Game) -> bool:
    return set(cells.tolist()) <= set(np.flatnonzero(legal_cells(board, game)).tolist())


def _last_legal(board: Array, game: Game) -> int:
    return int(np.flatnonzero(legal_cells(board, game))[-1])


def _only_as_x(findings: Findings, game: Game) -> Iterator[str]:
    x, o = findings.seats
    fails_as_o = not x.faults and o.legal.shares[0] == 0
    if fails_as_o or (_wins_missed(x, game) == 0 and _wins_missed(o, game) > 0.1):
        yield (
            "It seems to play only as X. It also has to play O: take the second argument of "
            "move(board, player), which is 1 for X and 2 for O, and use it for your own mark."
        )


def _wins_missed(seat: SeatFindings, game: Game) -> float:
    """Give the share of its chances to win at once that it gives away, or NaN if it has none."""
    players = np.full(len(seat.boards), seat.seat, np.int8)
    chances = winning_moves(seat.boards, players, game).any(axis=1)
    missed = (seat.policy * move_costs(seat.boards, game)).any(axis=1)
    return float(missed[chances].mean()) if chances.any() else np.nan


def _seeds(findings: Findings) -> Iterator[str]:
    # An indented call is inside a function. One at the top level is harmless.
    reseeds = re.search(r"^[ \t]+[\w.]*\bseed\s*\(", findings.source, re.MULTILINE)
    if reseeds and findings.method == "sampled":
        yield (
            "Setting the seed inside move() gives it the same random numbers on every turn. It has "
            "no effect on your opponent."
        )

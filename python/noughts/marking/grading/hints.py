"""Recognising the usual slips from how a submission behaves."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from noughts.agents.foreign.answers import flattened
from noughts.base.compiled import Array
from noughts.bridges.r.players import sample_hint
from noughts.game.boards import legal_cells
from noughts.game.rules import Game
from noughts.marking.collecting.programs import SAVED, SCRIPTS
from noughts.marking.running.evidence import Evidence

# A pattern in a fault's kind and message, and what it usually means.
_SYMPTOMS = {
    r"^timeout on loading": (
        "Loading runs everything outside your functions. Take out any game loop, test or long "
        "training run, and leave only definitions. Hand in what you trained as a file beside them."
    ),
    r"^timeout:": (
        "Look for a loop that cannot end, such as one that waits for a cell that is taken. If it "
        "is a search, remember the positions that it has already scored."
    ),
    r"SystemExit|quit\(\) was called|exit status": (
        "Do not end the program with exit() or quit(). Return a move from your function."
    ),
    r"ModuleNotFoundError|there is no package called": (
        "That library is not installed here. If it is a file of your own, hand that in too."
    ),
    r"FileNotFoundError|cannot open (the connection|file)": (
        "Hand in every file that your code reads, and give its path from your code's own folder."
    ),
    r"EOFError|waits for the keyboard": (
        "Nobody types while your file is marked, so it cannot read input. Use the board that "
        "your function is given."
    ),
    r"must define move\b.*initial_state.*minimax": (
        'This looks like a solution for CS50, which is marked with entry="minimax" and '
        'convention="cs50".'
    ),
    r"must define move\b": "The function must be called move, in lower case, at the top level.",
    r"no entry for it": "Your table needs an entry for every board that its own moves can lead to.",
    r"ndarray' object has no attribute '(index|count)'": (
        "The board is a NumPy array. Use list(board) to get a list's methods."
    ),
    r"returned (None|NULL) on": (
        "On some boards your function returns nothing. Return the move instead of printing it, "
        "and make sure that every path through the function ends in a move."
    ),
    r"^out of memory": "Look for a list or a table that grows without end.",
}


class Cause(NamedTuple):
    """A hint that explains why it fails or, if not that, why it plays badly."""

    hint: str
    is_of_a_fault: bool


def hints(evidence: Evidence, game: Game) -> list[str]:
    """Give the likely causes of what went wrong, and then any other advice."""
    others = _seeds(evidence) if evidence.convention else ()
    return [*(cause.hint for cause in _causes(evidence, game)), *others]


def known_cause(evidence: Evidence, game: Game) -> Cause | None:
    """Give the cause that explains most, if any is known."""
    return next(_causes(evidence, game), None)


def _causes(evidence: Evidence, game: Game) -> Iterator[Cause]:
    if evidence.convention is not None:
        wrong = [Cause(hint, True) for hint in _wrong_cells(evidence, game)]
        fails_as_o = bool(evidence.seats[1].faults) and not evidence.seats[0].faults
        yield from wrong or (Cause(hint, fails_as_o) for hint in _only_as_x(evidence))
    if evidence.load_fault is not None:
        told = [f"{evidence.status}: {evidence.load_fault.message}"]
    else:
        told = [f"{fault.kind}: {fault.message}" for _, fault in evidence.faults]
    if evidence.submission.program.language not in (None, *SCRIPTS.values(), SAVED):
        return  # the symptoms are those of Python and R
    signs = (sign for one in dict.fromkeys(told) for sign in _SYMPTOMS if re.search(sign, one))
    yield from (Cause(_SYMPTOMS[sign], True) for sign in dict.fromkeys(signs))


def _wrong_cells(evidence: Evidence, game: Game) -> Iterator[str]:
    convention = evidence.convention
    program = evidence.submission.program
    illegal = any(fault.kind == "illegal move" for _, fault in evidence.faults)
    if not (illegal and convention and convention.answer == "cell" and convention.pick is None):
        return
    first = convention.first_cell
    numbering = f"The cells are {first} to {game.cells - 1 + first}."
    answers = [
        (np.frombuffer(key, np.int8), cells)
        for key, answer in evidence.answers.items()
        if len(cells := np.array([one for one in flattened(answer) if type(one) in (int, float)]))
    ]
    if not answers:
        return
    uses_sample = program.language == "R" and re.search(r"\bsample\s*\(", program.source)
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
        yield f"With one cell left to choose, it can pick a taken one. {sample_hint('x')}"


def _are_legal(board: Array, cells: Array, game: Game) -> bool:
    return set(cells.tolist()) <= set(np.flatnonzero(legal_cells(board, game)).tolist())


def _last_legal(board: Array, game: Game) -> int:
    return int(np.flatnonzero(legal_cells(board, game))[-1])


def _only_as_x(evidence: Evidence) -> Iterator[str]:
    x, o = evidence.seats
    fails_as_o = not x.faults and o.legal.shares[0] == 0
    if fails_as_o or (x.wins_missed == 0 and o.wins_missed > 0.1):
        yield (
            "It seems to play only as X. It also has to play O: work out whose turn it is from "
            "the board, or take a second argument, which is your own mark."
        )


def _seeds(evidence: Evidence) -> Iterator[str]:
    # An indented call is inside a function. One at the top level is harmless.
    source = evidence.submission.program.source
    reseeds = re.search(r"^[ \t]+[\w.]*\bseed\s*\(", source, re.MULTILINE)
    if reseeds and evidence.method == "sampled":
        yield (
            "Setting the seed inside your function gives it the same random numbers on every "
            "turn. It has no effect on your opponent."
        )

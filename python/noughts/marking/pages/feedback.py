"""What one student is told. The page, the terminal and Gradescope all show this."""

import os
from typing import Any

import numpy as np
import pandas as pd

from noughts.agents.foreign.conventions import Convention, default_for
from noughts.game.rules import Game
from noughts.game.symmetry import canonical
from noughts.marking.grading.changes import Change, changes
from noughts.marking.grading.grades import Graded
from noughts.marking.grading.hints import hints
from noughts.marking.pages import contests, wording
from noughts.marking.pages.faults import faults
from noughts.marking.pages.losses import loss
from noughts.marking.pages.pictures import Picture, labelled, picture
from noughts.marking.running.evidence import Evidence
from noughts.marking.settings import Scheme
from noughts.reporting.wording import either

FAULTS_SHOWN = 6
MISTAKES_SHOWN = 4


def feedback(result: Graded, scheme: Scheme) -> dict[str, object]:
    """Gather the values for the feedback templates. None of them comes from another submission."""
    evidence = result.evidence
    game = scheme.game
    submission = evidence.submission
    mistakes = _mistakes(evidence, game) or contests.mistakes(evidence, game)
    title = f"{submission.name} ({submission.file})" if submission.file else submission.name
    steps = changes(result, scheme)
    bugs = faults(evidence, game)
    advised = {step.advice for step in steps}
    return {
        "result": result,
        "evidence": evidence,
        "scheme": scheme,
        "title": submission.file if submission.is_its_file else title,
        "headline": wording.headline(evidence),
        "changes": steps,
        "in_all": _in_all(result, steps),
        "hints": [hint for hint in hints(evidence, game) if hint not in advised],
        "workings": wording.workings(result, scheme),
        "method": wording.method(evidence),
        "faults": bugs[:FAULTS_SHOWN],
        "more_faults": len(bugs[FAULTS_SHOWN:]),
        "losses": [loss(seat, game) for seat in evidence.seats if seat.losing_line],
        "mistakes": mistakes,
        "outlined": bool(mistakes) or any(len(seat.turning_point) for seat in evidence.seats),
        "calling": _calling(evidence, scheme),
        "cells": _cells(evidence.convention, submission.program.language, scheme),
    }


def _in_all(result: Graded, steps: list[Change]) -> str:
    reach = result.grade.value + sum(step.gain for step in steps)
    return f"Each gain counts on the changes before it. Together they reach {reach:.4g}."


def _mistakes(evidence: Evidence, game: Game) -> list[dict[str, object]]:
    """Show the mistakes that cost most over many games, leaving out mirror images."""
    tables = [seat.mistakes for seat in evidence.seats if len(seat.mistakes)]
    if not tables:
        return []
    rows = (
        pd.concat(tables).sort_values("weight", ascending=False, kind="stable").to_dict("records")
    )
    boards = np.array([game.board(row["board"]) for row in rows])
    _, firsts = np.unique(canonical(boards, game), axis=0, return_index=True)
    return [
        {
            "picture": picture(game.play(row["board"], row["move"]), game, _roles(row)),
            "text": f"As {row['seat']}, {row['move']} turns a {row['before']} into a "
            f"{row['after']}. {_better(row)}",
        }
        for row in (rows[first] for first in np.sort(firsts)[:MISTAKES_SHOWN])
    ]


def _roles(mistake: dict[Any, Any]) -> dict[str, str]:
    return dict.fromkeys(mistake["better"].split(), "better") | {mistake["move"]: "wrong"}


def _better(mistake: dict[Any, Any]) -> str:
    return f"Better: {either(mistake['better'].split())}."


def _calling(evidence: Evidence, scheme: Scheme) -> str:
    if scheme.interface.command:
        first, *rest = scheme.interface.command
        command = " ".join([os.path.basename(first) if os.path.isabs(first) else first, *rest])
        return (
            f"Your program was run with `{command}`, by the {scheme.interface.protocol} protocol."
        )
    language = evidence.submission.program.language or ""
    if evidence.convention is None:
        return ""
    if evidence.convention != (default := default_for(language)):
        return f"Your function was called with {evidence.convention.written(language, default)}."
    return (
        "The board is one flat vector, row by row: 0 is empty, 1 is X and 2 is O. Return a cell's "
        "name or its number."
    )


def _cells(convention: Convention | None, language: str | None, scheme: Scheme) -> list[Picture]:
    """Draw the cells' names, and what the function returns for each."""
    game = scheme.game
    if scheme.interface.protocol != "lines":  # which has names of its own
        convention = None
    names = labelled(list(game.names), game, "Cell names")
    if convention is None or convention.answer not in ("cell", "row_col", "column"):
        return [names]
    rows, cols = np.divmod(np.arange(game.cells), game.cols)
    first = convention.first_cell
    down = language == "R" and convention.shape == "grid"
    answers = {
        "cell": first + (cols * game.rows + rows if down else np.arange(game.cells)),
        "row_col": [f"{row},{col}" for row, col in zip(rows + first, cols + first, strict=True)],
        "column": first + cols,
    }
    return [names, labelled(list(map(str, answers[convention.answer])), game, "You return")]

"""What one student is told. The page and the terminal both show this."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from noughts.agents.foreign.conventions import FIRST_CELL
from noughts.analysis.mistakes import describe_moves, move_costs
from noughts.base.compiled import Array
from noughts.game.lines import SEATS, X
from noughts.game.notation import MARKS
from noughts.game.positions import graph_of
from noughts.game.rules import Game
from noughts.game.symmetry import canonical
from noughts.marking.findings import Findings, SeatFindings, blunders
from noughts.marking.grades import Graded
from noughts.marking.hints import hints
from noughts.marking.settings import Scheme

FAULTS_SHOWN = 3
MISTAKES_SHOWN = 4


@dataclass(frozen=True)
class Picture:
    """A board. A cell is its mark and a role: `played`, `wrong`, `better` or nothing."""

    rows: list[list[tuple[str, str]]]
    caption: str = ""


def verdict(unbeatable: object, status: str) -> str:
    """Put soundness in words."""
    if status != "ok":
        return "not run" if status.endswith("on loading") else "forfeits"
    if unbeatable is None or unbeatable is pd.NA:
        return "no loss found"
    return "unbeatable" if unbeatable else "beatable"


def grade_text(value: float, low: float, high: float) -> str:
    """Write points, with their interval if they have one."""
    ends = f"{low:.1f}", f"{high:.1f}"
    return f"{value:.1f}" + (f" ({ends[0]} to {ends[1]})" if ends[0] != ends[1] else "")


def duration(seconds: float) -> str:
    """Write the time for a move."""
    if math.isnan(seconds):
        return "–"
    if seconds < 0.001:
        return "under 1 ms"
    return f"{1000 * seconds:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def feedback(result: Graded, scheme: Scheme) -> dict[str, object]:
    """Gather the values for the feedback templates. None of them comes from another submission."""
    findings, game = result.findings, scheme.game
    first = FIRST_CELL[findings.language]
    return {
        "result": result,
        "findings": findings,
        "scheme": scheme,
        "headline": _headline(findings),
        "hints": hints(findings, game),
        "faults": _faults(findings, game),
        "losses": [_loss(seat, game) for seat in findings.seats if seat.losing_line],
        "mistakes": _mistakes(findings, game),
        "names": _labelled(list(game.names), game, "Cell names"),
        "numbers": _labelled(
            [str(first + cell) for cell in range(game.cells)], game, f"In {findings.language}"
        ),
    }


def _headline(findings: Findings) -> str:
    if findings.load_fault is not None:
        return "Your file did not load, so it could not play."
    if not any(seat.policy.any() for seat in findings.seats):
        return "It gives no legal first move, so it forfeits every game."
    if findings.faults:
        seats = " and as ".join(SEATS[seat.seat] for seat in findings.seats if seat.faults)
        return f"On some boards it gives no legal move as {seats}, which forfeits the game."
    if findings.unbeatable:
        return "It is unbeatable: no opponent can win against it, as X or as O."
    if findings.unbeatable is None:
        games = sum(seat.n_games or 0 for seat in findings.seats)
        return f"No loss was found in {games:,} games. That is evidence, but not a proof."
    seats = " and as ".join(SEATS[s.seat] for s in findings.seats if s.unbeatable is False)
    return f"Every move was legal, but it can be beaten as {seats}."


def _faults(findings: Findings, game: Game) -> list[dict[str, object]]:
    """Show one board for each different fault."""
    # Errors differ by where they were raised: a trace's last line may quote the board.
    kinds = [
        (fault.kind, fault.trace.rpartition("\n")[0] if fault.kind == "error" else "")
        for _, fault in findings.faults
    ]
    shown = []
    for kind, count in list(Counter(kinds).items())[:FAULTS_SHOWN]:
        board, fault = findings.faults[kinds.index(kind)]
        picture = _picture(board, game, {}, f"{SEATS[game.mover(board)]} to move")
        text = game.text(board)
        message = fault.message.replace(f" on {text} ", " on this board. ")
        shown.append({"picture": picture, "fault": fault, "message": message, "boards": count})
    return shown


def _loss(seat: SeatFindings, game: Game) -> dict[str, object]:
    """Replay the losing line, and point at the move that lost it."""
    board, pictures, turning_point = game.board(), [], ""
    for ply, name in enumerate(str(seat.losing_line).split()):
        cell, player = game.names.index(name), X + ply % 2
        roles = {cell: "played"}
        if player == seat.seat and not turning_point and blunders(board[None], game)[0, cell]:
            roles = _roles(board, cell, game)
            better = _either([game.names[one] for one in roles if one != cell])
            turning_point = f"Move {ply + 1}, {name}, lost the game. Better: {better}."
        board[cell] = player
        who = "You" if player == seat.seat else SEATS[player]
        pictures.append(_picture(board, game, roles, f"{ply + 1}. {who} {name}"))
    advice = turning_point or "This seat loses against best play, whatever it does."
    return {"seat": SEATS[seat.seat], "pictures": pictures, "advice": advice}


def _mistakes(findings: Findings, game: Game) -> list[dict[str, object]]:
    """Show the mistakes that cost most over many games, leaving out mirror images."""
    if not findings.seats:
        return []
    boards = np.concatenate([seat.boards for seat in findings.seats])
    # The small constant keeps mistakes that only the hunter met.
    rates = np.concatenate([s.policy * (s.frequency[:, None] + 1e-9) for s in findings.seats])
    costs = (rates * move_costs(boards, game)).astype(np.float32)
    order = np.argsort(-costs.sum(axis=1), kind="stable")
    _, firsts = np.unique(canonical(boards[order], game), axis=0, return_index=True)
    worst = order[np.sort(firsts)[:MISTAKES_SHOWN]]
    worst = worst[costs[worst].any(axis=1)]
    cells = costs[worst].argmax(axis=1)
    described = describe_moves(boards[worst], cells, game).to_dict("records") if len(worst) else []
    shown: list[dict[str, object]] = []
    for board, cell, row in zip(boards[worst], cells.tolist(), described, strict=True):
        roles, after = _roles(board, cell, game), board.copy()
        after[cell] = game.mover(board)
        text = (
            f"As {row['seat']}, {row['move']} turns a {row['before']} into a {row['after']}. "
            f"Better: {_either(row['better'].split())}."
        )
        shown.append({"picture": _picture(after, game, roles), "text": text})
    return shown


def _roles(board: Array, cell: int, game: Game) -> dict[int, str]:
    values = graph_of(game).move_values(board[None])[0]
    better: list[int] = np.flatnonzero(values == values.max()).tolist()
    return dict.fromkeys(better, "better") | {cell: "wrong"}


def _either(names: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _picture(board: Array, game: Game, roles: dict[int, str], caption: str = "") -> Picture:
    cells = [(MARKS[mark].strip("."), roles.get(cell, "")) for cell, mark in enumerate(board)]
    return Picture(_in_rows(cells, game), caption)


def _labelled(labels: list[str], game: Game, caption: str) -> Picture:
    return Picture(_in_rows([(label, "label") for label in labels], game), caption)


def _in_rows(cells: list[tuple[str, str]], game: Game) -> list[list[tuple[str, str]]]:
    return [cells[start : start + game.cols] for start in range(0, game.cells, game.cols)]

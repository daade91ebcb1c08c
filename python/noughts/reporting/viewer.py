"""The game viewer: games on any board, with their moves judged, packed for viewer.js."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from noughts.base.errors import NoughtsError
from noughts.base.progress import progress
from noughts.base.words import counted
from noughts.game.boards import line_cells
from noughts.game.histories import board_after
from noughts.game.marks import PLAYING, SEATS, X
from noughts.game.rules import Game
from noughts.reporting import commentary
from noughts.reporting.annotations import UNKNOWN, Annotation, Annotator, winner_of
from noughts.reporting.replay_figures import moves_of, numbered_games
from noughts.reporting.spec import Figure
from noughts.reporting.widgets import Widget, packed, unpacked

_LETTERS = np.array(list("?.LDW"))  # for the values from UNKNOWN up


@dataclass(frozen=True)
class ShownLine:
    """A game to step through.

    Attributes:
        moves: As tables write them, such as `b2 a1`. They may stop early, or end in `forfeit`.
        x, o: The players' names, if they have any.
        note: Anything more to say about it, such as how often the agent follows it.
    """

    moves: str
    title: str
    x: str = ""
    o: str = ""
    note: str = ""


class Viewer(Widget):
    """Games that a reader steps through. A notebook or a Quarto document shows it."""

    kind = "viewer"

    def pictures(self) -> list[Figure]:
        """Draw each game as one board."""
        lines = unpacked(self.tables)["lines"]
        games = [(line["title"], [step["cell"] for step in line["steps"]]) for line in lines]
        return numbered_games(self.game, games)

    def without_scripts(self) -> str:
        """Write each game's moves and mistakes as text."""
        parts = []
        for line in unpacked(self.tables)["lines"]:
            slips = [f"{one['played']} {one['verdict']}" for one in line["steps"] if one["mistake"]]
            text = " ".join([f"{line['moves']}.", line["summary"], *slips])
            parts.append(f"<p><b>{_as_text(line['title'])}</b>: {_as_text(text)}</p>")
        return "".join(parts) + "<p>Stepping through a game needs JavaScript.</p>"

    def __repr__(self) -> str:
        games = counted(len(unpacked(self.tables)["lines"]), "game")
        return f"<viewer of {games} on {self.game}: show it in a notebook or a Quarto document>"


def viewer_html(game: Game, lines: Sequence[ShownLine]) -> str:
    """Give a viewer of some lines as HTML that needs nothing else. A page may hold several.

    Titles, names and notes stay text. Where scripts cannot run, the lines show as sentences.
    """
    return viewer_of(game, lines)._repr_html_()


def viewer_of(
    game: Game, lines: Sequence[ShownLine], note: str = "", annotator: Annotator | None = None
) -> Viewer:
    """Judge the moves of some lines, as far as the solver can. `note` is about them all."""
    if not lines:
        raise NoughtsError("There is no game to show.")
    annotator, laid_out = annotator or Annotator(game), []
    with progress("Judging the moves", len(lines)) as advance:
        for line in lines:
            laid_out.append(_line(line, annotator))
            advance(1)
    about = f"{note} {commentary.about(game)}".strip()
    tables = {"names": game.names, "cols": game.cols, "about": about, "lines": laid_out}
    return Viewer(game, packed(tables))


def _line(line: ShownLine, annotator: Annotator) -> dict[str, Any]:
    game = annotator.game
    cells = moves_of(line.moves, game)
    moves, winner = annotator.annotate(cells), winner_of(cells, game)
    steps = []
    for number, move in enumerate(moves, 1):
        seat, name = SEATS[move.seat], line.x if move.seat == X else line.o
        who = f"{name} ({seat})" if name else seat
        played = f"Move {number} of {len(moves)}: {who} {commentary.action(move.cell, game)}."
        verdict = commentary.verdict(move, game, winner if number == len(moves) else PLAYING)
        steps.append(_step(move, game) | {"played": played, "verdict": verdict})
    last = board_after(tuple(cell for cell in cells if cell < game.cells), game)
    fatal = commentary.fatal_move(moves, winner)
    return {
        "title": line.title,
        "moves": line.moves,
        "start": commentary.outlook(moves[0].best, X),
        "summary": f"{commentary.summary(moves, winner)} {line.note}".strip(),
        "steps": steps,
        "complete": np.flatnonzero(line_cells(last[None], game)).tolist(),
        "opens_at": len(moves) if fatal is None else fatal + 1,
    }


def _step(move: Annotation, game: Game) -> dict[str, Any]:
    short = "forfeit"
    if move.cell < game.cells:
        short = f"col {move.cell % game.cols + 1}" if game.gravity else game.names[move.cell]
    values = "".join(_LETTERS[move.values - UNKNOWN])
    return {
        "seat": SEATS[move.seat],
        "cell": move.cell,
        "short": f"{SEATS[move.seat]} {short}",
        "values": values.replace("L", ".") if commentary.is_crowded(move) else values,
        "worth": str(_LETTERS[move.value - UNKNOWN]),
        "mistake": move.is_mistake,
        "better": np.flatnonzero(commentary.better_moves(move)).tolist(),
    }


def _as_text(words: str) -> str:
    """Keep to one line too, since the HTML may stand in a fenced block of Markdown."""
    return html.escape(" ".join(words.split()))

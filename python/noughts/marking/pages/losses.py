"""A game that a submission loses: the move that is blamed, the winning line, and a viewer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from noughts.base import limits
from noughts.game.boards import line_cells
from noughts.game.histories import board_after
from noughts.game.marks import SEATS, X
from noughts.game.rules import Game
from noughts.game.solver import LOSS
from noughts.marking.pages.pictures import Picture, picture
from noughts.marking.running.evidence import SeatPlay
from noughts.reporting.annotations import Annotation, Annotator
from noughts.reporting.commentary import better_moves
from noughts.reporting.replay_figures import moves_of
from noughts.reporting.viewer import ShownLine, viewer_of
from noughts.reporting.wording import either


class _Blame(NamedTuple):
    """A move by its place in the game, from 0, what it did, and the moves that were better."""

    ply: int
    harm: str
    better: list[str]


class _Brief(Annotator):
    """Gives each game a small allowance of work, once, as a class has many."""

    def annotate(self, moves: Sequence[int]) -> list[Annotation]:
        return _annotated(self.game, tuple(moves))


@lru_cache(maxsize=2000)
def _annotated(game: Game, moves: tuple[int, ...]) -> list[Annotation]:
    return Annotator(game, steps=limits.FEEDBACK_STEPS).annotate(moves)


@dataclass(frozen=True)
class Loss:
    """What the page and the terminal show of a lost game."""

    game: Game
    seat: str
    moves: str
    advice: str
    pictures: list[Picture]

    def viewer(self) -> str:
        """Give the HTML in which a reader steps through it."""
        x, o = ("Your agent", "") if self.seat == SEATS[X] else ("", "Your agent")
        line = ShownLine(self.moves, "", x, o)
        return viewer_of(self.game, [line], annotator=_Brief(self.game))._repr_html_()


def loss(seat: SeatPlay, game: Game) -> Loss:
    """Draw a seat's losing line at the move that is blamed, and at its end."""
    line = str(seat.losing_line)
    moves = tuple(moves_of(line, game))
    pictures = []
    if blame := _blame(seat, moves, game):
        number = blame.ply + 1
        name = game.names[moves[blame.ply]]
        advice = f"Move {number}, {name}, {blame.harm}. Better: {either(blame.better)}."
        roles = dict.fromkeys(blame.better, "better") | {name: "wrong"}
        board = board_after(moves[:number], game)
        pictures.append(picture(board, game, roles, f"Move {number}: you play {name}"))
    else:
        advice = _without_blame(_annotated(game, moves)[seat.seat - X :: 2])
    ending, last = _ending(moves, seat.seat, game)
    told = f"{advice} {ending} The moves were {line}."
    return Loss(game, SEATS[seat.seat], line, told, [*pictures, last])


def _blame(seat: SeatPlay, moves: tuple[int, ...], game: Game) -> _Blame | None:
    """Take the last move into a lost position or, with none in sight, the last missed chance."""
    for row in seat.turning_point.to_dict("records"):
        if row["move"] in game.names:
            ply = moves.index(game.names.index(row["move"]))
            return _Blame(ply, "lost the game", row["better"].split())
    latest_first = [
        (ply, move)
        for ply, move in reversed(list(enumerate(_annotated(game, moves))))
        if move.seat == seat.seat and move.cell < game.cells
    ]
    fatal = [(ply, move) for ply, move in latest_first if move.is_mistake and move.value == LOSS]
    careless = [(ply, move) for ply, move in latest_first if move.overlooks]
    if not (fatal or careless):
        return None
    ply, move = (fatal or careless)[0]
    harm = "lost the game" if fatal else "lost sooner than it had to"
    return _Blame(ply, harm, [game.names[cell] for cell in np.flatnonzero(better_moves(move))])


def _without_blame(own: list[Annotation]) -> str:
    if all(move.best == LOSS for move in own):
        return "This seat loses against best play, whatever it does."
    return "The solver cannot say which move lost the game."


def _ending(moves: tuple[int, ...], seat: int, game: Game) -> tuple[str, Picture]:
    board = board_after(tuple(cell for cell in moves if cell < game.cells), game)
    cells = np.flatnonzero(line_cells(board[None], game)[0])
    names = [game.names[cell] for cell in cells]
    winner = SEATS[3 - seat]
    if not names:
        ending = f"It forfeits on move {len(moves)}."
    elif board[cells[0]] == seat:
        ending = f"It ends by completing the line {' '.join(names)}, which loses."
    else:
        ending = f"{winner} wins with the line {' '.join(names)}."
    caption = f"Move {len(moves)}: {winner} wins"
    return ending, picture(board, game, dict.fromkeys(names, "line"), caption)

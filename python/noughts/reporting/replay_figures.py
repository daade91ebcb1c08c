"""Figures of whole games: a board for each move of a short one, or one with its moves numbered."""

import dataclasses
from collections.abc import Sequence

import numpy as np
import pandas as pd

from noughts.agents.playing import FORFEIT_WORD, line_text
from noughts.base import limits
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError
from noughts.base.words import counted
from noughts.game.boards import line_cells
from noughts.game.histories import board_after
from noughts.game.marks import PLAYING, SEATS, X
from noughts.game.rules import Game, cell_index
from noughts.reporting import look
from noughts.reporting.annotations import winner_of
from noughts.reporting.sheets import MARKS, MOST_FRAMES, Sheet, move_name
from noughts.reporting.spec import Call, Figure, call
from noughts.simulation.games import Games

MOST_CELLS_IN_FRAMES = 49
MOST_NUMBERED_CELLS = 170  # in one figure, which then fits a page
_GOLD, _BLACK = "#F6DC9A", "#000000"  # behind the last move, if it is a letter or a disc


def replayed(games: Games) -> Figure:
    """Draw the first game move by move."""
    if not len(games):
        raise NoughtsError("There is no game to replay.")
    first = games[0].to_frame().iloc[0]
    x, o = (
        seat if name == seat else f"{name} ({seat})"
        for name, seat in zip(first[["x", "o"]], SEATS.values(), strict=True)
    )
    return replayed_line(games.game, first["moves"], f"{x} against {o}")


def replayed_line(game: Game, line: str, title: str) -> Figure:
    """Draw every move of a game written as `b2 a1`, which may end in a forfeit."""
    moves = moves_of(line, game)
    title = f"{title}: {_result(moves, game)}"
    if len(moves) > MOST_FRAMES or game.cells > MOST_CELLS_IN_FRAMES:
        return _numbered(game, [_length(moves, game)], [moves], title)
    titles = [f"{ply + 1}. {_action(ply, cell, game)}" for ply, cell in enumerate(moves)]
    sheet = Sheet(titles, game, 0.2)
    cells = _cells(sheet, [moves[: ply + 1] for ply in range(len(moves))])
    if not game.gravity:
        return sheet.figure(cells, _layers(sheet, cells, sheet.marks(cells), _GOLD), title)
    parts = _layers(sheet, cells, sheet.marks(cells), _BLACK)
    return sheet.figure(cells, parts, title, key=_key(cells, game))


def numbered_games(game: Game, games: Sequence[tuple[str, list[int]]]) -> list[Figure]:
    """Draw titled games as a board each, in figures that each fit a page."""
    shown, figures = games[: limits.PRINTED_GAMES], []
    heading = f"The first {len(shown)} of {len(games)} games" if len(shown) < len(games) else ""
    step = int(np.clip(MOST_NUMBERED_CELLS // game.cells, 1, 12))
    for first in range(0, len(shown), step):
        some = shown[first : first + step]
        titles = [f"{name}\n{_result(moves, game)}, {_length(moves, game)}" for name, moves in some]
        figure = _numbered(game, titles, [moves for _, moves in some], heading)
        told = " ".join(f"{name}: {line_text(moves, game)}." for name, moves in some)
        figures.append(dataclasses.replace(figure, alt=f"Boards with their moves numbered. {told}"))
    return figures


def moves_of(line: str, game: Game) -> list[int]:
    """Read a game's moves and check them. A forfeit is the cell after the last."""
    board, moves = game.board(), []
    for word in line.split():
        if game.cells in moves:
            raise NoughtsError(f"A forfeit ends a game, but {word} follows it in {line}.")
        if word == FORFEIT_WORD and game.winner(board) == PLAYING:
            moves.append(game.cells)
        else:
            moves.append(cell_index(game, word, board=board))
            board = game.play(board, moves[-1])
    if not moves:
        raise NoughtsError("A game with no moves cannot be shown.")
    return moves


def _numbered(game: Game, titles: list[str], games: list[list[int]], title: str) -> Figure:
    sheet = Sheet(titles, game, 0.3)
    cells = _cells(sheet, games)
    widest = int(cells["number"].str.len().max())
    size = min(14, 36 * sheet.cell * 2 / max(widest, 2) + 1)
    parts = _layers(sheet, cells, sheet.discs(cells, "number", size), _BLACK)
    key = f"X has the odd moves, in red. {_key(cells, game)}"
    return sheet.figure(cells, parts, title, key=key)


def _cells(sheet: Sheet, games: list[list[int]]) -> pd.DataFrame:
    """Give a board for each list of moves, with each cell's mark, number and part in the game."""
    game = sheet.game
    numbers = np.zeros((len(games), game.cells + 1), np.int64)  # the last is for a forfeit
    for row, moves in zip(numbers, games, strict=True):
        row[moves] = np.arange(1, len(moves) + 1)
    last: Array = numbers == numbers.max(axis=1, keepdims=True)
    placed = [tuple(cell for cell in moves if cell < game.cells) for moves in games]
    boards = np.array([board_after(moves, game) for moves in placed])
    return sheet.cells(
        mark=MARKS[boards.ravel()],
        number=np.where(boards, numbers[:, :-1].astype(str), "").ravel(),
        last=last[:, :-1].ravel(),
        in_line=line_cells(boards, game).ravel(),
        fill=sheet.blank,
    )


def _layers(sheet: Sheet, cells: pd.DataFrame, marks: list[Call], last: str) -> list[Call]:
    return [
        *sheet.tiles(cells, "fill"),
        call("scale_fill_identity"),
        *sheet.behind(cells, cells["last"].to_numpy(), last),
        *marks,
        *sheet.outlines(cells, cells["in_line"].to_numpy()),
    ]


def _key(cells: pd.DataFrame, game: Game) -> str:
    parts = []
    if cells["last"].any():
        parts.append("The last move is on a black square.")
    if cells["in_line"].any():
        parts.append(f"The {'losing' if game.misere else 'winning'} line is outlined.")
    return " ".join(parts)


def _action(ply: int, cell: int, game: Game) -> str:
    return f"{SEATS[X + ply % 2]} {'forfeits' if cell == game.cells else move_name(cell, game)}"


def _length(moves: list[int], game: Game) -> str:
    if moves[-1] < game.cells:
        return counted(len(moves), "move")
    return (
        f"{counted(len(moves) - 1, 'move')}, and then {_action(len(moves) - 1, game.cells, game)}"
    )


def _result(moves: list[int], game: Game) -> str:
    if moves[-1] == game.cells:
        return "a forfeit"
    winner = winner_of(moves, game)
    return "unfinished" if winner == PLAYING else look.WINNER_NAMES[winner]

"""Telling a table of games from one of positions, and reading it as what was asked for."""

from dataclasses import replace

import numpy as np
import pandas as pd

from noughts.base.errors import NoughtsError, shown
from noughts.files.reading.board import board_places, known_game
from noughts.files.reading.cells import find_cells
from noughts.files.reading.games import games_of
from noughts.files.reading.layouts import bare_moves, row_a_game
from noughts.files.reading.moves import Transcript
from noughts.files.reading.positions import Options, positions_of
from noughts.files.reading.sequences import board_a_move, row_a_move
from noughts.files.reading.sheet import Sheet
from noughts.game.rules import Game
from noughts.simulation.games import Games, move_type

GAME_COLUMNS = "a column called moves; columns move1, move2, ...; or columns game and move"
POSITION_COLUMNS = "columns X1 to X9, or a column called board"


def as_games(sheet: Sheet, options: Options) -> Games:
    """Read games from their moves, or from the board after each move."""
    game, options = _settled(sheet, options)
    if not len(sheet) and sheet.keys[:5] == ["game", "x", "o", "moves", "winner"]:
        if options.game or not board_places(sheet):  # a simulation of no games
            moves = np.empty((0, game.cells), move_type(game))
            return Games(game, moves, np.empty(0, np.int8), "X", "O")
    transcript = _transcript(_filled(sheet), game)
    if transcript is None:
        cells = find_cells(sheet, game, sure=options.game is not None)
        if cells is None:
            raise _not_found(sheet, "games", GAME_COLUMNS)
        transcript = board_a_move(sheet, cells, game, options)
    return games_of(sheet, transcript, game, options)


def as_positions(sheet: Sheet, options: Options) -> pd.DataFrame:
    """Read positions, or list those of the table's games."""
    game, options = _settled(_filled(sheet), options)
    transcript = bare_moves(sheet, game)
    if transcript is None:
        if cells := find_cells(sheet, game, sure=options.game is not None):
            return positions_of(sheet, cells, game, options)
        transcript = _transcript(sheet, game)
    if transcript is None:
        raise _not_found(sheet, "positions", POSITION_COLUMNS)
    return games_of(sheet, transcript, game, options).positions()


def as_either(sheet: Sheet, options: Options) -> Games | pd.DataFrame:
    """Read games if the table lists moves, and otherwise positions."""
    game, options = _settled(_filled(sheet), options)
    transcript = row_a_game(sheet, game) or bare_moves(sheet, game)
    # Beside boards, a move is only their label unless the games are numbered.
    if transcript is None and sheet.find("game") is not None:
        transcript = row_a_move(sheet, game)
    if transcript is None and (cells := find_cells(sheet, game, sure=options.game is not None)):
        return positions_of(sheet, cells, game, options)
    if transcript := transcript or row_a_move(sheet, game):
        return games_of(sheet, transcript, game, options)
    raise _not_found(sheet, "games or positions", f"{GAME_COLUMNS}; or {POSITION_COLUMNS}")


def _settled(sheet: Sheet, options: Options) -> tuple[Game, Options]:
    known = known_game(sheet, options.game)
    return known or Game(), replace(options, game=known)


def _filled(sheet: Sheet) -> Sheet:
    if not len(sheet) or not sheet.width:
        raise sheet.error("it holds no rows of data.")
    return sheet


def _transcript(sheet: Sheet, game: Game) -> Transcript | None:
    return row_a_game(sheet, game) or row_a_move(sheet, game) or bare_moves(sheet, game)


def _not_found(sheet: Sheet, what: str, columns: str) -> NoughtsError:
    found = f"among the columns {shown(', '.join(sheet.header))}" if sheet.header else "in it"
    return sheet.error(f"there are no {what} {found}. It needs a header with {columns}.")

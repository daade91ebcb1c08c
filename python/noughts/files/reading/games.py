"""Turning a transcript into checked games, with their players."""

import unicodedata
from dataclasses import replace

import numpy as np
import pandas as pd

from noughts.base.compiled import Array
from noughts.base.errors import shown
from noughts.files.reading import labels
from noughts.files.reading.moves import (
    NO_CELL,
    NO_MOVE,
    Transcript,
    is_move,
    notation_of,
    reading_of,
)
from noughts.files.reading.positions import Options
from noughts.files.reading.sequences import board_faults
from noughts.files.reading.sheet import Sheet
from noughts.files.reading.verdicts import Reading, chosen, note_skipped
from noughts.files.reading.words import Column, clean, plain
from noughts.game.lines import SEATS, O, X
from noughts.game.rules import Game
from noughts.simulation.games import Games, move_type
from noughts.simulation.referee import referee


def games_of(sheet: Sheet, transcript: Transcript, game: Game, options: Options) -> Games:
    """Settle how the cells are counted, replay every game, and compare the file's winners."""
    reading = _best_reading(sheet, transcript, game, options)
    note_skipped(sheet, reading, "game")
    keep = ~reading.bad
    moves = np.full((int(keep.sum()), game.cells), NO_MOVE, move_type(game))
    moves[:, : reading.values.shape[1]] = reading.values[keep, : game.cells]
    rows = transcript.rows[keep]
    x, o = (_players(sheet, seat, rows) for seat in (X, O))
    games = Games(game, moves, referee(moves, game)[0], x, o)
    _compare_winners(sheet, games, rows[np.arange(len(rows)), (rows >= 0).sum(axis=1) - 1])
    _note_namesakes(sheet, games)
    return games


def _best_reading(sheet: Sheet, transcript: Transcript, game: Game, options: Options) -> Reading:
    notation = notation_of(transcript)
    guessed = notation != "name" and options.first_cell is None
    readings = []
    for first in (0, 1) if guessed else (options.first_cell or 0,):
        reading = reading_of(transcript, notation, first, game, guessed=guessed)
        if transcript.rows.shape[1] > 1:
            beside = board_faults(sheet, transcript, reading.values, game)
            reading = replace(reading, faults=[*reading.faults, *beside])
        readings.append(reading)
    larger = options.game is None and all(_outgrows(transcript, one) for one in readings)
    return chosen(sheet, readings, skip_bad=options.skip_bad and not larger)


def _outgrows(transcript: Transcript, reading: Reading) -> bool:
    """Tell a larger board's games, some of which may be legal on this one, from a few slips."""
    wrong = np.flatnonzero(reading.bad)
    moves = np.array([*map(is_move, transcript.words), False])[transcript.tokens[wrong]]
    outside = int((moves & (reading.values[wrong] == NO_CELL)).any(axis=1).sum())
    return outside > 1 and 2 * outside > len(reading.values)


def _players(sheet: Sheet, seat: int, rows: Array) -> str | Array:
    """Give one name, or a name a game. A player with no name is called after the seat."""
    place, ply = sheet.find(SEATS[seat].lower()), 0
    if place is None and rows.shape[1] > 1 and "player" in sheet.keys:
        place, ply = sheet.keys.index("player"), seat - X
    if place is None:
        return SEATS[seat]
    column = sheet.column(place)
    # Composed and decomposed accents look alike, so they must not make two players of one.
    spelled = [unicodedata.normalize("NFC", sheet.text(word)) for word in column.words]
    names = Column(column.codes[rows[:, ply]], spelled).map(
        lambda name: name or SEATS[seat], object
    )
    return str(names[0]) if (names == names[0]).all() else names


def _note_namesakes(sheet: Sheet, games: Games) -> None:
    """Point out names that differ only in case or spacing, without deciding that they are one."""
    seen: dict[str, str] = {}
    for side in (games.x, games.o):
        for name in [side] if isinstance(side, str) else pd.unique(side):
            first = seen.setdefault(" ".join(plain(name).split()), name)
            if first != name:
                sheet.note(f"{shown(first)} and {shown(name)} are counted as different players.")
                return


def _compare_winners(sheet: Sheet, games: Games, rows: Array) -> None:
    place = sheet.find("winner")
    if place is None:
        return
    column = sheet.column(place)
    column = Column(column.codes[rows], column.words)
    wrong = labels.disagreeing(labels.read_winners(column, games.winners), games.winners)
    if wrong.any():  # the label may be the winner's name
        names = np.where(games.winners == X, games.x, games.o)[wrong]
        given = column.map(lambda word: clean(sheet.text(word)), object)[wrong]
        named = (given == [clean(name) for name in names]) & (games.winners[wrong] > 0)
        wrong[wrong] = ~named
    labels.note_overruled(sheet, column, rows, games.winners, wrong)

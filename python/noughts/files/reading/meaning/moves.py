"""What a transcript's moves mean, counted from 0 or 1, and the moves between boards."""

import re
from dataclasses import replace

import numpy as np

from noughts.base.compiled import Array
from noughts.base.errors import shown
from noughts.base.words import counted
from noughts.files.reading.layout.cells import Cells, from_text, holds_boards
from noughts.files.reading.layout.transcripts import (
    NO_CELL,
    NO_MOVE,
    NOTATIONS,
    PADDING,
    Transcript,
    by_game,
    game_numbers,
    is_move,
    ordered,
    spread,
)
from noughts.files.reading.meaning.boards import Meaning, Options, boardless, read_boards
from noughts.files.reading.meaning.verdicts import Reading
from noughts.files.reading.sheet import Fault, Sheet
from noughts.files.reading.words import EMPTY_MARKS, ROLES, clean, number_in
from noughts.game.columns import dropped
from noughts.game.marks import SEATS, X
from noughts.game.rules import Game
from noughts.simulation import referee
from noughts.simulation.games import move_type


def readings_of(
    sheet: Sheet, transcript: Transcript, game: Game, first: int | None
) -> list[Reading]:
    """Replay the moves in each way that they may be counted."""
    if transcript.packed:  # such digits count from 1, unless there is a 0 among them
        usual = (1, 0) if "0" in transcript.words else (1,)
        starts = usual if first is None else (first,)
        return [_reading(sheet, transcript, "column", one, game, len(starts) > 1) for one in starts]
    sample = transcript.tokens[:10_000]
    counts = np.bincount(sample[sample >= 0], minlength=len(transcript.words))
    used = {clean(transcript.words[token]): counts[token] for token in np.flatnonzero(counts)}
    # A file keeps to one notation: a number among names is a slip, not a move.
    kinds = [kind for kind in NOTATIONS if game.gravity or kind != "column"]
    notation = max(kinds, key=lambda k: sum(used[w] for w in used if NOTATIONS[k].fullmatch(w)))
    firsts = (0, 1) if notation in ("number", "pair") and first is None else (first or 0,)
    if notation == "number" and game.gravity and max(map(number_in, used), default=0) <= game.cols:
        notation = "column" if game.rows > 2 else notation  # no game stays in the top row
    return [_reading(sheet, transcript, notation, one, game, len(firsts) > 1) for one in firsts]


def _reading(
    sheet: Sheet, transcript: Transcript, notation: str, first: int, game: Game, guessed: bool
) -> Reading:
    names = " ".join(key for at, key in enumerate(sheet.keys) if at in transcript.places)
    column_first = bool(re.search(r"col(umn)?_row", names))
    cells = [_cell(word, notation, first, game, column_first) for word in transcript.words]
    moves = np.array([*cells, NO_MOVE], move_type(game))[transcript.tokens]
    moves = dropped(moves, game) if notation == "column" else moves
    winners, faults, plies = referee.referee(moves, game)

    def explain(item: int) -> tuple[int, str]:
        ply = int(plies[item])
        token = transcript.tokens[item, ply] if ply < moves.shape[1] else NO_MOVE
        word = transcript.words[token].strip() if token >= 0 else ""
        cause = _cause(int(faults[item]), moves[item], ply, word, int(winners[item]), game)
        outside = faults[item] == referee.OFF_BOARD and moves[item, ply] == NO_CELL
        if notation == "column" and (outside or faults[item] == referee.TAKEN):
            state = f"not one of the {game.cols} columns" if outside else "a full column"
            cause = f"move {ply + 1} is {shown(word)}, which is {state}."
        elif outside and is_move(word):
            cause += sheet.other_board
        if faults[item] in (referee.UNFINISHED, referee.AFTER_THE_END):
            cause = f"{cause} {sheet.endings}".rstrip()
        rows = transcript.rows[item, : ply + 1]
        return int(rows[rows >= 0][-1]), cause

    pair = "columns, then rows," if column_first else "rows, then columns,"
    what = {"pair": pair, "column": "columns"}.get(notation, "cells")
    unfinished = (faults == referee.UNFINISHED) & (plies > 0)
    illegal = Fault((faults != referee.SOUND) & ~unfinished, explain)
    moved = transcript.rows.shape[1] > 1 and transcript.turned is None  # a row a move
    beside = _board_faults(sheet, transcript.rows, moves, game) if moved else []
    beside = [replace(fault, mask=fault.mask & ~illegal.mask) for fault in beside]
    found = [*transcript.faults, *beside, illegal, Fault(unfinished, explain, mild=True)]
    return Reading(f"{what} counted from {first}" * guessed, f"first_cell={first}", moves, found)


def _cell(word: str, notation: str, first: int, game: Game, column_first: bool) -> int:
    word = clean(word)
    match = NOTATIONS[notation].fullmatch(word)
    if match is None:
        return NO_MOVE if word in PADDING else NO_CELL
    if notation == "column":
        row, col = 0, ord(word) - ord("a") if word.isalpha() else int(word) - first
    elif notation == "name":
        row, col = int(match[2]) - 1, ord(match[1]) - ord("a")
    elif notation == "number":
        row, col = divmod(int(match[1]) - first, game.cols)
    else:
        row, col = (int(match[part]) - first for part in ((2, 1) if column_first else (1, 2)))
    return row * game.cols + col if 0 <= row < game.rows and 0 <= col < game.cols else NO_CELL


def _cause(fault: int, moves: Array, ply: int, word: str, winner: int, game: Game) -> str:
    if fault == referee.UNFINISHED and not ply:
        return "there are no moves."
    if fault == referee.UNFINISHED:
        return f"the game is unfinished after {counted(ply, 'move')} on {game}."
    if fault == referee.AFTER_THE_END:
        end = f"{SEATS[winner]} won" if winner else "the board was full"
        return f"play goes on after {end} on move {ply}."
    if fault == referee.NOT_OPEN:
        return f"move {ply + 1} is {game.names[moves[ply]]}, which has an empty cell below it."
    if fault == referee.TAKEN:
        earlier = moves.tolist().index(moves[ply])
        taker = SEATS[1 + earlier % 2]
        return (
            f"move {ply + 1} is {game.names[moves[ply]]}, which {taker} took on move {earlier + 1}."
        )
    if moves[ply] == NO_MOVE:
        return f"move {ply + 1} is missing."
    return f"move {ply + 1} is {shown(word)}, which is not a cell of {game.rows}x{game.cols}."


def board_a_move(sheet: Sheet, cells: Cells, game: Game, options: Options) -> Transcript:
    """Work out the moves from the board after each."""
    reading, _, turned = read_boards(sheet, cells, game, options, games=True)
    marks = np.count_nonzero(reading.values, axis=1)
    used = np.flatnonzero(~boardless(sheet, reading) & ((marks > 0) | reading.bad))
    if not (marks[used] == 1).any():
        raise sheet.error("it holds positions, not whole games. Read it with read_positions.")
    games, plies = game_numbers(sheet), marks if sheet.find("game") is not None else None
    rows = ordered(sheet, np.cumsum(marks == 1) if games is None else games, plies, used, game)
    tokens, wrong = np.full(rows.shape, NO_MOVE, np.int32), np.zeros(rows.shape, bool)
    before = np.zeros((len(tokens), game.cells), np.int8)
    for ply, column in enumerate(rows.T):
        items = np.flatnonzero(column >= 0)
        after = reading.values[column[items]]
        changed = after != before[items]
        tokens[items, ply], before[items] = changed.argmax(axis=1), after
        wrong[items, ply] = (changed.sum(axis=1) != 1) | (marks[column[items]] != ply + 1)
    cause = "the board is not one move on from the last. For positions, use read_positions."
    faults = [by_game(rows, spread(one.mask, rows, False), one) for one in reading.faults]
    turned = turned[rows[:, 0]] & (options.view != "mover")
    if turned.any():
        sheet.note(f"O starts {turned.sum():,} of its games. Whoever starts is called X here.")
    faults.append(by_game(rows, wrong, cause))
    return Transcript(tokens, list(game.names), rows, cells.places, faults, turned)


def _board_faults(sheet: Sheet, rows: Array, moves: Array, game: Game) -> list[Fault]:
    """Check any boards of x and o that stand beside the moves: each is before or after its move."""
    letters, faults = Meaning("x", "o", tuple(EMPTY_MARKS)), []
    for place, key in enumerate(sheet.keys):
        if key.replace("_", "") in ROLES["board"] and holds_boards(sheet, place, game):
            cells = from_text(sheet, place, game)
            if {"x", "o"} <= set(cells.symbols) <= {"x", "o", *EMPTY_MARKS}:
                boards = np.array(list(map(letters.mark, cells.symbols)), np.int8)[cells.codes]
                wrong = _unlike(boards, rows, moves) & ~spread(cells.faults[0].mask, rows, 0)
                faults.append(by_game(rows, wrong, f"the board in {key} does not match the moves."))
    return faults


def _unlike(boards: Array, rows: Array, moves: Array) -> Array:
    wrong = np.zeros(rows.shape, bool)
    played = np.zeros((len(rows), boards.shape[1]), np.int8)
    for ply in range(rows.shape[1]):
        items = np.flatnonzero(moves[:, ply] >= 0)
        written = boards[rows[items, ply]]
        not_before = (written != played[items]).any(axis=1)
        played[items, moves[items, ply]] = X + ply % 2
        wrong[items, ply] = not_before & (written != played[items]).any(axis=1)
    return wrong

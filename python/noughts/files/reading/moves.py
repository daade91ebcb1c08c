"""Moves as people write them: `b2`, `4` or `1-1`, counted from 0 or 1."""

import re
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
import pandas as pd

from noughts.base.compiled import Array
from noughts.base.errors import shown
from noughts.base.progress import progress
from noughts.files.reading.board import OTHER_BOARD
from noughts.files.reading.cells import Symbols
from noughts.files.reading.verdicts import Fault, Reading
from noughts.files.reading.words import MISSING, clean, plain
from noughts.game.lines import SEATS
from noughts.game.rules import Game
from noughts.simulation import referee
from noughts.simulation.games import move_type

NO_MOVE, NO_CELL = -1, -2
PADDING = MISSING | {"-", "--", "---", "-1", ".", "_"}
NOTATIONS = {
    "name": re.compile(r"([a-s])(\d{1,2})"),
    "number": re.compile(r"(\d{1,3})"),
    "pair": re.compile(r"[(\[]?\s*(\d{1,2})\s*[-,:/ ]\s*(\d{1,2})\s*[)\]]?"),
}
TEXTS_AT_ONCE = 20_000
_BRACKETED = re.compile(r"[(\[] *(\d+) *, *(\d+) *[)\]]")
_COMMA_PAIRS = re.compile(r"(?<![^\0]) *+(?:\d+,\d+[ ;|]++)+\d+,\d+ *(?![^\0])")
_DASH = re.compile(r"(?<=\d)-(?=[a-z])|-?>|\u2192")
_GAPS = str.maketrans(dict.fromkeys(",;|[]()'\"\n", " "))


@dataclass(frozen=True, eq=False)
class Transcript:
    """Games as they were written: move `j` of game `i` is `words[tokens[i, j]]`, or -1 for none.

    Attributes:
        rows: (n, 1) each game's row in the sheet, or (n, moves) each move's.
        faults: What is wrong before any move is read.
        column_first: Whether a pair gives the column before the row.
    """

    tokens: Array
    words: list[str]
    rows: Array
    faults: list[Fault] = field(default_factory=list)
    column_first: bool = False

    def row(self, item: int, ply: int) -> int:
        """Give the row that holds a move, or else the game's last."""
        rows = self.rows[item, : ply + 1]
        return int(rows[rows >= 0][-1])


def split_lists(texts: list[str], most: int) -> tuple[Array, list[str]]:
    """Split texts such as `b2, a1` into at most `most` tokens each, and give the tokens' words."""
    tokens, vocabulary = np.full((len(texts), most), NO_MOVE, np.int32), Symbols()
    with progress("Reading moves", len(texts)) as advance:
        for start in range(0, len(texts), TEXTS_AT_ONCE):
            some = texts[start : start + TEXTS_AT_ONCE]
            text = _spaced("\0".join(one.replace("\0", " ") for one in some))
            lists = [one.split(None, most)[:most] for one in text.split("\0")]
            codes, words = pd.factorize(np.fromiter(chain.from_iterable(lists), object))
            filled = np.arange(most) < np.fromiter(map(len, lists), np.intp)[:, None]
            known = np.array([vocabulary[word] for word in words], np.int32)
            tokens[start : start + len(lists)][filled] = known[codes]
            advance(len(lists))
    return tokens, list(vocabulary)


def _spaced(text: str) -> str:
    """Leave only spaces between moves, and none within one. A NUL ends each game."""
    text = plain(text)
    if "(" in text or "[" in text:
        text = _BRACKETED.sub(r"\1-\2", text)
    if "," in text:
        text = _COMMA_PAIRS.sub(lambda pairs: pairs[0].replace(",", "-"), text)
    if "-" in text or ">" in text or not text.isascii():
        text = _DASH.sub(" ", text)
    return text.translate(_GAPS)


def notation_of(transcript: Transcript) -> str:
    """Find how most moves are written. A number among names is a slip, not a move."""
    sample = transcript.tokens[:10_000]
    counts = np.bincount(sample[sample >= 0], minlength=len(transcript.words))
    used = {clean(transcript.words[token]): counts[token] for token in np.flatnonzero(counts)}
    return max(
        NOTATIONS,
        key=lambda kind: sum(n for word, n in used.items() if NOTATIONS[kind].fullmatch(word)),
    )


def _cell(word: str, notation: str, first: int, game: Game, column_first: bool) -> int:
    word = clean(word)
    match = NOTATIONS[notation].fullmatch(word)
    if match is None:
        return NO_MOVE if word in PADDING else NO_CELL
    if notation == "name":
        row, col = int(match[2]) - 1, ord(match[1]) - ord("a")
    elif notation == "number":
        row, col = divmod(int(match[1]) - first, game.cols)
    else:
        row, col = (int(match[part]) - first for part in ((2, 1) if column_first else (1, 2)))
    return row * game.cols + col if 0 <= row < game.rows and 0 <= col < game.cols else NO_CELL


def reading_of(
    transcript: Transcript, notation: str, first: int, game: Game, *, guessed: bool
) -> Reading:
    """Read the moves with cells counted from `first`, and replay them."""
    cells = [
        _cell(word, notation, first, game, transcript.column_first) for word in transcript.words
    ]
    moves = np.array([*cells, NO_MOVE], move_type(game))[transcript.tokens]
    winners, faults, plies = referee.referee(moves, game)

    def explain(item: int) -> tuple[int, str]:
        ply = int(plies[item])
        token = transcript.tokens[item, ply] if ply < moves.shape[1] else NO_MOVE
        word = transcript.words[token].strip() if token >= 0 else ""
        cause = _cause(int(faults[item]), moves[item], ply, word, int(winners[item]), game)
        return transcript.row(item, ply), cause

    pair = "columns, then rows," if transcript.column_first else "rows, then columns,"
    meaning = f"{pair if notation == 'pair' else 'cells'} counted from {first}" * guessed
    found = [*transcript.faults, Fault(faults != referee.SOUND, explain)]
    return Reading(meaning, f"first_cell={first}", moves, found)


def _cause(fault: int, moves: Array, ply: int, word: str, winner: int, game: Game) -> str:
    if fault == referee.UNFINISHED and not ply:
        return "there are no moves."
    if fault == referee.UNFINISHED:
        return f"the game is unfinished after {ply} move{'s' * (ply != 1)} on {game}."
    if fault == referee.AFTER_THE_END:
        end = f"{SEATS[winner]} won" if winner else "the board was full"
        return f"play goes on after {end} on move {ply}."
    if fault == referee.TAKEN:
        earlier = moves.tolist().index(moves[ply])
        taker = SEATS[1 + earlier % 2]
        return (
            f"move {ply + 1} is {game.names[moves[ply]]}, which {taker} took on move {earlier + 1}."
        )
    if moves[ply] == NO_MOVE:
        return f"move {ply + 1} is missing."
    cause = f"move {ply + 1} is {shown(word)}, which is not a cell of {game.rows}x{game.cols}."
    return f"{cause} {OTHER_BOARD}" if is_move(word) else cause


def is_move(word: str) -> bool:
    """Tell whether a word could be a move on some board."""
    return any(pattern.fullmatch(clean(word)) for pattern in NOTATIONS.values())

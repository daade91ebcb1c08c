"""The solver's search: can the player to move win, or can it at least draw?

It is alpha-beta with a null window. Its stack is in arrays, so that it can pause and go on.
"""

from typing import NamedTuple

import numpy as np

from noughts.base.compiled import Array, inline, kernel, mix
from noughts.game.bitboards import (
    NONE,
    ONE,
    Bitboards,
    Cells,
    canonical,
    completing,
    count,
    legal,
    lowest,
    openers,
)
from noughts.game.draws import cannot_win

NO, YES, OPEN, GAVE_UP = range(4)
# Later on, a search seldom meets a position's mirror image.
_SYMMETRIC_MARKS = 10
_MOVER, _OTHER, _KEY, _SECOND_KEY, _NEXT, _COUNT = range(6)
QUESTION, DEPTH, SPENT = range(3)


class Questions(NamedTuple):
    """Unfinished positions, each with whether its mover must win, and room for the answers."""

    movers: Array  # (n,) sets of cells
    others: Array
    must_win: Array
    answers: Array  # YES, NO or GAVE_UP
    moves: Array  # a move that does it, where the answer is YES


class Search(NamedTuple):
    """Where a search has got to."""

    place: Array  # its QUESTION, its DEPTH (-1 between questions) and the positions SPENT on it
    stack: Array  # (cells + 1, 6)
    moves: Array  # (cells + 1, cells) each depth's moves, the most promising first
    scores: Array  # (cells,) scratch space for sorting them
    gaps: Array  # (lines,) scratch space for the tests of a draw


def new_search(game: Bitboards) -> Search:
    """Make room for a search."""
    cells = len(game.through)
    stack, moves = np.zeros((cells + 1, 6), np.uint64), np.zeros((cells + 1, cells), np.uint8)
    scratch = np.zeros(cells, np.int64), np.zeros(len(game.lines), np.uint64)
    return Search(np.array([0, -1, 0]), stack, moves, *scratch)


@kernel
def advance(
    game: Bitboards, table: Array, search: Search, asked: Questions, limit: int, steps: int
) -> int:
    """Go on for about `steps` positions, at most `limit` for a question. Gives how many it took."""
    stack, place, taken = search.stack, search.place, 0
    question, depth, spent = place[QUESTION], place[DEPTH], place[SPENT]
    while question < len(asked.answers) and taken < steps:
        if depth < 0:
            mover, other, spent = asked.movers[question], asked.others[question], 0
        else:
            cell = search.moves[depth, stack[depth, _NEXT]]
            mover, other = stack[depth, _OTHER], stack[depth, _MOVER] | ONE << np.uint64(cell)
        depth, spent, taken = depth + 1, spent + 1, taken + 1
        must_win = asked.must_win[question] ^ (depth & 1 == 1)
        answer = _enter(game, table, search, depth, mover, other, must_win)
        while answer != OPEN and depth > 0:
            depth, must_win = depth - 1, not must_win
            if answer == YES:  # for the opponent, so this move has failed
                stack[depth, _NEXT] += ONE
                answer = OPEN if stack[depth, _NEXT] < stack[depth, _COUNT] else NO
            else:
                answer = YES
            if answer != OPEN and stack[depth, _COUNT] > 1:
                _store(table, stack[depth, _KEY], stack[depth, _SECOND_KEY], must_win, answer)
        if answer != OPEN or spent >= limit:
            asked.answers[question] = GAVE_UP if answer == OPEN else answer
            asked.moves[question] = search.moves[0, stack[0, _NEXT] if answer == YES else NONE]
            question, depth = question + 1, -1
    place[QUESTION], place[DEPTH], place[SPENT] = question, depth, spent
    return taken


@inline
def _enter(
    game: Bitboards, table: Array, search: Search, depth: int, mover: Cells, other: Cells, win: bool
) -> int:
    """Settle a position at once, or list its moves and give OPEN."""
    stack, filled = search.stack, mover | other
    empty, moves = game.whole & ~filled, legal(game, filled)
    if moves == NONE:
        return NO if win else YES
    stack[depth, _MOVER], stack[depth, _OTHER], stack[depth, _NEXT] = mover, other, NONE
    search.moves[depth, 0] = lowest(moves)
    if game.line_loses:
        moves &= ~completing(game, mover, empty)
    else:
        # Below the root, no move that lets the opponent win at once is ever tried.
        wins = completing(game, mover, moves) if depth == 0 else NONE
        if wins:
            search.moves[depth, 0] = lowest(wins)
            return YES
        threats = completing(game, other, empty)
        if threats & moves:
            moves &= threats
            search.moves[depth, 0] = lowest(moves)
            if count(moves) > 1:
                return NO
        moves &= ~openers(game, threats)
    if moves == NONE:
        return NO
    stack[depth, _COUNT], search.moves[depth, 0] = 1, lowest(moves)
    if count(moves) == 1:
        return OPEN

    key = canonical(game, mover, other) if count(filled) <= _SYMMETRIC_MARKS else (mover, other)
    stack[depth, _KEY], stack[depth, _SECOND_KEY] = key
    if depth:  # the root must name its move
        known = _look_up(table, key[0], key[1], win)
        if known != OPEN:
            return known
        if cannot_win(game, mover if win else other, other if win else mover, win, search.gaps):
            return NO if win else YES
    if game.floor == game.whole:
        moves = _score_by_lines(game, search.scores, mover, other, moves, win)
    else:
        _score_by_threats(game, search.scores, mover, empty, moves)
    stack[depth, _COUNT] = _sort(search.moves, depth, search.scores, moves)
    return OPEN


@inline
def _score_by_threats(
    game: Bitboards, scores: Array, own: Cells, empty: Cells, moves: Cells
) -> None:
    """In stacks, the move that leaves the most threats is likeliest, and then the most central."""
    while moves:
        cell = lowest(moves)
        moves &= moves - ONE
        threats = count(completing(game, own | ONE << cell, empty ^ ONE << cell))
        score = 256 * threats + game.through[cell]
        scores[cell] = -score if game.line_loses else score


@inline
def _score_by_lines(
    game: Bitboards, scores: Array, mover: Cells, other: Cells, moves: Cells, win: bool
) -> Cells:
    """Weigh each cell by the live lines through it. Gives the moves that are worth trying."""
    scores[:], useful = 0, NONE
    for line in game.lines:
        own, theirs = count(line & mover), count(line & other)
        if own and theirs:
            continue
        # The attacker builds on its fullest lines, and the defender lowers the draw test's sum.
        attack, defence = (own, theirs) if win else (theirs, own)
        weight = 0
        if defence == 0:
            weight += 4 << attack * (2 if win else 1)
        if attack == 0:
            weight += (2 if win else 1) << defence
        cells = line & moves
        useful |= cells
        while cells:
            scores[lowest(cells)] += -weight if game.line_loses else weight
            cells &= cells - ONE
    # A mark never harms its owner unless lines lose, so a cell on no live line is never better.
    return moves if game.line_loses or useful == NONE else useful


@inline
def _sort(listed: Array, depth: int, scores: Array, moves: Cells) -> int:
    size = 0
    while moves:
        cell, slot = lowest(moves), size
        moves &= moves - ONE
        while slot and scores[listed[depth, slot - 1]] < scores[cell]:
            listed[depth, slot] = listed[depth, slot - 1]
            slot -= 1
        listed[depth, slot] = cell
        size += 1
    return size


# An entry of the table is the whole position, so a look-up is never wrong. The first set is
# inverted if the mover had to win, and the second if the answer was NO. As the players' sets never
# overlap, no entry can pass for another position's. Two zeros mark an unused entry.


@inline
def _slot(table: Array, first: Cells, second: Cells) -> np.uint64:
    """Inverting either set leaves the slot as it is."""
    first, second = first ^ (NONE - (first & ONE)), second ^ (NONE - (second & ONE))
    return mix(first * np.uint64(0x9E3779B97F4A7C15) + second) & np.uint64(len(table) - 1)


@inline
def _look_up(table: Array, mover: Cells, other: Cells, must_win: bool) -> int:
    slot = _slot(table, mover, other)
    first, second = table[slot, 0], table[slot, 1]
    if (first != mover and first != ~mover) or (second != other and second != ~other):
        return OPEN
    had_to_win, did = first != mover, second == other
    if did and (had_to_win or not must_win):
        return YES
    return NO if not did and (must_win or not had_to_win) else OPEN


@inline
def _store(table: Array, mover: Cells, other: Cells, must_win: bool, answer: int) -> None:
    slot = _slot(table, mover, other)
    table[slot, 0] = ~mover if must_win else mover
    table[slot, 1] = other if answer == YES else ~other


@kernel
def refill(larger: Array, table: Array) -> None:
    """Move a table's entries into a larger one."""
    for first, second in table:
        if first or second:
            slot = _slot(larger, first, second)
            larger[slot, 0], larger[slot, 1] = first, second

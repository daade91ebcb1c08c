"""The sentences that the game viewer shows about a move and about a game."""

import numpy as np

from noughts.analysis.mistakes import VALUE_NAMES
from noughts.base.compiled import Array
from noughts.base.words import counted
from noughts.game.marks import DRAW, PLAYING, SEATS
from noughts.game.rules import Game
from noughts.game.solver import LOSS, WIN, searchable
from noughts.reporting.annotations import UNKNOWN, Annotation
from noughts.reporting.look import WINNER_NAMES
from noughts.reporting.sheets import move_name
from noughts.reporting.wording import either, game_name, variant_rules

MOST_LOSSES_LABELLED = 24


def action(cell: int, game: Game) -> str:
    """Say what a player does. A column comes with its cell, which is how tables write the move."""
    if cell == game.cells:
        return "forfeits, by an error or an illegal move"
    name = game.names[cell]
    return f"plays column {cell % game.cols + 1} ({name})" if game.gravity else f"plays {name}"


def better_moves(move: Annotation) -> Array:
    """Mask the moves to recommend: the best after a mistake, or else those that it overlooked."""
    if move.is_mistake:
        return np.asarray(move.values == move.values.max())
    return np.asarray(move.urgent & move.overlooks)


def fatal_move(moves: list[Annotation], winner: int) -> int | None:
    """Give the ply of the move that lost a game, if that is known."""
    for ply, move in reversed(list(enumerate(moves))):
        if move.seat == 3 - winner and move.value == LOSS and move.best != LOSS:
            return ply if move.is_mistake or move.overlooks else None
    return None


def blame(moves: list[Annotation], winner: int, game: Game) -> str:
    """Say in a few words which move lost a game, and what was better."""
    ply = fatal_move(moves, winner)
    if ply is None:
        return _lost_by(moves, winner)
    move = moves[ply]
    made = "a forfeit" if move.cell == game.cells else move_name(move.cell, game)
    advice = "is better" if move.is_mistake else "lasts longer"
    return f"move {ply + 1}, {made}; {_listed(better_moves(move), game)} {advice}"


def _lost_by(moves: list[Annotation], winner: int) -> str:
    """Say from when the game was lost, where no move is known to have thrown it away."""
    own = [(number, move) for number, move in enumerate(moves, 1) if move.seat != winner]
    doubtful = [number for number, move in own if move.best != LOSS]
    return f"lost by move {doubtful[-1]}, if not before" if doubtful else "lost from the start"


def is_crowded(move: Annotation) -> bool:
    """Tell whether so many cells lose that one sentence should stand for their labels."""
    others = (np.arange(len(move.values)) != move.cell) & ~better_moves(move)
    values = move.values[others]
    return UNKNOWN not in values and int((values == LOSS).sum()) > MOST_LOSSES_LABELLED


def verdict(move: Annotation, game: Game, winner: int) -> str:
    """Say what a move is worth. `winner` is PLAYING unless the move ends the game."""
    ending = "" if winner == PLAYING else f"{_result(winner)}."
    blanks = "Every blank cell loses." if is_crowded(move) and move.best != LOSS else ""
    if move.is_mistake:
        before, after = VALUE_NAMES[[move.values.max() + 1, move.value + 1]]
        better = _listed(better_moves(move), game)
        parts = [
            f"A mistake: it turns a {before} into a {after}. Better: {better}.",
            blanks,
            ending,
        ]
    else:
        parts = [ending] if ending else [_standing(move), _overlooked(move, game), blanks]
    return " ".join(filter(None, parts))


def outlook(value: int, seat: int) -> str:
    """Say how a position ends, from its value to a seat."""
    if value == UNKNOWN:
        return "The solver cannot say who wins from here."
    winner = {WIN: seat, LOSS: 3 - seat}.get(value, DRAW)
    return f"With best play, {'it is a draw' if winner == DRAW else WINNER_NAMES[winner]}."


def summary(moves: list[Annotation], winner: int) -> str:
    """Give a game's result, its mistakes, and how much of it could not be judged."""
    ending = "Unfinished" if winner == PLAYING else _result(winner)
    parts = [f"{ending} after {counted(len(moves), 'move')}."]
    slips = [move.seat for move in moves if move.is_mistake]
    unjudged = sum(not move.is_judged for move in moves)
    if slips:
        counts = " and ".join(f"{slips.count(seat)} by {name}" for seat, name in SEATS.items())
        parts.append(f"{'Known mistakes' if unjudged else 'Mistakes'}: {counts}.")
    elif not unjudged:
        parts.append("Neither side makes a mistake.")
    if unjudged:
        parts.append(f"The solver cannot say whether {unjudged} of them {_are(unjudged)}.")
    return " ".join(parts)


def about(game: Game) -> str:
    """Give the rules, and say so if the solver does not take the board."""
    parts = [f"The game is {game_name(game)}.", variant_rules(game)]
    if not searchable(game):
        parts.append(
            "This board is too large to solve, so a result is shown only where the next move or "
            "the game's own ending proves it."
        )
    return " ".join(filter(None, parts))


def _are(count: int) -> str:
    return "is a mistake" if count == 1 else "are mistakes"


def _result(winner: int) -> str:
    return "A draw" if winner == DRAW else WINNER_NAMES[winner]


def _standing(move: Annotation) -> str:
    if move.best == LOSS:
        return f"{SEATS[move.seat]} loses with best play, whichever move it makes."
    told = outlook(move.value, move.seat)
    if move.value != UNKNOWN and not move.is_judged:
        told += " The solver cannot say whether another move does better."
    return told


def _overlooked(move: Annotation, game: Game) -> str:
    if not move.overlooks:
        return ""
    cells = _listed(move.urgent, game)
    if move.could_win:
        return f"It could have won at once, with {cells}."
    return f"It could have lasted longer, with {cells}."


def _listed(mask: Array, game: Game) -> str:
    cells = np.flatnonzero(mask).tolist()
    if game.gravity:
        words = [str(column + 1) for column in sorted(cell % game.cols for cell in cells)]
    else:
        words = [game.names[cell] for cell in cells]
    return f"column {either(words)}" if game.gravity else either(words)

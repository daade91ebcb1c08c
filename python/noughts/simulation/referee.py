"""Replaying recorded moves to check them against the rules."""

import numpy as np

from noughts.base.compiled import Array, tuple_kernel
from noughts.base.errors import NoughtsError
from noughts.game.lanes import Shifts, layout, toggle
from noughts.game.lines import DRAW, PLAYING
from noughts.game.rules import Game
from noughts.simulation.games import Games, move_type

# What can be wrong with a game.
SOUND, OFF_BOARD, TAKEN, AFTER_THE_END, UNFINISHED = range(5)


def referee(moves: Array, game: Game) -> tuple[Array, Array, Array]:
    """Replay integer moves (n, any width), padded with -1.

    Gives each game's winner, its fault, and the index of the move at fault.
    """
    return _replay(np.ascontiguousarray(moves), game.cells, layout(game))


def checked_games(
    game: Game, moves: Array, winners: Array, x: str | Array, o: str | Array
) -> Games:
    """Make a record from stored parts, refusing any that the rules contradict."""
    named = all(isinstance(names, str) or len(names) == len(moves) for names in (x, o))
    if moves.dtype != move_type(game) or moves.shape[1:] != (game.cells,) or not named:
        raise NoughtsError("The moves do not fit the board or the players.")
    results, faults, _ = referee(moves, game)
    if faults.any() or not np.array_equal(results, winners):
        raise NoughtsError("The moves or the winners break the rules.")
    return Games(game, moves, results, x, o)


@tuple_kernel
def _replay(
    moves: Array, cells: int, rules: tuple[Array, Shifts, int]
) -> tuple[Array, Array, Array]:
    lanes, shifts, n_masks = rules
    winners, faults = np.empty(len(moves), np.int8), np.empty(len(moves), np.int8)
    places = np.empty(len(moves), np.int16)
    masks, taken = np.empty(n_masks, np.uint64), np.empty(cells, np.bool_)
    for game in range(len(moves)):
        masks[:], taken[:] = 0, False
        length = moves.shape[1]
        while length and moves[game, length - 1] == -1:
            length -= 1
        winner, fault, ply = PLAYING, SOUND, 0
        while ply < length and fault == SOUND:
            cell = moves[game, ply]
            if winner != PLAYING:
                fault = AFTER_THE_END
            elif cell < 0 or cell >= cells:
                fault = OFF_BOARD
            elif taken[cell]:
                fault = TAKEN
            else:
                taken[cell] = True
                if toggle(masks, lanes, shifts, np.uint64(cell + ply % 2 * cells)):
                    winner = 1 + ply % 2
                elif ply + 1 == cells:
                    winner = DRAW
                ply += 1
        winners[game], places[game] = winner, ply
        faults[game] = UNFINISHED if fault == SOUND and winner == PLAYING else fault
    return winners, faults, places

"""Agents in PettingZoo's tic-tac-toe, and its policies as move functions.

PettingZoo numbers cells down the columns, and shows the board from the mover's side.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.random import Generator

from noughts.agents.base import Agent, draw_moves
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError, shown
from noughts.game.lines import EMPTY, PLAYING, O, X, winners
from noughts.game.rules import Game, lines_of

GAME = Game()
# Their action for each of our cells and, as a transposition undoes itself, the reverse.
SWAP = np.arange(9).reshape(3, 3).T.ravel()

Observation = Mapping[str, Any]


def as_actor(agent: Agent, rng: Generator) -> Callable[[Observation], int | None]:
    """Make a function from an observation to an action, or to None once the game is over."""

    def act(observation: Observation) -> int | None:
        planes = observation.get("observation") if isinstance(observation, Mapping) else None
        if planes is None or np.shape(planes) != (3, 3, 2):
            raise NoughtsError(
                f"Expected an observation of tictactoe_v3, not {shown(observation)}."
            )
        mine, theirs = np.reshape(planes, (9, 2))[SWAP].T
        me = X if mine.sum() >= theirs.sum() else O
        board = (me * mine + (X + O - me) * theirs).astype(np.int8)
        # A finished board is shown to both players, so its marks cannot be told apart by turn.
        if winners(board[None], lines_of(GAME))[0] != PLAYING:
            return None
        policy = agent.choose(GAME.board(board)[None], GAME, rng)
        return int(SWAP[draw_moves(policy, rng)[0]])

    return act


def as_function(act: Callable[[Observation], object]) -> Callable[[Array, int], object]:
    """Make a move function from one that gives an action, or a value for each action."""

    def move(board: Array, player: int) -> object:
        cells = board[SWAP]
        planes = np.column_stack([cells == player, cells == X + O - player])
        observation = {
            "observation": planes.reshape(3, 3, 2).astype(np.int8),
            "action_mask": (cells == EMPTY).astype(np.int8),
        }
        answer = np.ravel(np.asarray(act(observation)))
        if answer.dtype.kind in "iu" and len(answer) < 9 and np.isin(answer, SWAP).all():
            return SWAP[answer]
        return answer[SWAP] if len(answer) == 9 else answer

    return move

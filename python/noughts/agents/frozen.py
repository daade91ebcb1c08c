"""An agent's answers, asked for once and kept."""

import numpy as np
from numpy.random import Generator

from noughts.agents.base import Agent, Attempt, Probe, without_forfeits
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError
from noughts.game.boards import legal_cells
from noughts.game.marks import board_keys
from noughts.game.rules import Game, checked_boards


class Frozen(Agent):
    """Play from stored answers: for `boards` (n, cells), `moves` (n, cells) and `forfeits` (n,)."""

    game: Game

    def __init__(self, game: Game, boards: Array, moves: Array, forfeits: Array) -> None:
        order = np.argsort(board_keys(checked_boards(game, boards)))
        self.game = game
        self.name = "frozen"
        self.boards = boards[order]
        self.moves = moves[order]
        self.forfeits = forfeits[order]
        self._keys = board_keys(self.boards)
        shares = np.column_stack([self.moves * legal_cells(self.boards, game), self.forfeits])
        whole = np.allclose(shares.sum(axis=1), 1) and np.allclose(shares[:, :-1], self.moves)
        if not len(boards) or not whole or shares.min() < 0:
            raise NoughtsError("The stored answers are not probabilities of legal moves.")

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        return without_forfeits(self.attempt(boards, game, rng), self.name, boards, game)

    def attempt(
        self, boards: Array, game: Game, rng: Generator, probe: Probe | None = None
    ) -> Attempt:
        keys = board_keys(boards)
        rows = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        unknown = boards[self._keys[rows] != keys]
        if len(unknown):
            raise NoughtsError(
                f"{self.name} was not asked about {game.text(unknown[0])} as its own moves never "
                f"lead there. To reach such boards, set mistake_rate before tabulating."
            )
        return Attempt(self.moves[rows], self.forfeits[rows])

"""What an agent is."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Hashable
from typing import Self

import numpy as np
from numpy.random import Generator

from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError
from noughts.game.lines import PLAYING, SEATS, winners
from noughts.game.rules import Game, checked_boards, lines_of


class Agent(ABC):
    """A function from a batch of boards to move probabilities.

    `name`, `game`, `exact` and `policy` are public. The other members are how the engine asks.
    """

    name: str
    #: The only game that it can play, or None if it plays any.
    game: Game | None = None
    #: Whether it must see each game from start to end, because it may keep state.
    plays_in_order = False
    #: Whether it can be sent to another process.
    portable = True

    @abstractmethod
    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        """Give float64 probabilities (n, cells) for boards that are legal and unfinished."""

    def policy(
        self, boards: object, game: Game | None = None, *, rng: Generator | None = None
    ) -> Array:
        """Give move probabilities for one board or a batch. A finished board gets zeros."""
        game = game or self.game or Game()
        self.check(game)
        checked = checked_boards(game, boards)
        batch = np.atleast_2d(checked)
        playing = winners(batch, lines_of(game)) == PLAYING
        result = np.zeros(batch.shape)
        if playing.any():
            result[playing] = self.choose(batch[playing], game, np.random.default_rng(rng))
        return result.reshape(checked.shape)

    @property
    def exact(self) -> bool:
        """Whether its probabilities are the whole truth, so that it can be tabulated."""
        return all(self.exact_on(self.game or Game(), seat) for seat in SEATS)

    def exact_on(self, game: Game, seat: int) -> bool:
        """Tell whether it is exact in one seat of one game."""
        return True

    def in_batches(self, game: Game, seat: int) -> "Agent":
        """Give a twin that can play many games at once in this seat, if one can be had."""
        return self

    def check(self, game: Game) -> None:
        """Refuse, before any work, a game that it cannot play."""
        if self.game not in (None, game):
            raise NoughtsError(f"{self.name} plays only on {self.game}, not on {game}.")

    def stamp(self) -> Hashable:
        """Give a value that changes if its play does, as when a network is trained further."""
        return None

    def renamed(self, name: str) -> Self:
        """Return the same agent under another name."""
        twin = copy.copy(self)
        twin.name = name
        return twin

    def __repr__(self) -> str:
        return f"<agent {self.name}>"


def evenly(mask: Array) -> Array:
    """Share the probability equally among each row's marked cells."""
    return np.asarray(mask / mask.sum(axis=1, keepdims=True))


def first_that_applies(*masks: Array) -> Array:
    """Play evenly among the cells of the first mask that marks any."""
    chosen = masks[-1]
    for mask in reversed(masks[:-1]):
        chosen = np.where(mask.any(axis=1, keepdims=True), mask, chosen)
    return evenly(chosen)


def best_of(scores: Array, boards: Array, tolerance: float = 0) -> Array:
    """Play evenly among the empty cells with the highest score."""
    legal = np.where(boards == 0, scores, -np.inf)
    return evenly((boards == 0) & (legal >= legal.max(axis=1, keepdims=True) - tolerance))


def draw_moves(policy: Array, rng: Generator) -> Array:
    """Draw a cell from each row. A cell with no probability is never drawn."""
    totals = policy.cumsum(axis=1)
    points = (1 - rng.random(len(policy))) * totals[:, -1]
    return np.asarray((totals < points[:, None]).sum(axis=1))


def call_name(name: str, **options: object) -> str:
    """Name an agent as the command line would write it, leaving out options that are None."""
    given = [f"{key}={value}" for key, value in options.items() if value is not None]
    return f"{name}:{','.join(given)}" if given else name

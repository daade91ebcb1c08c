"""What all of other people's agents share: checking, and what happens when they fail."""

import copy
from typing import Self

import numpy as np
from numpy.random import Generator

from noughts.agents.base import Agent, Attempt, NotExactError, Probe, evenly, without_forfeits
from noughts.base.checks import flag, one_of
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError, warn
from noughts.game.boards import legal_cells
from noughts.game.rules import Game

ON_ERROR = ("raise", "forfeit", "random")


class BadAnswerError(NoughtsError):
    """An agent failed on a board, or gave something that is not a legal move."""


class IllegalAnswerError(BadAnswerError):
    """An agent answered, but not with a legal move. An error or no answer at all is not this."""


class Answers:
    """The answers to a batch as they come in: moves, chances of failing, and the first failure."""

    def __init__(self, policy: Array) -> None:
        self.policy = policy
        self.failing = np.zeros(len(policy))
        self.failure: BadAnswerError | None = None
        self.illegal: IllegalAnswerError | None = None

    def add(self, row: int, chance: float, answer: Array | BadAnswerError) -> None:
        """Count one way that the call on a board can go."""
        if isinstance(answer, BadAnswerError):
            self.failing[row] += chance
            self.failure = self.failure or answer
            if self.illegal is None and isinstance(answer, IllegalAnswerError):
                self.illegal = answer
        else:
            self.policy[row] += chance * answer


class ForeignAgent(Agent):
    """Plays by someone else's code. With `exact=None`, asking shows whether it is exact."""

    #: Whether it has yet to say that random moves stand in for illegal ones.
    warns_of_illegal_moves = True

    def __init__(self, name: str, *, exact: bool | None = None, on_error: str = "raise") -> None:
        self.name = name
        self.on_error = one_of(on_error, "choice for on_error", ON_ERROR)
        self.declared = None if exact is None else flag(exact, "exact")
        self.unproven = self.declared is None
        self.inexact = "it was declared with exact=False" if self.declared is False else ""

    def answers(self, boards: Array, game: Game, rng: Generator, probe: Probe | None) -> Answers:
        """Ask once about each board or, for a probe, about every outcome of any dice."""
        raise NotImplementedError

    def explained(self, failure: BadAnswerError, game: Game) -> NoughtsError:
        """Add what advice there is to a failure that is about to be raised."""
        return failure

    def attempt(
        self, boards: Array, game: Game, rng: Generator, probe: Probe | None = None
    ) -> Attempt:
        try:
            found = self.answers(boards, game, rng, probe)
        except NotExactError as doubt:
            if not self.declared:
                raise
            warn(
                f"{self.name} was declared exact, but {doubt}. One answer for each board is "
                f"taken for the whole truth."
            )
            found = self.answers(boards, game, rng, None)
        if found.failure is not None and self.on_error == "raise":
            if probe is None or not probe.patient:
                raise self.explained(found.failure, game)
            probe.failure = probe.failure or self.explained(found.failure, game)
        if found.failure is not None and self.on_error == "random":
            if found.illegal is not None and self.warns_of_illegal_moves:
                self.warns_of_illegal_moves = False
                warn(
                    f"{found.illegal} A random move is played for each such answer, so these may "
                    f"not be its own results. Check its convention."
                )
            stand_in = found.failing[:, None] * evenly(legal_cells(boards, game))
            return Attempt(found.policy + stand_in, np.zeros(len(boards)))
        return Attempt(found.policy, found.failing)

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        return without_forfeits(self.attempt(boards, game, rng), self.name, boards, game)

    def with_on_error(self, on_error: str) -> Self:
        """Return the same agent with another way of failing."""
        twin = self.afresh()
        twin.on_error = one_of(on_error, "choice for on_error", ON_ERROR)
        return twin

    def afresh(self) -> Self:
        return copy.copy(self)

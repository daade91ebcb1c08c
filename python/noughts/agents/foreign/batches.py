"""Agents that answer many boards at once: users' policy objects, and their models."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from noughts.agents.base import Probe
from noughts.agents.foreign.base import Answers, BadAnswerError, ForeignAgent, IllegalAnswerError
from noughts.agents.foreign.guest import untensored
from noughts.agents.foreign.observer import Observer, Seen
from noughts.agents.foreign.overflow import Form, form_for, handed
from noughts.agents.foreign.reach import Reach
from noughts.base.compiled import Array, bare_kernel
from noughts.base.errors import NoughtsError, described
from noughts.base.seeds import borrowed_generators
from noughts.game.boards import legal_cells
from noughts.game.rules import Game

Policy = Callable[[Array, Game, Generator], object]


class BatchAgent(ForeignAgent):
    """Check the probabilities that `give(boards, game, rng)` gives. Any draw makes it inexact."""

    def __init__(self, give: Policy, name: str, **options: Any) -> None:
        super().__init__(name, **options)
        self.give = give
        self.code: object = give  # where its own code begins
        self._observer: Observer | None = None

    def __getstate__(self) -> dict[str, object]:
        """A copy looks afresh for what it must watch."""
        return vars(self) | {"_observer": None}

    def answers(self, boards: Array, game: Game, rng: Generator, probe: Probe | None) -> Answers:
        try:
            policy = self._policy(boards, game, rng, probe)
        except BadAnswerError as error:
            found = Answers(np.zeros(boards.shape))
            if len(boards) == 1 or self.on_error == "raise":
                found.failing[:] = 1
                found.failure = error
                return found
            for row in range(len(boards)):  # to find which boards are at fault
                one = self.answers(boards[row : row + 1], game, rng, probe)
                found.add(row, 1, one.failure or one.policy[0])
            return found
        found = Answers(np.empty(boards.shape))
        _normalise(policy, legal_cells(boards, game), found.policy, found.failing)
        if found.failing.any():
            board = boards[found.failing.argmax()]
            found.failure = found.illegal = IllegalAnswerError(
                f"{self.name}.policy() on {game.text(board)} must give probabilities "
                f"that sum to 1 over the empty cells that may be played."
            )
        return found

    def _policy(self, boards: Array, game: Game, rng: Generator, probe: Probe | None) -> Array:
        with borrowed_generators(int(rng.integers(2**31))):
            if probe and self.unproven:
                policy = self._observed(boards, game, rng, probe)
            else:
                self._observer = None  # this call may make a generator that it would not know of
                policy = self._given(boards, game, rng)
        if isinstance(policy, BadAnswerError):
            raise policy
        if policy.shape != boards.shape:
            raise BadAnswerError(
                f"{self.name}.policy() must return an array of shape {boards.shape}, "
                f"not {policy.shape}."
            )
        return policy

    def _observed(
        self, boards: Array, game: Game, rng: Generator, probe: Probe
    ) -> Array | BadAnswerError:
        probe.spend(len(boards))
        observer = self._observer = self._observer or Observer(self.code)
        state = rng.bit_generator.state
        with observer.observing(probe.look):
            policy = self._given(boards, game, rng)
            observer.after_a_call()
        probe.note(observer.seen)
        if rng.bit_generator.state != state:
            probe.note(Seen(draw="it drew from `rng`"))
        return policy

    def _given(self, boards: Array, game: Game, rng: Generator) -> Array | BadAnswerError:
        try:
            policy = np.asarray(untensored(self.give(boards.copy(), game, rng)))
            # A mask of one move is the commonest answer, and an eighth of the size.
            return np.ascontiguousarray(policy, None if policy.dtype == bool else np.float64)
        except Exception as error:
            ours = isinstance(error, NoughtsError)
            how = f"failed: {error}" if ours else f"failed with {described(error)}"
            failure = BadAnswerError(f"{self.name} {how}")
            failure.__cause__ = error
            return failure


@bare_kernel
def _normalise(given: Array, legal: Array, policy: Array, failing: Array) -> None:
    """Scale each row that is a distribution over its legal cells to sum to 1. Any other fails."""
    for row in range(len(given)):
        total = 0.0
        sound = True
        for cell in range(given.shape[1]):
            share = np.float64(given[row, cell])
            policy[row, cell] = share
            total += share
            sound &= (share == 0) | ((share > 0) & legal[row, cell])
        if not (sound and abs(total - 1) < 1e-5):
            policy[row] = 0
            failing[row] = 1
        elif total != 1:
            for cell in range(given.shape[1]):
                policy[row, cell] /= total


class PolicyAgent(BatchAgent):
    """A user's object with `policy(boards, game, *, rng)`. Its claim to be exact is checked."""

    def __init__(self, source: Any, **options: Any) -> None:
        if getattr(source, "exact", None) in (False, np.False_):
            options = {"exact": False} | options
        name = str(getattr(source, "name", type(source).__name__))
        super().__init__(_Asking(source), name, **options)
        own = getattr(source, "game", None)
        self.source = source
        self.code = source.policy
        self.game = own if isinstance(own, Game) else None


class _Asking:
    """Passes the game and the generator only to a `policy` that takes them."""

    def __init__(self, source: Any) -> None:
        self.source = source
        self.form: Form | None = None
        parameters = inspect.signature(source.policy).parameters.values()
        self.takes_rng = any(one.name == "rng" or one.kind is one.VAR_KEYWORD for one in parameters)
        self.takes_game = any(
            one.name != "rng" and one.kind not in (one.KEYWORD_ONLY, one.VAR_KEYWORD)
            for one in list(parameters)[1:]
        ) or any(one.kind is one.VAR_POSITIONAL for one in parameters)

    def __call__(self, boards: Array, game: Game, rng: Generator) -> object:
        if self.form is None:
            self.form = form_for(Reach(self.source.policy), has_alarm=False)
        arguments: list[object] = [handed(boards, self.form)]
        if self.takes_game:
            arguments.append(game)
        keywords = {"rng": rng} if self.takes_rng else {}
        return self.source.policy(*arguments, **keywords)

"""What an agent is."""

import copy
import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.random import Generator

from noughts.agents.foreign.dice import Draw
from noughts.agents.foreign.generators import unseeded
from noughts.agents.foreign.observer import Seen
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError
from noughts.game.boards import winners
from noughts.game.histories import Opening
from noughts.game.marks import PLAYING
from noughts.game.parsing import BoardLike
from noughts.game.rules import Game, GameLike, checked_boards, checked_game


class Attempt(NamedTuple):
    """Move probabilities (n, cells), which fall short of 1 by the chances of a forfeit (n,).

    Wherever moves are numbers, a forfeit is the move `game.cells`, which follows the last cell.
    """

    policy: Array
    forfeits: Array

    @classmethod
    def of(cls, chances: Array) -> "Attempt":
        """Take the chance of every move, (n, cells + 1)."""
        return cls(chances[:, :-1], chances[:, -1])

    @property
    def chances(self) -> Array:
        """The chance of every move, the forfeit included, (n, cells + 1)."""
        return np.column_stack(self)


class NotExactError(Exception):
    """There can be no exact result. The message says what was seen, and calls the agent "it".

    Attributes:
        seat: That of the agent, if one agent is the cause.
        keeps_state: Whether its calls were seen to change something, other than by filling a memo.
    """

    seat: int | None = None
    keeps_state = False


class TooManyError(NotExactError):
    """An exact result would take more questions than are allowed."""


@dataclass
class Probe:
    """Asks for the whole truth, every outcome of a function's dice, and collects the evidence.

    Attributes:
        calls_left: How many more calls may be made.
        patient: Keep the first failure in `failure` instead of raising it, since a question out
            of order is unfair to a function that keeps state.
        look: The number of the look at what its code can reach, or 0 for none.
        script: If given, one call is made about one board, and its dice begin with these draws.
            All of that call's draws are then left in `draws`.
    """

    calls_left: float = math.inf
    patient: bool = False
    look: int = 0
    script: Sequence[Draw] | None = None
    draws: Sequence[Draw] = ()
    seen: Seen = field(default_factory=Seen)
    failure: NoughtsError | None = None

    def spend(self, calls: int) -> None:
        """Pay for some calls, or give up."""
        if calls > self.calls_left:
            raise TooManyError(
                "checking it would take more calls than the games that were asked for"
            )
        self.calls_left -= calls

    def note(self, seen: Seen) -> None:
        """Take the evidence from some calls. After a loose draw there is no whole truth to give."""
        self.seen = self.seen.joined(seen)
        if seen.draw and self.script is None:
            raise NotExactError(seen.draw)


class Agent:
    """A function from a batch of boards to move probabilities. `agent()` makes one.

    A subclass of your own overrides `policy`. Members that are not named here are how the engine
    asks, and are not public.

    Attributes:
        name: What results call it.
        game: The only game that it can play, or None if it plays any.
        exact: Whether its probabilities are the whole truth, so that its rates can be computed.
            For your own code, finding that out is an audit's work. A result's `method` and
            `reason` say more, at no cost.
        convention: How someone's own function, model or table is shown a board and is read.

    Examples:
        >>> class Anywhere(nt.Agent):
        ...     def policy(self, boards, game=None, *, rng=None):
        ...         free = boards == 0
        ...         return free / free.sum(axis=1, keepdims=True)
        >>> nt.evaluate(Anywhere())["win"].round(3).tolist()
        [0.585, 0.288]
    """

    name: str
    #: The only game that it can play, or None if it plays any.
    game: Game | None = None
    #: The game to take when none is given, if it plays any and that is not 3x3.
    usual_game: Game | None = None
    #: Whether it must see each game from start to end, because it may keep state.
    plays_in_order = False
    #: Whether it is given the moves so far, so that its answer may depend on their order.
    takes_moves = False
    #: Whether it can be sent to another process.
    portable = True
    #: Whether it runs someone else's code, so that only asking can show it to be exact.
    unproven = False
    #: Why its results can only be sampled, if that is known without asking it.
    inexact = ""
    #: Why no evidence can give it a proof, if its insides cannot be seen.
    opaque = ""
    #: What any result about it assumes, if anything.
    caveat = ""
    #: How someone else's function, model or table is shown a board, and how its answer is read.
    convention: Mapping[str, Any] | None = None
    #: Examines an unproven agent for `exact`. The package hands it down from analysis/.
    _examiner: ClassVar[Callable[["Agent"], bool]]

    def __init_subclass__(cls, **keywords: Any) -> None:
        """A user's subclass is named after its class, and is not exact until that is checked."""
        super().__init_subclass__(**keywords)
        if not is_ours(cls):
            if not hasattr(cls, "name"):
                cls.name = cls.__name__
            if cls.exact is Agent.exact:
                cls.exact = None  # type: ignore[assignment, method-assign]

    def begin(self, seat: int, opening: Opening) -> None:
        """Get ready for a game in a seat. Whatever plays one game at a time calls this first."""

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        """Give float64 probabilities (n, cells) for boards that are legal and unfinished."""
        raise NoughtsError(f"{type(self).__name__} must define policy(boards, game, *, rng=None).")

    def attempt(
        self, boards: Array, game: Game, rng: Generator, probe: Probe | None = None
    ) -> Attempt:
        """Choose, for a caller that can cope with a forfeit."""
        return Attempt(self.choose(boards, game, rng), np.zeros(len(boards)))

    def policy(
        self, boards: BoardLike, game: GameLike | None = None, *, rng: Generator | None = None
    ) -> Array:
        """Give the probability with which it plays each cell.

        Args:
            boards: One board or a batch, as text or as numbers.
            game: The rules. By default the agent's own, or else those of 3x3.
            rng: The NumPy generator for an agent that draws random numbers. By default, unseeded.

        Returns:
            (cells,) for one board, or (n, cells) for a batch. A finished board gets zeros, and so
            does one on which the agent forfeits.

        Examples:
            >>> nt.agent("one_step").policy("XX./.O./...").tolist()
            [0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
        """
        game = checked_game(game) or self.game or self.usual_game or Game()
        self.check(game)
        checked = checked_boards(game, boards)
        batch = np.atleast_2d(checked)
        playing = winners(batch, game) == PLAYING
        result = np.zeros(batch.shape)
        if playing.any():
            source = unseeded() if rng is None else np.random.default_rng(rng)
            result[playing] = self.afresh().attempt(batch[playing], game, source).policy
        return result.reshape(checked.shape)

    @property
    def exact(self) -> bool:
        """Whether its probabilities are the whole truth, so that it can be tabulated."""
        return Agent._examiner(self.afresh()) if self.unproven else not self.inexact

    def afresh(self) -> Self:
        """Give a twin that remembers no answer, if it holds something that a user can change."""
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


def is_ours(cls: type) -> bool:
    """Tell a class of the package from a user's."""
    return cls.__module__.startswith("noughts.")


def is_known_exact(agent: Agent) -> bool:
    """Tell whether an agent's probabilities can be taken for the whole truth, unexamined."""
    return not (agent.unproven or agent.inexact)


def stand_for(wrapper: Agent, inner: Agent) -> None:
    """Have an agent that asks another be played and examined as that one is."""
    wrapper.plays_in_order = inner.plays_in_order
    wrapper.takes_moves = inner.takes_moves
    wrapper.unproven = inner.unproven
    wrapper.inexact = inner.inexact
    wrapper.opaque = inner.opaque
    wrapper.caveat = inner.caveat


def without_forfeits(attempt: Attempt, name: str, boards: Array, game: Game) -> Array:
    """Give the policy, for a caller that needs a move on every board."""
    if attempt.forfeits.any():
        board = boards[np.flatnonzero(attempt.forfeits)[0]]
        raise NoughtsError(
            f"{name} forfeits on {game.text(board)} but here every game must be played to "
            f"its end. Use on_error='random', or count forfeits with evaluate()."
        )
    return attempt.policy


def evenly(mask: Array) -> Array:
    """Share the probability equally among each row's marked cells."""
    return np.asarray(mask / mask.sum(axis=1, keepdims=True))


def first_that_applies(*masks: Array) -> Array:
    """Play evenly among the cells of the first mask that marks any."""
    chosen = masks[-1]
    for mask in reversed(masks[:-1]):
        chosen = np.where(mask.any(axis=1, keepdims=True), mask, chosen)
    return evenly(chosen)


# A network's last bit depends on the size of the batch, so scores that differ only there tie.
FLOAT32_TIE = 1e-7


def best_of(scores: Array, legal: Array, tolerance: float | Array = 0) -> Array:
    """Play evenly among the legal cells with the highest score."""
    masked = np.where(legal, scores, -np.inf)
    return evenly(legal & (masked >= masked.max(axis=1, keepdims=True) - tolerance))


def best_by_ratio(scores: Array, legal: Array, tie: float = FLOAT32_TIE) -> Array:
    """Play evenly among the legal cells whose scores are within a share `tie` of the highest.

    A softmax may leave every free cell a tiny share, so ties are judged by ratio.
    """
    top = np.where(legal, scores, -np.inf).max(axis=1, keepdims=True)
    return best_of(scores, legal, tie * np.abs(top))


def call_name(name: str, **options: object) -> str:
    """Name an agent as the command line would write it, leaving out options that are None."""
    given = [f"{key}={value}" for key, value in options.items() if value is not None]
    return f"{name}:{','.join(given)}" if given else name

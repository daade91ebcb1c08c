"""The terms on which agents are judged, which every judging function shares."""

from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from noughts.agents.base import Agent
from noughts.base import limits
from noughts.base.checks import whole
from noughts.base.seeds import resolve_seed
from noughts.game.histories import Opening, opening_of
from noughts.game.openings import Openings, OpeningsLike, openings_of
from noughts.game.parsing import BoardLike
from noughts.game.rules import Game

DEFAULT_GAMES = 1000


class Findings:
    """What one public call has found out about each agent's code, so that it is asked only once."""

    def __init__(self) -> None:
        self._by_agent: WeakKeyDictionary[Agent, dict[object, Any]] = WeakKeyDictionary()

    def about(self, agent: Agent) -> dict[object, Any]:
        """Give the findings about an agent as it now plays, to read or to add to."""
        found: dict[object, Any] = self._by_agent.setdefault(agent, {}).setdefault(
            agent.stamp(), {}
        )
        return found

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """A worker has its own copies of the agents, and finds out for itself."""
        return Findings, ()


@dataclass(frozen=True)
class Trial:
    """How agents are judged.

    Attributes:
        n_games: Games to play in each seat. None means none, wherever a result can be computed.
        opening: The moves that every game begins with.
        budget: The most positions that an agent may be asked about in one seat.
        openings: Those that pairings are played from, each beginning with `opening`.
    """

    game: Game
    n_games: int | None
    seed: int
    opening: Opening = ()
    budget: int | None = None
    openings: Openings | None = None
    findings: Findings = field(default_factory=Findings, compare=False, repr=False)


def trial_of(
    game: Game,
    n_games: object,
    seed: object,
    start: BoardLike | None = None,
    budget: object = None,
    openings: OpeningsLike = None,
) -> Trial:
    """Check the arguments that every judgement shares."""
    count = None if n_games is None else whole(n_games, "n_games", most=10**12)
    most = min(limits.WALK_CELLS // game.cells, 10**8)
    positions = None if budget is None else whole(budget, "budget", most=most)
    checked_seed = resolve_seed(seed)
    opening = opening_of(start, game)
    lines = openings_of(openings, game, opening, count or DEFAULT_GAMES, checked_seed)
    return Trial(game, count, checked_seed, opening, positions, lines)

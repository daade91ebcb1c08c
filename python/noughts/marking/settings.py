"""What a marker can set: the weights of the four marks, and the limits on a submission."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from noughts.base.checks import one_of, real
from noughts.base.errors import NoughtsError, shown
from noughts.game.rules import Game

# A beatable agent gets at most half of soundness, and strength and speed cannot make that up.
WEIGHTS = {"validity": 20.0, "soundness": 50.0, "strength": 25.0, "speed": 5.0}
LIMITS = {"load": 10.0, "move": 5.0, "total": 600.0, "memory": 2000.0}
# A plain search spends nearly all its time on boards with 0, 1 or 2 marks.
OPENING_ALLOWANCE = (24, 6, 2)


@dataclass(frozen=True)
class Limits:
    """Seconds to load, for a move and in all, and megabytes of memory."""

    load: float
    move: float
    total: float
    memory: float

    def for_move(self, marks: int) -> float:
        """Give the seconds allowed on a board with this many marks."""
        return self.move * (OPENING_ALLOWANCE[marks] if marks < len(OPENING_ALLOWANCE) else 1)


@dataclass(frozen=True)
class Scheme:
    """Everything that a grade depends on, apart from the submission."""

    game: Game
    weights: Mapping[str, float]  # they sum to 100
    limits: Limits
    seed: int


def checked_weights(given: object) -> dict[str, float]:
    """Scale weights to sum to 100. A mark that is left out keeps its default weight."""
    weights = _updated(WEIGHTS, given, "weight", least=0)
    total = math.fsum(weights.values())
    if total == 0:
        raise NoughtsError("Every weight is 0. Give at least one mark a weight.")
    return {name: 100 * weight / total for name, weight in weights.items()}


def checked_limits(given: object) -> Limits:
    """Read limits. One that is left out keeps its default."""
    return Limits(**_updated(LIMITS, given, "limit", least=0.01))


def _updated(
    defaults: dict[str, float], given: object, kind: str, *, least: float
) -> dict[str, float]:
    if not isinstance(given, Mapping | None):
        raise NoughtsError(
            f"{kind}s must give numbers by name ({', '.join(defaults)}), not {shown(given)}."
        )
    values = dict(defaults)
    for key, value in (given or {}).items():
        name = one_of(key, kind, defaults)
        values[name] = real(value, f"The {name} {kind}", least=least, most=1e6)
    return values

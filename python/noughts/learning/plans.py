"""A learner's settings: a frozen record whose fields check themselves."""

import dataclasses
import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from noughts.base import limits
from noughts.base.checks import listed, real, whole
from noughts.base.errors import NoughtsError, unknown


def setting(default: object, check: Callable[..., object], **bounds: object) -> Any:
    """Declare a field that `check(value, name, **bounds)` vets. A default of None stays allowed."""
    return dataclasses.field(default=default, metadata={"check": check, "bounds": bounds})


@dataclass(frozen=True)
class Plan:
    """Base of every learner's settings."""

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            value, rule = getattr(self, field.name), field.metadata
            if value is not None or field.default is not None:
                checked = rule["check"](value, field.name, **rule["bounds"])
                object.__setattr__(self, field.name, checked)

    @classmethod
    def of(cls, changes: Mapping[str, Any]) -> Self:
        """Take the defaults with some changes."""
        known = [field.name for field in dataclasses.fields(cls)]
        for key in changes:
            if key not in known:
                raise unknown("setting", key, known)
        return cls(**changes)

    def record(self, seed: int, **more: object) -> dict[str, Any]:
        """List the settings as plain values, as they are after saving and loading."""
        items = dataclasses.asdict(self).items()
        return {"seed": seed} | {k: list(v) if isinstance(v, tuple) else v for k, v in items} | more


def layers(value: object, name: str) -> tuple[int, ...]:
    """Check hidden layers: one width, or several."""
    return tuple(whole(units, "A hidden layer's width", most=8192) for units in listed(value))


def rate(value: object, name: str) -> float:
    """Check an optimiser's learning rate."""
    return real(value, name, least=1e-9, most=10)


def dense_weights(*widths: int) -> int:
    """Count the weights between layers of these widths, refusing a network that is too large."""
    count = sum(a * b for a, b in itertools.pairwise(widths))
    if count > limits.NETWORK_WEIGHTS:
        raise NoughtsError(
            f"This network has {count:,} weights, and the limit is {limits.NETWORK_WEIGHTS:,}. "
            f"Use smaller hidden layers."
        )
    return count


def refuse_endless(multiplications: float, lower: str) -> None:
    """Refuse training that would take days, naming the settings to lower."""
    if multiplications > limits.MULTIPLICATIONS:
        raise NoughtsError(f"This training would take days. Lower {lower}.")

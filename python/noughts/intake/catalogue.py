"""The built-in agents by name."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

import pandas as pd

from noughts.agents import registry
from noughts.agents.base import Agent
from noughts.agents.chooser import Chooser
from noughts.base.checks import one_of
from noughts.base.errors import unknown
from noughts.base.paths import BUNDLED
from noughts.files.saving import load
from noughts.learning.keras.evaluator import Evaluator
from noughts.learning.keras.taught import TaughtNetwork


@cache
def bundled_evaluator() -> Evaluator:
    """Load the recipe `original`, trained with seed 1."""
    evaluator: Evaluator = load(BUNDLED / "data" / "evaluator.noughts")
    return evaluator


@cache
def _bundled_network() -> TaughtNetwork:
    network: TaughtNetwork = load(BUNDLED / "data" / "network.noughts")
    return network.renamed("network")


def _network(*, depth: int = 1) -> Agent:
    """Play Connect Four by the bundled network, which the solver taught."""
    return _bundled_network().with_depth(depth)


def _aggressive(*, depth: int = 1) -> Agent:
    """Play for the highest chance of winning, as the bundled 3x3 network sees it."""
    return Chooser(bundled_evaluator(), style="aggressive", depth=depth)


def _defensive(*, depth: int = 1) -> Agent:
    """Play for the lowest chance of losing, as the bundled 3x3 network sees it."""
    return Chooser(bundled_evaluator(), style="defensive", depth=depth)


BUILT_IN: dict[str, Callable[..., Agent]] = {
    **registry.BUILT_IN,
    "aggressive": _aggressive,
    "defensive": _defensive,
    "network": _network,
}


def built_in(name: str, options: dict[str, Any]) -> Agent:
    """Make a built-in agent."""
    name = one_of(name, "agent", BUILT_IN)
    if not options:
        return _plain(name)
    check_options(name, options, list(registry.options_of(BUILT_IN[name])))
    return BUILT_IN[name](**options)


@cache
def _plain(name: str) -> Agent:
    """One instance for each name, so that its tables are made once."""
    return BUILT_IN[name]()


def check_options(owner: str, options: dict[str, Any], known: list[str]) -> None:
    """Refuse an option that an agent does not have."""
    for key in options:
        if key not in known:
            raise unknown(f"option of {owner}", key, [*known, "mistake_rate", "random_opening"])


def described() -> pd.DataFrame:
    """Give a row for each built-in agent, with its options and what it does."""
    rows = [
        {
            "agent": name,
            "options": ", ".join(
                f"{key}={round(default, 3) if isinstance(default, float) else default}"
                for key, default in registry.options_of(make).items()
            ),
            "description": (inspect.getdoc(make) or "").splitlines()[0],
        }
        for name, make in BUILT_IN.items()
    ]
    return pd.DataFrame(rows)

"""The built-in agents by name. A class's keyword arguments are its options, and what is saved."""

import inspect
from collections.abc import Callable

from noughts.agents.base import Agent
from noughts.agents.mcts import Mcts
from noughts.agents.minimax import Minimax
from noughts.agents.rules import Centre, Combined, Corner, OneStep, Perfect, Random

BUILT_IN: dict[str, type[Agent]] = {
    "random": Random,
    "corner": Corner,
    "centre": Centre,
    "one_step": OneStep,
    "combined": Combined,
    "minimax": Minimax,
    "perfect": Perfect,
    "mcts": Mcts,
}


def options_of(make: Callable[..., Agent]) -> dict[str, object]:
    """Give a built-in agent's options, with their defaults. It keeps each as an attribute."""
    return {key: one.default for key, one in inspect.signature(make).parameters.items()}

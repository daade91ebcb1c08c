"""`agent()`: anything that can play, as an Agent."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias

import pandas as pd

from noughts.agents.base import Agent
from noughts.agents.programs.commands import Program
from noughts.base.checks import suggests_options
from noughts.base.paths import PathLike
from noughts.game.rules import GameLike
from noughts.intake import catalogue
from noughts.intake.making import make_agent
from noughts.learning.keras.evaluator import Evaluator


class HasPolicy(Protocol):
    """An object of the user's own that gives move probabilities for a batch of boards."""

    @property
    def policy(self) -> Callable[..., Any]: ...


class OpenSpielPolicy(Protocol):
    """An object that gives the probabilities of actions in one of OpenSpiel's states."""

    @property
    def action_probabilities(self) -> Callable[..., Any]: ...


#: Whatever `agent()` takes. A Keras model is a callable, and a table is a mapping.
AgentLike: TypeAlias = (
    Agent
    | PathLike
    | Callable[..., Any]
    | Mapping[Any, Any]
    | Evaluator
    | Program
    | HasPolicy
    | OpenSpielPolicy
)
#: One agent, a list of them, or a mapping from their names.
AgentsLike: TypeAlias = AgentLike | Sequence[AgentLike] | Mapping[str, AgentLike]


@suggests_options
def agent(
    source: AgentLike,
    *,
    name: str | None = None,
    game: GameLike | None = None,
    entry: str | None = None,
    adapter: PathLike | Callable[[Any, int], object] | None = None,
    convention: str | Mapping[str, Any] | None = None,
    on_error: str | None = None,
    mistake_rate: float = 0,
    random_opening: bool = False,
    exact: bool | None = None,
    style: str | None = None,
    depth: int | None = None,
    iterations: int | None = None,
    exploration: float | None = None,
    fork_first: bool | None = None,
    forks: bool | None = None,
) -> Agent:
    """Make an agent from a name, a function, a file, a table, an evaluator or a model.

    Every function that takes an agent calls this for you, so use it only to set options. An option
    that the source does not have is refused, and a keyword overrides the same option in a text.

    Args:
        source: A built-in name, optionally with options as in `"mcts:iterations=200"`; a function
            of the board; a `.py`, `.R`, `.json`, `.noughts`, `.keras`, `.h5`, `.hdf5` or `.pkl`
            file; a dict from boards to moves or values; an evaluator, a Keras model or a PyTorch
            module; an OpenSpiel policy; an object with `policy`; or a `program()`, also written
            as in `"program:java Bot"`.
        name: What results call it. By default it is named after its source.
        game: The game that it plays, as a `Game` or a name such as `"connect_four"`. It is then
            judged on that game, and on no other.
        entry: The function to take from a `.py` or `.R` file, if it is not called `move`.
        adapter: For a class, or a program with a board of its own: `start(program, player)`, or a
            file that defines it. It is called before each game with the loaded file (or any other
            source as it is) and 1 or 2, and returns the move function.
        convention: How a board goes in and what comes out: `"cs50"`, `"connectx"`, `"detect"`, or
            a mapping such as `{"symbols": (1, -1, 0), "view": "mover"}`. By default a function
            gets a flat array of 0 (empty), 1 (X) and 2 (O), and returns a cell's name or index.
        on_error: What an error or an illegal move does: `"raise"` (the default) stops the work,
            `"forfeit"` loses that game, and `"random"` plays any legal move instead.
        mistake_rate: The probability of playing a random move instead.
        random_opening: Whether the first move of the game is random.
        exact: For your own code, whether its answer depends on the board alone. By default that
            is found by asking it. False has it play real games, and True skips the checks.
        style: For an evaluator, `"aggressive"`, `"defensive"` or `"balanced"` (the default).
        depth: How many moves ahead it looks. An evaluator and the networks look one
            by default, and `minimax` looks to the end.
        iterations: For `mcts`, the playouts for each move, 1,000 by default.
        exploration: For `mcts`, the weight of UCB1's exploration term, 1.414 by default.
        fork_first: For `combined`, try a fork before a win or a block. It is off by default.
        forks: For `minimax`, score a win by fork double. It is off by default.

    Returns:
        An `Agent`.

    Examples:
        >>> nt.agent("mcts", iterations=200)
        <agent mcts:iterations=200>
        >>> def first_free(rows):
        ...     return next((r, c) for r in range(3) for c in range(3) if rows[r][c] is None)
        >>> nt.evaluate(nt.agent(first_free, convention="cs50"))["win"].round(3).tolist()
        [0.781, 0.44]
    """
    given: dict[str, Any] = {
        "name": name,
        "game": game,
        "entry": entry,
        "adapter": adapter,
        "convention": convention,
        "on_error": on_error,
        "mistake_rate": None if mistake_rate == 0 else mistake_rate,
        "random_opening": None if random_opening is False else random_opening,
        "exact": exact,
        "style": style,
        "depth": depth,
        "iterations": iterations,
        "exploration": exploration,
        "fork_first": fork_first,
        "forks": forks,
    }
    return make_agent(source, given)


def list_agents() -> pd.DataFrame:
    """List the built-in agents. Each of them also takes `mistake_rate` and `random_opening`.

    Returns:
        A table with the columns `agent`, `options` (with their defaults) and `description`.

    Examples:
        >>> "minimax" in nt.list_agents()["agent"].tolist()
        True
    """
    return catalogue.described()

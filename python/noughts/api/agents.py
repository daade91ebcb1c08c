"""`agent()`: anything that can play, as an Agent."""

import dataclasses
import inspect
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from noughts.agents.base import Agent, is_ours
from noughts.agents.chooser import Chooser
from noughts.agents.foreign.base import ON_ERROR, ForeignAgent
from noughts.agents.foreign.batches import PolicyAgent
from noughts.agents.foreign.callers import PythonCaller
from noughts.agents.foreign.loading import is_torch_module
from noughts.agents.foreign.models import ForeignEvaluator
from noughts.agents.foreign.requests import Request
from noughts.agents.foreign.scripts import kaggle_caller, python_function
from noughts.agents.frozen import Frozen
from noughts.agents.learned import Handover
from noughts.agents.programs.commands import Program
from noughts.agents.tables import TableAgent
from noughts.agents.wrappers import Noisy
from noughts.api import foreign, programs
from noughts.api.catalogue import BUILT_IN, built_in, check_options, read_options, split_options
from noughts.api.folders import agent_files
from noughts.api.foreign import CHECKING, LOOKING
from noughts.base.checks import known_options, listed, one_of, suggests_options
from noughts.base.errors import NoughtsError, shown
from noughts.base.paths import PathLike, existing_file
from noughts.bridges import openspiel
from noughts.bridges.pytorch import TorchNetwork, refuse_weights
from noughts.bridges.r.guests import as_in_r
from noughts.bridges.r.host import r_link
from noughts.bridges.r.players import RCaller, load_r_function
from noughts.bridges.r.references import RObject
from noughts.files.agent_files import read_agent
from noughts.game.rules import Game, GameLike, checked_game
from noughts.learning.keras.evaluator import Evaluator
from noughts.learning.keras.foreign import KerasNetwork
from noughts.learning.keras.networks import is_keras_model
from noughts.learning.keras.taught import TaughtNetwork

_USUAL = Game()
_NOISE = ("mistake_rate", "random_opening")
_WITH_OPTIONS = re.compile(r"(.+?):(\s*[\w-]+\s*=.*)", re.DOTALL)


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


@dataclass(frozen=True)
class Named:
    """An agent's source with the name that it should have, if that is not empty."""

    name: str
    source: object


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
    return _agent(source, _without_none(given))


def _agent(source: Any, given: dict[str, Any], played_on: Game | None = None) -> Agent:
    """Make an agent. One that plays any game is tied to the option `game`, not to `played_on`."""
    written: dict[str, Any] = {}
    if isinstance(source, str) and (match := _WITH_OPTIONS.fullmatch(source)):
        if not os.path.isfile(source):
            source, written = match[1], read_options(split_options(match[2]))
    source, written = programs.split_text(source, written)
    if written:
        known_options(written, inspect.signature(agent))
    options = _without_none(written) | given
    name = options.pop("name", None)
    entry = options.pop("entry", None)
    adapter = options.pop("adapter", None)
    own_game = checked_game(options.pop("game", None))
    noise = {key: options.pop(key) for key in _NOISE if key in options}
    source, convention = as_in_r(source, options.pop("convention", None))
    if "on_error" in options:
        options["on_error"] = one_of(options["on_error"], "choice for on_error", ON_ERROR)
    request = Request(own_game or played_on, convention, options)
    if adapter is not None:
        if entry is not None:
            raise NoughtsError("An adapter picks the function to call, so leave out entry.")
        made = foreign.from_adapter(source, adapter, request)
    elif isinstance(source, os.PathLike) or (isinstance(source, str) and re.search("[./]", source)):
        made = _from_file(existing_file(source), entry, request)
    elif entry is not None:
        raise NoughtsError(f"entry names a function in a .py or .R file, not in {shown(source)}.")
    else:
        made = _make(source, request)
    if own_game is not None:
        made = _tied_to(own_game, made)
    if any(noise.values()):
        made = Noisy(made, **noise)
    return made if name is None or name == made.name else made.renamed(str(name))


def _without_none(options: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}


def _tied_to(game: Game, player: Agent) -> Agent:
    _check(player, game)
    if player.game is not None:
        return player
    twin = player.renamed(player.name)
    twin.game = game
    return twin


def _check(player: Agent, game: Game) -> None:
    """A built-in agent's own check is only of its limits, and not of the game it is tied to."""
    Agent.check(player, game)
    player.check(game)


def without_options(text: str) -> str:
    """Give the name or the path in a text such as `bot.py:entry=best_move`."""
    match = _WITH_OPTIONS.fullmatch(text)
    return match[1] if match and not os.path.isfile(text) else text


def seated(sources: list[Any], game: GameLike | None) -> tuple[list[Agent], Game]:
    """Make agents that remember no answer, and settle their game: given, else theirs, else 3x3."""
    game = checked_game(game)
    agents = [_agent(source, {}, game).afresh() for source in sources]
    theirs = [one.game for one in agents] + [one.usual_game for one in agents]
    game = game or next(filter(None, theirs), _USUAL)
    for one in agents:
        _check(one, game)
    return agents, game


def roster(sources: object, game: GameLike | None) -> tuple[list[Agent], Game]:
    """Make agents with different names from one source, a list, a mapping, or a folder."""
    if isinstance(sources, Mapping):
        sources = [Named(str(name), source) for name, source in sources.items()]
    entries = [one if isinstance(one, Named) else Named("", one) for one in listed(sources)]
    entries = [each for entry in entries for each in _unfolded(entry)]
    agents, game = seated([entry.source for entry in entries], game)
    names = [entry.name or one.name for entry, one in zip(entries, agents, strict=True)]
    taken: dict[str, Agent] = {}
    for one, wanted in zip(agents, names, strict=True):
        name, copies = wanted, 1
        while name in taken or (copies > 1 and name in names):
            copies += 1
            name = f"{wanted} ({copies})"
        taken[name] = one if name == one.name else one.renamed(name)
    return list(taken.values()), game


def _unfolded(entry: Named) -> list[Named]:
    """A folder stands for each of its agents, with any options that follow its name."""
    if not isinstance(entry.source, str | os.PathLike):
        return [entry]
    written = os.fspath(entry.source)
    folder = without_options(written)
    is_built_in = isinstance(entry.source, str) and folder in BUILT_IN
    if is_built_in or not os.path.isdir(folder):
        return [entry]
    options = written.removeprefix(folder)
    return [Named(file.stem, f"{file}{options}") for file in agent_files(Path(folder))]


def _make(source: Any, request: Request, name: str | None = None) -> Agent:
    if isinstance(source, Program):
        return programs.from_program(source, request)
    if isinstance(source, RObject):
        if source.is_function:
            return foreign.from_function(RCaller(r_link(), source), name or source.name, request)
        return foreign.from_r_model(r_link(), source, request)
    if is_keras_model(source):
        return foreign.from_network(KerasNetwork(source), name or "model", request)
    if is_torch_module(source) and not _is_policy_object(source, request):
        return foreign.from_network(TorchNetwork(source), name or name_of(source), request)
    if isinstance(source, Mapping):
        refuse_weights(source)
        return foreign.from_table(source, name or "table", request)
    if callable(getattr(source, "action_probabilities", None)):
        game = openspiel.our_game(source.game) if hasattr(source, "game") else request.game
        caller = PythonCaller(openspiel.PolicyFunction(source, game or Game()))
        caller.portable = False
        request = dataclasses.replace(request, game=game or Game())
        return foreign.from_function(caller, type(source).__name__, request)
    has_policy = callable(getattr(source, "policy", None))
    if callable(source) and not has_policy:
        return foreign.from_function(PythonCaller(source), name or name_of(source), request)
    if request.convention is not None:
        raise NoughtsError(
            f"A convention is for someone's own function, table or model, not {shown(source)}."
        )
    if has_policy and not (isinstance(source, Agent) and is_ours(type(source))):
        check_options(shown(getattr(source, "name", "this agent")), request.options, CHECKING)
        return PolicyAgent(source, **request.options)
    return _ours(source, request.options)


def _is_policy_object(module: object, request: Request) -> bool:
    """A module's `policy` is more often one of its layers than our method of that name."""
    return request.convention is None and inspect.ismethod(getattr(module, "policy", None))


def _ours(source: object, options: dict[str, Any]) -> Agent:
    if "on_error" in options:
        others = {key: value for key, value in options.items() if key != "on_error"}
        return _failing_by(options["on_error"], _ours(source, others))
    if isinstance(source, str):
        return built_in(source, options)
    if isinstance(source, Chooser) and options:
        made = _ours(source.evaluator, {"style": source.style, "depth": source.depth} | options)
        made.convention = source.convention
        return made
    if isinstance(source, TaughtNetwork) and options:
        check_options(shown(source.name), options, ["depth"])
        return source.with_depth(options["depth"])
    if isinstance(source, Evaluator | ForeignEvaluator):
        check_options("an evaluator", options, LOOKING)
        return Chooser(source, **options)
    if isinstance(source, Agent):
        check_options(shown(source.name), options, [])
        return source
    raise NoughtsError(
        f"{shown(source)} is not an agent. Give a name such as 'random', a function of the "
        f"board, a file, or an evaluator."
    )


def _failing_by(on_error: str, player: Agent) -> Agent:
    """An agent that never fails takes any choice, so that one can serve a whole tournament."""
    if isinstance(player, ForeignAgent):
        return player.with_on_error(on_error)
    if isinstance(player, Frozen | TableAgent) and player.forfeits.any() and on_error == "random":
        raise NoughtsError(
            f"{player.name} holds stored forfeits, which on_error cannot change. Give it to the "
            f"agent whose answers were stored."
        )
    if not isinstance(player, Noisy | Handover):
        return player
    part = "inner" if isinstance(player, Noisy) else "opener"
    twin = player.renamed(player.name)
    setattr(twin, part, _failing_by(on_error, getattr(player, part)))
    return twin


def name_of(function: Callable[..., object]) -> str:
    """Name an agent after its function."""
    named = getattr(function, "func", function)  # functools.partial
    return str(getattr(named, "__name__", type(named).__name__)).strip("<>")


def _from_file(path: Path, entry: str | None, request: Request) -> Agent:
    ending = path.suffix.lower()
    if ending == ".py":
        return _from_python_file(path, entry, request)
    if ending == ".r":
        return _make(load_r_function(r_link(), path, entry or "move"), request, path.stem)
    if entry is not None:
        raise NoughtsError(f"entry names a function in a .py or .R file, not in {path.name}.")
    content = read_agent(path)
    made = _make(content, request, path.stem)
    return made if isinstance(content, Agent) else made.renamed(path.stem)


def _from_python_file(path: Path, entry: str | None, request: Request) -> Agent:
    if request.changes.get("shape") == "connectx":
        return foreign.from_function(kaggle_caller(path, entry or ""), path.stem, request)
    made = _make(python_function(path, entry or "move"), request, path.stem)
    if request.detects and made.convention and made.convention["shape"] == "connectx":
        on_kaggle = dataclasses.replace(request, convention="connectx")
        return _from_python_file(path, entry or "move", on_kaggle)
    return made

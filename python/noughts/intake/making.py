"""Making one agent: telling what its source is, and applying its options."""

import dataclasses
import inspect
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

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
from noughts.base.checks import one_of
from noughts.base.errors import NoughtsError, shown, unknown
from noughts.base.paths import existing_file
from noughts.bridges import openspiel
from noughts.bridges.pytorch import TorchNetwork, refuse_weights
from noughts.bridges.r.guests import as_in_r
from noughts.bridges.r.host import r_link
from noughts.bridges.r.players import RCaller, load_r_function
from noughts.bridges.r.references import RObject
from noughts.files.agent_files import read_agent
from noughts.game.rules import Game, checked_game
from noughts.intake import foreign, programs
from noughts.intake.catalogue import built_in, check_options
from noughts.intake.foreign import CHECKING, LOOKING
from noughts.intake.written import with_options
from noughts.learning.keras.evaluator import Evaluator
from noughts.learning.keras.foreign import KerasNetwork
from noughts.learning.keras.networks import is_keras_model
from noughts.learning.keras.taught import TaughtNetwork

_NOISE = ("mistake_rate", "random_opening")

OPTIONS = (
    *("name", "game", "entry", "adapter", "convention"),
    *_NOISE,
    *CHECKING,
    *LOOKING,
    *("iterations", "exploration", "fork_first", "forks"),
)


def make_agent(source: Any, given: dict[str, Any], played_on: Game | None = None) -> Agent:
    """Make an agent. One that plays any game is tied to the option `game`, not to `played_on`."""
    written: dict[str, Any] = {}
    if isinstance(source, str):
        source, written = with_options(source)
    source, written = programs.split_text(source, written)
    for key in written:
        if key not in OPTIONS:
            raise unknown("option", key, OPTIONS)
    options = _without_none(written) | _without_none(given)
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
    check_game(player, game)
    if player.game is not None:
        return player
    twin = player.renamed(player.name)
    twin.game = game
    return twin


def check_game(player: Agent, game: Game) -> None:
    """A built-in agent's own check is only of its limits, and not of the game it is tied to."""
    Agent.check(player, game)
    player.check(game)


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

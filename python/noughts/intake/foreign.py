"""Making agents of other people's functions, tables and models, with their options checked."""

import dataclasses
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from noughts.agents.base import Agent
from noughts.agents.foreign import detection, suggestions
from noughts.agents.foreign.callers import Caller
from noughts.agents.foreign.conventions import default_for
from noughts.agents.foreign.functions import FunctionAgent
from noughts.agents.foreign.network_agents import network_agent
from noughts.agents.foreign.networks import Network
from noughts.agents.foreign.notes import note, rule_of
from noughts.agents.foreign.requests import Request
from noughts.agents.foreign.scripts import adapted_caller
from noughts.agents.foreign.table_agents import table_agent
from noughts.base.errors import NoughtsError, shown, warn
from noughts.base.paths import existing_file
from noughts.bridges.r.from_r import NamedList
from noughts.bridges.r.guests import as_in_r
from noughts.bridges.r.host import r_link
from noughts.bridges.r.link import Link
from noughts.bridges.r.model_agents import r_model_agent
from noughts.bridges.r.players import RCaller, adapted_r_function
from noughts.bridges.r.references import RObject
from noughts.game.rules import Game
from noughts.intake.catalogue import check_options

CHECKING = ["exact", "on_error"]
LOOKING = ["style", "depth"]


def from_function(caller: Caller, name: str, request: Request) -> Agent:
    """Make an agent of a function in either language."""
    check_options("a function", request.options, CHECKING)
    default = default_for(caller.language)
    convention = default.changed(request.changes)
    if request.detects:
        convention = detection.detect(caller, name, request.game or Game())
        written = convention.written(caller.language, default)
        note(f"{name} is read with {written}.", rule_of(convention))
    made = FunctionAgent(caller, name, convention, advice=suggestions.advice, **request.options)
    for parameter in made.seating.unclear:
        warn(
            f"{name} is not told its seat, as its parameter {parameter} may be for something else. "
            f"If it is the seat, call it player or remove its default."
        )
    made.game = request.game
    return made


def from_adapter(source: Any, adapter: Any, request: Request) -> Agent:
    """Make an agent of a program, which an adapter in its language starts for each game."""
    program = _code(source)
    start = _code(as_in_r(adapter, None)[0])
    if not (isinstance(start, Path) or callable(start) or getattr(start, "is_function", False)):
        raise NoughtsError(
            f"adapter must be a function start(program, player), or a file that defines one, "
            f"not {shown(adapter)}."
        )
    name = _program_name(program)
    language = _language_of(program)
    if language != _language_of(start):
        ending = ".R" if language == "R" else ".py"
        raise NoughtsError(
            f"{name} is in {language}, so its adapter must be too. Give a function in that "
            f"language, or a {ending} file that defines start(program, player)."
        )
    if language == "R":
        caller: Caller = RCaller(r_link(), adapted_r_function(r_link(), program, start))
    else:
        caller = adapted_caller(program, start, name)
    return from_function(caller, name, request)


def _code(source: object) -> Any:
    """Take text as the path of a file of code, and anything else as it is."""
    if not isinstance(source, str | os.PathLike):
        return source
    path = existing_file(source)
    if path.suffix.lower() not in (".py", ".r"):
        raise NoughtsError(
            f"An adapter and its program are .py or .R files, or objects, and {path.name} is "
            f"neither. Open that file in the program."
        )
    return path


def _language_of(code: object) -> str:
    is_r_file = isinstance(code, Path) and code.suffix.lower() == ".r"
    return "R" if is_r_file or isinstance(code, RObject) else "Python"


def _program_name(program: object) -> str:
    if isinstance(program, Path):
        return program.stem
    if isinstance(program, RObject):
        return program.name
    return str(getattr(program, "__name__", type(program).__name__)).strip("<>")


def from_table(table: Mapping[Any, Any], name: str, request: Request) -> Agent:
    """Make an agent of a mapping from boards to moves, scores or values."""
    check_options("a table", request.options, CHECKING)
    return table_agent(table, name, request, "R" if isinstance(table, NamedList) else "Python")


def from_network(network: Network, name: str, request: Request) -> Agent:
    """Make an agent of a Keras model or a PyTorch module."""
    return network_agent(network, name, _for_a_model(request, CHECKING + LOOKING))


def from_r_model(link: Link, source: RObject, request: Request) -> Agent:
    """Make an agent of an R model."""
    return r_model_agent(link, source, _for_a_model(request, LOOKING))


def _for_a_model(request: Request, known: list[str]) -> Request:
    """Refuse what a model would ignore. Any model raises its errors unless it is told not to."""
    options = dict(request.options)
    if options.get("on_error") == "raise":
        del options["on_error"]
    check_options("a model", options, known)
    for part in ("arguments", "variable"):
        if part in request.changes:
            raise NoughtsError(f"A convention's {part} is for a function, not for a model.")
    return dataclasses.replace(request, options=options)

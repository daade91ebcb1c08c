"""`agent()`: anything that can play, as an Agent."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from noughts.agents.base import Agent
from noughts.agents.callers import Caller, PythonCaller, load_move_function
from noughts.agents.chooser import Chooser
from noughts.agents.functions import FunctionAgent, PolicyAgent
from noughts.agents.wrappers import Noisy
from noughts.api.catalogue import built_in, check_options, read_options
from noughts.api.r_link import r_link
from noughts.base.checks import listed
from noughts.base.errors import NoughtsError, shown
from noughts.base.paths import existing_file
from noughts.bridges import openspiel
from noughts.bridges.r.players import RCaller, load_r_function, r_evaluator
from noughts.bridges.r.references import RObject
from noughts.files.archive import load_model
from noughts.files.saving import load
from noughts.game.rules import Game
from noughts.learning.evaluator import Evaluator, ForeignEvaluator, output_width
from noughts.learning.imitation import PolicyNetwork
from noughts.learning.networks import is_keras_model

_WITH_OPTIONS = re.compile(r"(.+?):(\s*[\w-]+\s*=.*)", re.DOTALL)


@dataclass(frozen=True)
class Named:
    """An agent's source with the name that it should have, if that is not empty."""

    name: str
    source: object


def agent(
    source: object,
    *,
    name: str | None = None,
    game: Game | None = None,
    mistake_rate: float = 0,
    random_opening: bool = False,
    **options: Any,
) -> Agent:
    """Make an agent from a name, a function, a file, an evaluator or a model.

    Args:
        source: A built-in name, optionally with options as in `"mcts:iterations=200"`; a function
            `f(board)` or `f(board, player)`; a `.py`, `.R`, `.noughts`, `.keras` or `.h5` file;
            an evaluator or Keras model; an OpenSpiel policy; or an object with `policy`.
        name: What results call it.
        game: The game that a function or a Keras model is for, if not 3x3.
        mistake_rate: The probability of playing a random move instead.
        random_opening: Whether the first move of the game is random.
        options: `style` and `depth` for an evaluator; `exact` for a function; a built-in's own.
    """
    if isinstance(source, str) and (match := _WITH_OPTIONS.fullmatch(source)):
        if not os.path.isfile(source):
            given: dict[str, Any] = {
                "name": name,
                "mistake_rate": mistake_rate,
                "random_opening": random_opening,
            }
            written = read_options(match[2].split(","))
            return agent(match[1], game=game, **(given | written | options))
    made = _make(source, checked_game(game), options)
    if game is not None:
        made.check(game)
    if mistake_rate != 0 or random_opening is not False:
        made = Noisy(made, mistake_rate=mistake_rate, random_opening=random_opening)
    return made if name is None or name == made.name else made.renamed(str(name))


def checked_game(game: object) -> Game | None:
    """Accept a Game, or None."""
    if game is None or isinstance(game, Game):
        return game
    raise NoughtsError(f"game must be a Game, such as Game(4, 4, 3), not {shown(game)}.")


def seated(sources: list[object], game: Game | None) -> tuple[list[Agent], Game]:
    """Make agents and settle their game: the one given, else theirs, else 3x3."""
    agents = [agent(source, game=game) for source in sources]
    game = game or next((one.game for one in agents if one.game), Game())
    for one in agents:
        one.check(game)
    return agents, game


def roster(sources: object, game: Game | None) -> tuple[list[Agent], Game]:
    """Make agents with different names from one source, a list, or a mapping from names."""
    if isinstance(sources, Mapping):
        sources = [Named(str(name), source) for name, source in sources.items()]
    entries = [one if isinstance(one, Named) else Named("", one) for one in listed(sources)]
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


def _make(source: Any, game: Game | None, options: dict[str, Any]) -> Agent:
    if isinstance(source, os.PathLike) or (isinstance(source, str) and re.search("[./]", source)):
        return _from_file(existing_file(source), game, options)
    if isinstance(source, str):
        return built_in(source, options)
    if isinstance(source, RObject):
        return _from_r(source, source.name, game, options)
    if isinstance(source, Chooser) and options:
        settings = {"style": source.style, "depth": source.depth} | options
        return _make(source.evaluator, game, settings)
    if is_keras_model(source):
        return _from_keras(source, game or Game(), options)
    if isinstance(source, Evaluator | ForeignEvaluator):
        check_options("an evaluator", options, ["style", "depth"])
        return Chooser(source, **options)
    if callable(getattr(source, "action_probabilities", None)):
        game = openspiel.our_game(source.game) if hasattr(source, "game") else game or Game()
        name = type(source).__name__
        caller = PythonCaller(openspiel.PolicyFunction(source, game), name)
        caller.portable = False
        return _from_caller(caller, name, game, options)
    if isinstance(source, Agent) or callable(getattr(source, "policy", None)):
        check_options(shown(getattr(source, "name", "this agent")), options, [])
        return source if isinstance(source, Agent) else PolicyAgent(source)
    if callable(source):
        name = name_of(source)
        return _from_caller(PythonCaller(source, name), name, game, options)
    raise NoughtsError(
        f"{shown(source)} is not an agent. Give a name such as 'random', a function of the "
        f"board, a file, or an evaluator."
    )


def name_of(function: Callable[..., object]) -> str:
    """Name an agent after its function."""
    named = getattr(function, "func", function)  # functools.partial
    return str(getattr(named, "__name__", type(named).__name__)).strip("<>")


def _from_caller(caller: Caller, name: str, game: Game | None, options: dict[str, Any]) -> Agent:
    check_options("a function", options, ["exact"])
    made = FunctionAgent(caller, name, **options)
    made.game = game
    return made


def _from_r(source: RObject, name: str, game: Game | None, options: dict[str, Any]) -> Agent:
    if source.is_function:
        return _from_caller(RCaller(r_link(), source), name, game, options)
    return _make(r_evaluator(r_link(), source, game or Game()), game, options).renamed(name)


def _from_keras(model: Any, game: Game, options: dict[str, Any]) -> Agent:
    if (width := output_width(model, game)) in (1, 3):
        return _make(Evaluator(model, game), game, options)
    if width == game.cells:
        return _make(PolicyNetwork(model, game), game, options)
    raise NoughtsError(
        f"The model has {width} outputs. It needs three (draw, X, O), one (X wins) or one a cell."
    )


def _from_file(path: Path, game: Game | None, options: dict[str, Any]) -> Agent:
    ending = path.suffix.lower()
    if ending == ".py":
        caller = PythonCaller(load_move_function(path), path.name)
        return _from_caller(caller, path.stem, game, options)
    if ending == ".r":
        return _from_r(load_r_function(r_link(), path), path.stem, game, options)
    content = load_model(path) if ending in (".keras", ".h5") else load(path)
    made = _make(content, game, options)
    return made if isinstance(content, Agent) else made.renamed(path.stem)

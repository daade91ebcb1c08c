"""What a sweep trains: one of the learners, or a function of the user's own."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from noughts.agents.foreign.scripts import python_function
from noughts.base.checks import one_of
from noughts.base.errors import NoughtsError
from noughts.base.paths import existing_file
from noughts.base.seeds import borrowed_generators
from noughts.bridges.r.host import r_link
from noughts.bridges.r.references import RObject
from noughts.files.fingerprints import fingerprint
from noughts.game.rules import Game
from noughts.intake.making import name_of

_IN_FILE = re.compile(r"(.+\.py)(?::(\w+))?")
_PLAIN = (bool, int, float, str, tuple, type(None), Game)


@dataclass(frozen=True)
class Trainer:
    """`train(game, seed, settings)` gives an agent. `code` changes when a user's function does."""

    name: str
    train: Callable[[Game, int, dict[str, Any]], Any]
    code: str = ""
    portable: bool = True


def trainer_of(learner: object, learners: Mapping[str, Callable[..., Any]]) -> Trainer:
    """Read `sweep`'s first argument, which may name one of `learners`."""
    if isinstance(learner, RObject) and learner.is_function:
        return Trainer(learner.name, partial(_in_r, learner), r_link()("code", learner), False)
    if callable(learner):
        return Trainer(name_of(learner), partial(_own, learner), repr(list(_parts(learner, []))))
    if isinstance(learner, str) and (match := _IN_FILE.fullmatch(learner)):
        path = existing_file(match[1]).resolve()
        entry = match[2] or "train"
        return Trainer(entry, partial(_in_file, path, entry), fingerprint(path))
    name = one_of(learner, "learner", learners)
    return Trainer(name, partial(_built_in, learners[name]))


def _built_in(learner: Callable[..., Any], game: Game, seed: int, settings: dict[str, Any]) -> Any:
    return learner(game=game, seed=seed, **settings)


def _own(function: Callable[..., Any], game: Game, seed: int, settings: dict[str, Any]) -> Any:
    """The global generators are seeded too, as Keras draws its first weights from them."""
    signature = inspect.signature(function)
    try:
        signature.bind(seed=seed, **settings)
    except TypeError as error:
        raise NoughtsError(
            f"A sweep calls {name_of(function)}(seed=, **settings), which does not fit: {error}."
        ) from None
    with borrowed_generators(seed):
        return _returned(function(seed=seed, **settings), name_of(function))


def _in_file(path: Path, entry: str, game: Game, seed: int, settings: dict[str, Any]) -> Any:
    return _own(python_function(path, entry), game, seed, settings)


def _in_r(function: RObject, game: Game, seed: int, settings: dict[str, Any]) -> Any:
    return _returned(r_link()("train", function, seed, settings), function.name)


def _returned(trained: object, name: str) -> object:
    if trained is None:
        raise NoughtsError(f"{name} returned nothing. It must return the agent that it trained.")
    return trained


def _parts(value: Any, seen: list[object]) -> Iterator[object]:
    """List a function's code, and the constants and the functions beside it that it uses."""
    if isinstance(value, partial):
        for part in (value.func, *value.args, *value.keywords.items()):
            yield from _parts(part, seen)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names
        for constant in value.co_consts:
            yield from _parts(constant, seen)
    elif not isinstance(value, FunctionType):
        yield sorted(map(repr, value)) if isinstance(value, frozenset) else value
    elif value not in seen:
        seen.append(value)
        yield value.__defaults__, value.__kwdefaults__
        yield from _parts(value.__code__, seen)
        for used in _used_by(value):
            beside = isinstance(used, FunctionType) and used.__module__ == value.__module__
            if beside or isinstance(used, _PLAIN):
                yield from _parts(used, seen)


def _used_by(function: FunctionType) -> list[object]:
    codes = [function.__code__]
    for code in codes:
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    named = [function.__globals__.get(name) for code in codes for name in code.co_names]
    return named + list(inspect.getclosurevars(function).nonlocals.values())

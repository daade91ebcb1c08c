"""Checking a course's settings, and making of them the scheme that a class is marked by."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from noughts.agents.base import Agent
from noughts.agents.foreign.callers import PythonCaller
from noughts.agents.foreign.functions import FunctionAgent
from noughts.agents.foreign.requests import Request
from noughts.agents.programs.commands import Program
from noughts.agents.programs.registry import PROTOCOLS
from noughts.base import limits
from noughts.base.checks import listed, one_of, whole
from noughts.base.errors import Note, NoughtsError, shown, warn
from noughts.game.codes import has_graph
from noughts.game.marks import X
from noughts.game.rules import CONNECT_FOUR, Game, checked_game
from noughts.intake.seating import roster
from noughts.marking.collecting.programs import ENDINGS
from noughts.marking.course import Settings
from noughts.marking.interface import Interface, interface_of
from noughts.marking.ladder import check_opponents, default_ladder
from noughts.marking.settings import (
    LARGE_BOARD_WEIGHTS,
    N_POSITIONS,
    N_ROUNDS,
    OPENING_MOVES,
    TOTAL_WITH_ROUNDS,
    Limits,
    Scheme,
    Weights,
)


def scheme_of(given: Settings, seed: int) -> Scheme:
    """Refuse any mistake of the marker's, which must cost nobody marks."""
    interface = interface_of(given)
    request = Request(checked_game(given.game), given.convention, {})
    game = _game(request, interface)
    defaults = {} if has_graph(game) else LARGE_BOARD_WEIGHTS
    weights = Weights(**defaults | by_name(given.weights, "weight", Weights()))
    opponents = _opponents(given.opponents, weights, game)
    time = {"total": TOTAL_WITH_ROUNDS} if opponents or weights.tactics else {}
    n_games = None if given.n_games is None else whole(given.n_games, "n_games", most=10**4)
    n_positions = N_POSITIONS if given.n_positions is None else given.n_positions
    scheme = Scheme(
        game,
        weights,
        Limits(**time | by_name(given.limits, "limit", Limits())),
        seed,
        whole(200_000 if given.budget is None else given.budget, "budget", most=10**7),
        n_games or 500,
        *_file_and_function(given.entry, interface),
        request.changes,
        request.detects,
        interface=interface,
        opponents=tuple(opponents),
        openings=min(OPENING_MOVES, game.cells - 1) if given.openings is None else given.openings,
        n_rounds=n_games or max(N_ROUNDS, len(listed(given.openings))),
        n_positions=whole(n_positions, "n_positions", most=limits.QUIZ_POSITIONS),
    )
    if scheme.has_rounds or given.openings is not None:
        assert scheme.opening_lines
    _check_convention(scheme, request)
    return scheme


def by_name(given: object, kind: str, defaults: Weights | Limits) -> dict[str, Any]:
    """Check the names of some weights or limits."""
    if not isinstance(given, Mapping | None):
        names = ", ".join(vars(defaults))
        raise NoughtsError(f"{kind}s must give numbers by name ({names}), not {shown(given)}.")
    return {one_of(key, kind, vars(defaults)): value for key, value in (given or {}).items()}


def _game(request: Request, interface: Interface) -> Game:
    on_kaggle = request.changes.get("shape") == "connectx"
    usual = CONNECT_FOUR if on_kaggle else PROTOCOLS[interface.protocol].USUAL_GAME
    return request.game or usual or Game()


def _opponents(given: object, weights: Weights, game: Game) -> list[Agent]:
    if given is None:
        return default_ladder(game) if weights.matches else []
    opponents, _ = roster(given, game)
    check_opponents(opponents, game)
    if not weights.matches:
        warn("The opponents change no grade unless you give matches a weight.", Note)
    return opponents


def _check_convention(scheme: Scheme, request: Request) -> None:
    if {"encode", "predict"} & set(request.changes):
        raise NoughtsError(
            "Marking cannot use a convention's encode or predict, as each submission runs in a "
            "process of its own. Describe the board with symbols, shape and view."
        )
    if command := scheme.interface.command:
        name = scheme.interface.protocol
        protocol = PROTOCOLS[name](Program(command, Path(), name, 0, "Each submission"))
        protocol.check(scheme.game)
        protocol.check_convention(request)
    caller = PythonCaller(lambda board: 0)
    trial = FunctionAgent(caller, "A submission", scheme.convention_for("Python"))
    trial.check(scheme.game)
    trial.question(scheme.game.board(), X, scheme.game)


def _file_and_function(entry: object, interface: Interface) -> tuple[str, str]:
    if not isinstance(entry, str | None):
        raise NoughtsError(f"entry must be text, as in 'bot.py:move', not {shown(entry)}.")
    file, colon, function = (entry or "").rpartition(":")
    if not colon and (interface.command or Path(function).suffix.lower() in ENDINGS):
        file = function
        function = ""
    file = file.strip().replace("\\", "/")
    function = function.strip()
    if function and (interface.command or interface.adapter):
        raise NoughtsError(
            f"With a command or an adapter, entry names only the student's file, so leave out "
            f"{shown(function)}."
        )
    if interface.command and (Path(file).is_absolute() or ".." in Path(file).parts):
        raise NoughtsError(f"entry must be a path within each submission, not {shown(file)}.")
    return file, function

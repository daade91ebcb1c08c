"""Settling the convention of a user's table, and making its agent."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

from noughts.agents.base import Agent
from noughts.agents.foreign.answers import Reader
from noughts.agents.foreign.base import IllegalAnswerError
from noughts.agents.foreign.contests import Contest
from noughts.agents.foreign.conventions import Convention, default_for
from noughts.agents.foreign.functions import FunctionAgent
from noughts.agents.foreign.lookups import TableCaller
from noughts.agents.foreign.notes import note, rule_of, written_in_full
from noughts.agents.foreign.outputs import AFTER_THE_MOVE
from noughts.agents.foreign.ranking import views
from noughts.agents.foreign.requests import Request
from noughts.agents.foreign.samples import some_boards
from noughts.agents.foreign.showing import in_view, show
from noughts.base.errors import NoughtsError
from noughts.game.marks import movers
from noughts.game.rules import Game

# A table is asked one board at a time, so its conventions are tried on fewer.
TABLE_BOARDS = 600


def table_agent(table: Mapping[Any, Any], name: str, request: Request, language: str) -> Agent:
    """Make an agent of a mapping from boards to moves, scores or values, written in a language."""
    if not table:
        raise NoughtsError("The table is empty. It needs a key for each board.")
    game = request.game or Game()
    changes = request.changes
    caller = TableCaller(table, game.cells)
    default = default_for(language)
    if not {"encode", "predict"} & set(changes):
        default = default.changed(caller.evident())
    convention = default.changed(changes)

    def on_trial(one: Convention) -> Agent:
        tried = FunctionAgent(caller, name, one, exact=True, on_error="random")
        tried.warns_of_illegal_moves = False  # as most of those that are tried are wrong
        return tried

    candidates = _common_conventions(caller, default, game)
    contest = Contest(name, language, game, candidates, on_trial, most=TABLE_BOARDS)
    if request.detects:
        convention = contest.winner()
        note(f"{name} is read with {written_in_full(convention, language)}.", rule_of(convention))
    elif not caller.can_hold(convention):
        symbols = ", ".join(map(repr, caller.symbols()))
        raise NoughtsError(
            f"The keys of {name} are written with {symbols}, and a convention's symbols say which "
            f"are X, O and empty. {contest.advice()}"
        )
    elif "first_cell" not in changes:
        convention = _renumbered(caller, name, convention, game)
    if convention.answer == "probabilities" and not request.detects and "answer" not in changes:
        note(f"The entries of {name} sum to 1, so they are probabilities.", rule_of(convention))
    if request.convention is None:
        contest.warn_if_outplayed(on_trial(convention))
    plain: dict[str, Any] = {} if convention.beyond_detection else {"exact": True}
    made = FunctionAgent(caller, name, convention, **(plain | request.options))
    made.game = game
    return made


def _common_conventions(
    caller: TableCaller, default: Convention, game: Game
) -> Iterator[Convention]:
    codes = list(itertools.permutations(caller.symbols(), 3))
    for convention in views(default, codes):
        yield _legally_numbered(caller, convention, game)
    if caller.holds_numbers():
        yield from views(default, codes, answer="value")


def _renumbered(caller: TableCaller, name: str, convention: Convention, game: Game) -> Convention:
    legal = _legally_numbered(caller, convention, game)
    if legal != convention:
        note(
            f"The moves of {name} are illegal if they count from {convention.first_cell}, and "
            f"legal from {legal.first_cell}, so that is taken as its convention's first_cell."
        )
    return legal


def _legally_numbered(caller: TableCaller, convention: Convention, game: Game) -> Convention:
    """Count its moves from the other number, if only then are they all legal."""
    if convention.beyond_detection or convention.answer in AFTER_THE_MOVE:
        return convention
    other = convention.changed({"first_cell": 1 - convention.first_cell})
    if _breaks_rules(caller, convention, game) and not _breaks_rules(caller, other, game):
        return other
    return convention


def _breaks_rules(caller: TableCaller, convention: Convention, game: Game) -> bool:
    reader = Reader("The table", "Python", convention, game)
    boards = some_boards(game, TABLE_BOARDS)
    for board, seen in zip(boards, in_view(boards, movers(boards), convention), strict=True):
        reply = caller.look_up(show(seen, convention, game))
        if reply.failure is None and isinstance(reader.read(reply, board), IllegalAnswerError):
            return True
    return False

"""What to tell someone whose function has failed: another convention, or an adapter.

The calls that this takes were not asked for, so an agent that is slow, or that waits for a
service which may charge for them, is spared nearly all of them.
"""

import time

from noughts.agents.foreign import adapter_advice
from noughts.agents.foreign.base import BadAnswerError
from noughts.agents.foreign.callers import Reply
from noughts.agents.foreign.conventions import Convention, default_for
from noughts.agents.foreign.detection import STEPS, Search
from noughts.agents.foreign.functions import FunctionAgent
from noughts.agents.foreign.notes import rule_of, sentences
from noughts.agents.foreign.trials import Fit, leaders_of
from noughts.base import limits
from noughts.base.compiled import Array
from noughts.game.rules import Game

# A call that took this long, and computed for under a tenth of it, was waiting for something.
_WAITING_SECONDS = 0.002
_TICK_SECONDS = 0.016  # Windows charges CPU time in steps of this size


def advice(agent: FunctionAgent, failure: BadAnswerError, game: Game) -> str:
    """Name a convention under which a function that has failed would play legally."""
    own = agent.full_convention
    caller = agent.caller
    if own.beyond_detection:
        return ""
    search = _ThriftySearch(agent, game)
    if search.answers_that_fit(own, [{}]):
        return ""
    if fits := list(search.fits(_upside_down(own, game))):
        return _recommended(fits, search)
    if search.own_board and search.nearest and not search.nearest.boards_passed:
        return adapter_advice.for_own_board(caller.function_name, caller.language)
    has_answered = failure.__cause__ is None and search.nearest and not search.nearest.failure
    may_need_adapter = has_answered and not caller.starts_each_game
    detect = 'convention = "detect"' if caller.language == "R" else 'convention="detect"'
    unfinished = f"Trying every other convention on it would take a while, but {detect} will."
    return sentences(
        unfinished if search.has_given_up else "",
        adapter_advice.FOR_ANYTHING_ELSE if may_need_adapter else "",
    )


def _upside_down(own: Convention, game: Game) -> Convention | None:
    """The likeliest slip under gravity is tried first, in case there is no time for the rest."""
    may_be = game.gravity and own.origin is None and own.shape != "connectx"
    return own.changed({"origin": "bottom"}) if may_be else None


def _recommended(fits: list[Fit], search: Search) -> str:
    language = search.caller.language
    leaders = [fit.convention for fit in leaders_of(fits, search.trial, language)]
    written = [one.written(language, default_for(language)) for one in leaders]
    if len(leaders) > 1:
        return f"It plays legally in several ways, none clearly best: {'; '.join(written[:4])}."
    return sentences(f"It plays legally with {written[0]}.", rule_of(leaders[0]))


class _ThriftySearch(Search):
    """Gives up after a few seconds, or a few costly calls."""

    def __init__(self, agent: FunctionAgent, game: Game) -> None:
        super().__init__(agent.caller, agent.name, game, STEPS[0])
        self._deadline = time.process_time() + limits.ADVICE_SECONDS
        self._slow_calls = 0
        self._costly_in_a_row = 0

    @property
    def has_given_up(self) -> bool:
        return (
            super().has_given_up
            or time.process_time() > self._deadline
            or self._slow_calls >= limits.ADVICE_SLOW_CALLS
            or self._costly_in_a_row >= limits.ADVICE_CALLS_IN_A_ROW
        )

    def reply(self, agent: FunctionAgent, board: Array, number: int) -> Reply:
        began = time.perf_counter()
        computed = time.thread_time()
        reply = super().reply(agent, board, number)
        seconds = time.perf_counter() - began
        computed = time.thread_time() - computed
        is_slow = computed > limits.ADVICE_SLOW_CPU_SECONDS or seconds > limits.ADVICE_SLOW_SECONDS
        is_costly = is_slow or _has_waited(seconds, computed)
        self._slow_calls += is_slow
        self._costly_in_a_row = self._costly_in_a_row + 1 if is_costly else 0
        return reply


def _has_waited(seconds: float, computed: float) -> bool:
    if computed <= _TICK_SECONDS and seconds > 3 * _TICK_SECONDS:
        return True  # even if a tick fell in the little that it computed
    return seconds > _WAITING_SECONDS and computed < seconds / 10

"""Finding a function's convention by trying the common ones: legal play, then wins, then blocks."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from noughts.agents.foreign import adapter_advice
from noughts.agents.foreign.answers import Reader, are_chances
from noughts.agents.foreign.base import BadAnswerError
from noughts.agents.foreign.callers import Caller, Failure, Reply
from noughts.agents.foreign.candidates import ways_to_answer, ways_to_show
from noughts.agents.foreign.conventions import NAMED, Convention, default_for, undecided
from noughts.agents.foreign.functions import FunctionAgent
from noughts.agents.foreign.loading import OutOfStepsError
from noughts.agents.foreign.notes import sentences
from noughts.agents.foreign.trials import Fit, fit_of, leaders_of, trial_of
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError
from noughts.base.progress import progress
from noughts.game.marks import movers
from noughts.game.rules import Game

# The lines that a call may run on the first board, which is nearly full. The second number is for
# the other boards, and for the first too if nothing fits and some calls were cut short.
STEPS = (20_000, 2_000_000)
WASTED_STEPS = 6_000_000

_CUT_SHORT = Failure("no answer, as it was stopped after a long search or in an endless loop")


class Miss(NamedTuple):
    """The first board that a convention failed on, after some on which its play was legal."""

    convention: Convention
    boards_passed: int
    error: BadAnswerError
    failure: Failure | None

    @property
    def nearness(self) -> tuple[int, bool]:
        """An illegal answer is nearer than none."""
        return self.boards_passed, self.failure is None


def detect(caller: Caller, name: str, game: Game) -> Convention:
    """Give the convention that clearly fits a function best, or refuse and say what came close."""
    default = default_for(caller.language)
    fits: list[Fit] = []
    for steps in STEPS:
        search = Search(caller, name, game, steps)
        fits += search.fits()
        if not search.cut_short or any(fit.wins_taken == 1 for fit in fits):
            break
    if not fits:
        raise _refusal(search)
    leaders = leaders_of(fits, search.trial, caller.language)
    if len(leaders) > 1:
        raise undecided(name, [fit.convention.written(caller.language, default) for fit in leaders])
    return leaders[0].convention


def _refusal(search: "Search") -> NoughtsError:
    language = search.caller.language
    miss = search.nearest
    default = default_for(language)
    own = search.own_board
    if own and miss and not miss.boards_passed:
        adapter = adapter_advice.for_own_board(search.caller.function_name, language)
        error = NoughtsError(f"{str(own).rstrip('.')}. {adapter}")
        error.__cause__ = own.__cause__
        return error
    refused = f"{search.name} plays legally under none of the common conventions."
    if miss is None:
        example = default.changed(NAMED["cs50"] | {"view": "mover"})
        return NoughtsError(
            f"{refused} Describe its own, as in {example.written(language, default)}."
        )
    nearest = (
        f"The nearest is {miss.convention.written(language, default)}, under which it played "
        f"{miss.boards_passed} of {len(search.trial.boards)} boards, and then "
        f"{str(miss.error).rstrip('.')}."
    )
    error = NoughtsError(sentences(refused, nearest, adapter_advice.FOR_ANYTHING_ELSE))
    error.__cause__ = miss.error.__cause__
    return error


class Search:
    """Tries each way of showing a board, and reads the replies in each way of answering.

    Attributes:
        nearest: The convention that came nearest to fitting, of those that did not.
        own_board: The first error that shows the function to want a board of its own class.
    """

    def __init__(self, caller: Caller, name: str, game: Game, steps: int) -> None:
        self.caller = caller.on_trial(STEPS[-1])
        self.name = name
        self.game = game
        self.first_caller = caller.on_trial(steps)
        self.trial = trial_of(game)
        self.cut_short = 0
        self.most_cut_short = WASTED_STEPS // steps
        self.nearest: Miss | None = None
        self.own_board: BadAnswerError | None = None
        self._advance: Callable[[float], None] = lambda _: None

    @property
    def has_given_up(self) -> bool:
        """Whether it is to make no more calls."""
        return self.cut_short > self.most_cut_short

    def fits(self, first: Convention | None = None) -> Iterator[Fit]:
        """Yield the conventions that play legally. A flawless one stands for its close kin."""
        settled = set()
        endless = set()
        ways = [*filter(None, [first]), *ways_to_show(self.caller.language, self.game)]
        with progress(f"Trying conventions on {self.name}", len(ways)) as self._advance:
            for shown in ways:
                kin = shown.symbols[:2], shown.view, shown.shape == "grid"
                blank = (shown.symbols[2], shown.shape, shown.container)
                cut_short = self.cut_short
                if kin not in settled and blank not in endless and not self.has_given_up:
                    found = self.answers_that_fit(shown, ways_to_answer(shown, self.game))
                    if found:
                        if found[0].flawless:
                            settled.add(kin)
                        yield found[0]
                    if self.cut_short > cut_short:
                        endless.add(blank)
                self._advance(1)

    def answers_that_fit(self, shown: Convention, answers: list[dict[str, object]]) -> list[Fit]:
        """Ask about each board until no way of answering is left that has always been legal."""
        agent = FunctionAgent(self.caller, self.name, shown)
        trial = self.trial
        rows: dict[Reader, list[Array]] = {}
        gives_chances = True
        for number, board in enumerate(trial.boards):
            if self.has_given_up:
                return []
            reply = self.reply(agent, board, number)
            if number == 0:  # a call that failed did so however it is read
                rows = self._readers(shown, answers[:1] if reply.failure else answers)
            gives_chances &= isinstance(reply.answer, Mapping) and are_chances(reply.answer)
            for reader in list(rows):
                policy = reader.read(reply, board)
                if not isinstance(policy, BadAnswerError):
                    rows[reader].append(policy)
                    continue
                self._note(Miss(reader.convention, number, policy, reply.failure))
                del rows[reader]
                if reply.failure:
                    return []
            if not rows:
                return []
        fits = []
        for reader, policies in rows.items():
            convention = reader.convention
            if gives_chances and convention.answer == "scores":
                convention = convention.changed({"answer": "probabilities"})
            fits.append(fit_of(convention, np.array(policies), trial))
        return fits

    def reply(self, agent: FunctionAgent, board: Array, number: int) -> Reply:
        """Make one call, about the board with that number, in a game of its own."""
        question = agent.question(board, int(movers(board)), self.game)._replace(begins=True)
        caller = self.caller if number else self.first_caller
        self._advance(0)
        try:
            (reply,), _ = caller.ask([question], number, watched=False)
        except OutOfStepsError:
            self.cut_short += 1
            return Reply(failure=_CUT_SHORT)
        return reply

    def _readers(
        self, shown: Convention, answers: list[dict[str, object]]
    ) -> dict[Reader, list[Array]]:
        conventions = (shown.changed(answer) for answer in answers)
        return {Reader(self.name, self.caller.language, one, self.game): [] for one in conventions}

    def _note(self, miss: Miss) -> None:
        if self.nearest is None or miss.nearness > self.nearest.nearness:
            self.nearest = miss
        if miss.failure and miss.convention.shape != "connectx":
            if self.own_board is None and adapter_advice.wants_its_own_board(miss.failure):
                self.own_board = miss.error

"""A few watched calls, which show whether someone's code can be asked about single positions."""

import contextlib

import numpy as np

from noughts.agents.base import Agent, NotExactError
from noughts.agents.inspection import Inspection
from noughts.base import limits
from noughts.base.compiled import Array
from noughts.game.marks import X
from noughts.game.rules import Game


class SpotCheck(Inspection):
    """Looks for state on boards that are given, since a whole game may be too slow or too dear."""

    def __init__(self, agent: Agent, game: Game, seat: int = X) -> None:
        super().__init__(agent, game, seat)

    def state_on(self, boards: Array) -> str:
        """Say what state it keeps, if any. Each board costs a call, or two if there is a memo.

        A failure is let pass, since a board out of order is unfair to code that keeps state.
        """
        self._look_afresh()
        answers = [
            self._seeded_call(board, seed, (), patient=True) for seed, board in enumerate(boards)
        ]
        if self._probe.seen.change:
            with contextlib.suppress(NotExactError):
                self._ask_again_singly(answers)
        return self.state

    def why_it_needs_whole_games(self) -> str:
        """Say why it can be asked only in games that it has played from their start, if that is so.

        It plays a few. If that changes something, or its insides cannot be seen, it is asked about
        the same boards in another order. State that alters no answer, such as a timer, is let pass.
        """
        if self.agent.takes_moves and not self.agent.opaque:
            return ""
        self._look_afresh()
        answers = [one for _ in range(limits.WHOLE_GAMES_WATCHED) for one in self._play(())]
        change = self._probe.seen.change
        if not (change or self.agent.opaque):
            return ""
        failures = 0
        for row in self._rng.permutation(len(answers)):
            first = answers[row]
            later = self._seeded_call(first.board, first.seed, first.draws, patient=True)
            if change and not np.allclose(later.chances, first.chances):
                return f"it changes `{change}` between calls, and answers otherwise out of turn"
            failures += int(later.chances[-1] > first.chances[-1])
            if 4 * failures > len(answers):  # a few may be chance, such as a late answer
                return "it fails on boards from its own games when it is asked out of turn"
        return ""

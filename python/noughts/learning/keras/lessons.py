"""Fitting a network to solved positions."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.random import Generator

from noughts.game.boards import winning_moves
from noughts.game.geometry import symmetries
from noughts.game.marks import movers
from noughts.game.rules import Game
from noughts.game.solver import ILLEGAL, LOSS, WIN
from noughts.learning.keras.descent import Descent
from noughts.learning.keras.networks import Model, load_keras
from noughts.learning.keras.taught import LOSES, OUTCOMES, WINS
from noughts.learning.planes import by_stack, planes
from noughts.learning.solved import Solved, joined

# A win at once ranks above other wins, so that the network does not dawdle.
_WIN_NOW = WIN + 1
# How often a position is drawn if its moves are all alike, or one of them wins at once.
_EASY_WEIGHT = 0.3
_ROWS_AT_ONCE = 1 << 15  # are encoded; all of them would take gigabytes
_NEVER = 1e4  # taken from a logit, it leaves no probability


class Lessons:
    """Solved positions to draw from. Those that leave a real choice are drawn most often."""

    def __init__(self, solved: Solved, game: Game) -> None:
        wins_now = winning_moves(solved.boards, movers(solved.boards), game)
        values = np.where(wins_now, np.int8(_WIN_NOW), solved.values)
        is_worse = (values != ILLEGAL) & (values < values.max(axis=1, keepdims=True))
        is_hard = is_worse.any(axis=1) & ~wins_now.any(axis=1)
        self._ranked = Solved(solved.boards, values)
        self._totals = np.cumsum(np.where(is_hard, 1, _EASY_WEIGHT))

    def draw(self, count: int, rng: Generator) -> Solved:
        """Draw positions, with replacement."""
        points = np.sort(rng.random(count)) * self._totals[-1]
        return self._ranked.take(np.searchsorted(self._totals, points))


class Course:
    """Some steps of Adam on one network, over which the learning rate falls to zero."""

    def __init__(self, model: Model, game: Game, rate: float, steps: int, batch_size: int) -> None:
        self.game = game
        self.batch_size = batch_size
        self._descent = Descent(model, _loss, rate, decay_steps=steps)

    def take(
        self,
        steps: int,
        shares: Mapping[Lessons, float],
        rng: Generator,
        advance: Callable[[float], None] = lambda _: None,
    ) -> None:
        """Take some of the steps. Each set of lessons fills its share of the batches."""
        at_once = max(1, _ROWS_AT_ONCE // self.batch_size)
        for done in range(0, steps, at_once):
            count = min(at_once, steps - done)
            rows = count * self.batch_size
            parts = [one.draw(math.ceil(share * rows), rng) for one, share in shares.items()]
            self._fit(joined(parts).take(slice(rows)), rng)
            advance(count)

    def _fit(self, drawn: Solved, rng: Generator) -> None:
        """Each position is turned or mirrored at random."""
        images = rng.choice(symmetries(self.game), size=len(drawn.boards))
        boards = np.take_along_axis(drawn.boards, images, axis=1)
        values = np.take_along_axis(drawn.values, images, axis=1)
        features = planes(boards, self.game)
        self._descent.on_epoch(features, by_stack(values, self.game), self.batch_size, rng)


def _loss(values: Any, outputs: Any) -> Any:
    """Give each row's loss: for the results of its moves (n, stacks), and for its choice."""
    ops = load_keras().ops
    logits = ops.reshape(outputs, (ops.shape(outputs)[0], -1, len(OUTCOMES)))

    # An illegal move matches no outcome, and so costs nothing.
    outcomes = ops.minimum(values, WIN) - LOSS
    truth = ops.cast(ops.equal(outcomes[:, :, None], np.array(OUTCOMES, np.float32)), "float32")
    wrong_results = -ops.mean(ops.sum(truth * ops.log_softmax(logits), axis=2), axis=1)

    leads = logits[:, :, WINS] - logits[:, :, LOSES]
    is_best = values >= ops.max(values, axis=1, keepdims=True)
    legal_leads = ops.where(values > ILLEGAL, leads, leads - _NEVER)
    best_leads = ops.where(is_best, leads, leads - _NEVER)
    wrong_choice = ops.logsumexp(legal_leads, axis=1) - ops.logsumexp(best_leads, axis=1)
    return wrong_results + wrong_choice

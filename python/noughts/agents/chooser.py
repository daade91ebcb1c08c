"""The move chooser: play the move whose board an evaluator likes best."""

from collections.abc import Hashable
from typing import Protocol, Self

import numpy as np
from numpy.random import Generator

from noughts.agents.base import FLOAT32_TIE, Agent, best_of, call_name
from noughts.base import limits
from noughts.base.checks import one_of, whole
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError
from noughts.game.boards import legal_cells, successors, winners
from noughts.game.codes import arrangements
from noughts.game.marks import PLAYING, distinct, movers, other
from noughts.game.rules import Game

# Each style's weights on the mover's chances of winning and of losing.
STYLES = {"aggressive": (1, 0), "defensive": (0, -1), "balanced": (1, -1)}
CELLS_AT_ONCE = 1 << 24


class Forecaster(Protocol):
    """What the chooser needs of an evaluator."""

    @property
    def game(self) -> Game:
        """The game whose boards it reads."""

    @property
    def portable(self) -> bool:
        """Whether it can be sent to another process."""

    def forecast(self, boards: Array) -> Array:
        """Give the chances of a draw, an X win and an O win, (n, 3), without checking boards."""

    def stamp(self) -> Hashable:
        """Give a value that changes whenever its forecasts do."""


class Chooser(Agent):
    """Look `depth` moves ahead and play for the board that `evaluator` scores highest.

    At depth 1 the evaluator judges every next board, finished ones too. Deeper, the rules judge
    finished boards, and the opponent is expected to make the score as low as it can.
    """

    game: Game

    def __init__(self, evaluator: Forecaster, *, style: str = "balanced", depth: int = 1) -> None:
        self.evaluator = evaluator
        self.style = one_of(style, "style", STYLES)
        self.game = evaluator.game
        self.portable = evaluator.portable
        self.depth = checked_depth(depth, self.game)
        self.name = call_name(self.style, depth=self.depth if self.depth > 1 else None)

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        return self.choose_for(boards, movers(boards))

    def choose_for(self, boards: Array, players: Array) -> Array:
        """Choose for the given players, whether or not it is their turn."""
        scores = np.empty(boards.shape)
        for player in np.unique(players):
            rows = players == player
            scores[rows] = self._move_scores(boards[rows], players[rows], int(player), 0)
        return best_of(scores, legal_cells(boards, self.game), FLOAT32_TIE)

    def stamp(self) -> Hashable:
        return self.evaluator.stamp()

    def afresh(self) -> Self:
        """An evaluator with no stamp may have changed in any way."""
        return self if self.convention is None or self.stamp() else self.renamed(self.name)

    def _move_scores(self, boards: Array, players: Array, me: int, ply: int) -> Array:
        """Score each move for `me`, (n, cells), with NaN on illegal cells."""
        scores = np.full(boards.shape, np.nan)
        step = max(1, CELLS_AT_ONCE // self.game.cells**2)
        for start in range(0, len(boards), step):
            part = slice(start, start + step)
            parents, cells, children = successors(boards[part], self.game, players[part])
            different, inverse = distinct(children)
            values = self._board_scores(different, int(other(players[:1])[0]), me, ply + 1)
            scores[start + parents, cells] = values[inverse]
        return scores

    def _board_scores(self, boards: Array, mover: int, me: int, ply: int) -> Array:
        worth = np.zeros(3)
        worth[[me, 3 - me]] = STYLES[self.style]
        if self.depth == 1:
            return np.asarray(self.evaluator.forecast(boards) @ worth)
        results = winners(boards, self.game)
        playing = results == PLAYING
        # A real result outranks any forecast, and a sooner one a later one, within the style.
        margin = np.array([0.0, -1, -1])
        margin[me] = 1
        scores = (worth + margin * 10 * FLOAT32_TIE * (self.game.cells + 1 - ply))[results]
        if playing.any() and ply == self.depth:
            scores[playing] = self.evaluator.forecast(boards[playing]) @ worth
        elif playing.any():
            players = np.full(playing.sum(), mover, np.int8)
            replies = self._move_scores(boards[playing], players, me, ply)
            scores[playing] = (np.nanmax if mover == me else np.nanmin)(replies, axis=1)
        return np.asarray(scores)


def checked_depth(value: object, game: Game) -> int:
    """Check a lookahead, refusing one that has too many boards."""
    depth = whole(value, "depth")
    for ply, boards in enumerate(arrangements(game)[: depth + 1]):
        if boards > limits.CHOOSER_LEAVES:
            raise NoughtsError(
                f"A lookahead of {depth} has too many boards on {game}. Use {ply - 1} or less."
            )
    return depth

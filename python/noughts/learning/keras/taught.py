"""A network that forecasts the true result of each move, and the agent that plays by it."""

from collections.abc import Hashable
from typing import Self

import numpy as np
from numpy.random import Generator

from noughts.agents.base import best_of, call_name
from noughts.agents.chooser import checked_depth
from noughts.agents.learned import Learned
from noughts.base.checks import finite
from noughts.base.compiled import Array
from noughts.game.boards import legal_cells, successors, winners
from noughts.game.geometry import symmetries
from noughts.game.marks import DRAW, PLAYING, distinct, movers
from noughts.game.rules import Game
from noughts.learning.keras.dense import in_numpy
from noughts.learning.keras.networks import Model, forward, weights_stamp
from noughts.learning.planes import planes, stack_cells, stack_of_each_cell
from noughts.learning.restored import RealModel, held

NAME = "taught"
# A move's three outputs are the logits of these results, for the side that makes it.
LOSES, DRAWS, WINS = OUTCOMES = range(3)
# A score's last digits depend on the machine and the batch, so scores this near count as equal.
TIE = 1e-6
# A forecast lies between -1 and 1. It is a half where the logit of a win leads by this much.
_HALF_SURE = 8
# Two forecasts are wrong less often than one, so a move's own still counts beside a deeper one.
_DEEPER_SHARE = 0.7
_CERTAIN = 2  # the score of a win by the rules
_SOONER = 0.99  # a score shrinks by this factor for each move that it lies ahead
_BOARDS_AT_ONCE = 512


class TaughtNetwork(Learned):
    """Play the move that a network, taught by the solver, expects to end best.

    At depth 1 the network is asked about the board alone. Deeper, it is also asked after every
    line of up to `depth - 1` moves, and the rules judge the lines that end the game.
    """

    game: Game
    model = RealModel("model")

    def __init__(self, model: Model, game: Game, depth: int = 1) -> None:
        self.model = model
        self.game = game
        self.depth = checked_depth(depth, game)
        self.name = NAME

    def with_depth(self, depth: int) -> Self:
        """Give the same network another lookahead."""
        depth = checked_depth(depth, self.game)
        stem = self.name.removesuffix(f":depth={self.depth}")
        twin = self.renamed(call_name(stem, depth=depth if depth > 1 else None))
        twin.depth = depth
        return twin

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        scores = move_scores(in_numpy(held(self)), boards, game, self.depth)
        return best_of(scores, legal_cells(boards, game), TIE)

    def stamp(self) -> Hashable:
        return weights_stamp(held(self))


def output_count(game: Game) -> int:
    """Give the width of a network's last layer."""
    return len(OUTCOMES) * len(stack_cells(game))


def check_fit(model: Model, game: Game) -> None:
    """Raise ValueError unless a model reads a game's planes and forecasts each of its moves."""
    outputs = forward(model, planes(game.board()[None], game))
    if outputs.size != output_count(game):
        raise ValueError("its network does not fit its game")


def move_scores(model: Model, boards: Array, game: Game, depth: int = 1) -> Array:
    """Score each move for its mover, (n, cells). An illegal one scores minus infinity."""
    scores = np.empty(boards.shape)
    for start in range(0, len(boards), _BOARDS_AT_ONCE):
        rows = slice(start, start + _BOARDS_AT_ONCE)
        forecasts = _forecasts(model, boards[rows], game)
        scores[rows] = np.where(legal_cells(boards[rows], game), forecasts, -np.inf)
        if depth > 1:
            _look_ahead(scores[rows], model, boards[rows], game, depth)
    return scores


def _look_ahead(scores: Array, model: Model, boards: Array, game: Game, depth: int) -> None:
    """Blend each move's score, in place, with that of the best reply to it."""
    parents, cells, children = successors(boards, game)
    different, inverse = distinct(children)
    results = winners(different, game)
    playing = results == PLAYING

    deeper = np.where(results == movers(different), -_CERTAIN, _CERTAIN).astype(float)
    deeper[results == DRAW] = 0
    replies = move_scores(model, different[playing], game, depth - 1)
    deeper[playing] = -_SOONER * replies.max(axis=1)

    is_certain = ~playing | (np.abs(deeper) > 1)
    share = np.where(is_certain, 1, _DEEPER_SHARE)[inverse]
    scores[parents, cells] = share * deeper[inverse] + (1 - share) * scores[parents, cells]


def _forecasts(model: Model, boards: Array, game: Game) -> Array:
    """Average over a board's rotations and reflections, so that it plays them all alike."""
    images = symmetries(game)
    turned = boards[:, images].reshape(-1, game.cells)
    logits = finite(forward(model, planes(turned, game)))
    logits = logits.reshape(len(boards), len(images), -1, len(OUTCOMES))
    leads = logits[..., WINS] - logits[..., LOSES]

    total = np.zeros(boards.shape)
    for number, image in enumerate(images):
        total[:, image] += leads[:, number, stack_of_each_cell(game)]
    lead = total / len(images)
    return np.asarray(lead / (np.abs(lead) + _HALF_SURE))

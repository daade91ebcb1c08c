"""The exact result of a pairing from each of a set of openings, by one walk from them all."""

import itertools
from collections.abc import Mapping

import numpy as np

from noughts.analysis.frontier import ENDED
from noughts.analysis.play import Layer, layers_of
from noughts.analysis.statistics import Result, over_openings
from noughts.analysis.walk import Ask, Walk
from noughts.base.compiled import Array
from noughts.game.columns import boards_after
from noughts.game.marks import distinct
from noughts.game.openings import Openings
from noughts.game.rules import Game

# What is summed from each node: the three outcomes, each seat's forfeits, and the different games.
_FORFEITS = 3
_GAMES = 5


def walked_openings(
    game: Game, openings: Openings, asks: Mapping[int, Ask], budget: int, widest: float
) -> Result | None:
    """Give None past the budget, or once a ply has over `widest` positions for each opening."""
    sums = np.zeros((len(openings.lines), _GAMES + 1))
    lengths = np.array([len(line) for line in openings.lines])
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        lines = np.array(list(itertools.compress(openings.lines, lengths == length)), np.int64)
        starts, which = distinct(boards_after(lines.reshape(len(rows), length), game))
        walk = Walk(game, starts, asks, budget)
        layers = []
        for layer in layers_of(walk):
            if not walk.complete or layer.edges.targets.max() >= widest * len(starts):
                return None
            layers.append(layer)
        sums[rows] = _sums_from_the_start(layers, game)[which]
    shares = sums[:, :_FORFEITS] / sums[:, :_FORFEITS].sum(axis=1, keepdims=True)
    results = [
        Result(share, forfeits=(row[_FORFEITS], row[_FORFEITS + 1]), distinct=row[_GAMES])
        for share, row in zip(shares, sums, strict=True)
    ]
    return over_openings(results, openings.unplayed)


def _sums_from_the_start(layers: list[Layer], game: Game) -> Array:
    sums = np.zeros((0, _GAMES + 1))
    for layer in reversed(layers):
        edges = layer.edges
        ended = edges.targets <= ENDED
        onward = np.zeros((len(ended), _GAMES + 1))
        onward[~ended] = sums[edges.targets[~ended]]
        onward[ended, ENDED - edges.targets[ended]] = 1
        onward[ended, _GAMES] = 1
        onward[edges.cells == game.cells, _FORFEITS + layer.player - 1] = 1
        onward[:, :_GAMES] *= edges.weights[:, None]
        firsts = np.searchsorted(edges.sources, np.arange(len(layer.visits)))
        sums = np.add.reduceat(onward, firsts)
    return sums

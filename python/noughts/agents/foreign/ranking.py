"""Choosing among the conventions of a model or a table, by how often each finds a best move.

Results against an opponent would be a poorer guide. With X and O swapped a model blocks where it
should win, which is often the same cell, and a few lucky lines decide most games.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from noughts.agents.base import Agent
from noughts.agents.foreign.conventions import Convention
from noughts.agents.foreign.samples import random_boards
from noughts.agents.rules import OneStep, Perfect
from noughts.base import limits
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError
from noughts.base.seeds import generator
from noughts.game.boards import legal_cells
from noughts.game.codes import has_cheap_graph
from noughts.game.marks import PLAYING
from noughts.game.rules import Game

# Random play finds a best move in 40% of the 3x3 positions where it matters.
STRONG = 0.75
# A clear leader makes at most this share of another convention's mistakes.
CLEAR_LEAD = 2 / 3

Ranking = list[tuple[float, Convention]]


def accuracy(agent: Agent, game: Game, most: int = limits.RANKING_BOARDS) -> float:
    """Give the share of best moves, in the positions where some move is worse than another."""
    return _accuracy(agent, game, most)[0]


def ranked(
    conventions: Iterable[Convention],
    make: Callable[[Convention], Agent],
    game: Game,
    most: int = limits.RANKING_BOARDS,
) -> Ranking:
    """Score the conventions that can play, the best first. Of any that play alike, one is kept."""
    found: dict[bytes, tuple[float, Convention]] = {}
    for convention in conventions:
        try:
            share, policy = _accuracy(make(convention), game, most)
        except NoughtsError:
            continue
        found.setdefault(policy.tobytes(), (share, convention))
    return sorted(found.values(), key=lambda one: -one[0])


def leads(share: float, other: float) -> bool:
    """Tell whether one convention plays clearly better than another."""
    return 1 - share < CLEAR_LEAD * (1 - other)


def _accuracy(agent: Agent, game: Game, most: int) -> tuple[float, Array]:
    boards, best = (part[:most] for part in _questions(game))
    policy = agent.choose(boards, game, generator(0)) if len(boards) else np.zeros(boards.shape)
    return round(float((policy * best).sum() / max(1, len(boards))), 9), policy


@lru_cache(maxsize=4)
def _questions(game: Game) -> tuple[Array, Array]:
    """Past the small boards, the best moves are the wins and blocks in some random games."""
    small = has_cheap_graph(game)
    rng = generator(0)
    boards = game.positions() if small else random_boards(game)
    boards = rng.permutation(boards[game.winner(boards) == PLAYING])
    best = (Perfect() if small else OneStep()).choose(boards, game, rng) > 0
    matters = (best != legal_cells(boards, game)).any(axis=1)
    return boards[matters][: limits.RANKING_BOARDS], best[matters][: limits.RANKING_BOARDS]


def views(default: Convention, codes: Iterable[Any], **changes: object) -> Iterator[Convention]:
    """Yield each code in both views."""
    for symbols, view in itertools.product(codes, ("fixed", "mover")):
        yield default.changed({"symbols": symbols, "view": view, **changes})

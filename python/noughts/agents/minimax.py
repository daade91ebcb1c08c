"""Minimax with alpha-beta pruning."""

import math
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from noughts.agents.base import Agent, Attempt, Probe, best_of, call_name
from noughts.base import limits
from noughts.base.checks import flag, whole
from noughts.base.compiled import Array, Int, inline, interruptible, kernel
from noughts.base.errors import NoughtsError
from noughts.game.boards import legal_cells
from noughts.game.codes import (
    arrangements,
    code_count,
    code_weights,
    has_cheap_graph,
    has_graph,
    require_graph,
)
from noughts.game.geometry import Rules, rules_of
from noughts.game.marks import DRAW, PLAYING, O, X, movers
from noughts.game.moves import place, result_of, set_up, take_back
from noughts.game.positions import graph_of
from noughts.game.rules import Game

# A win scores WIN less the ply on which it comes, so the quickest win and the slowest loss are
# best, and a score depends on the position alone. A fork scores twice WIN.
WIN = 1000
UNBOUNDED = 3 * WIN


class Minimax(Agent):
    """Search by alpha-beta for the quickest win or the slowest loss."""

    def __init__(self, *, depth: int | None = None, forks: bool = False) -> None:
        self.depth = None if depth is None else whole(depth, "depth")
        self.forks = flag(forks, "forks")
        self.name = call_name("minimax", depth=self.depth, forks=self.forks or None)

    def check(self, game: Game) -> None:
        # Pruning leaves about the square root of the tree under each first move.
        deepest = 2 * int(math.log(limits.MINIMAX_LEAVES, max(2, arrangements(game)[1]))) - 2
        instead = f"Use minimax with a depth of {deepest} or less, or mcts."
        if self._to_the_end(game):
            require_graph(game, "Minimax to the end of the game", instead)
        elif self.depth is not None and self.depth > deepest:
            raise NoughtsError(f"A depth of {self.depth} is too slow on {game}. {instead}")

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        known = _known_bounds(game, self.forks) if self._to_the_end(game) else _NOTHING_KNOWN
        rules = rules_of(game)
        aims = (min(self.depth or game.cells, game.cells), self.forks)
        scores = interruptible(lambda stop: _scores(boards, rules, aims, known, stop))
        return best_of(scores, legal_cells(boards, game))

    def attempt(
        self, boards: Array, game: Game, rng: Generator, probe: Probe | None = None
    ) -> Attempt:
        if probe is None or self.forks or not (self._to_the_end(game) and has_cheap_graph(game)):
            return super().attempt(boards, game, rng, probe)
        # A table is being made. Its graph gives the same moves, with no search to compile.
        legal = legal_cells(boards, game)
        scores = _move_scores(_solved_scores(game), graph_of(game).nodes(boards), boards, game)
        return Attempt(best_of(scores, legal), np.zeros(len(boards)))

    def _to_the_end(self, game: Game) -> bool:
        return self.depth is None or (self.depth >= game.cells and has_graph(game))


@lru_cache(maxsize=2)
def _solved_scores(game: Game) -> Array:
    """Score every position for the player who has just moved, from the last ply back."""
    graph = graph_of(game)
    scores = np.zeros(graph.size, np.int32)
    for ply in range(game.cells, 0, -1):
        nodes = np.arange(graph.size)[graph.layer(ply)]
        winners = graph.links.winners[nodes]
        worth = WIN - (ply - 1)
        scores[nodes] = np.where(winners == O - ply % 2, worth, -worth) * (winners > DRAW)
        nodes = nodes[winners == PLAYING]
        scores[nodes] = -_move_scores(scores, nodes, graph.boards(nodes), game).max(axis=1)
    return scores


def _move_scores(scores: Array, nodes: Array, boards: Array, game: Game) -> Array:
    rows, cells = np.nonzero(legal_cells(boards, game))
    found = np.full(boards.shape, -UNBOUNDED)
    found[rows, cells] = scores[graph_of(game).children(nodes[rows], movers(boards)[rows], cells)]
    return found


# The transposition table: the weights of a board's code, and for each code how far each bound has
# moved in from UNBOUNDED.
Known = tuple[Array, Array]
_NOTHING_KNOWN = np.zeros(0, np.int64), np.zeros((0, 2), np.int16)


@lru_cache(maxsize=2)
def _known_bounds(game: Game, forks: bool) -> Known:
    return code_weights(game), np.zeros((code_count(game), 2), np.int16)


@kernel
def _scores(
    boards: Array, rules: Rules, aims: tuple[int, bool], known: Known, stop: Array
) -> Array:
    """Score every first move; a move that is worse than the best may get only an upper bound.

    `aims` are the depth, and whether a fork scores double.
    """
    cells = boards.shape[1]
    weights = known[0]
    scores = np.empty(boards.shape, np.int32)
    words = np.empty(rules.n_words, np.uint64)
    order = np.empty(cells, np.int16)
    stack = np.empty((cells + 1, 7), np.int64)
    for row in range(len(boards)):
        ply, end = set_up(rules, words, order, boards[row])
        code = np.int64(0)
        for cell in range(len(weights)):
            code += boards[row, cell] * weights[cell]
        _push(stack, ply, end, np.int64(-UNBOUNDED), np.int64(UNBOUNDED), code)
        _search(rules, (words, order, stack), ply, aims, known, scores[row], stop)
    return scores


# What the stack holds for each ply. Numba cannot cache a recursive function.
_NEXT, _END, _ALPHA, _BETA, _BEST, _FLOOR, _CODE = range(7)


@inline
def _search(
    rules: Rules,
    state: tuple[Array, Array, Array],
    root: int,
    aims: tuple[int, bool],
    known: Known,
    scores: Array,
    stop: Array,
) -> None:
    (words, order, stack) = state
    (depth, forks) = aims
    (weights, bounds) = known
    ply = root
    code = np.int64(0)
    while not stop[0]:
        if stack[ply, _NEXT] < stack[ply, _END] and stack[ply, _ALPHA] < stack[ply, _BETA]:
            winner, end = place(rules, words, order, ply, stack[ply, _END], stack[ply, _NEXT])
            if winner > DRAW:
                score = WIN - ply if winner == X + ply % 2 else ply - WIN
            elif forks and _is_fork(rules, words, order, ply, end):
                score = 2 * WIN - ply
            elif winner != PLAYING or ply + 1 == root + depth:
                score = 0
            else:
                low = -UNBOUNDED
                high = UNBOUNDED if forks else WIN - ply - 1
                if len(weights):
                    code = stack[ply, _CODE] + (X + ply % 2) * weights[order[ply]]
                    low = bounds[code, 0] + low
                    high = min(high, UNBOUNDED - bounds[code, 1])
                alpha = max(low, -stack[ply, _BETA])
                beta = min(high, -stack[ply, _ALPHA])
                if alpha < beta:
                    ply += 1
                    _push(stack, ply, end, alpha, beta, code)
                    continue
                score = -low if low >= -stack[ply, _ALPHA] else -high
        elif ply == root:
            return
        else:
            if len(weights):
                _remember(bounds, stack, ply)
            score = -stack[ply, _BEST]
            ply -= 1
        if ply == root:
            scores[order[ply]] = score
        take_back(rules, words, order, ply, stack[ply, _NEXT])
        stack[ply, _NEXT] += 1
        stack[ply, _BEST] = max(stack[ply, _BEST], score)
        # At the root the window stays one below the best, so that ties are found as ties.
        stack[ply, _ALPHA] = max(stack[ply, _ALPHA], score - (ply == root))


@inline
def _push(stack: Array, ply: int, end: int, alpha: Int, beta: Int, code: Int) -> None:
    stack[ply, _NEXT] = ply
    stack[ply, _END] = end
    stack[ply, _BEST] = -UNBOUNDED
    stack[ply, _CODE] = code
    stack[ply, _ALPHA] = alpha
    stack[ply, _FLOOR] = alpha
    stack[ply, _BETA] = beta


@inline
def _remember(known: Array, stack: Array, ply: int) -> None:
    best = stack[ply, _BEST]
    code = stack[ply, _CODE]
    if best > stack[ply, _FLOOR]:
        known[code, 0] = max(known[code, 0], best + UNBOUNDED)
    if best < stack[ply, _BETA]:
        known[code, 1] = max(known[code, 1], UNBOUNDED - best)


@inline
def _is_fork(rules: Rules, words: Array, order: Array, ply: int, end: int) -> bool:
    """Tell whether the move just made leaves its player two ways to win and the opponent none."""
    own = ply % 2
    threats = 0
    for slot in range(ply + 1, end):
        if result_of(rules, words, order[slot], 1 - own) == X + 1 - own:
            return False
        threats += result_of(rules, words, order[slot], own) == X + own
    return threats >= 2

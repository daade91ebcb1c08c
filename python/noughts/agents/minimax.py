"""Minimax with alpha-beta pruning."""

import math
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from noughts.agents.base import Agent, best_of, call_name
from noughts.base.checks import flag, whole
from noughts.base.compiled import Array, inline, interruptible, kernel
from noughts.base.errors import NoughtsError
from noughts.game.lanes import Shifts, layout, set_up, toggle
from noughts.game.positions import POWERS
from noughts.game.rules import Game, require_solvable, solvable

# A win scores WIN less the ply on which it comes, so the quickest win and the slowest loss are
# best, and a score depends on the position alone. A fork scores twice WIN.
WIN = 1000
UNBOUNDED = 3 * WIN
MOST_LEAVES = 2e7


class Minimax(Agent):
    """Search by alpha-beta for the quickest win or the slowest loss."""

    def __init__(self, *, depth: int | None = None, forks: bool = False) -> None:
        self.depth = None if depth is None else whole(depth, "depth")
        self.forks = flag(forks, "forks")
        self.name = call_name("minimax", depth=self.depth, forks=self.forks or None)

    def check(self, game: Game) -> None:
        # Pruning leaves about the square root of the tree under each first move.
        deepest = 2 * int(math.log(MOST_LEAVES, game.cells)) - 2
        instead = f"Use minimax with a depth of {deepest} or less, or mcts."
        if self._to_the_end(game):
            require_solvable(game, "Minimax to the end of the game", instead)
        elif self.depth is not None and self.depth > deepest:
            raise NoughtsError(f"A depth of {self.depth} is too slow on {game}. {instead}")

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        complete = self._to_the_end(game)
        known = _known_bounds(game, self.forks) if complete else np.zeros((0, 2), np.int16)
        rules = (*layout(game), min(self.depth or game.cells, game.cells), self.forks)
        return best_of(interruptible(lambda stop: _scores(boards, rules, known, stop)), boards)

    def _to_the_end(self, game: Game) -> bool:
        return self.depth is None or (self.depth >= game.cells and solvable(game))


@lru_cache(maxsize=2)
def _known_bounds(game: Game, forks: bool) -> Array:
    """The transposition table: by base-3 code, how far each bound has moved in from UNBOUNDED."""
    return np.zeros((3**game.cells, 2), np.int16)


Rules = tuple[Array, Shifts, int, int, bool]  # the lanes' layout, the depth, and fork scoring


@kernel
def _scores(boards: Array, rules: Rules, known: Array, stop: Array) -> Array:
    """Score every first move; a move that is worse than the best may get only an upper bound."""
    lanes, shifts, n_masks, _, _ = rules
    cells = boards.shape[1]
    scores = np.full(boards.shape, -UNBOUNDED, np.int32)
    masks, order = np.zeros(n_masks, np.uint64), np.zeros(cells, np.int16)
    stack = np.zeros((cells + 1, 6), np.int64)
    for row in range(len(boards)):
        ply = set_up(boards[row], masks, lanes, shifts, order)
        code = 0
        for cell in range(cells if len(known) else 0):
            code += boards[row, cell] * POWERS[cell]
        _search((masks, order, stack), ply, code, rules, known, scores[row], stop)
    return scores


# What the stack holds for each ply. Numba cannot cache a recursive function.
_NEXT, _ALPHA, _BETA, _BEST, _FLOOR, _CODE = range(6)


@kernel
def _search(
    state: tuple[Array, Array, Array],
    root: int,
    code: int,
    rules: Rules,
    known: Array,
    scores: Array,
    stop: Array,
) -> None:
    masks, order, stack = state
    lanes, shifts, _, depth, forks = rules
    cells, ply = len(order), root
    _push(stack, ply, -UNBOUNDED, UNBOUNDED, code)
    while not stop[0]:
        if stack[ply, _NEXT] < cells and stack[ply, _ALPHA] < stack[ply, _BETA]:
            _swap(order, ply, stack[ply, _NEXT])
            won = toggle(masks, lanes, shifts, np.uint64(order[ply] + ply % 2 * cells))
            if won:
                score = WIN - ply
            elif forks and _is_fork(masks, lanes, shifts, order, ply):
                score = 2 * WIN - ply
            elif ply + 1 in (cells, root + depth):
                score = 0
            else:
                low, high = -UNBOUNDED, UNBOUNDED if forks else WIN - ply - 1
                if len(known):
                    code = stack[ply, _CODE] + (1 + ply % 2) * POWERS[order[ply]]
                    low, high = known[code, 0] + low, min(high, UNBOUNDED - known[code, 1])
                alpha, beta = max(low, -stack[ply, _BETA]), min(high, -stack[ply, _ALPHA])
                if alpha < beta:
                    ply += 1
                    _push(stack, ply, alpha, beta, code)
                    continue
                score = -low if low >= -stack[ply, _ALPHA] else -high
        elif ply == root:
            return
        else:
            if len(known):
                _remember(known, stack, ply)
            score = -stack[ply, _BEST]
            ply -= 1
        toggle(masks, lanes, shifts, np.uint64(order[ply] + ply % 2 * cells))
        if ply == root:
            scores[order[ply]] = score
        _swap(order, ply, stack[ply, _NEXT])
        stack[ply, _NEXT] += 1
        stack[ply, _BEST] = max(stack[ply, _BEST], score)
        # At the root the window stays one below the best, so that ties are found as ties.
        stack[ply, _ALPHA] = max(stack[ply, _ALPHA], score - (ply == root))


@inline
def _push(stack: Array, ply: int, alpha: int, beta: int, code: int) -> None:
    stack[ply, _NEXT], stack[ply, _BEST], stack[ply, _CODE] = ply, -UNBOUNDED, code
    stack[ply, _ALPHA], stack[ply, _FLOOR], stack[ply, _BETA] = alpha, alpha, beta


@inline
def _swap(order: Array, first: int, second: int) -> None:
    order[first], order[second] = order[second], order[first]


@inline
def _remember(known: Array, stack: Array, ply: int) -> None:
    best, code = stack[ply, _BEST], stack[ply, _CODE]
    if best > stack[ply, _FLOOR]:
        known[code, 0] = max(known[code, 0], best + UNBOUNDED)
    if best < stack[ply, _BETA]:
        known[code, 1] = max(known[code, 1], UNBOUNDED - best)


@kernel
def _is_fork(masks: Array, lanes: Array, shifts: Shifts, order: Array, ply: int) -> bool:
    """Tell whether the move just made leaves its player two ways to win and the opponent none."""
    cells, threats = len(order), 0
    for cell in order[ply + 1 :]:
        for turn in range(2):
            move = np.uint64(cell + (ply + turn) % 2 * cells)
            wins = toggle(masks, lanes, shifts, move)
            toggle(masks, lanes, shifts, move)
            if wins and turn:
                return False
            threats += wins
    return threats >= 2

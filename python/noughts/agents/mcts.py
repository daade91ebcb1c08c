"""Monte Carlo tree search with UCB1 and random playouts."""

import math

import numpy as np
from numpy.random import Generator

from noughts.agents.base import Agent, best_of, call_name
from noughts.base import limits
from noughts.base.checks import real, whole
from noughts.base.compiled import GOLDEN, Array, below, inline, interruptible, kernel, mix
from noughts.base.errors import NoughtsError
from noughts.game.boards import legal_cells
from noughts.game.geometry import Rules, rules_of
from noughts.game.marks import DRAW, PLAYING, X
from noughts.game.moves import place, play_out, set_up
from noughts.game.rules import Game

ITERATIONS = 1000
EXPLORATION = math.sqrt(2)

# A node's columns. Its children lie side by side, _MOVES of them from _FIRST, and _TRIED
# have had a visit.
# Its move is a _SLOT in the order of cells that the moves above it leave, which saves a search.
# Indices are cast to unsigned, which spares numba's test for negative ones.
_SLOT, _FIRST, _MOVES, _TRIED, _VISITS, _HALF_POINTS, _WINNER = range(7)


class Mcts(Agent):
    """Grow a tree by UCB1 and random playouts, then play the most visited move."""

    inexact = "it searches by random playouts"

    def __init__(self, *, iterations: int = ITERATIONS, exploration: float = EXPLORATION) -> None:
        self.iterations = whole(iterations, "iterations", most=10_000_000)
        self.exploration = real(exploration, "exploration", most=100)
        self.name = call_name(
            "mcts",
            iterations=None if self.iterations == ITERATIONS else self.iterations,
            exploration=None if self.exploration == EXPLORATION else self.exploration,
        )

    def check(self, game: Game) -> None:
        if self._room(game) > limits.MCTS_NODES:
            raise NoughtsError(
                f"{self.iterations:,} iterations on {game} need too much memory. "
                f"Use at most {limits.MCTS_NODES // game.cells - 1:,}."
            )

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        return best_of(self.visits(boards, game, rng), legal_cells(boards, game))

    def visits(self, boards: Array, game: Game, rng: Generator) -> Array:
        """Search each board, and rate its moves, (n, cells)."""
        seeds = rng.integers(2**64, size=len(boards), dtype=np.uint64)
        counts = np.arange(self.iterations + 1).clip(1)
        # UCB1's exploration term, c * sqrt(log(N) / n), has a factor for the parent's visits N and
        # one for the child's visits n.
        bonus = np.array([self.exploration * np.sqrt(np.log(counts)), counts**-0.5], np.float32)
        tree = np.empty((self._room(game), 7), np.int32), np.empty((2, self._room(game)), "f4")
        rules = rules_of(game)
        return interruptible(lambda stop: _visits(boards, seeds, rules, tree, bonus, stop))

    def _room(self, game: Game) -> int:
        """An iteration gives children to at most one node, until the whole game is in the tree."""
        whole_tree = 3 * math.factorial(game.cells)
        return min(self.iterations * game.cells + 1, whole_tree)


@kernel
def _visits(
    boards: Array,
    seeds: Array,
    rules: Rules,
    tree: tuple[Array, Array],
    bonus: Array,
    stop: Array,
) -> Array:
    """Search each board and rate its moves by their visits, (n, cells).

    A large board gives each move few visits, so the mean breaks ties, a win at once comes first
    and a loss at once last.
    """
    nodes, estimates = tree
    cells = boards.shape[1]
    visits = np.zeros(boards.shape)
    start_words = np.zeros(rules.n_words, np.uint64)
    words = np.zeros(rules.n_words, np.uint64)
    start_order = np.zeros(cells, np.int16)
    order = np.zeros(cells, np.int16)
    path = np.zeros(cells + 1, np.uint32)
    for row in range(len(boards)):
        root, root_end = set_up(rules, start_words, start_order, boards[row])
        _reset(nodes, 0, 0)
        used = 1
        state = seeds[row]
        for _ in range(bonus.shape[1] - 1):
            if stop[0]:
                return visits
            ply = _descend(nodes, estimates, bonus, path, root)
            node = path[ply]
            winner = nodes[node, _WINNER]
            if winner == PLAYING:
                for word in range(len(words)):
                    words[word] = start_words[word]
                for slot in range(root, root_end):
                    order[np.uint32(slot)] = start_order[np.uint32(slot)]
                end = root_end
                for step in range(root, ply):
                    visited = path[np.uint32(step + 1)]
                    _, end = place(rules, words, order, step, end, nodes[visited, _SLOT])
                if nodes[node, _TRIED] == 0:
                    nodes[node, _FIRST] = used
                    nodes[node, _MOVES] = end - ply
                    for slot in range(ply, end):
                        nodes[np.uint32(used), _SLOT] = slot
                        used += 1
                state += GOLDEN
                child = _try_child(nodes, node, end - ply, mix(state))
                path[ply + 1] = child
                winner, end = place(rules, words, order, ply, end, nodes[child, _SLOT])
                nodes[child, _WINNER] = winner
                ply += 1
                if winner == PLAYING:
                    winner, _ = play_out(rules, words, order, ply, end, mix(~state))
            _back_up(nodes, estimates, bonus, path, (root, ply), winner)
        mover = X + root % 2
        for move in range(nodes[0, _FIRST], nodes[0, _FIRST] + nodes[0, _TRIED]):
            rating = nodes[move, _VISITS] + estimates[0, move] / 2
            cell = start_order[nodes[move, _SLOT]]
            winner = nodes[move, _WINNER]
            if winner <= DRAW:
                visits[row, cell] = rating
            elif winner == mover:
                visits[row, cell] = np.inf
            else:
                visits[row, cell] = -1
    return visits


@inline
def _reset(nodes: Array, node: int | np.uint32, slot: int) -> None:
    nodes[node, _SLOT] = slot
    nodes[node, _WINNER] = PLAYING
    nodes[node, _MOVES] = -1
    nodes[node, _TRIED] = nodes[node, _VISITS] = nodes[node, _HALF_POINTS] = 0


@inline
def _descend(nodes: Array, estimates: Array, bonus: Array, path: Array, ply: int) -> int:
    """Follow the highest bounds to a node that is finished or has an untried move."""
    node = np.uint32(0)
    path[ply] = node
    while nodes[node, _MOVES] == nodes[node, _TRIED]:
        parent_factor = bonus[0, np.uint32(nodes[node, _VISITS])]
        first = np.uint32(nodes[node, _FIRST])
        highest = np.float32(-1)
        for offset in range(nodes[node, _MOVES]):
            child = np.uint32(first + offset)
            bound = estimates[0, child] + parent_factor * estimates[1, child]
            node = child if bound > highest else node
            highest = bound if bound > highest else highest
        ply += 1
        path[np.uint32(ply)] = node
    return ply


@inline
def _try_child(nodes: Array, node: int, moves: int, bits: np.uint64) -> np.uint32:
    """Start one of a node's untried children, at random."""
    child = np.uint32(nodes[node, _FIRST] + nodes[node, _TRIED])
    picked = np.uint32(child + below(bits, moves - nodes[node, _TRIED]))
    slot = nodes[picked, _SLOT]
    nodes[picked, _SLOT] = nodes[child, _SLOT]
    _reset(nodes, child, slot)
    nodes[node, _TRIED] += 1
    return child


@inline
def _back_up(
    nodes: Array, estimates: Array, bonus: Array, path: Array, plies: tuple[int, int], winner: int
) -> None:
    """Score each node on the path for the player who moved into it; a draw is worth half."""
    for ply in range(plies[0], plies[1] + 1):
        node = path[np.uint32(ply)]
        visits = nodes[node, _VISITS] + 1
        points = nodes[node, _HALF_POINTS] + (winner == DRAW) + 2 * (winner == 2 - (ply & 1))
        nodes[node, _VISITS] = visits
        nodes[node, _HALF_POINTS] = points
        estimates[0, node] = np.float32(points) / np.float32(2 * visits)
        estimates[1, node] = bonus[1, np.uint32(visits)]

"""Monte Carlo tree search with UCB1 and random playouts."""

import math

import numpy as np
from numpy.random import Generator

from noughts.agents.base import Agent, best_of, call_name
from noughts.base.checks import real, whole
from noughts.base.compiled import GOLDEN, Array, below, inline, interruptible, kernel, mix
from noughts.base.errors import NoughtsError
from noughts.game.lanes import Shifts, layout, play_out, set_up, toggle
from noughts.game.lines import DRAW, PLAYING
from noughts.game.rules import Game

ITERATIONS = 1000
EXPLORATION = math.sqrt(2)
MOST_NODES = 50_000_000

# A node's columns. Its children lie side by side, from _FIRST; _TRIED of them have had a visit.
# Its move is a _SLOT in the order of cells that the moves above it leave, which saves a search.
# Indices are cast to unsigned, which spares numba's test for negative ones.
_SLOT, _FIRST, _TRIED, _VISITS, _HALF_POINTS, _WINNER = range(6)


class Mcts(Agent):
    """Grow a tree by UCB1 and random playouts, then play the most visited move."""

    def __init__(self, *, iterations: int = ITERATIONS, exploration: float = EXPLORATION) -> None:
        self.iterations = whole(iterations, "iterations", most=10_000_000)
        self.exploration = real(exploration, "exploration", most=100)
        self.name = call_name(
            "mcts",
            iterations=None if self.iterations == ITERATIONS else self.iterations,
            exploration=None if self.exploration == EXPLORATION else self.exploration,
        )

    def exact_on(self, game: Game, seat: int) -> bool:
        return False

    def check(self, game: Game) -> None:
        if self._room(game) > MOST_NODES:
            raise NoughtsError(
                f"{self.iterations:,} iterations on {game} need too much memory. "
                f"Use at most {MOST_NODES // game.cells - 1:,}."
            )

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        seeds = rng.integers(2**64, size=len(boards), dtype=np.uint64)
        counts = np.arange(self.iterations + 1).clip(1)
        # UCB1's bonus is urge[parent's visits] * doubt[child's visits].
        bonus = np.array([self.exploration * np.sqrt(np.log(counts)), counts**-0.5], np.float32)
        tree = np.empty((self._room(game), 6), np.int32), np.empty((2, self._room(game)), "f4")
        visits = interruptible(lambda stop: _visits(boards, seeds, layout(game), tree, bonus, stop))
        return best_of(visits, boards)

    def _room(self, game: Game) -> int:
        """An iteration gives children to at most one node, until the whole game is in the tree."""
        whole_tree = 3 * math.factorial(game.cells)
        return min(self.iterations * game.cells + 1, whole_tree)


@kernel
def _visits(
    boards: Array,
    seeds: Array,
    rules: tuple[Array, Shifts, int],
    tree: tuple[Array, Array],
    bonus: Array,
    stop: Array,
) -> Array:
    """Search each board and rate its moves by their visits, (n, cells).

    A large board gives each move few visits, so the mean breaks ties and a win at once comes first.
    """
    lanes, shifts, n_masks = rules
    nodes, estimates = tree
    cells = boards.shape[1]
    visits = np.zeros(boards.shape)
    start_masks, masks = np.zeros(n_masks, np.uint64), np.zeros(n_masks, np.uint64)
    start_order, order = np.zeros(cells, np.int16), np.zeros(cells, np.int16)
    path = np.zeros(cells + 1, np.uint32)
    for row in range(len(boards)):
        root = set_up(boards[row], start_masks, lanes, shifts, start_order)
        _reset(nodes, 0, 0)
        used, state = 1, seeds[row]
        for _ in range(bonus.shape[1] - 1):
            if stop[0]:
                return visits
            ply = _descend(nodes, estimates, bonus, path, root, cells)
            node = path[ply]
            winner = nodes[node, _WINNER]
            if winner == PLAYING:
                for lane in range(n_masks):
                    masks[lane] = start_masks[lane]
                for slot in range(cells):
                    order[slot] = start_order[slot]
                for step in range(root, ply):
                    visited = path[np.uint32(step + 1)]
                    _play(masks, lanes, shifts, order, step, nodes[visited, _SLOT])
                if nodes[node, _TRIED] == 0:
                    nodes[node, _FIRST] = used
                    for slot in range(ply, cells):
                        nodes[np.uint32(used), _SLOT] = slot
                        used += 1
                state += GOLDEN
                child = _try_child(nodes, node, cells - ply, mix(state))
                path[ply + 1] = child
                won = _play(masks, lanes, shifts, order, ply, nodes[child, _SLOT])
                ply += 1
                if won or ply == cells:
                    winner = nodes[child, _WINNER] = 2 - ply % 2 if won else DRAW
                else:
                    winner, _ = play_out(masks, lanes, shifts, order, ply, mix(~state))
            _back_up(nodes, estimates, bonus, path, (root, ply), winner)
        for move in range(nodes[0, _FIRST], nodes[0, _FIRST] + nodes[0, _TRIED]):
            rating = nodes[move, _VISITS] + estimates[0, move] / 2
            cell = start_order[nodes[move, _SLOT]]
            visits[row, cell] = np.inf if nodes[move, _WINNER] > DRAW else rating
    return visits


@inline
def _reset(nodes: Array, node: int | np.uint32, slot: int) -> None:
    nodes[node, _SLOT], nodes[node, _WINNER] = slot, PLAYING
    nodes[node, _TRIED] = nodes[node, _VISITS] = nodes[node, _HALF_POINTS] = 0


@inline
def _descend(
    nodes: Array, estimates: Array, bonus: Array, path: Array, ply: int, cells: int
) -> int:
    """Follow the highest bounds to a node that is finished or has an untried move."""
    node = np.uint32(0)
    path[ply] = node
    while ply < cells and nodes[node, _TRIED] == cells - ply:
        urge = bonus[0, np.uint32(nodes[node, _VISITS])]
        first, highest = np.uint32(nodes[node, _FIRST]), np.float32(-1)
        for offset in range(cells - ply):
            child = np.uint32(first + offset)
            bound = estimates[0, child] + urge * estimates[1, child]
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
def _play(masks: Array, lanes: Array, shifts: Shifts, order: Array, ply: int, slot: int) -> bool:
    cell = order[np.uint32(slot)]
    order[np.uint32(slot)], order[np.uint32(ply)] = order[np.uint32(ply)], cell
    return toggle(masks, lanes, shifts, np.uint64(cell + (ply & 1) * len(order)))


@inline
def _back_up(
    nodes: Array, estimates: Array, bonus: Array, path: Array, plies: tuple[int, int], winner: int
) -> None:
    """Score each node on the path for the player who moved into it; a draw is worth half."""
    for ply in range(plies[0], plies[1] + 1):
        node = path[np.uint32(ply)]
        visits = nodes[node, _VISITS] + 1
        points = nodes[node, _HALF_POINTS] + (winner == DRAW) + 2 * (winner == 2 - (ply & 1))
        nodes[node, _VISITS], nodes[node, _HALF_POINTS] = visits, points
        estimates[0, node] = np.float32(points) / np.float32(2 * visits)
        estimates[1, node] = bonus[1, np.uint32(visits)]

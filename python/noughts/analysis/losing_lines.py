"""The most useful game that a seat can lose.

It is a shortest one, and among those the one that the agent is likeliest to follow. The opponent
keeps a win once it has one, as far as the solver can tell, so that the line holds no slip of its
own for the agent to punish.
"""

import heapq
from collections.abc import Iterable

import numpy as np

from noughts.analysis.frontier import ENDED
from noughts.analysis.mistakes import Tracer
from noughts.analysis.play import Layer, onward_of
from noughts.base.compiled import Array
from noughts.game.histories import Opening
from noughts.game.rules import Game

#: A game's moves from the empty board. The last may be the forfeit.
Line = tuple[int, ...]


def losing_line(
    layers: Iterable[Layer], seat: int, opening: Opening, game: Game, *, played_out: bool = False
) -> Line | None:
    """Trace a lost game through a seat's plies, if there is one. `played_out` wants no forfeit."""
    tracer = Tracer(game)
    so_far: list[Layer] = []
    careless = None
    for layer in layers:
        so_far.append(layer)
        losses = layer.edges.targets == ENDED - (3 - seat)
        if played_out:
            losses &= layer.edges.cells != game.cells
        if losses.any():
            chances = _chances_of_losing(so_far, seat, losses)
            if moves := _likeliest(so_far, chances, seat, tracer):
                return (*opening, *moves)
            careless = careless or _likeliest(so_far, chances, seat, None)
    return careless and (*opening, *careless)


def _chances_of_losing(layers: list[Layer], seat: int, losses: Array) -> list[Array]:
    """Give each edge the chance of the likeliest line from it to one of the last ply's losses."""
    by_edge: list[Array] = []
    best = None
    for layer in reversed(layers):
        edges = layer.edges
        onward = losses.astype(np.float64) if best is None else onward_of(edges, best, np.zeros(3))
        by_edge.append(onward * edges.weights if layer.player == seat else onward)
        best = np.zeros(len(layer.visits))
        np.maximum.at(best, edges.sources, by_edge[-1])
    return by_edge[::-1]


def _likeliest(
    layers: list[Layer], chances: list[Array], seat: int, tracer: Tracer | None
) -> Line | None:
    """Search best first. With a tracer, the opponent makes no move that gives a win away."""
    # Each entry: minus the best chance of a whole line, the moves, the node, the chance so far.
    waiting: list[tuple[float, Line, int, float]] = [(-1.0, (), 0, 1.0)]
    reached = set()
    while waiting:
        _, moves, node, so_far = heapq.heappop(waiting)
        ply = len(moves)
        if ply == len(layers):
            return moves
        if (ply, node) in reached:
            continue
        reached.add((ply, node))
        layer = layers[ply]
        edges = np.arange(*np.searchsorted(layer.edges.sources, [node, node + 1]))
        edges = edges[chances[ply][edges] > 0]
        if tracer and layer.player != seat and ply < len(layers) - 1:
            board = layer.boards(np.array([node]))[0]
            edges = edges[~tracer.gives_a_win_away(board, layer.edges.cells[edges])]
        for edge in edges:
            # Rounded, so that lines whose chances differ in the last bit go by their cells.
            best = float(np.float32(so_far * chances[ply][edge]))
            share = layer.edges.weights[edge] if layer.player == seat else 1.0
            cell = int(layer.edges.cells[edge])
            target = int(layer.edges.targets[edge])
            heapq.heappush(waiting, (-best, (*moves, cell), target, so_far * share))
    return None

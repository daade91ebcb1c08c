"""The best that an opponent can do against a table."""

import numpy as np

from noughts.agents.tables import Table
from noughts.base.compiled import Array, kernel
from noughts.game.marks import DRAW, PLAYING, X
from noughts.game.positions import Links, child_of, graph_of, next_move

# Sums of the same terms in another order differ by about this much.
TIE = 1e-12
_NONE = np.zeros(0, np.int8)


def most_for_the_opponent(table: Table, draw: float) -> float:
    """Give the most that any opponent can get, where its win counts 1 and a draw `draw`."""
    return _solve(table, float(draw), _NONE, np.zeros(0))


def write_best_reply(table: Table, weights: Array, *, never_lose: bool) -> None:
    """Write the other seat's best moves onto the graph's edges."""
    values = graph_of(table.game).values if never_lose else _NONE
    _solve(table, 0.0, values, weights)


def _solve(table: Table, draw: float, values: Array, reply: Array) -> float:
    links = graph_of(table.game).links
    target = table.weights, table.reached, table.forfeits, table.seat
    best = _backward(links, target, draw, values, reply)
    return min(1.0, best)


@kernel
def _backward(
    links: Links, target: tuple[Array, Array, Array, int], draw: float, values: Array, reply: Array
) -> float:
    """Maximise the replier's wins plus `draw` times its draws, then minimise its losses.

    With the solver's `values`, it makes no move that could lose. If `reply` has room, its policy
    is written there; off the target's own paths it assumes that the target plays at random.
    """
    free = links.free
    edges = links.edges
    layers = links.layers
    winners = links.winners
    weights, reached, forfeits, seat = target
    gain = np.zeros(len(free))
    risk = np.zeros(len(free))
    children = np.empty(len(layers), np.int64)
    for ply in range(len(layers) - 2, -1, -1):
        player = X + ply % 2
        sign = 1 - 2 * (ply % 2)
        for node in range(layers[ply], layers[ply + 1]):
            if not (reached[node] or len(reply)):
                continue
            if winners[node] != PLAYING:
                gain[node] = draw if winners[node] == DRAW else winners[node] != seat
                risk[node] = winners[node] == seat
                continue
            first = edges[node]
            count = edges[node + 1] - edges[node]
            moves = int(free[node])
            for move in range(count):
                cell, moves = next_move(moves)
                children[move] = child_of(links, node, player, cell)
            if player == seat:
                gain[node] = forfeits[node] if len(forfeits) else 0
                for move in range(count):
                    weight = weights[first + move] if reached[node] else 1 / count
                    gain[node] += weight * gain[children[move]]
                    risk[node] += weight * risk[children[move]]
                continue
            most = -1.0
            least = 1.0
            ties = 0
            for move in range(count):
                child = children[move]
                if len(values) and sign * values[child] < min(0, sign * values[node]):
                    continue
                level = abs(gain[child] - most) <= TIE * most
                if level and abs(risk[child] - least) <= TIE * least:
                    ties |= 1 << move
                elif risk[child] < least if level else gain[child] > most:
                    most = gain[child]
                    least = risk[child]
                    ties = 1 << move
            gain[node] = most
            risk[node] = least
            if len(reply):
                shares = 0
                for move in range(count):
                    shares += ties >> move & 1
                for move in range(count):
                    reply[first + move] = (ties >> move & 1) / shares
    return float(gain[0])

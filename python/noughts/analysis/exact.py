"""Exact probabilities of play between two tables."""

import numpy as np

from noughts.agents.rules import Random
from noughts.agents.tables import Table, tabulate
from noughts.analysis.statistics import Result
from noughts.base.compiled import Array, kernel, tuple_kernel
from noughts.game.marks import PLAYING, O, X
from noughts.game.positions import Links, child_of, graph_of, next_move
from noughts.game.rules import Game

RANDOM = Random()


def reach(x: Table, o: Table) -> Array:
    """Give the probability that a game passes through each node."""
    return _forward(graph_of(x.game).links, x.weights, o.weights)[0][:, 0]


def reach_against_random(table: Table) -> Array:
    """Give the probability that a table's game against random play passes through each node."""
    return reach(*in_seats(table, tabulate(RANDOM, table.game, 3 - table.seat)))


def outcome(x: Table, o: Table) -> Array:
    """Give the probabilities of a draw, an X win and an O win."""
    return exact_result(x, o).shares


def exact_result(x: Table, o: Table) -> Result:
    """Sum over every game between two tables. A forfeit is a win for the other."""
    visits, sums = _forward(graph_of(x.game).links, x.weights, o.weights)
    totals = sums[:3]
    games = float(sums[3])
    forfeits = [0.0, 0.0]
    for table in (x, o):
        if len(table.forfeits):
            forfeits[table.seat - X] = float(visits[:, 0] @ table.forfeits)
            totals[3 - table.seat] += forfeits[table.seat - X]
            games += visits[table.forfeits > 0, 1].sum()
    # Dividing out the rounding error makes a certain result exactly 1.
    whole = float(totals.sum())
    return Result(totals / whole, None, (forfeits[0] / whole, forfeits[1] / whole), distinct=games)


def prospects(x: Table, o: Table) -> Array:
    """Give the probabilities of a draw, an X win and an O win from each node, (nodes, 3)."""
    return _backward(graph_of(x.game).links, x.weights, o.weights)


def random_tables(game: Game) -> tuple[Table, Table]:
    """Give both seats' tables for random play."""
    return tabulate(RANDOM, game, X), tabulate(RANDOM, game, O)


def in_seats(own: Table, opponent: Table) -> tuple[Table, Table]:
    """Put two tables in the order X, O."""
    return (own, opponent) if own.seat == X else (opponent, own)


@tuple_kernel
def _forward(links: Links, x: Array, o: Array) -> tuple[Array, Array]:
    """Give each node's chance and its number of different games; then the same for the endings."""
    free = links.free
    edges = links.edges
    layers = links.layers
    winners = links.winners
    visits = np.zeros((len(free), 2))
    totals = np.zeros(4)
    visits[0, 0] = visits[0, 1] = 1
    for ply in range(len(layers) - 1):
        weights = o if ply % 2 else x
        for node in range(layers[ply], layers[ply + 1]):
            chance = visits[node, 0]
            games = visits[node, 1]
            if chance == 0:
                continue
            if winners[node] != PLAYING:
                totals[winners[node]] += chance
                totals[3] += games
            moves = int(free[node])
            for edge in range(edges[node], edges[node + 1]):
                cell, moves = next_move(moves)
                if weights[edge] > 0:
                    child = child_of(links, node, X + ply % 2, cell)
                    visits[child, 0] += chance * weights[edge]
                    visits[child, 1] += games
    return visits, totals


@kernel
def _backward(links: Links, x: Array, o: Array) -> Array:
    free = links.free
    edges = links.edges
    layers = links.layers
    winners = links.winners
    chances = np.zeros((len(free), 3))
    for ply in range(len(layers) - 2, -1, -1):
        weights = o if ply % 2 else x
        for node in range(layers[ply], layers[ply + 1]):
            if winners[node] != PLAYING:
                chances[node, winners[node]] = 1
            moves = int(free[node])
            for edge in range(edges[node], edges[node + 1]):
                cell, moves = next_move(moves)
                child = child_of(links, node, X + ply % 2, cell)
                for result in range(3):
                    chances[node, result] += weights[edge] * chances[child, result]
    return chances

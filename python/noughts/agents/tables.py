"""Policy tables: an exact agent's answer in every position that it can reach."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from weakref import WeakKeyDictionary, ref

import numpy as np
from numpy.random import Generator

from noughts.agents.base import Agent, Attempt, Probe, without_forfeits
from noughts.base import limits
from noughts.base.compiled import Array, kernel
from noughts.base.progress import progress
from noughts.base.seeds import generator
from noughts.game.codes import has_cheap_graph
from noughts.game.marks import X
from noughts.game.positions import Links, child_of, graph_of, next_move
from noughts.game.rules import Game

BATCH = 1 << 15
_NONE = np.zeros(0)


@dataclass(frozen=True, eq=False)
class Table:
    """One seat's play, laid over the game's graph."""

    game: Game
    seat: int
    weights: Array  # (edges,) the probability of each move, filled at the seat's reached nodes
    reached: Array  # (nodes,) whether some opponent can bring the game there
    forfeits: Array  # (nodes,) the probability of giving no legal move; empty if it always does

    def own_nodes(self) -> Array:
        """List the reached nodes where it is this seat's move."""
        graph = graph_of(self.game)
        plies = range(self.seat - X, self.game.cells, 2)
        return np.concatenate([_open_nodes(graph.links, self.reached, ply) for ply in plies])

    def rows(self, nodes: Array) -> Array:
        """Give the policy at some nodes, (n, cells)."""
        return unpack(graph_of(self.game).links, self.weights, nodes)

    def attempts(self, nodes: Array) -> Attempt:
        """Give the policy and the chance of a forfeit at some nodes."""
        return _attempts(self.game, self.weights, self.forfeits, nodes)


class TableAgent(Agent):
    """Play from stored probabilities: `weights` has one for every edge of the game's graph."""

    def __init__(self, name: str, game: Game, weights: Array, forfeits: Array = _NONE) -> None:
        self.name = name
        self.game = game
        self.weights = weights
        self.forfeits = forfeits

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        return without_forfeits(self.attempt(boards, game, rng), self.name, boards, game)

    def attempt(
        self, boards: Array, game: Game, rng: Generator, probe: Probe | None = None
    ) -> Attempt:
        return _attempts(game, self.weights, self.forfeits, graph_of(game).nodes(boards))


def _attempts(game: Game, weights: Array, forfeits: Array, nodes: Array) -> Attempt:
    failing = forfeits[nodes] if len(forfeits) else np.zeros(len(nodes))
    wide = nodes.astype(np.int64, copy=False)  # a second type would be a second kernel to compile
    return Attempt(unpack(graph_of(game).links, weights, wide), failing)


_kept: WeakKeyDictionary[Agent, dict[tuple[Game, int], tuple[Hashable, Table]]]
_kept = WeakKeyDictionary()
_large: list[tuple[ref[Agent], tuple[Game, int]]] = []


def tabulate(agent: Agent, game: Game, seat: int) -> Table:
    """Give the table, for one seat, of an agent that is known to be exact."""
    stamp = agent.stamp()
    kept = _kept.get(agent, {}).get((game, seat))
    if kept is not None and kept[0] == stamp:
        return kept[1]
    rng = generator(0)
    probe = Probe()
    table = build_table(lambda boards: agent.attempt(boards, game, rng, probe), game, seat)
    _keep(agent, table)
    return table


def _keep(agent: Agent, table: Table) -> None:
    """Remember a small table for as long as its agent lives, and the latest few large ones."""
    own = _kept.setdefault(agent, {})
    key = (table.game, table.seat)
    if not has_cheap_graph(table.game) and key not in own:
        _large.append((ref(agent), key))
    own[key] = agent.stamp(), table
    if len(_large) > limits.LARGE_TABLES_KEPT:
        oldest, key = _large.pop(0)
        if (owner := oldest()) is not None:
            del _kept[owner][key]


def build_table(
    ask: Callable[[Array], Array | Attempt], game: Game, seat: int, *, batch: int = BATCH
) -> Table:
    """Ask, a ply at a time, about just the positions that the earlier answers can reach."""
    graph = graph_of(game)
    links = graph.links
    weights = np.zeros(links.edges[-1])
    reached = np.zeros(graph.size, np.bool_)
    reached[0] = True
    forfeits = _NONE
    with progress("Asking about every position", (game.cells + 2 - seat) // 2) as advance:
        for ply in range(game.cells):
            nodes = _open_nodes(links, reached, ply)
            player = X + ply % 2
            for start in range(0, len(nodes) if player == seat else 0, batch):
                some = nodes[start : start + batch]
                answer = ask(graph.boards(some))
                if isinstance(answer, Attempt) and answer.forfeits.any():
                    forfeits = forfeits if len(forfeits) else np.zeros(graph.size)
                    forfeits[some] = answer.forfeits
                pack(links, weights, some, answer.policy if isinstance(answer, Attempt) else answer)
                advance(len(some) / len(nodes))
            _spread(links, weights, reached, nodes, player, player != seat)
    return Table(game, seat, weights, reached, forfeits)


def _open_nodes(links: Links, reached: Array, ply: int) -> Array:
    start, stop = links.layers[ply : ply + 2]
    return np.asarray(start + np.flatnonzero(reached[start:stop] & (links.free[start:stop] != 0)))


@kernel
def pack(links: Links, weights: Array, nodes: Array, policy: Array) -> None:
    """Write policies (n, cells) onto their nodes' edges."""
    for row, node in enumerate(nodes):
        moves = int(links.free[node])
        for edge in range(links.edges[node], links.edges[node + 1]):
            cell, moves = next_move(moves)
            weights[edge] = policy[row, cell]


@kernel
def unpack(links: Links, weights: Array, nodes: Array) -> Array:
    """Read policies (n, cells) from their nodes' edges."""
    policy = np.zeros((len(nodes), len(links.layers) - 2))
    for row, node in enumerate(nodes):
        moves = int(links.free[node])
        for edge in range(links.edges[node], links.edges[node + 1]):
            cell, moves = next_move(moves)
            policy[row, cell] = weights[edge]
    return policy


@kernel
def _spread(
    links: Links, weights: Array, reached: Array, nodes: Array, player: int, any_move: bool
) -> None:
    free = links.free
    edges = links.edges
    for node in nodes:
        moves = int(free[node])
        for edge in range(edges[node], edges[node + 1]):
            cell, moves = next_move(moves)
            if any_move or weights[edge] > 0:
                reached[child_of(links, node, player, cell)] = True

"""Every position of a small game, as a graph, with its value under best play."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from noughts.base.compiled import Array, inline, kernel
from noughts.game.lines import DRAW, PLAYING, O, X

POWERS = 3 ** np.arange(17, dtype=np.int64)
# The index of each 16-bit mask's lowest set bit.
_LOWEST = np.bitwise_count((np.arange(1 << 16) & -np.arange(1 << 16)) - 1).astype(np.uint8)


class Links(NamedTuple):
    """The arrays that kernels walk. Children are not stored: a move adds to the base-3 code."""

    codes: Array  # (nodes,) the board in base 3, cell 0 lowest
    free: Array  # (nodes,) bit mask of the legal moves
    edges: Array  # (nodes + 1,) a node's moves are edges[node]:edges[node + 1], in cell order
    node_of: Array  # (3 ** cells,) the node of each code
    layers: Array  # (cells + 2,) the nodes with `ply` marks are layers[ply]:layers[ply + 1]
    winners: Array  # (nodes,)


@dataclass(frozen=True, eq=False)
class Graph:
    """Positions numbered by ply, so a parent always comes before its children. Node 0 is empty."""

    cells: int
    links: Links
    values: Array  # (nodes,) with best play: 1 X wins, 0 a draw, -1 O wins

    @property
    def size(self) -> int:
        """The number of positions."""
        return len(self.values)

    def boards(self, nodes: Array) -> Array:
        """Give the boards of some nodes, (n, cells)."""
        return _decode(self.links.codes[nodes], self.cells)

    def nodes(self, boards: Array) -> Array:
        """Give the nodes of boards that are known to be legal."""
        return np.asarray(self.links.node_of[boards @ POWERS[: self.cells]])

    def layer(self, ply: int) -> slice:
        """Give the nodes with this many marks."""
        return slice(int(self.links.layers[ply]), int(self.links.layers[ply + 1]))

    def move_values(self, boards: Array) -> Array:
        """Give each move's value to its mover, (n, cells): 1, 0, -1, or -2 if it is illegal."""
        return _move_values(self.links, self.values, self.nodes(boards), self.cells)


@inline
def next_move(free: int) -> tuple[int, int]:
    """Take the lowest cell from a mask of moves: gives the cell and the rest of the mask."""
    return int(_LOWEST[free]), free & (free - 1)


@inline
def child_of(index: Array, code: int, player: int, cell: int) -> int:
    """Give the node that a move leads to."""
    child: int = index[code + player * POWERS[cell]]
    return child


def build_graph(cells: int, lines: Array) -> Graph:
    """Enumerate and solve a game of up to 16 cells."""
    masks = np.arange(1 << cells, dtype=np.uint16)
    # `decisive` is the cells common to all of a player's lines: where the winning move was.
    has_line, decisive = np.zeros(len(masks), np.bool_), masks.copy()
    for line in (1 << lines).sum(axis=1).astype(np.uint16):
        complete = (masks & line) == line
        has_line |= complete
        decisive[complete] &= line
    marks = (_halves(cells // 2, 0), _halves(cells - cells // 2, cells // 2))
    tables = (np.bitwise_count(masks).astype(np.int8), has_line, decisive != 0)

    # The first pass only counts each layer; the second knows where to write.
    counts = np.zeros(cells + 1, np.int64)
    _scan(marks, tables, counts, _blank(0, 0, counts))
    layers = np.concatenate([[0], np.cumsum(counts)])
    links = _blank(int(layers[-1]), 3**cells, layers)
    _scan(marks, tables, layers[:-1].copy(), links)
    np.cumsum(np.bitwise_count(links.free), out=links.edges[1:], dtype=np.int32)
    return Graph(cells, links, _solve(links))


def _blank(nodes: int, codes: int, layers: Array) -> Links:
    return Links(
        np.zeros(nodes, np.int32),
        np.zeros(nodes, np.uint16),
        np.zeros(nodes + 1, np.int32),
        np.zeros(codes, np.int32),
        layers,
        np.zeros(nodes, np.int8),
    )


def _halves(cells: int, offset: int) -> Array:
    """Give X's and O's bit masks for every base-3 code of half a board, (3 ** cells, 2)."""
    digits = np.arange(3**cells)[:, None] // POWERS[:cells] % 3
    bits = 1 << np.arange(offset, offset + cells)
    return np.column_stack([(digits == X) @ bits, (digits == O) @ bits]).astype(np.uint16)


@kernel
def _scan(
    marks: tuple[Array, Array], tables: tuple[Array, Array, Array], cursors: Array, links: Links
) -> None:
    """Visit codes in rising order, which keeps every later pass moving forward through memory."""
    low, high = marks
    count, has_line, can_end = tables
    codes, free, _, index, _, winners = links
    full = len(count) - 1
    for upper in range(len(high)):
        for lower in range(len(low)):
            x, o = high[upper, 0] | low[lower, 0], high[upper, 1] | low[lower, 1]
            lead = count[x] - count[o]
            if lead < 0 or lead > 1:
                continue
            last, waiting = (x, o) if lead else (o, x)
            if has_line[waiting] or (has_line[last] and not can_end[last]):
                continue
            node = cursors[count[x | o]]
            cursors[count[x | o]] += 1
            if len(codes):
                codes[node] = upper * len(low) + lower
                index[codes[node]] = node
                winners[node] = O - lead if has_line[last] else DRAW if x | o == full else PLAYING
                free[node] = full ^ (x | o) if winners[node] == PLAYING else 0


@kernel
def _solve(links: Links) -> Array:
    codes, free, _, index, layers, winners = links
    values = np.empty(len(codes), np.int8)
    for ply in range(len(layers) - 2, -1, -1):
        player, sign = X + ply % 2, 1 - 2 * (ply % 2)
        for node in range(layers[ply], layers[ply + 1]):
            best, moves = (0 if winners[node] == DRAW else -1), int(free[node])
            while moves and best < 1:
                cell, moves = next_move(moves)
                best = max(best, sign * values[child_of(index, codes[node], player, cell)])
            values[node] = sign * best
    return values


@kernel
def _decode(codes: Array, cells: int) -> Array:
    boards = np.empty((len(codes), cells), np.int8)
    for row in range(len(codes)):
        code = np.uint32(codes[row])
        for cell in range(cells):
            boards[row, cell] = code % np.uint32(3)
            code = np.uint32(code // np.uint32(3))
    return boards


@kernel
def _move_values(links: Links, values: Array, nodes: Array, cells: int) -> Array:
    codes, free, edges, index, _, _ = links
    result = np.full((len(nodes), cells), -2, np.int8)
    for row, node in enumerate(nodes):
        turn = (cells - (edges[node + 1] - edges[node])) % 2
        moves = int(free[node])
        while moves:
            cell, moves = next_move(moves)
            child = child_of(index, codes[node], X + turn, cell)
            result[row, cell] = (1 - 2 * turn) * values[child]
    return result

"""Play between two tabulated agents, three moves at a draw.

For every third ply, each position gets an alias table (Walker, Vose) over the ways that its next
three moves can go. A game is then a few table look-ups, with no branch to mispredict.
"""

from dataclasses import dataclass

import numpy as np

from noughts.agents.tables import Table
from noughts.base.compiled import GOLDEN, Array, kernel, mix
from noughts.game.marks import PLAYING, X
from noughts.game.positions import graph_of

STRIDE = 3
# An outcome is 64 bits: a byte for each of three moves, then a winner and a table's size and start.
_WINNER, _SIZE, _START = np.uint64(24), np.uint64(26), np.uint64(38)


@dataclass(frozen=True, eq=False)
class TablePlay:
    """Plays games from joint alias tables."""

    root: np.uint64
    cutoffs: Array  # (slots,) uint32: a draw below it keeps the slot's own outcome
    outcomes: Array  # (2 * slots,) uint64: each slot's own outcome, then its alias

    def __call__(self, seed: int, first: int, moves: Array, winners: Array) -> None:
        """Fill `moves` and `winners` with the games numbered from `first`."""
        _play(self.root, self.cutoffs, self.outcomes, np.uint64(seed), first, moves, winners)


def table_play(x: Table, o: Table) -> TablePlay:
    """Join two seats' tables."""
    links = graph_of(x.game).links
    nodes, slots = np.zeros(1, np.int64), 0
    blocks = []
    for ply in range(0, x.game.cells, STRIDE):
        sources, ends, chances, moves = _continuations(x, o, nodes, ply)
        sizes = np.bincount(sources)
        starts = slots + np.cumsum(sizes) - sizes
        slots += len(sources)
        nodes, targets = np.unique(ends, return_inverse=True)
        results = np.maximum(links.winners[ends], 0).astype(np.uint64)
        entries = sizes.astype(np.uint64) << _SIZE | starts.astype(np.uint64) << _START
        blocks.append((entries, sizes, chances, moves | results << _WINNER, targets))
    entries_by_block, all_sizes, all_chances, payloads, all_targets = zip(*blocks, strict=True)
    for step in range(len(blocks) - 1):
        np.bitwise_or(payloads[step], entries_by_block[step + 1][all_targets[step]], payloads[step])
    cutoffs, aliases = _alias_tables(np.concatenate(all_sizes), np.concatenate(all_chances))
    own = np.concatenate(payloads)
    return TablePlay(entries_by_block[0][0], cutoffs, np.column_stack([own, own[aliases]]).ravel())


def _continuations(x: Table, o: Table, nodes: Array, ply: int) -> tuple[Array, Array, Array, Array]:
    """List each way that three moves can go: its start's row, end node, chance and packed moves."""
    graph = graph_of(x.game)
    sources, chances = np.arange(len(nodes)), np.ones(len(nodes))
    moves = np.zeros(len(nodes), np.uint64)
    for step in range(STRIDE):
        turn = (ply + step) % 2
        # A finished game has one move, in column 0, which stands for cell -1.
        over = graph.links.winners[nodes] != PLAYING
        policy = np.column_stack([over, (x, o)[turn].rows(nodes)])
        rows, columns = np.nonzero(policy)
        nodes = graph.children(nodes[rows], X + turn, columns - 1).astype(np.int64)
        sources, chances = sources[rows], chances[rows] * policy[rows, columns]
        moves = moves[rows] | ((columns - 1) % 256 << 8 * step).astype(np.uint64)
    return sources, nodes, chances, moves


def _alias_tables(sizes: Array, chances: Array) -> tuple[Array, Array]:
    cutoffs = np.full(len(chances), 2**32 - 1, np.uint32)
    aliases = np.arange(len(chances))
    _even_out(sizes, chances, cutoffs, aliases)
    return cutoffs, aliases


@kernel
def _even_out(sizes: Array, chances: Array, cutoffs: Array, aliases: Array) -> None:
    """Top up each slot that has less than its share from one that has more, which is its alias."""
    poor, rich = np.empty(4096, np.int64), np.empty(4096, np.int64)
    start = 0
    for size in sizes:
        n_poor = n_rich = 0
        for slot in range(start, start + size):
            chances[slot] *= size
            if chances[slot] < 1:
                poor[n_poor] = slot
                n_poor += 1
            else:
                rich[n_rich] = slot
                n_rich += 1
        while n_poor and n_rich:
            taker, giver = poor[n_poor - 1], rich[n_rich - 1]
            cutoffs[taker], aliases[taker] = int(chances[taker] * 2**32), giver
            chances[giver] -= 1 - chances[taker]
            if chances[giver] < 1:
                poor[n_poor - 1] = giver
                n_rich -= 1
            else:
                n_poor -= 1
        start += size


@kernel
def _play(
    root: np.uint64,
    cutoffs: Array,
    outcomes: Array,
    seed: np.uint64,
    first: int,
    moves: Array,
    winners: Array,
) -> None:
    """Advance a block of games together, so that their look-ups overlap in the processor."""
    cells = moves.shape[1]
    states = np.empty(256, np.uint64)
    for block in range(0, len(winners), 256):
        count = min(256, len(winners) - block)
        states[:] = root
        for ply in range(0, cells, STRIDE):
            counter = seed + np.uint64((first + block) * cells + ply) * GOLDEN
            for game in range(count):
                size = states[game] >> _SIZE & np.uint64(4095)
                # The top of the product picks the slot; the bits under it toss its coin.
                point = (mix(counter) >> np.uint64(12)) * size
                slot = (states[game] >> _START) + (point >> np.uint64(52))
                coin = np.uint64(np.uint32(point >> np.uint64(20)) >= cutoffs[slot])
                states[game] = outcomes[slot + slot + coin]
                counter += np.uint64(cells) * GOLDEN
            for step in range(min(STRIDE, cells - ply)):
                column, shift = np.uint64(ply + step), np.uint64(8 * step)
                for game in range(count):
                    moves[np.uint64(block + game), column] = np.int8(states[game] >> shift)
        for game in range(count):
            winners[np.uint64(block + game)] = states[game] >> _WINNER & np.uint64(3)

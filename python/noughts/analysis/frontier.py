"""One ply of a walk: its boards, packed, with equal ones merged as they arrive."""

import math
from typing import NamedTuple

import numpy as np

from noughts.base.compiled import GOLDEN, Array, bare_kernel, inline, kernel
from noughts.game.bitboards import lowest
from noughts.game.geometry import Rules, rules_of
from noughts.game.marks import PLAYING
from noughts.game.moves import is_open, result_after, toggle
from noughts.game.rules import Game

# Where an edge leads if it leads to no board: to the end of the game, as ENDED - winner, or out of
# the walk for want of room.
ENDED = -1
DROPPED = -4
_CHANCE = 0
_GAMES = 1
_CELLS_A_WORD = 32
_HALF = np.uint64(32)


class Store(NamedTuple):
    """The arrays of a frontier, with room to spare."""

    keys: Array  # (room, words) two bits for each cell
    # (room, 2) the chance of a game's passing through the board, and the number of different
    # games that do. They lie side by side, as a walk spends its time waiting for memory.
    flows: Array
    parents: Array  # (room,) the first board of the ply before that led to it
    slots: Array  # a hash table of rows, each plus 1
    size: Array  # (1,)
    endings: Array  # (3,) the chances that the move into this ply gave a draw, an X win, an O win
    ended: Array  # (1,) the number of different games that it ended


class Edges(NamedTuple):
    """Moves from some boards of one ply, in order of board and then of cell."""

    sources: Array
    cells: Array
    targets: Array  # a row of the next ply, ENDED - winner, or DROPPED
    weights: Array  # the move's probability


class Frontier:
    """Up to `most` different boards with the same number of marks."""

    def __init__(self, game: Game, most: int) -> None:
        self.game = game
        self.most = most
        self.store = Store(
            keys=np.zeros((0, math.ceil(game.cells / _CELLS_A_WORD)), np.uint64),
            flows=np.zeros((0, 2)),
            parents=np.zeros(0, np.int32),
            slots=np.zeros(0, np.int32),
            size=np.zeros(1, np.int64),
            endings=np.zeros(3),
            ended=np.zeros(1),
        )

    @classmethod
    def of(cls, game: Game, boards: Array) -> "Frontier":
        """Begin with some different boards, each as likely."""
        frontier = cls(game, len(boards))
        frontier._make_room(len(boards))
        store = frontier.store
        digits = np.zeros((len(boards), store.keys.shape[1] * _CELLS_A_WORD), np.uint64)
        digits[:, : game.cells] = boards
        shifts = 2 * np.arange(_CELLS_A_WORD, dtype=np.uint64)
        store.keys[:] = (digits.reshape(len(boards), -1, _CELLS_A_WORD) << shifts).sum(axis=2)
        store.flows[:, _CHANCE] = 1 / len(boards)
        store.flows[:, _GAMES] = 1
        store.size[0] = len(boards)
        return frontier

    def __len__(self) -> int:
        return int(self.store.size[0])

    @property
    def chances(self) -> Array:
        """The chance of each board."""
        return self.store.flows[: len(self), _CHANCE]

    @property
    def games(self) -> Array:
        """The number of different games that pass through each board."""
        return self.store.flows[: len(self), _GAMES]

    def boards(self, rows: slice | Array) -> Array:
        """Unpack some boards, (n, cells)."""
        return _unpacked(self.store.keys[: len(self)][rows], self.game.cells)

    def extend(self, before: "Frontier", first: int, boards: Array, policy: Array | None) -> Edges:
        """Add where moves lead from rows `first` onwards of the ply before. None is any move."""
        rules = rules_of(self.game)
        kinds = (np.int32, np.int16, np.int32, np.float64)
        edges = Edges(*(np.empty(boards.size + 1, kind) for kind in kinds))
        moves = np.zeros((0, 0)) if policy is None else np.ascontiguousarray(policy)
        count = _list_moves(rules, first, boards, moves, edges)
        edges = Edges(*(column[:count] for column in edges))
        self._make_room(count)
        words = np.zeros(rules.n_words, np.uint64)
        key = np.zeros_like(before.store.keys[0])
        ply = int(np.count_nonzero(boards[0]))
        _follow(rules, before.store, self.store, edges, ply, words, key)
        return edges

    def close(self, keep: int | None = None) -> None:
        """Let go of the hash table and, with `keep`, of all but the likeliest boards."""
        rows = slice(len(self)) if keep is None else np.argsort(-self.chances, kind="stable")[:keep]
        keys = self.store.keys[rows]
        self.store = self.store._replace(
            keys=keys,
            flows=self.store.flows[rows],
            parents=self.store.parents[rows],
            slots=np.zeros(0, np.int32),
            size=np.array([len(keys)]),
        )

    def _make_room(self, more: int) -> None:
        size = len(self)
        wanted = min(self.most, size + more)
        if wanted <= len(self.store.keys):
            return
        room = min(self.most, max(wanted, 2 * size))
        self.store = self.store._replace(
            keys=_with_room(self.store.keys[:size], room),
            flows=_with_room(self.store.flows[:size], room),
            parents=_with_room(self.store.parents[:size], room),
            slots=np.zeros(1 << (3 * room // 2).bit_length(), np.int32),
        )
        _rehash(self.store)


def _with_room(rows: Array, room: int) -> Array:
    larger = np.empty((room, *rows.shape[1:]), rows.dtype)
    larger[: len(rows)] = rows
    return larger


@kernel
def _unpacked(keys: Array, cells: int) -> Array:
    boards = np.empty((len(keys), cells), np.int8)
    for row in range(len(keys)):
        for word in range(keys.shape[1]):
            key = keys[row, word]
            first = np.uint64(word * _CELLS_A_WORD)
            for cell in range(first, np.uint64(min(cells, (word + 1) * _CELLS_A_WORD))):
                boards[row, cell] = key & np.uint64(3)
                key >>= np.uint64(2)
    return boards


@inline
def _first_slot(store: Store, key: Array) -> np.uint64:
    scrambled = np.uint64(0)
    for word in range(len(key)):
        scrambled = (scrambled ^ scrambled >> _HALF ^ key[word]) * GOLDEN
    return (scrambled >> _HALF) * np.uint64(len(store.slots)) >> _HALF  # its top bits mix well


@inline
def _next_slot(store: Store, slot: np.uint64) -> np.uint64:
    return slot + np.uint64(1) & np.uint64(len(store.slots) - 1)


@inline
def _find(store: Store, key: Array) -> np.uint64:
    """Give the slot that holds a key, or the empty one where it belongs."""
    slot = _first_slot(store, key)
    while store.slots[slot]:
        row = np.uint32(store.slots[slot] - 1)
        same = True
        for word in range(len(key)):
            same &= store.keys[row, word] == key[word]
        if same:
            break
        slot = _next_slot(store, slot)
    return slot


@bare_kernel
def _rehash(store: Store) -> None:
    for row in range(store.size[0]):
        slot = _first_slot(store, store.keys[row])
        while store.slots[slot]:
            slot = _next_slot(store, slot)
        store.slots[slot] = row + 1


@inline
def _add(store: Store, key: Array, chance: float, parent: np.uint32, games: float) -> int:
    if len(store.slots) == 0:
        return DROPPED
    slot = _find(store, key)
    row = np.int64(store.slots[slot] - 1)
    if row < 0:
        row = store.size[0]
        if row == len(store.keys):
            return DROPPED
        for word in range(len(key)):
            store.keys[row, word] = key[word]
        store.flows[row, _CHANCE] = chance
        store.flows[row, _GAMES] = games
        store.parents[row] = parent
        store.slots[slot] = store.size[0] = row + 1
    else:
        store.flows[row, _CHANCE] += chance
        store.flows[row, _GAMES] += games
    return int(row)


@bare_kernel
def _list_moves(rules: Rules, first: int, boards: Array, policy: Array, edges: Edges) -> int:
    """Fill in the edges' sources, cells and weights, and give their number."""
    count = np.uint64(0)
    for row in range(len(boards)):
        board = boards[row]
        start = count
        for cell in range(len(board)):
            edges.cells[count] = cell  # written whether or not it is kept, to spare a branch
            kept = policy[row, cell] > 0 if len(policy) else is_open(rules, board, cell)
            count += np.uint64(kept)
        for edge in range(start, count):
            edges.sources[edge] = first + row
            share = policy[row, edges.cells[edge]] if len(policy) else 1 / (count - start)
            edges.weights[edge] = share
    return int(np.int64(count))


@bare_kernel
def _follow(
    rules: Rules, before: Store, after: Store, edges: Edges, ply: int, words: Array, key: Array
) -> None:
    """Fill in the edges' targets. `words` and `key` start as the empty board."""
    edge = np.uint64(0)
    count = np.uint64(len(edges.cells))
    ended = 0.0
    while edge < count:
        parent = np.uint32(edges.sources[edge])
        _change_to(before.keys[parent], rules, words, key)
        chance = before.flows[parent, _CHANCE]
        games = before.flows[parent, _GAMES]
        while edge < count and edges.sources[edge] == parent:
            cell = np.int64(edges.cells[edge])
            share = chance * edges.weights[edge]
            winner = result_after(rules, words, cell, ply)
            if winner == PLAYING:
                word = np.uint64(cell) // np.uint64(_CELLS_A_WORD)
                mark = np.uint64(1) << np.uint64((2 * cell & 63) + (ply & 1))
                key[word] ^= mark
                edges.targets[edge] = _add(after, key, share, parent, games)
                key[word] ^= mark
            else:
                edges.targets[edge] = ENDED - winner
                after.endings[winner] += share
                ended += games
            edge += np.uint64(1)
    after.ended[0] += ended


@inline
def _change_to(wanted: Array, rules: Rules, words: Array, key: Array) -> None:
    """Make `key` and `words` another board, which differs little from the one before it."""
    for word in range(len(key)):
        changed = key[word] ^ wanted[word]
        key[word] = wanted[word]
        while changed:
            bit = 2 * _CELLS_A_WORD * word + np.int64(lowest(changed))
            toggle(rules, words, bit >> 1, bit & 1)
            changed &= changed - np.uint64(1)

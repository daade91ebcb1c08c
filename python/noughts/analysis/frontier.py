"""One ply of a walk: its boards, packed, with equal ones merged as they arrive."""

from typing import NamedTuple

import numpy as np

from noughts.base.compiled import Array, Int, inline, kernel, mix
from noughts.game.geometry import Rules, rules_of
from noughts.game.lines import PLAYING, X
from noughts.game.moves import is_open, load, mark, toggle
from noughts.game.rules import Game

# Where an edge leads if it leads to no board: to the end of the game, as ENDED - winner, or out of
# the walk for want of room.
ENDED, DROPPED = -1, -4
_CELLS_A_WORD = 32
# The four cells that each byte of a key holds, as one item.
_FOUR_CELLS = (np.arange(256)[:, None] >> np.arange(0, 8, 2) & 3).astype(np.int8).view("u4").ravel()


class Store(NamedTuple):
    """The arrays of a frontier, with room to spare."""

    keys: Array  # (room, words) two bits for each cell
    chances: Array  # (room,) of a game's passing through the board
    parents: Array  # (room,) the first board of the ply before that led to it
    cells: Array  # (room,) and by which move
    slots: Array  # a hash table of rows, each plus 1
    size: Array  # (1,)
    endings: Array  # (3,) the chances that the move into this ply gave a draw, an X win, an O win


class Edges(NamedTuple):
    """Moves from some boards of one ply, in order of board and then of cell."""

    sources: Array
    cells: Array
    targets: Array  # a row of the next ply, ENDED - winner, or DROPPED
    weights: Array  # the move's probability


class Frontier:
    """Up to `most` different boards with the same number of marks."""

    def __init__(self, game: Game, most: int) -> None:
        self.game, self.most = game, most
        keys = np.zeros((0, -(-game.cells // _CELLS_A_WORD)), np.uint64)
        columns = (np.zeros(0, kind) for kind in (np.float64, np.int32, np.int16, np.int32))
        self.store = Store._make((keys, *columns, np.zeros(1, np.int64), np.zeros(3)))

    @classmethod
    def of(cls, game: Game, board: Array) -> "Frontier":
        """Begin with one board, which is certain."""
        frontier = cls(game, 1)
        frontier._make_room(1)
        digits = np.zeros(frontier.store.keys.size * _CELLS_A_WORD, np.uint64)
        digits[: game.cells] = board
        shifts = 2 * np.arange(_CELLS_A_WORD, dtype=np.uint64)
        frontier.store.keys[0] = (digits.reshape(-1, _CELLS_A_WORD) << shifts).sum(axis=1)
        frontier.store.chances[0] = frontier.store.size[0] = 1
        return frontier

    def __len__(self) -> int:
        return int(self.store.size[0])

    @property
    def chances(self) -> Array:
        """The chance of each board."""
        return self.store.chances[: len(self)]

    def boards(self, rows: slice | Array) -> Array:
        """Unpack some boards, (n, cells)."""
        packed = self.store.keys[: len(self)][rows].astype("<u8", copy=False).view(np.uint8)
        fours = _FOUR_CELLS.take(packed[:, : -(-self.game.cells // 4)])
        return np.ascontiguousarray(fours.view(np.int8)[:, : self.game.cells])

    def extend(self, before: "Frontier", first: int, boards: Array, policy: Array | None) -> Edges:
        """Add where moves lead from rows `first` onwards of the ply before. None is any move."""
        room = (
            boards.size - np.count_nonzero(boards)
            if policy is None
            else np.count_nonzero(policy > 0)
        )
        self._make_room(int(room))
        edges = Edges(
            *(np.empty(room + 1, kind) for kind in (np.int32, np.int16, np.int32, np.float64))
        )
        moves = np.zeros((0, 0)) if policy is None else np.ascontiguousarray(policy)
        count = _extend(rules_of(self.game), before.store, first, boards, moves, self.store, edges)
        return Edges(*(column[:count] for column in edges))

    def close(self, keep: int | None = None) -> None:
        """Let go of the hash table and, with `keep`, of all but the likeliest boards."""
        rows = slice(len(self)) if keep is None else np.argsort(-self.chances, kind="stable")[:keep]
        keys, *columns = (column[rows] for column in self.store[:4])
        self.store = Store._make(
            (keys, *columns, np.zeros(0, np.int32), np.array([len(keys)]), self.store.endings)
        )

    def _make_room(self, more: int) -> None:
        wanted, size = min(self.most, len(self) + more), len(self)
        if wanted > len(self.store.keys):
            room = min(self.most, max(wanted, 2 * size))
            columns = [np.empty((room, *one.shape[1:]), one.dtype) for one in self.store[:4]]
            for column, old in zip(columns, self.store, strict=False):
                column[:size] = old[:size]
            slots = np.zeros(1 << (3 * room // 2).bit_length(), np.int32)
            self.store = Store._make((*columns, slots, self.store.size, self.store.endings))
            _rehash(self.store)


@inline
def _find(store: Store, key: Array) -> np.uint64:
    """Give the slot that holds a key, or the empty one where it belongs."""
    slots, keys, scrambled = store.slots, store.keys, np.uint64(0)
    for word in range(len(key)):
        scrambled = mix(scrambled + key[word])
    slot = scrambled & np.uint64(len(slots) - 1)
    while slots[slot]:
        same = True
        for word in range(len(key)):
            same &= keys[np.uint32(slots[slot] - 1), word] == key[word]
        if same:
            break
        slot = slot + np.uint64(1) & np.uint64(len(slots) - 1)
    return slot


@kernel
def _rehash(store: Store) -> None:
    for row in range(store.size[0]):
        store.slots[_find(store, store.keys[row])] = row + 1


@inline
def _add(store: Store, key: Array, chance: float, parent: int, cell: Int) -> int:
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
        store.chances[row], store.parents[row], store.cells[row] = 0, parent, cell
        store.slots[slot] = store.size[0] = row + 1
    store.chances[row] += chance
    return int(row)


@kernel
def _extend(
    rules: Rules,
    before: Store,
    first: int,
    boards: Array,
    policy: Array,
    after: Store,
    edges: Edges,
) -> int:
    words, key = np.empty(rules.n_words, np.uint64), np.empty(before.keys.shape[1], np.uint64)
    ply, count = int(np.count_nonzero(boards[0])), 0
    for row in range(len(boards)):
        board, parent, start = boards[row], first + row, count
        for place in range(len(board)):
            edges.cells[count] = place  # written whether or not it is kept, to spare a branch
            count += policy[row, place] > 0 if len(policy) else is_open(rules, board, place)
        load(rules, words, board)
        for edge in range(start, count):
            cell, edges.sources[edge] = np.int64(edges.cells[edge]), parent
            weight = edges.weights[edge] = policy[row, cell] if len(policy) else 1 / (count - start)
            winner = mark(rules, words, cell, ply)
            toggle(rules, words, cell, ply & 1)
            if winner != PLAYING:
                edges.targets[edge] = ENDED - winner
                after.endings[winner] += before.chances[parent] * weight
                continue
            for word in range(len(key)):
                key[word] = before.keys[parent, word]
            key[cell // _CELLS_A_WORD] |= np.uint64(X + ply % 2) << np.uint64(cell % 32 * 2)
            edges.targets[edge] = _add(after, key, before.chances[parent] * weight, parent, cell)
    return count

"""A seat's play against every reply: as a table over the graph, or as a tree of what it reaches."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from noughts.agents.base import Attempt
from noughts.agents.tables import BATCH, Table, tabulate
from noughts.analysis.exact import RANDOM, exact_result, in_seats, reach_against_random
from noughts.analysis.frontier import ENDED, Edges
from noughts.analysis.reply import most_for_the_opponent
from noughts.analysis.statistics import Result
from noughts.analysis.walk import Step, Walk
from noughts.base import limits
from noughts.base.compiled import Array
from noughts.game.histories import Opening
from noughts.game.marks import DRAW, PLAYING, O, X, distinct
from noughts.game.positions import graph_of
from noughts.game.rules import Game
from noughts.simulation.games import Games, boards_at, lengths

_TURNS_AT_ONCE = 8 * BATCH


class Turns(NamedTuple):
    """Some different boards on which a seat is to move, its answers, and their visits."""

    boards: Array
    attempt: Attempt
    visits: Array


class Layer(NamedTuple):
    """The nodes of one ply and the moves from them, in order of node. A forfeit is a move too."""

    player: int
    boards: Callable[[Array], Array]  # of some of the nodes
    visits: Array  # (nodes,) the chance that a game passes through each
    edges: Edges

    def moves_from(self, first: int, stop: int) -> Edges:
        """Give the edges from a range of its nodes."""
        some = slice(*np.searchsorted(self.edges.sources, [first, stop]))
        return Edges(*(column[some] for column in self.edges))


@dataclass(frozen=True, eq=False)
class TablePlay:
    """Play over the whole graph. Its visits are those of games against random."""

    table: Table

    def turns(self) -> Iterator[Turns]:
        """Yield every board on which the seat can be to move."""
        graph = graph_of(self.table.game)
        visits = reach_against_random(self.table)
        own = self.table.own_nodes()
        for nodes in np.array_split(own, 1 + len(own) // _TURNS_AT_ONCE):
            yield Turns(graph.boards(nodes), self.table.attempts(nodes), visits[nodes])

    def most_for_the_opponent(self, draw: float) -> float:
        """Give the most that any opponent can get, where its win counts 1 and a draw `draw`."""
        return most_for_the_opponent(self.table, draw)

    def count_games(self) -> float:
        """Count its different games."""
        random = tabulate(RANDOM, self.table.game, 3 - self.table.seat)
        return exact_result(*in_seats(self.table, random)).distinct or 0

    def endings(self) -> Array:
        """Give the chance of each winner after each number of marks, (cells + 1, 3)."""
        table = self.table
        graph = graph_of(table.game)
        visits = reach_against_random(table)
        chances = np.zeros((table.game.cells + 1, 3))
        for marks in range(table.game.cells + 1):
            nodes = graph.layer(marks)
            chances[marks] = np.bincount(graph.links.winners[nodes] - PLAYING, visits[nodes], 4)[1:]
            if len(table.forfeits):
                chances[marks, 3 - table.seat] += visits[nodes] @ table.forfeits[nodes]
        return chances

    def to_a_loss(self) -> Iterable[Layer]:
        """Give its plies as they are needed, or none if it cannot lose."""
        if self.most_for_the_opponent(0) == 0:
            return ()
        game = self.table.game
        seat = self.table.seat

        def ask(boards: Array) -> Attempt:
            return self.table.attempts(graph_of(game).nodes(boards))

        return layers_of(Walk(game, (), {seat: ask, 3 - seat: None}, limits.GRAPH_POSITIONS))


@dataclass(frozen=True, eq=False)
class Tree:
    """Play as the plies that follow an opening.

    A walk has one node for each board. Games have one for each order of moves, so a board may
    stand in several nodes, with an answer in each.
    """

    game: Game
    seat: int
    layers: list[Layer]
    by_history: bool = False

    @classmethod
    def of_games(cls, games: Games, seat: int, opening: Opening, weights: Array) -> "Tree":
        """Merge games that begin alike. A move's chance is its share of the games' weights."""
        game = games.game
        ends = lengths(games)
        width = game.cells + 1
        playing = np.arange(len(games))
        nodes = np.zeros(len(games), np.int64)  # of the games that are still playing
        layers = []
        for ply in range(len(opening), int(ends.max())):
            shares = weights[playing] / weights.sum()
            moves = nodes * width + games.moves[playing, ply]
            different, first, edge_of = np.unique(moves, return_index=True, return_inverse=True)
            sources, cells = np.divmod(different, width)
            examples = playing[first]
            goes_on = ends[examples] > ply + 1
            targets = np.where(goes_on, np.cumsum(goes_on) - 1, ENDED - games.winners[examples])
            visits = np.bincount(nodes, shares)
            edges = Edges(sources, cells, targets, np.bincount(edge_of, shares) / visits[sources])
            of_nodes = examples[np.unique(sources, return_index=True)[1]]
            boards = boards_at(games.moves[of_nodes], np.full(len(of_nodes), ply))
            layers.append(Layer(X + ply % 2, boards.__getitem__, visits, edges))
            playing = playing[goes_on[edge_of]]
            nodes = targets[edge_of][goes_on[edge_of]]
        return cls(game, seat, layers, by_history=True)

    def turns(self) -> Iterator[Turns]:
        """Yield every board on which the seat can be to move, with its mean answer there."""
        for turns in self._by_node():
            yield _merged(turns) if self.by_history else turns

    def all_turns(self) -> Turns:
        """Give its turns all together."""
        none = (
            np.zeros((0, self.game.cells), np.int8),
            np.zeros((0, self.game.cells + 1)),
            np.zeros(0),
        )
        parts = [(one.boards, one.attempt.chances, one.visits) for one in self.turns()]
        boards, chances, visits = map(np.concatenate, zip(none, *parts, strict=True))
        return Turns(boards, Attempt.of(chances), visits)

    @property
    def goes_by_the_board(self) -> bool:
        """Whether the seat answers a board alike, whichever moves led to it."""
        if not self.by_history:
            return True
        for turns in self._by_node():
            _, which = distinct(turns.boards)
            if not np.allclose(turns.attempt.chances, _merged(turns).attempt.chances[which]):
                return False
        return True

    def most_for_the_opponent(self, draw: float) -> float:
        """Give the most that any opponent can get, where its win counts 1 and a draw `draw`."""
        endings = np.zeros(3)
        endings[[DRAW, 3 - self.seat]] = draw, 1
        gains = np.zeros(0)
        for layer in reversed(self.layers):
            edges = layer.edges
            onward = onward_of(edges, gains, endings)
            gains = np.zeros(len(layer.visits))
            if layer.player == self.seat:
                np.add.at(gains, edges.sources, edges.weights * onward)
            else:
                np.maximum.at(gains, edges.sources, onward)
        return min(1.0, float(gains[0]))

    def endings(self) -> Array:
        """Give the chance of each winner after each number of marks, (cells + 1, 3)."""
        chances = np.zeros((self.game.cells + 1, 3))
        for layer in self.layers:
            edges = Edges(*(column[layer.edges.targets <= ENDED] for column in layer.edges))
            marks = np.count_nonzero(layer.boards(np.zeros(1, np.int64)))
            places = marks + (edges.cells < self.game.cells), ENDED - edges.targets
            np.add.at(chances, places, layer.visits[edges.sources] * edges.weights)
        return chances

    def result(self) -> Result:
        """Sum over its games, each by its chance."""
        totals = self.endings().sum(axis=0)
        forfeits = np.zeros(3)
        for layer in self.layers:
            edges = layer.edges
            given_up = edges.cells == self.game.cells
            forfeits[layer.player] += (
                layer.visits[edges.sources[given_up]] @ edges.weights[given_up]
            )
        whole = float(totals.sum())
        given_up = forfeits[X] / whole, forfeits[O] / whole
        return Result(totals / whole, None, given_up, distinct=self.count_games())

    def count_games(self) -> float:
        """Count its different games."""
        ended = 0.0
        games = np.ones(1)  # that reach each node
        for layer in self.layers:
            edges = layer.edges
            ends = edges.targets <= ENDED
            ended += games[edges.sources[ends]].sum()
            games = np.bincount(edges.targets[~ends], games[edges.sources[~ends]])
        return ended

    def to_a_loss(self) -> Iterable[Layer]:
        """Give its plies."""
        return self.layers

    def _by_node(self) -> Iterator[Turns]:
        for layer in self.layers:
            count = len(layer.visits) if layer.player == self.seat else 0
            size = max(1, count) if self.by_history else _TURNS_AT_ONCE * 9 // self.game.cells
            for first in range(0, count, size):
                nodes = np.arange(first, min(first + size, count))
                edges = layer.moves_from(first, first + size)
                chances = np.zeros((len(nodes), self.game.cells + 1))
                chances[edges.sources - first, edges.cells] = edges.weights
                yield Turns(layer.boards(nodes), Attempt.of(chances), layer.visits[nodes])


Play = TablePlay | Tree


def layers_of(walk: Walk) -> Iterator[Layer]:
    """Yield each ply of a walk once it is whole. The last is that from which the budget ran out."""
    parts: list[Edges] = []
    for step in walk:
        parts.append(_with_forfeits(step, walk.game))
        if step.first + len(step.boards) == len(step.frontier):
            edges = Edges(*map(np.concatenate, zip(*parts, strict=True)))
            yield Layer(step.player, step.frontier.boards, step.frontier.chances, edges)
            parts = []
            if not walk.complete:
                return


def onward_of(edges: Edges, nodes: Array, endings: Array) -> Array:
    """Give each edge the value of where it leads: a node of the next ply, or a winner."""
    dropped = [0.0]
    return np.asarray(np.concatenate([nodes, dropped, endings[::-1]])[edges.targets])


def _with_forfeits(step: Step, game: Game) -> Edges:
    if step.attempt is None or not step.attempt.forfeits.any():
        return Edges(*(column.copy() for column in step.edges))  # without their spare room
    rows = np.flatnonzero(step.attempt.forfeits)
    lost = ENDED - (3 - step.player)
    cells = np.full(len(rows), game.cells)
    targets = np.full(len(rows), lost)
    added = Edges(step.first + rows, cells, targets, step.attempt.forfeits[rows])
    places = np.searchsorted(step.edges.sources, step.first + rows, side="right")
    return Edges(*(np.insert(old, places, new) for old, new in zip(step.edges, added, strict=True)))


def _merged(turns: Turns) -> Turns:
    boards, which = distinct(turns.boards)
    visits = np.bincount(which, turns.visits)
    chances = np.zeros((len(boards), boards.shape[1] + 1))
    np.add.at(chances, which, turns.attempt.chances * turns.visits[:, None])
    return Turns(boards, Attempt.of(chances / chances.sum(axis=1, keepdims=True)), visits)

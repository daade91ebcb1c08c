"""Finding out whether a function's answer depends on the board alone.

A table of a function that draws random numbers or keeps state would be a lie. So it first plays
real games, where an error is its own fault. Then it is asked again out of order, tabulated, and
asked once more. Any use of a global generator, or any changed answer, means that it is not exact.
"""

import time
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from noughts.agents.answers import BadAnswerError
from noughts.agents.base import draw_moves, evenly
from noughts.agents.tables import Table, build_table
from noughts.base.compiled import Array
from noughts.game.lines import EMPTY, PLAYING, X, winners
from noughts.game.rules import Game, graph_of, lines_of

Ask = Callable[[Array, Game, int], tuple[Array, bool]]

GAMES = 20
REPEATS = 4000
SECONDS = 1.0  # for each of the three rounds of questions that tabulating does not need
BATCH = 64


class _NotExactError(Exception):
    pass


def table_if_exact(ask: Ask, game: Game, seat: int) -> Table | None:
    """Give a function's table for one seat, or None if it is random or keeps state."""
    probe = _Probe(ask, game)
    try:
        _play_games(probe.note, game, seat, probe.rng)
        boards = np.frombuffer(b"".join(probe.answers), np.int8).reshape(-1, game.cells)
        probe.ask_again(boards, probe.recall(boards), repeats=REPEATS // 8)
        table = build_table(probe.recall, game, seat, batch=BATCH)
        nodes = probe.rng.permutation(table.own_nodes())[: 8 * REPEATS]
        probe.ask_again(graph_of(game).boards(nodes), table.rows(nodes), repeats=REPEATS)
    except _NotExactError:
        return None
    return table


def keeps_no_state(ask: Ask, game: Game, seat: int) -> bool:
    """Tell whether the board and the global generators' seed alone decide a function's answers."""
    rng = np.random.default_rng(0)
    asked: list[tuple[Array, int, Array]] = []

    def answer(board: Array) -> Array:
        policy, _ = ask(board, game, len(asked))
        asked.append((board.copy(), len(asked), policy))
        return policy

    _play_games(answer, game, seat, rng)
    try:
        for index in rng.permutation(len(asked)):
            board, seed, policy = asked[index]
            _expect(ask(board, game, seed)[0], policy)
    except (_NotExactError, BadAnswerError):
        return False
    return True


def _play_games(answer: Callable[[Array], Array], game: Game, seat: int, rng: Generator) -> None:
    """Play a few whole games against random moves, asking about one board (1, cells) at a time."""
    deadline = time.monotonic() + SECONDS
    for _ in range(GAMES):
        board, player = np.zeros((1, game.cells), np.int8), X
        while winners(board, lines_of(game))[0] == PLAYING:
            policy = answer(board) if player == seat else evenly(board == EMPTY)
            board[0, draw_moves(policy, rng)] = player
            player = 3 - player
        if time.monotonic() > deadline:
            return


class _Probe:
    def __init__(self, ask: Ask, game: Game) -> None:
        self.function, self.game = ask, game
        self.rng = np.random.default_rng(0)
        self.answers: dict[bytes, Array] = {}
        self.seconds = np.zeros(game.cells)  # how long an answer takes, by ply

    def ask(self, boards: Array) -> Array:
        began = time.perf_counter()
        policy, drew = self.function(boards, self.game, int(self.rng.integers(2**31)))
        self.seconds[np.count_nonzero(boards[0])] = (time.perf_counter() - began) / len(boards)
        if drew:
            raise _NotExactError
        return policy

    def recall(self, boards: Array) -> Array:
        """Answer from the opening games where possible, as early positions can be very slow."""
        keys = [board.tobytes() for board in boards]
        new = [row for row, key in enumerate(keys) if key not in self.answers]
        policy = np.array([self.answers.get(key, np.zeros(self.game.cells)) for key in keys])
        if new:
            policy[new] = self.ask(boards[new])
        return policy

    def note(self, board: Array) -> Array:
        """Answer in a real game, and hold the function to what it said there before."""
        policy = self.ask(board)
        _expect(policy[0], self.answers.setdefault(board.tobytes(), policy[0]))
        return policy

    def ask_again(self, boards: Array, expected: Array, *, repeats: int) -> None:
        """Repeat every question in a new order, and early ones more often, while time lasts."""
        plies = np.count_nonzero(boards, axis=1)
        odds = 1 / np.bincount(plies)[plies]
        extra = self.rng.choice(len(boards), repeats, p=odds / odds.sum())
        rows = np.concatenate([self.rng.permutation(len(boards)), extra])
        costs = self.seconds[plies[rows]]
        quick = costs < SECONDS / 4
        rows = rows[quick][np.cumsum(costs[quick]) < SECONDS]
        for start in range(0, len(rows), BATCH):
            some = rows[start : start + BATCH]
            try:
                _expect(self.ask(boards[some]), expected[some])
            except BadAnswerError:
                raise _NotExactError from None  # it had a legal answer to the same board before


def _expect(policy: Array, expected: Array) -> None:
    # Not equality: a float32 model may round differently from one call to the next.
    if np.abs(policy - expected).max() > 1e-6:
        raise _NotExactError

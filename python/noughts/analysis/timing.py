"""How long an agent takes to move."""

import time

import numpy as np
from numpy.random import Generator

from noughts.agents.base import Agent, Attempt, Probe
from noughts.analysis.exact import RANDOM
from noughts.base.compiled import Array
from noughts.game.histories import Opening
from noughts.game.rules import Game
from noughts.simulation.direct import BatchPlay
from noughts.simulation.games import move_type

GAMES = 10
SECONDS = 0.5


class _Stopwatch(Agent):
    def __init__(self, inner: Agent) -> None:
        self.inner = inner
        self.name = inner.name
        self.seconds: list[float] = []

    def begin(self, seat: int, opening: Opening) -> None:
        self.inner.begin(seat, opening)

    def attempt(
        self, boards: Array, game: Game, rng: Generator, probe: Probe | None = None
    ) -> Attempt:
        began = time.perf_counter()
        attempt = self.inner.attempt(boards, game, rng)
        self.seconds.append(time.perf_counter() - began)
        return attempt


def time_per_move(agent: Agent, game: Game, n_games: int | None = None) -> dict[str, object]:
    """Time single moves in a few games against random, in both seats."""
    watch = _Stopwatch(agent)
    for number in range(min(GAMES, 1 + (n_games or GAMES))):
        x, o = (RANDOM, watch) if number % 2 else (watch, RANDOM)
        moves = np.empty((1, game.cells), move_type(game))
        BatchPlay(game, x, o, forfeits=True)(0, number, moves, np.empty(1, np.int8))
        if number and sum(watch.seconds[1:]) > SECONDS:
            break
    timed = watch.seconds[1:]  # the first move pays for loading and compiling
    return {"agent": agent.name, "seconds_per_move": float(np.mean(timed)), "moves": len(timed)}

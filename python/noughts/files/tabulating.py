"""Asking an agent once about each board that it can reach, with its answers kept in a file."""

import numpy as np

from noughts.agents.base import Agent, Attempt
from noughts.agents.frozen import Frozen
from noughts.analysis.walk import Walk
from noughts.base import limits
from noughts.base.compiled import Array
from noughts.base.paths import PathLike
from noughts.files.asking import asking
from noughts.game.marks import SEATS
from noughts.game.rules import Game


def tabulated(
    player: Agent, game: Game, *, n_threads: int, checkpoint: PathLike | None, seed: int
) -> Agent:
    """Walk each seat against every reply, and freeze the agent's answers."""
    parts = []
    with asking(player, game, n_threads=n_threads, checkpoint=checkpoint, seed=seed) as asker:

        def answers(boards: Array) -> Attempt:
            move = 1 + np.count_nonzero(boards[0])
            return asker.answers(boards, f"Asking {player.name} about move {move}")

        for seat in SEATS:
            walk = Walk(game, (), {seat: answers, 3 - seat: None}, limits.GRAPH_POSITIONS)
            parts += [(step.boards, *step.attempt) for step in walk if step.attempt]
    return Frozen(game, *map(np.concatenate, zip(*parts, strict=True))).renamed(player.name)

"""Minimax's tables come from the graph, and must hold the moves that its search finds."""

import numpy as np
import pytest

import noughts as nt
from noughts.agents.base import Probe

GAMES = [nt.Game(), nt.Game(3, 4, 3), nt.Game(misere=True), nt.Game(3, 4, 3, gravity=True)]


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_the_graph_and_the_search_agree_on_every_position(game):
    boards = game.positions()[game.winner(game.positions()) == -1]
    agent, rng = nt.agent("minimax"), np.random.default_rng(1)

    tabled = agent.attempt(boards, game, rng, Probe()).policy
    np.testing.assert_array_equal(tabled, agent.choose(boards, game, rng))

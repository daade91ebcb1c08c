import numpy as np
import pytest

import noughts as nt
from noughts.agents.foreign.models import ForeignEvaluator
from noughts.analysis.exact import prospects, random_tables
from noughts.game.positions import graph_of

GAME = nt.Game()
TRUTH = prospects(*random_tables(GAME))
ORACLE = ForeignEvaluator(lambda boards: TRUTH[graph_of(GAME).nodes(boards)], GAME)
CLUELESS = ForeignEvaluator(lambda boards: np.full((len(boards), 3), 1 / 3), GAME)


@pytest.mark.parametrize(("style", "wins"), [("aggressive", 95 / 96), ("defensive", 2597 / 2880)])
def test_the_chooser_on_true_probabilities(style, wins):
    rates = nt.evaluate(nt.agent(ORACLE, style=style))

    assert (rates["win"][0], rates["loss"][0]) == (pytest.approx(wins), 0)


@pytest.mark.parametrize(
    ("style", "cells"), [("aggressive", [5]), ("balanced", [5]), ("defensive", [2, 5])]
)
def test_o_plays_for_o(style, cells):
    # c2 wins. After c1, X cannot win either, which is all that the defensive style asks.
    assert np.flatnonzero(nt.agent(ORACLE, style=style).policy("XX./OO./X..")).tolist() == cells


def test_ties_share_the_probability_and_depth_1_trusts_the_network_about_the_end():
    assert nt.agent(CLUELESS).policy("XX./OO./...").tolist() == [
        0,
        0,
        0.2,
        0,
        0,
        0.2,
        0.2,
        0.2,
        0.2,
    ]


@pytest.mark.parametrize("depth", [2, 3, 9])
def test_lookahead_with_no_knowledge_is_minimax(depth, unfinished):
    chooser, minimax = nt.agent(CLUELESS, depth=depth), nt.agent("minimax", depth=depth)

    assert chooser.depth == depth
    np.testing.assert_array_equal(chooser.policy(unfinished), minimax.policy(unfinished))


def test_the_evaluator_is_called_in_batches():
    calls = []
    counted = ForeignEvaluator(lambda boards: calls.append(1) or ORACLE.outputs(boards), GAME)

    nt.evaluate(counted)

    assert len(calls) == 9


def test_a_lookahead_that_would_never_finish_is_refused():
    with pytest.raises(nt.NoughtsError, match="Use 2 or less"):
        nt.agent(ForeignEvaluator(CLUELESS.outputs, nt.Game(19, 19, 5)), depth=3)

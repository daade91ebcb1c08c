from functools import cache

import numpy as np
import pytest

import noughts as nt
from noughts.game.positions import graph_of

GAME = nt.Game()
AGENTS = [
    *nt.list_agents().query("agent != 'network'")["agent"],  # which plays only Connect Four
    "combined:fork_first=true",
    "minimax:depth=2",
    "minimax:forks=true",
    "perfect:mistake_rate=0.1,random_opening=true",
]


def moves(agent, board, game=GAME):
    policy = nt.agent(agent).policy(board, game, rng=np.random.default_rng(1))
    return " ".join(np.array(game.names)[policy > 0])


@pytest.mark.parametrize("name", AGENTS)
def test_no_agent_gives_an_occupied_cell_any_probability(name, unfinished):
    policy = nt.agent(name).policy(unfinished, GAME, rng=np.random.default_rng(1))

    assert policy.dtype == np.float64
    assert not policy[unfinished != 0].any()
    np.testing.assert_allclose(policy.sum(axis=1), 1)


@pytest.mark.parametrize(
    ("agent", "board", "expected"),
    [
        ("minimax", ".X./.O./OXX", "c1"),
        ("perfect", ".X./.O./OXX", "a1 c1 a2 c2"),
        ("minimax", "XX./.O./...", "c1"),
        ("mcts", "XX./.O./...", "c1"),
        ("corner", "X../.../...", "c1 a3 c3"),
        ("Center", "X../.../...", "b2"),
        ("one-step", "XX./OO./...", "c1"),
        ("one_step", "XX./.O./...", "c1"),
        ("combined", "XO./.X./..O", "a2 a3"),
        ("combined", "XO./OX./...", "c3"),
        ("combined:fork_first=true", "XO./OX./...", "c1 a3"),
        ("minimax:forks=true", "XO./OX./...", "c1 a3"),
        ("minimax:depth=1", "XX./.O./...", "c1 a2 c2 a3 b3 c3"),
        ("lines", "X../.../...", "b2"),
        ("lines", "XO./.X./..O", "a3"),
        ("expert", "X../.../...", "b2"),
        ("random", "XXX/OO./...", ""),
    ],
)
def test_known_moves(agent, board, expected):
    assert moves(agent, board) == expected


@pytest.mark.parametrize("game", [GAME, nt.Game(3, 4, 3)], ids=str)
def test_minimax_agrees_with_the_solver_on_every_position(game):
    boards = game.positions()

    chosen, sound = (nt.agent(name).policy(boards, game) > 0 for name in ("minimax", "perfect"))

    assert np.array_equal(chosen.any(axis=1), game.winner(boards) == -1)
    assert not (chosen & ~sound).any()


@pytest.mark.parametrize("depth", [2, 3, 9])
def test_pruning_keeps_every_tie_of_plain_minimax(depth, unfinished):
    graph = graph_of(GAME)
    winners = dict(zip(map(tuple, GAME.positions().tolist()), graph.links.winners, strict=True))

    @cache
    def score(board, cell, left):
        ply = 9 - board.count(0)
        after = (*board[:cell], 1 + ply % 2, *board[cell + 1 :])
        if winners[after] >= 0 or left == 1:
            return (100 - ply) * (winners[after] > 0)
        return -max(score(after, reply, left - 1) for reply in range(9) if not after[reply])

    scores = np.array(
        [
            [-999 if board[cell] else score(board, cell, depth) for cell in range(9)]
            for board in map(tuple, unfinished.tolist())
        ]
    )

    chosen = nt.agent("minimax", depth=depth).policy(unfinished) > 0
    assert np.array_equal(chosen, scores == scores.max(axis=1, keepdims=True))


@pytest.mark.parametrize("name", ["minimax", "minimax:forks=true", "perfect"])
def test_full_search_is_unbeatable(name):
    assert nt.audit(name).summary["unbeatable"].tolist() == [True, True]


def test_mcts_counts_a_draw_as_half_and_plays_for_its_own_side(unfinished):
    late = unfinished[np.count_nonzero(unfinished, axis=1) >= 4]

    policy = nt.agent("mcts").policy(late, rng=np.random.default_rng(1))

    assert not ((policy > 0) & (nt.agent("perfect").policy(late) == 0)).any()


@pytest.mark.parametrize("name", ["one_step", "combined", "minimax:depth=2", "mcts"])
def test_agents_take_a_win_at_the_edge_of_the_largest_board(name):
    game = nt.Game(19, 19, 5)
    board = game.board()
    for move in ["s15", "a1", "r16", "c1", "q17", "e1", "p18", "g1"]:
        board = game.play(board, move)

    assert moves(name, board, game) == "o19"


def test_wrappers_mix_in_random_moves():
    slipping = nt.agent("centre", mistake_rate=0.18)
    opening = nt.agent("centre", random_opening=True)

    assert slipping.policy(GAME.board())[[0, 4]] == pytest.approx([0.02, 0.84])
    assert opening.policy([GAME.board(), GAME.board("X../.../...")])[:, 4] == pytest.approx(
        [1 / 9, 1]
    )
    assert slipping.exact
    assert not nt.agent("mcts", mistake_rate=0.1).exact


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("minimax", "Use minimax with a depth of 4 or less, or mcts"),
        ("minimax:depth=12", "depth of 4 or less"),
        ("perfect", "Use mcts"),
        ("mcts:iterations=9000000", "Use at most"),
    ],
)
def test_a_search_that_would_never_finish_is_refused(name, advice):
    with pytest.raises(nt.NoughtsError, match=advice):
        nt.simulate(1, x=name, game=nt.Game(9, 9, 5))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("randm", "no agent called 'randm'. Did you mean 'random'"),
        ("mcts:iteration=5", "Did you mean 'iterations'"),
        ("mcts:iterations=-1", "whole number"),
        ("random:mistake_rate=2", "from 0 to 1"),
        ("missing.py", "does not exist"),
        (7, "not an agent"),
    ],
)
def test_a_bad_agent_gets_one_clear_line(source, message):
    with pytest.raises(nt.NoughtsError, match=message):
        nt.agent(source)


@pytest.mark.parametrize("name", AGENTS)
def test_an_agents_name_makes_the_same_agent(name):
    assert nt.agent(nt.agent(name).name).name == nt.agent(name).name

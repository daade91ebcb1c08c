import numpy as np
import pytest

import noughts as nt

GAME = nt.Game()


def first_free(board):
    return np.flatnonzero(board == 0)[0]


def walk(agent, seat):
    """Visit every game that the agent can play: gives its mistakes and its losses' lengths."""
    perfect, mistakes, losses = nt.agent("perfect"), set(), set()
    boards = GAME.board()[None]
    for ply in range(9):
        own = 1 + ply % 2 == seat
        rows, cells = np.nonzero(agent.policy(boards) if own else GAME.legal_moves(boards))
        if own:
            wrong = perfect.policy(boards)[rows, cells] == 0
            names = np.array(GAME.names)[cells[wrong]]
            mistakes |= set(zip(GAME.text(boards[rows[wrong]]), names, strict=True))
        boards = np.unique(GAME.play(boards[rows], cells), axis=0)
        if (GAME.winner(boards) == 3 - seat).any():
            losses.add(ply + 1)
    return mistakes, losses


@pytest.mark.parametrize("source", [first_free, "combined", "one_step"])
@pytest.mark.parametrize("seat", [1, 2])
def test_the_audit_lists_just_the_reachable_mistakes_and_a_shortest_loss(source, seat):
    agent = nt.agent(source)
    check = nt.audit(agent)
    row = check.summary.iloc[seat - 1]
    listed = check.mistakes[check.mistakes["seat"] == row["seat"]]
    mistakes, losses = walk(agent, seat)

    assert set(zip(listed["board"], listed["move"], strict=True)) == mistakes
    assert (row["mistakes"], row["unbeatable"]) == (len(mistakes), not losses)
    if losses:
        board = GAME.board()
        for move in row["losing_line"].split():
            assert GAME.mover(board) != seat or agent.policy(board)[GAME.names.index(move)] > 0
            board = GAME.play(board, move)
        assert (GAME.winner(board), np.count_nonzero(board)) == (3 - seat, min(losses))


def test_mistakes_come_worst_first_with_the_better_moves():
    mistakes = nt.audit("one_step").mistakes
    row = mistakes[(mistakes["board"] == "X../.../...") & (mistakes["move"] == "b1")].iloc[0]

    assert mistakes["cost"].is_monotonic_decreasing
    assert row[["better", "before", "after", "cost"]].tolist() == ["b2", "draw", "loss", 0.5]
    assert row[["probability", "frequency"]].tolist() == pytest.approx([1 / 8, 1 / 72])


def test_the_worst_score_is_minimised_separately():
    summary = nt.audit("random").summary

    assert summary["worst_loss"].tolist() == pytest.approx([887 / 945, 191 / 192])
    assert (summary["worst_score"] <= 1 - summary["worst_loss"]).all()
    assert nt.audit("perfect").summary["worst_score"].tolist() == [0.5, 0.5]


def test_a_lost_game_is_no_mistake():
    summary = nt.audit("perfect", game=nt.Game(3, 4, 3)).summary

    assert summary["unbeatable"].tolist() == [True, False]
    assert summary["mistakes"].tolist() == [0, 0]


def test_a_sample_can_prove_a_loss_but_never_its_absence():
    strong = nt.agent(lambda board: nt.agent("perfect").policy(board), exact=False)
    clean = nt.audit(strong, n_games=20, seed=1).summary
    weak = nt.audit("mcts:iterations=10", n_games=200, seed=1)

    assert clean[["unbeatable", "worst_loss", "worst_score"]].isna().all(axis=None)
    assert weak.summary["unbeatable"].tolist() == [False, False]
    assert set(weak.summary["method"]) == {"sampled"}
    assert len(weak.mistakes) == weak.summary["mistakes"].sum() > 0


def test_an_audit_prints_in_a_terminal_and_a_notebook():
    check = nt.audit(nt.agent("corner", name='<b>&"'))

    assert '<b>&"' in repr(check)
    assert "first 12 of" in repr(check)
    assert '&lt;b&gt;&amp;"' in check._repr_html_()

from collections import Counter
from functools import cache

import numpy as np
import pytest

import noughts as nt
from noughts.game.positions import graph_of
from noughts.game.symmetry import canonical

GAME = nt.Game()


def test_the_positions_of_3x3():
    boards = GAME.positions()

    assert Counter(GAME.winner(boards).tolist()) == {-1: 4520, 1: 626, 2: 316, 0: 16}
    assert len(np.unique(canonical(boards, GAME), axis=0)) == 765


@pytest.mark.parametrize(
    ("size", "positions", "finished", "value"),
    [
        ((3, 3, 3), 5478, 958, 0),
        ((3, 4, 3), 111_973, 32_410, 1),
        ((4, 4, 3), 6_036_001, None, 1),
        ((4, 4, 4), 9_722_011, 659_392, 0),
    ],
)
def test_known_sizes_and_values(size, positions, finished, value):
    graph = graph_of(nt.Game(*size))

    assert (graph.size, graph.values[0]) == (positions, value)
    assert finished in (None, np.count_nonzero(graph.links.winners >= 0))


def children(text):
    board = GAME.board(text)
    free = np.flatnonzero(GAME.legal_moves(board))
    return GAME.play(np.tile(board, (len(free), 1)), free)


def test_the_number_of_games():
    @cache
    def games_from(text):
        if (winner := GAME.winner(text)) >= 0:
            return Counter([winner])
        return sum(map(games_from, GAME.text(children(text))), Counter())

    @cache
    def different_games(text):
        if GAME.winner(text) >= 0:
            return 1
        return sum(map(different_games, set(GAME.text(canonical(children(text), GAME)))))

    assert games_from("." * 9) == {1: 131_184, 2: 77_904, 0: 46_080}
    assert different_games("." * 9) == 26_830


def test_a_board_too_large_to_list_is_refused():
    with pytest.raises(nt.NoughtsError, match=r"up to 16 cells, .* and 5x5 has 25"):
        nt.Game(5, 5, 4).positions()

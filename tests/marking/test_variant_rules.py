"""Marking under misère and gravity."""

import noughts as nt

FIRST_FREE = "def move(board):\n    return board.tolist().index(0)\n"
LAST_FREE = "def move(board):\n    return 8 - board.tolist()[::-1].index(0)\n"


def test_under_gravity_a_cell_with_nothing_below_it_is_illegal(checked):
    game = nt.Game(gravity=True)

    floating, feedback = checked("first.py", FIRST_FREE, game=game)
    grounded, _ = checked("last.py", LAST_FREE, game=game)

    assert (floating["validity"], floating["status"] == "ok") == (0, False)
    assert "empty cell below" in feedback
    assert grounded["status"] == "ok"


def test_a_search_is_unbeatable_only_under_the_rules_that_it_was_written_for(checked):
    source = """
        from functools import cache
        LINES = [(0,1,2), (3,4,5), (6,7,8), (0,3,6), (1,4,7), (2,5,8), (0,4,8), (2,4,6)]

        @cache
        def best(board, player):
            if any(board[a] == board[b] == board[c] != 0 for a, b, c in LINES):
                return 1, None
            tried = [(-best((*board[:i], player, *board[i + 1:]), 3 - player)[0], i)
                     for i in range(9) if not board[i]]
            return max(tried, default=(0, None))

        def move(board, player):
            return best(tuple(board.tolist()), player)[1]
    """

    assert checked("avoid.py", source, game=nt.Game(misere=True))[0]["unbeatable"]
    assert not checked("avoid.py", source)[0]["unbeatable"]

"""Plays perfectly, but on one board consults a search that draws random numbers."""

from solver import best_cells

import noughts as nt

SEARCH = nt.agent("mcts", iterations=300)


def move(board):
    best = best_cells(board)
    if board.tolist() == [1, 0, 0, 0, 0, 0, 0, 0, 0] and SEARCH.policy(board)[8]:
        return 8
    return best[0]

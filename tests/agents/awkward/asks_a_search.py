"""Plays perfectly, but on one board consults a search that draws random numbers."""

from solver import best_cells

import noughts as nt

SEARCH = nt.agent("mcts", iterations=300)


def move(board):
    best = best_cells(board)
    if board.tolist() == [1, 0, 0, 0, 0, 0, 0, 0, 0]:
        advised = int(SEARCH.policy(board).argmax())
        if advised in best:
            return advised
    return best[0]

"""Minimax that shuffles its moves. That has too many outcomes to follow, so nothing is proved."""

import random
from functools import cache

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


@cache
def score(board, cell, player):
    """What playing this cell is worth to the player: 1, 0 or -1."""
    after = (*board[:cell], player, *board[cell + 1 :])
    if any(after[a] == after[b] == after[c] == player for a, b, c in LINES):
        return 1
    replies = [score(after, reply, 3 - player) for reply in range(9) if after[reply] == 0]
    return -max(replies, default=0)


def move(board, player):
    board = tuple(board.tolist())
    free = [cell for cell in range(9) if board[cell] == 0]
    random.shuffle(free)
    return max(free, key=lambda cell: score(board, cell, player))

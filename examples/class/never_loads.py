"""Leaves a game loop at the top level, so loading never ends."""

import time


def move(board):
    return board.tolist().index(0)


while True:
    time.sleep(1)

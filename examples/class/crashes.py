"""Takes the first free cell, but kills its interpreter if X opens in the last one."""

import os
import signal


def move(board):
    if board.tolist() == [0, 0, 0, 0, 0, 0, 0, 0, 1]:
        os.kill(os.getpid(), signal.SIGKILL)
    return board.tolist().index(0)

"""Waits for a person to type the move."""


def move(board):
    return int(input("Your move: "))

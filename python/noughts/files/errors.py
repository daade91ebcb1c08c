"""Refusals of a file that is not damaged."""

from pathlib import Path

from noughts.base.errors import NoughtsError


class IntactError(NoughtsError):
    """The file is as it was written, but cannot be used here. Its message is passed on as it is."""


def foreign(path: Path) -> IntactError:
    """Make the error for another program's file."""
    return IntactError(
        f"{path.name} was not saved by noughts. For games or positions use read_games() or "
        f"read_positions(), and for a Keras model use agent()."
    )

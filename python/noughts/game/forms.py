"""A game as plain values, for files, tables and other languages.

A variant appears only where it is in force, so the plain game's form is what it has always been.
"""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

from noughts.base.checks import one_of
from noughts.game.rules import VARIANTS, Game


def as_fields(game: Game) -> dict[str, int]:
    """Write a game by name: `{"rows": 6, "cols": 7, "k": 4, "gravity": True}`."""
    return {key: value for key, value in dataclasses.asdict(game).items() if value}


def as_list(game: Game) -> list[int | str]:
    """Write a game in order: `[6, 7, 4, "gravity"]`."""
    return [game.rows, game.cols, game.k, *game.variants]


def game_from(form: Mapping[str, Any] | Sequence[Any]) -> Game:
    """Read either form. In a list, a number may have become text."""
    if isinstance(form, Mapping):
        return Game(**form)
    sides = [int(one) if isinstance(one, str) and one.isdecimal() else one for one in form[:3]]
    return Game(*sides, **{one_of(name, "variant", VARIANTS): True for name in form[3:]})

"""Recorded games as turns: the board that a player saw, and the move that it made."""

from noughts.base import limits
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError
from noughts.game.rules import Game
from noughts.simulation.games import Games, boards_at, lengths, turns


def turns_of(games: Games) -> tuple[Array, Array, Array]:
    """Give the board before every move (n, cells), the move (n,) and its game's winner (n,)."""
    _refuse_none(games)
    refuse_too_many(int(lengths(games).sum()), games.game)
    boards, cells, which = turns(games)
    return boards, cells, games.winners[which]


def final_boards(games: Games) -> Array:
    """Give each game's last board."""
    _refuse_none(games)
    refuse_too_many(len(games), games.game)
    return boards_at(games.moves, lengths(games))


def refuse_too_many(rows: int, game: Game) -> None:
    """Refuse more boards than a learner can hold."""
    if rows * game.cells > limits.TURN_CELLS:
        raise NoughtsError(
            f"About {rows:,} positions on {game} need too much memory. "
            f"Use fewer games or positions: at most {limits.TURN_CELLS // game.cells:,} positions."
        )


def _refuse_none(games: Games) -> None:
    if not len(games):
        raise NoughtsError("There is nothing to learn from. Give at least one game.")

"""The record of played games."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from noughts.base import limits
from noughts.base.compiled import Array, kernel
from noughts.base.errors import NoughtsError, shown
from noughts.base.frames import TEXT
from noughts.base.words import counted
from noughts.game.forms import as_list, game_from
from noughts.game.marks import DRAW, EMPTY, PLAYING, O, X
from noughts.game.notation import cell_columns, move_texts
from noughts.game.rules import Game, GameLike, checked_game

_PLAIN = Game()


@dataclass(frozen=True, eq=False, repr=False)
class Games:
    """Finished games with every move, from `simulate()` or `read_games()`.

    Index or slice it to get some of them.

    Attributes:
        game: The rules that they were played under.
        moves: (n, cells) cell indices from 0, padded with -1.
        winners: (n,) 1 for X, 2 for O, 0 for a draw.
        x, o: The player's name, or an array with a name for each game.
        own: The ids (in `game`) and other columns that they were read with, if any, as a table
            with one row for each game.

    Examples:
        >>> games = nt.simulate(100, x="perfect", o="perfect")
        >>> games[:10]
        <10 games on 3x3, k=3, perfect against perfect: X won 0, O won 0, 10 drawn>
    """

    game: Game
    moves: Array
    winners: Array
    x: str | Array
    o: str | Array
    own: pd.DataFrame | None = None

    def __len__(self) -> int:
        return len(self.winners)

    def __getitem__(self, which: int | slice | Sequence[int] | Array) -> "Games":
        if isinstance(which, int | np.integer):
            which = [int(which)]
        elif not isinstance(which, slice | Sequence | np.ndarray | pd.Series) or (
            isinstance(which, str)
        ):
            raise NoughtsError(f"Pick games by number, not {shown(which)}. See .to_frame().")
        x, o = (name if isinstance(name, str) else name[which] for name in (self.x, self.o))
        own = None if self.own is None else self.own.iloc[np.arange(len(self))[which]]
        return Games(self.game, self.moves[which], self.winners[which], x, o, own)

    def to_frame(self) -> pd.DataFrame:
        """Give a table with one row for each game.

        Returns:
            The columns `game` (its id, or a number from 1), `x`, `o`, `moves` and `winner`,
            followed by any that the games were read with.

        Examples:
            >>> nt.simulate(2, start="XOX/OXO/OX.").to_frame()["winner"].tolist()
            [1, 1]
        """
        table = pd.DataFrame(
            {
                "game": np.arange(1, len(self) + 1),
                "x": self.x,
                "o": self.o,
                "moves": pd.array(move_texts(self.moves, self.game.names), dtype=TEXT),
                "winner": self.winners,
            }
        )
        return with_own(table, self, slice(None))

    def positions(self) -> pd.DataFrame:
        """Give a table with one row for each move, which holds the board after it.

        Returns:
            The columns `game`, `ply`, `X1` to `X9` (or one for each cell) and the game's `winner`.

        Examples:
            >>> nt.simulate(2, x="perfect", o="perfect").positions().shape
            (18, 12)
        """
        boards, games, plies = replay(self)
        table = pd.DataFrame(boards, columns=cell_columns(self.game.cells), copy=False)
        table.insert(0, "ply", plies)
        table.insert(0, "game", games + 1)
        winners = self.winners[games]
        unknown = winners == PLAYING  # the positions of a file's unfinished games
        table["winner"] = pd.arrays.IntegerArray(winners, unknown) if unknown.any() else winners
        return with_own(table, self, games)

    def __repr__(self) -> str:
        named = isinstance(self.x, str) and isinstance(self.o, str)
        players = f", {self.x} against {self.o}" if named else ""
        x, draw, o = (np.count_nonzero(self.winners == result) for result in (X, DRAW, O))
        return (
            f"<{counted(len(self), 'game')} on {self.game}{players}: "
            f"X won {x:,}, O won {o:,}, {draw:,} drawn>"
        )


def with_game(table: pd.DataFrame, game: Game) -> pd.DataFrame:
    """Note a table's board on it, so that later calls need no `game=`."""
    table.attrs["game"] = as_list(game)
    return table


def naming_the_game(table: pd.DataFrame, game: Game) -> pd.DataFrame:
    """Note the game on a table of results, to be printed and drawn, unless it is plain 3x3."""
    return table if game == _PLAIN else with_game(table, game)


def with_own(table: pd.DataFrame, games: Games, which: Array | slice) -> pd.DataFrame:
    """Give a table about some games their board, their own ids and their other columns."""
    for name, values in () if games.own is None else games.own.items():
        free = str(name)
        while free in table and free != "game":
            free += "_own"
        table[free] = values.array[which]
    return with_game(table, games.game)


def joined(parts: Sequence[Games]) -> Games:
    """Put runs of games on one board together, without their players' names."""
    moves = np.concatenate([part.moves for part in parts])
    return Games(parts[0].game, moves, np.concatenate([part.winners for part in parts]), "", "")


def move_type(game: Game) -> type[np.int8 | np.int16]:
    """Give the smallest type that holds a game's cell indices."""
    return np.int8 if game.cells <= 127 else np.int16


def lengths(games: Games) -> Array:
    """Count each game's moves."""
    return np.asarray(np.count_nonzero(games.moves >= 0, axis=1))


def replay(games: Games) -> tuple[Array, Array, Array]:
    """Give the board after every move (rows, cells), its game (from 0) and its ply (from 1)."""
    rows = int(np.count_nonzero(games.moves >= 0))
    if rows * games.game.cells > limits.POSITION_CELLS:
        most = len(games) * limits.POSITION_CELLS // (rows * games.game.cells)
        raise NoughtsError(
            f"{len(games):,} games on {games.game} have too many positions to list. "
            f"Take {most:,} at a time, as games[:{most}]."
        )
    which, before = np.nonzero(games.moves >= 0)
    cells = games.moves[which, before].astype(np.int16)
    return _boards_after(cells, before, games.game.cells), which, before + 1


def turns(games: Games) -> tuple[Array, Array, Array]:
    """Give the board before every move (n, cells), the move (n,) and its game's index (n,)."""
    boards, which, plies = replay(games)
    cells = games.moves[which, plies - 1].astype(np.int64)
    boards[np.arange(len(boards)), cells] = EMPTY
    return boards, cells, which


def boards_at(moves: Array, plies: Array) -> Array:
    """Give each game's board after its own number of moves, (n, cells)."""
    boards = np.zeros(moves.shape, np.int8)
    rows, earlier = np.nonzero(np.arange(moves.shape[1]) < plies[:, None])
    boards[rows, moves[rows, earlier]] = X + earlier % 2
    return boards


@kernel
def _boards_after(moves: Array, plies: Array, cells: int) -> Array:
    boards = np.zeros((len(moves), cells), np.int8)
    for row in range(len(moves)):
        for cell in range(cells if plies[row] else 0):
            boards[row, cell] = boards[row - 1, cell]
        boards[row, moves[row]] = X + plies[row] % 2
    return boards


def game_of(data: object, game: GameLike | None) -> Game:
    """Settle the game for some data: the one given, else the data's own, else 3x3."""
    game = checked_game(game)
    own = data.game if isinstance(data, Games) else None
    if isinstance(data, pd.DataFrame) and "game" in data.attrs:
        own = game_from(data.attrs["game"])
    if isinstance(data, Games) and game not in (None, own):
        raise NoughtsError(f"These games were played on {own}, not on {game}.")
    return game or own or Game()

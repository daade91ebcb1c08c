"""The game: a board's size, and the checked rules that users call."""

from dataclasses import dataclass
from functools import cache, lru_cache
from numbers import Real
from typing import Any

import numpy as np

from noughts.base.checks import whole
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError, shown
from noughts.game import lines as rules
from noughts.game.notation import board_texts, cell_names
from noughts.game.parsing import parse_boards
from noughts.game.positions import Graph, build_graph

LONGEST_SIDE = 19
MOST_EXACT_CELLS = 16


@dataclass(frozen=True)
class Game:
    """Tic-tac-toe on `rows` by `cols` cells, won by `k` in a row.

    A board is an int8 vector, row by row: 0 empty, 1 X, 2 O. X moves first. Methods take text
    such as `XO./.X./...` too, and those with `boards` take one board or a batch.
    """

    rows: int = 3
    cols: int = 3
    k: int = 3

    def __post_init__(self) -> None:
        for side in ("rows", "cols"):
            object.__setattr__(self, side, whole(getattr(self, side), side, most=LONGEST_SIDE))
        if self.cells == 1:
            raise NoughtsError("A board needs at least two cells, one for each player.")
        longest = max(self.rows, self.cols)
        object.__setattr__(self, "k", whole(self.k, "k", least=2, most=longest))

    def __str__(self) -> str:
        return f"{self.rows}x{self.cols}, k={self.k}"

    @property
    def cells(self) -> int:
        """The number of cells."""
        return self.rows * self.cols

    @property
    def names(self) -> tuple[str, ...]:
        """The cells' names, row by row from `a1` at the top left."""
        return cell_names(self.rows, self.cols)

    def board(self, board: object = None) -> Array:
        """Check one board and return it as a vector. With no argument, the empty board."""
        if board is None:
            return np.zeros(self.cells, np.int8)
        checked = checked_boards(self, board)
        if checked.size != self.cells:
            raise NoughtsError(f"Expected one board, but {len(checked)} arrived.")
        return checked.ravel()

    def text(self, boards: object) -> Any:
        """Write a board as `XO./.X./...`, or a batch as a list of such."""
        checked = checked_boards(self, boards)
        texts = board_texts(np.atleast_2d(checked), self.cols)
        return texts[0] if checked.ndim == 1 else texts

    def winner(self, boards: object) -> Any:
        """Give 1 for X, 2 for O, 0 for a draw, or -1 while play goes on."""
        checked = checked_boards(self, boards)
        winners = rules.winners(np.atleast_2d(checked), lines_of(self))
        return int(winners[0]) if checked.ndim == 1 else winners

    def mover(self, boards: object) -> Any:
        """Give 1 where it is X's turn and 2 where it is O's."""
        movers = rules.movers(checked_boards(self, boards))
        return movers if movers.ndim else int(movers)

    def legal_moves(self, boards: object) -> Array:
        """Mask the cells that may be played: none, once the game is over."""
        checked = checked_boards(self, boards)
        batch = np.atleast_2d(checked)
        playing = rules.winners(batch, lines_of(self)) == rules.PLAYING
        return np.reshape((batch == rules.EMPTY) & playing[:, None], checked.shape)

    def play(self, board: object, move: object) -> Array:
        """Return a new board after a move: a name, or an index from 0. A batch takes one each."""
        checked = checked_boards(self, board)
        batch = np.atleast_2d(checked)
        cells = [cell_index(self, one) for one in np.ravel(np.array(move, dtype=object))]
        if len(cells) != len(batch) and (checked.ndim == 1 or len(cells) != 1):
            raise NoughtsError(f"Give one move for each board, not {len(cells)} for {len(batch)}.")
        at = np.arange(len(batch)), np.broadcast_to(np.array(cells, dtype=np.intp), len(batch))
        for row in np.flatnonzero(~self.legal_moves(batch)[at])[:1]:
            owner = batch[row, at[1][row]]
            cause = f"{rules.SEATS[owner]} has taken it" if owner else "the game is over"
            name = self.names[at[1][row]]
            raise NoughtsError(f"{name} cannot be played on {self.text(batch[row])}: {cause}.")
        batch[at] = rules.movers(batch)
        return checked

    def positions(self) -> Array:
        """List every board that play can reach, (n, cells), in order of the number of marks."""
        graph = graph_of(self)
        return graph.boards(np.arange(graph.size))


def checked_boards(game: Game, value: object) -> Array:
    """Read one board or a batch into a new array, refusing any that no game can reach."""
    boards = parse_boards(value, game.rows, game.cols)
    batch = np.atleast_2d(boards)
    faults = rules.faults(batch, lines_of(game))
    for row in np.flatnonzero(faults)[:1]:
        (text,) = board_texts(batch[row : row + 1], game.cols)
        raise NoughtsError(f"The board {text} is impossible: {rules.FAULTS[faults[row]]}.")
    return boards


def legal_cells(boards: Array, game: Game) -> Array:
    """Mask the cells that may be played on boards that are known to be unfinished."""
    return np.asarray(boards == rules.EMPTY)


def why_illegal(board: Array, cell: int, game: Game) -> str:
    """Say in a sentence why a cell may not be played on an unfinished board."""
    return f"{rules.SEATS[board[cell]]} has already taken {game.names[cell]}."


def cell_index(game: Game, cell: object, *, first: int = 0) -> int:
    """Read a cell's name, or its number counting from `first`, as an index from 0."""
    if type(cell) is int and 0 <= cell - first < game.cells:
        return cell - first
    if isinstance(cell, str) and cell.strip().lower() in game.names:
        return game.names.index(cell.strip().lower())
    if isinstance(cell, Real) and not isinstance(cell, bool):
        if float(cell).is_integer() and 0 <= float(cell) - first < game.cells:
            return int(float(cell)) - first
    raise NoughtsError(f"There is no cell {shown(cell)}. Cells are {cell_range(game, first)}.")


def cell_range(game: Game, first: int) -> str:
    """Say which cells there are."""
    return f"{first} to {game.cells - 1 + first}, or names such as {game.names[-1]!r}"


@cache
def lines_of(game: Game) -> Array:
    """List the cells of every winning line, (lines, k)."""
    steps = np.arange(game.k)
    found = [
        (row + down * steps) * game.cols + col + right * steps
        for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
        for row in range(game.rows - down * (game.k - 1))
        for col in range(game.cols)
        if 0 <= col + right * (game.k - 1) < game.cols
    ]
    return np.array(found, dtype=np.int64)


def solvable(game: Game) -> bool:
    """Tell whether exact methods reach this board."""
    return game.cells <= MOST_EXACT_CELLS


def require_solvable(game: Game, what: str, instead: str = "Sample games instead.") -> None:
    """Refuse an exact method on a board that is too large for it."""
    if not solvable(game):
        raise NoughtsError(
            f"{what} works on boards of up to {MOST_EXACT_CELLS} cells, and "
            f"{game.rows}x{game.cols} has {game.cells}. {instead}"
        )


@lru_cache(maxsize=3)
def graph_of(game: Game) -> Graph:
    """Give the solved graph of a game's positions, kept for the last few games asked about."""
    require_solvable(game, "Listing every position")
    return build_graph(game.cells, lines_of(game))

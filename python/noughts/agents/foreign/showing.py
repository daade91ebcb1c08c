"""Boards as a convention shows them."""

from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np

from noughts.agents.foreign.conventions import NUMBER, PLAIN, Convention
from noughts.agents.foreign.guest import Fields
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError
from noughts.game.marks import O
from noughts.game.rules import Game
from noughts.game.views import view_of


def in_view(boards: Array, players: Array, convention: Convention) -> Array:
    """Write the marks that get the first symbol as X. In the mover's view they are `players`'."""
    return view_of(boards, players) if convention.view == "mover" else boards


def from_origin(cells: Array, convention: Convention, game: Game) -> Array:
    """Put values for the cells, (..., cells), in the convention's order of rows, or back again."""
    if convention.origin != "bottom":
        return cells
    return cells.reshape(*cells.shape[:-1], game.rows, game.cols)[..., ::-1, :].reshape(cells.shape)


def cell_from_origin(cell: int, convention: Convention, game: Game) -> int:
    """Number a cell, from 0, by the convention's order of rows, or back again."""
    if convention.origin != "bottom":
        return cell
    row, col = divmod(cell, game.cols)
    return (game.rows - 1 - row) * game.cols + col


def own_symbols(player: int, convention: Convention) -> tuple[Any, Any]:
    """Give the symbols of a player and of the other."""
    first, second, _ = convention.symbols
    return (second, first) if player == O and convention.view == "fixed" else (first, second)


@lru_cache(maxsize=64, typed=True)
def _cell_symbols(symbols: tuple[Any, ...], first_cell: int, cells: int, _: str) -> list[Any]:
    x, o, empty = symbols
    if empty == NUMBER:
        empty = tuple(range(first_cell, first_cell + cells))
    if isinstance(x, tuple) or not isinstance(empty, tuple):
        return [(empty, x, o)] * cells
    if len(empty) != cells:
        raise NoughtsError(f"symbols gives {len(empty)} labels for empty cells, not {cells}.")
    return [(label, x, o) for label in empty]


def cell_symbols(convention: Convention, game: Game) -> list[Any]:
    """Give each cell's symbols for being empty, the first side's and the second's."""
    symbols = convention.symbols  # its text is in the key, as 1 and 1.0 are equal
    return _cell_symbols(symbols, convention.first_cell, game.cells, repr(symbols))


def symbols_on(board: Array, convention: Convention, game: Game) -> list[Any]:
    """Give the symbol in each cell of a board that is already in view."""
    ordered = from_origin(board, convention, game).tolist()
    marks = zip(cell_symbols(convention, game), ordered, strict=True)
    return [symbols[mark] for symbols, mark in marks]


def is_numeric(convention: Convention) -> bool:
    """Tell whether an array of numbers can hold its symbols."""
    empty = convention.symbols[2]
    labels = empty if isinstance(empty, tuple) else (empty,)
    if empty == NUMBER:
        labels = ()
    return bool(convention.width) or all(
        isinstance(one, Real) for one in (*convention.symbols[:2], *labels)
    )


def container_of(convention: Convention) -> str:
    """Name what holds the cells: an array for our own board and for one-hot codes, else a list."""
    own = convention.symbols == PLAIN and convention.shape == "flat"
    return convention.container or ("array" if own or convention.width else "list")


def show(board: Array, convention: Convention, game: Game) -> Any:
    """Make a function's argument from a board that is already in view."""
    container = container_of(convention)
    shape = convention.shape
    if container == "array" and shape == "flat" and convention.symbols == PLAIN:
        return from_origin(board, convention, game).copy()
    items = symbols_on(board, convention, game)
    if shape == "text":
        return "".join(map(str, items))
    if container == "array":
        array = arranged(np.array(items)[None], convention, game)[0]
        return array.astype(np.int8) if convention.symbols == PLAIN else array
    if container in ("dict", "padded"):
        padded = [cell_symbols(convention, game)[0][0], *items]
        return padded if container == "padded" else _keyed(items, convention, game)
    nested = arranged(np.array(items, object)[None], convention, game)[0].tolist()
    return _as_tuples(nested) if container == "tuple" else nested


def connectx_call(board: Array, player: int, game: Game) -> tuple[Fields, Fields]:
    """Make the observation and the configuration of Kaggle's ConnectX."""
    step = int(np.count_nonzero(board))
    observation = Fields(board=board.tolist(), mark=player, step=step, remainingOverageTime=60)
    sizes = Fields(rows=game.rows, columns=game.cols, inarow=game.k)
    return observation, Fields(sizes, actTimeout=2, timeout=2, episodeSteps=1000)


def arranged(codes: Array, convention: Convention, game: Game) -> Array:
    """Give symbols, (n, cells) or (n, cells, width), the convention's shape."""
    grid = codes.reshape(len(codes), game.rows, game.cols, *codes.shape[2:])
    if convention.shape == "planes":
        return np.moveaxis(grid, 3, 1) if convention.width else grid[:, None]
    return grid if convention.shape == "grid" else codes.reshape(len(codes), -1)


def coded(boards: Array, convention: Convention, game: Game) -> Array:
    """Give the symbols of boards that are already in view: (n, cells), or (n, cells, width)."""
    table = np.array(cell_symbols(convention, game), np.float32 if is_numeric(convention) else None)
    return np.asarray(table[np.arange(game.cells), from_origin(boards, convention, game)])


def _keyed(items: list[Any], convention: Convention, game: Game) -> dict[Any, Any]:
    first = convention.first_cell
    if convention.shape == "grid":
        places = (divmod(cell, game.cols) for cell in range(game.cells))
        return {(r + first, c + first): item for (r, c), item in zip(places, items, strict=True)}
    return dict(enumerate(items, first))


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value

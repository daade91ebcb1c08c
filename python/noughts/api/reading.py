"""Reading people's games and positions, and reviewing the games."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, cast

import pandas as pd

from noughts.analysis.review import Review, review_games
from noughts.base.checks import flag, one_of, whole
from noughts.base.compiled import Array
from noughts.files.reading.meaning.boards import Options, given_meaning
from noughts.files.reading.reader import Source, read
from noughts.game.rules import GameLike, checked_game
from noughts.simulation.games import Games

Symbols = Sequence[Any] | Array | Mapping[str, Any]
Columns = int | Iterable[str | int] | Mapping[str, int | Iterable[str | int]]


def read_games(
    source: Source,
    *,
    game: GameLike | None = None,
    first_cell: int | None = None,
    symbols: Symbols | None = None,
    columns: Columns | None = None,
    view: str | None = None,
    keep: bool = False,
    skip_bad: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Games:
    """Read finished games, replaying each one to check it and to find its winner.

    A warning says how numbers were understood, and which rows were skipped or mislabelled.

    Args:
        source: A CSV, TSV, text, ARFF, xlsx, JSON, Parquet or `.noughts` file, a data frame, or
            games. Pons's strings, the UCI Connect-4 data, Kaggle episodes and psq files are known.
        game: The rules, if the source does not tell them and they are not those of 3x3.
        first_cell: 0 or 1: where numbered cells, rows and columns start. By default, whichever
            makes the games legal.
        symbols: Where boards are written, those for X, O and an empty cell, such as `(1, -1, 0)`.
            By default, whichever make the boards possible.
        columns: The columns that hold the cells or the moves, by name, by place from 0, or as
            `"first:last"`. A mapping gives them by role: cells, board, moves, move, row, col, game,
            ply, winner, x and o. For one-hot columns, x, o and empty each take a column a cell.
        view: `"mover"` if the first symbol stands for the side to move, or `"fixed"` if for X.
        keep: Keep a file's own game ids and its other columns. A data frame's ids are always kept.
        skip_bad: Leave out and list the games that break the rules, instead of refusing the file.
        sheet: The worksheet's name, if a workbook has several with data.
        encoding: A text file's encoding, if it is not Unicode or Windows-1252.

    Returns:
        `Games`.

    Examples:
        >>> import pandas as pd
        >>> pd.DataFrame({"moves": ["a1 a2 b1 b2 c1"]}).to_csv("week3.csv", index=False)
        >>> nt.read_games("week3.csv").winners.tolist()
        [1]
    """
    options = _options(game, first_cell, symbols, view, keep, skip_bad)
    return cast(Games, read(source, "games", options, columns, sheet, encoding))


def read_positions(
    source: Source,
    *,
    game: GameLike | None = None,
    first_cell: int | None = None,
    symbols: Symbols | None = None,
    columns: Columns | None = None,
    view: str | None = None,
    keep: bool = False,
    skip_bad: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read boards, and check that each can arise in play.

    A source that holds only moves gives the board after each. Columns that are run together, such
    as `4453`, give one board for each row.

    Args:
        source: A CSV, TSV, text, ARFF, xlsx, JSON, Parquet or `.noughts` file, a data frame, or
            games. Pons's strings, the UCI Connect-4 data, Kaggle episodes and psq files are known.
        game: The rules, if the source does not tell them and they are not those of 3x3.
        first_cell: 0 or 1: where numbered cells, rows and columns start. By default, whichever
            makes the games legal.
        symbols: Where boards are written, those for X, O and an empty cell, such as `(1, -1, 0)`.
            By default, whichever make the boards possible.
        columns: The columns that hold the cells or the moves, by name, by place from 0, or as
            `"first:last"`. A mapping gives them by role: cells, board, moves, move, row, col, game,
            ply, winner, x and o. For one-hot columns, x, o and empty each take a column a cell.
        view: `"mover"` if the first symbol stands for the side to move, or `"fixed"` if for X.
        keep: Keep a file's own game ids and its other columns. A data frame's ids are always kept.
        skip_bad: Leave out and list the rows that break the rules, instead of refusing the file.
        sheet: The worksheet's name, if a workbook has several with data.
        encoding: A text file's encoding, if it is not Unicode or Windows-1252.

    Returns:
        A table with the board in `X1` to `X9` (0 empty, 1 X, 2 O) and the source's other columns. A
        `winner` becomes 1, 2 or 0 for a draw. `attrs["game"]` is `[rows, cols, k]` and any
        variants.

    Examples:
        >>> import pandas as pd
        >>> nt.read_positions(pd.DataFrame({"board": ["XO./.X./..."], "best": ["c3"]}))
           X1  X2  X3  X4  X5  X6  X7  X8  X9 best
        0   1   2   0   0   1   0   0   0   0   c3
    """
    options = _options(game, first_cell, symbols, view, keep, skip_bad)
    found = read(source, "positions", options, columns, sheet, encoding)
    return found.positions() if isinstance(found, Games) else found


def review(
    source: Source,
    *,
    game: GameLike | None = None,
    first_cell: int | None = None,
    symbols: Symbols | None = None,
    columns: Columns | None = None,
    view: str | None = None,
    keep: bool = False,
    skip_bad: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Review:
    """Tell each player's results, and the move that lost each game.

    Args:
        source: A CSV, TSV, text, ARFF, xlsx, JSON, Parquet or `.noughts` file, a data frame, or
            games. Pons's strings, the UCI Connect-4 data, Kaggle episodes and psq files are known.
        game: The rules, if the source does not tell them and they are not those of 3x3.
        first_cell: 0 or 1: where numbered cells, rows and columns start. By default, whichever
            makes the games legal.
        symbols: Where boards are written, those for X, O and an empty cell, such as `(1, -1, 0)`.
            By default, whichever make the boards possible.
        columns: The columns that hold the cells or the moves, by name, by place from 0, or as
            `"first:last"`. A mapping gives them by role: cells, board, moves, move, row, col, game,
            ply, winner, x and o. For one-hot columns, x, o and empty each take a column a cell.
        view: `"mover"` if the first symbol stands for the side to move, or `"fixed"` if for X.
        keep: Keep a file's own game ids and its other columns. A data frame's ids are always kept.
        skip_bad: Leave out and list the games that break the rules, instead of refusing the file.
        sheet: The worksheet's name, if a workbook has several with data.
        encoding: A text file's encoding, if it is not Unicode or Windows-1252.

    Returns:
        A record of two tables. `players` has each one's results and mistakes, the best first.
        `games` has each game's `loser`, the `move` that lost it, the `better` moves and a `cause`.

    Examples:
        >>> import pandas as pd
        >>> games = pd.DataFrame({"x": ["Ann"], "o": ["Bo"], "moves": ["a1 a2 b1 b2 c1"]})
        >>> nt.review(games).games.loc[0, ["loser", "move", "better"]].tolist()
        ['Bo', 'a2', 'b2']
    """
    options = _options(game, first_cell, symbols, view, keep, skip_bad)
    return review_games(cast(Games, read(source, "games", options, columns, sheet, encoding)))


def _options(
    game: object, first: object, symbols: object, view: object, keep: object, skip_bad: object
) -> Options:
    return Options(
        checked_game(game),
        None if first is None else whole(first, "first_cell", least=0, most=1),
        given_meaning(symbols),
        None if view is None else one_of(view, "view", ("fixed", "mover")),
        flag(skip_bad, "skip_bad"),
        flag(keep, "keep"),
    )

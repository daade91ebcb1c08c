"""Figures made of small boards."""

from string import ascii_lowercase

import numpy as np
import pandas as pd

from noughts.analysis.audit import Audit
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError
from noughts.game.lines import SEATS
from noughts.game.rules import Game, cell_index
from noughts.game.symmetry import canonical
from noughts.reporting import look
from noughts.reporting.spec import Call, Figure, aes, call
from noughts.simulation.games import Games, replay

MOST_MISTAKES = 6
MOST_FRAMES = 12
_ROLES = {"its move": "#F2B48C", "better": "#9CCBEA", "last move": "#F6DC9A"}


def heat_map(
    panels: dict[str, Array], game: Game, *, title: str, notes: Array | None = None
) -> Figure:
    """Shade each cell by a share, on one board for each panel. `notes` go under the numbers."""
    cells = _cells(look.wrapped(panels), game).assign(share=np.concatenate(list(panels.values())))
    cells["label"] = [look.percent(share) for share in cells["share"]]
    if notes is not None:
        cells["label"] += notes
    columns = min(len(panels), 4 if game.cols <= 4 else 2)
    parts = [
        aes(x="column", y="row"),
        call("geom_tile", mapping=aes(fill="share"), color="white", size=1 if game.cols < 9 else 0),
        call(
            "scale_fill_gradient",
            low="#F4F8FB",
            high="#4FA3D6",
            na_value=look.PAPER,
            labels="percent",
        ),
        call("labs", title=title, x="", y="", fill=""),
    ]
    readable = game.cols * columns <= 16
    if readable:
        parts.append(call("geom_text", mapping=aes(label="label"), size=9, color=look.INK))
    legend = "none" if readable else "right"
    return Figure(cells, parts + _frame(columns, legend), _size(len(panels), columns, game, 3.4))


def worst_mistakes(check: Audit) -> Figure:
    """Draw an agent's most costly mistakes, one of each set that symmetry makes alike."""
    game, name = check.game, check.summary["agent"].iloc[0]
    worst = distinct_mistakes(check)
    if worst.empty:
        raise NoughtsError(f"No mistake of {name} was found, so there is none to draw.")
    titles = [
        f"{number}. {row.seat} plays {row.move}\n{row.before} becomes {row.after}"
        for number, row in enumerate(worst.itertuples(), 1)
    ]
    roles = np.full((len(worst), game.cells), "none", dtype=object)
    for row, (move, better) in enumerate(zip(worst["move"], worst["better"], strict=True)):
        roles[row, [cell_index(game, cell) for cell in better.split()]] = "better"
        roles[row, cell_index(game, move)] = "its move"
    boards = np.array([game.board(text) for text in worst["board"]])
    return _boards(boards, roles, titles, game, "")


def distinct_mistakes(check: Audit) -> pd.DataFrame:
    """Take the first few mistakes that are not reflections of one another."""
    top = check.mistakes.head(200)
    boards = np.array([check.game.board(text) for text in top["board"]]).reshape(
        -1, check.game.cells
    )
    kinds = pd.Series([board.tobytes() for board in canonical(boards, check.game)], top.index)
    return top[~kinds.duplicated()].head(MOST_MISTAKES)


def replayed(games: Games, title: str = "") -> Figure:
    """Draw the first game move by move. A long game shows evenly spaced moves and the last."""
    if not len(games):
        raise NoughtsError("There is no game to replay.")
    boards, _, plies = replay(games[0])
    shown = np.unique(np.linspace(0, len(plies) - 1, MOST_FRAMES).round().astype(int))
    cells, game = games.moves[0, shown], games.game
    roles = np.full((len(shown), game.cells), "none", dtype=object)
    roles[np.arange(len(shown)), cells] = "last move"
    titles = [
        f"{ply + 1}. {SEATS[1 + ply % 2]} {game.names[cell]}"
        for ply, cell in zip(shown, cells, strict=True)
    ]
    first = games[0].to_frame().iloc[0]
    about = f"{first['x']} (X) against {first['o']} (O): {look.WINNER_NAMES[first['winner']]}"
    return _boards(boards[shown], roles, titles, game, title or about)


def _boards(boards: Array, roles: Array, titles: list[str], game: Game, title: str) -> Figure:
    cells = _cells(titles, game).assign(
        mark=np.array(["", "X", "O"])[boards.ravel()], role=roles.ravel().astype(str)
    )
    columns = min(len(titles), 6 if game.cols <= 4 else 3)
    used = [role for role in _ROLES if role in set(cells["role"])]
    letters = min(15.0, 330 / (max(columns, 3) * game.cols))
    parts = [
        aes(x="column", y="row"),
        call(
            "geom_tile", mapping=aes(fill="role"), color="white", size=1 if game.cols < 9 else 0.2
        ),
        call("geom_text", mapping=aes(label="mark"), size=letters, color=look.INK),
        call("scale_fill_manual", values={**_ROLES, "none": "#E9E9E9"}, breaks=used),
        call("labs", title=title, x="", y="", fill=""),
    ]
    legend = "bottom" if len(used) > 1 else "none"
    return Figure(cells, parts + _frame(columns, legend), _size(len(titles), columns, game, 1.9))


def _cells(titles: list[str], game: Game) -> pd.DataFrame:
    row, column = np.divmod(np.tile(np.arange(game.cells), len(titles)), game.cols)
    return pd.DataFrame(
        {
            "panel": look.in_order(np.repeat(titles, game.cells).tolist()),
            "column": look.in_order(ascii_lowercase[index] for index in column),
            "row": look.in_order((str(index + 1) for index in row), reverse=True),
        }
    )


def _frame(columns: int, legend: str) -> list[Call]:
    small = call("element_text", size=8)
    return [
        call("facet_wrap", facets="panel", ncol=columns),
        call("coord_fixed"),
        *look.theme(
            legend_position=legend,
            panel_grid_major=call("element_blank"),
            axis_text=small,
            panel_spacing_x=0.012,
            strip_text=call("element_text", size=9),
        ),
    ]


def _size(panels: int, columns: int, game: Game, widest: float) -> tuple[float, float]:
    side = min(7.1 / columns, widest * max(1, game.cols / 6))
    rows = -(-panels // columns)
    return max(4.5, side * columns + 0.4), rows * (side * game.rows / game.cols + 0.3) + 0.8

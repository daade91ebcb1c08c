"""The data sets that can be computed from the rules."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from noughts.analysis.exact import prospects, random_tables
from noughts.base.compiled import Array
from noughts.game.codes import require_cheap_graph
from noughts.game.marks import DRAW, PLAYING, O, X, distinct, movers
from noughts.game.notation import board_texts, cell_columns
from noughts.game.positions import graph_of
from noughts.game.rules import Game
from noughts.game.solver import ILLEGAL
from noughts.game.symmetry import canonical
from noughts.game.views import swapped
from noughts.learning.planes import by_stack
from noughts.learning.solved import Solved
from noughts.simulation.games import with_game

WIN_SCORE = 100


def positions(game: Game) -> pd.DataFrame:
    """List every position with its true value, its best moves and its prospects in random play."""
    graph, boards = graph_of(game), all_boards(game)
    over, values = graph.links.winners != PLAYING, graph.move_values(boards)
    best = values == values.max(axis=1, keepdims=True)
    chances = prospects(*random_tables(game))
    return _board_table(boards, game).assign(
        mover=pd.Series(movers(boards), dtype="Int8").mask(over),
        result=pd.Series(graph.links.winners, dtype="Int8").where(over),
        value=graph.values,
        best_moves=_listed(best, game).mask(over),
        random_draw=chances[:, DRAW],
        random_x_win=chances[:, X],
        random_o_win=chances[:, O],
    )


def finished(game: Game) -> pd.DataFrame:
    """List every board on which a game can end, with its winner."""
    boards = finished_boards(game)
    results = game.winner(boards)
    return _board_table(boards, game).assign(winner=results, x_won=(results == X).astype(np.int8))


def scores(game: Game) -> pd.DataFrame:
    """List every position after a move, scored for the last mover, and again with marks swapped."""
    boards, points = scored_boards(game)
    o_moved = movers(boards) == X
    marks = score_features(np.concatenate([boards, swapped(boards)]))
    table = pd.DataFrame(marks.astype(np.int8), columns=score_columns(game))
    return table.assign(
        IsO=np.concatenate([o_moved, ~o_moved]).astype(np.int8), score=np.tile(points, 2)
    )


def solved(lessons: Solved, game: Game) -> pd.DataFrame:
    """List some positions, with the mover's result after each move."""
    boards, values = lessons
    best = values.max(axis=1)
    table = _board_table(boards, game).drop(columns="symmetry_class")
    table["mover"] = movers(boards)
    table["value"] = np.where(movers(boards) == X, best, -best)
    table["best_moves"] = _listed(values == best[:, None], game)
    moves = range(1, game.cols + 1) if game.gravity else game.names
    results = pd.DataFrame(by_stack(values, game), columns=[f"result_{move}" for move in moves])
    results = results.astype("Int8").mask(results == ILLEGAL)
    return with_game(pd.concat([table, results], axis=1), game)


DATASETS: dict[str, Callable[[Game], pd.DataFrame]] = {
    "positions": positions,
    "finished": finished,
    "scores": scores,
}


def all_boards(game: Game) -> Array:
    """List every position of a board that is small enough for a table of them."""
    require_cheap_graph(game, "A table of every position", "Use simulated games instead.")
    return game.positions()


def finished_boards(game: Game) -> Array:
    """List the boards on which a game can end."""
    return np.asarray(all_boards(game)[graph_of(game).links.winners != PLAYING])


def scored_boards(game: Game) -> tuple[Array, Array]:
    """Give every position after a move, and 100, 0 or -100 for whoever made it, with best play."""
    boards = all_boards(game)[1:]
    sides = np.where(movers(boards) == O, WIN_SCORE, -WIN_SCORE)
    return boards, sides * graph_of(game).values[1:]


def score_features(boards: Array) -> Array:
    """Encode boards as the scores data set does: all of X's cells, and then all of O's."""
    return np.hstack([boards == X, boards == O]).astype(np.float64)


def score_columns(game: Game) -> list[str]:
    """Name the columns that `score_features` gives: X0 to X8, then O0 to O8."""
    return [f"{mark}{cell}" for mark in "XO" for cell in range(game.cells)]


def _listed(cells: Array, game: Game) -> pd.Series:
    """Name each row's marked cells."""
    names = np.array(game.names)
    return pd.Series([" ".join(names[row]) for row in cells], dtype="str")


def _board_table(boards: Array, game: Game) -> pd.DataFrame:
    table = pd.DataFrame(boards, columns=cell_columns(game.cells))
    table.insert(0, "board", pd.Series(board_texts(boards, game.cols), dtype="str"))
    table["ply"] = np.count_nonzero(boards, axis=1)
    table["symmetry_class"] = 1 + pd.factorize(distinct(canonical(boards, game))[1])[0]
    return with_game(table, game)

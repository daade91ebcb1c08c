"""What recorded games show: each player's results, and the move that lost each game."""

import contextlib
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from noughts.analysis.mistakes import Slip, Tracer, describe_moves, describe_slips, fatal
from noughts.base.compiled import Array
from noughts.base.progress import progress
from noughts.base.records import Record
from noughts.game.boards import holding_moves, winning_moves
from noughts.game.codes import has_graph
from noughts.game.marks import DRAW, O, X, movers, other
from noughts.game.notation import board_texts, move_texts
from noughts.game.positions import graph_of
from noughts.game.rules import Game
from noughts.game.solver import TooHardError, searchable
from noughts.simulation.games import Games, boards_at, lengths, with_own

CHUNK_MOVES = 1 << 20
TEXTS = ("move", "board", "better", "cause")


@dataclass(frozen=True, eq=False, repr=False)
class Review(Record):
    """Players' results, and where each game was lost.

    Attributes:
        players: One row for each, the best first: player, games, wins, draws, losses, score (the
            mean, with a draw as a half) and mistakes (moves that lowered the true value).
        games: One row for each: game, x, o, moves, winner and loser; then the losing move, as
            ply, move, board (before it), better and cause; and method. That is `exact`, or
            `last_move` where the solver cannot see far enough, and only the loser's last move is
            examined. Mistakes are counted only on a board of up to about 16 cells.
        game: The board.
    """

    players: pd.DataFrame
    games: pd.DataFrame
    game: Game


def review_games(games: Games) -> Review:
    """Review games, exactly where their board can be solved."""
    exact = has_graph(games.game)
    size = CHUNK_MOVES // games.game.cells
    blamed = []
    mistakes = []
    tracer = Tracer(games.game)
    with progress("Reviewing", len(games)) as advance:
        for start in range(0, max(1, len(games)), size):
            some = games[start : start + size]
            if exact:
                drops, lost = _drops(some)
                blamed.append(_losing_moves(some, drops & lost))
                mistakes.append(np.stack([drops[:, first::2].sum(axis=1) for first in (0, 1)]))
            else:
                blamed.append(_traced(some, tracer))
            advance(len(some))
    table = replace(games, own=None).to_frame()
    table["loser"] = table["o"].where(games.winners == X, table["x"]).where(games.winners != DRAW)
    table = table.join(pd.concat(blamed, ignore_index=True))
    with_own(table, games, slice(None))
    counts = np.hstack(mistakes).ravel() if exact else None
    return Review(_players(table, counts), table, games.game)


def _drops(games: Games) -> tuple[Array, Array]:
    """Mask the moves (n, cells) that lower their mover's value, and those that leave it lost."""
    graph = graph_of(games.game)
    plies = np.arange(games.game.cells)
    after = graph.values[graph.path(games.moves)]
    before = np.column_stack([np.full(len(games), graph.values[0]), after[:, :-1]])
    return after != before, after == np.where(plies % 2, 1, -1)


def _losing_moves(games: Games, losing: Array) -> pd.DataFrame:
    """Find each game's `fatal` move all at once, from a mask of the moves into lost positions."""
    decided = games.winners != DRAW
    rows = np.flatnonzero(decided & losing.any(axis=1))
    plies = losing.shape[1] - 1 - losing[rows, ::-1].argmax(axis=1)
    boards = boards_at(games.moves[rows], plies)
    cells = games.moves[rows, plies]
    slips = graph_of(games.game).nodes(boards) * games.game.cells + cells
    _, first, same = np.unique(slips, return_index=True, return_inverse=True)
    found = describe_moves(boards[first], cells[first], games.game).iloc[same]
    return _proved(found, rows, plies, decided)


def _traced(games: Games, tracer: Tracer) -> pd.DataFrame:
    """Blame by the solver while its allowance lasts, and then by last moves."""
    decided = games.winners != DRAW
    ends = lengths(games)
    settled = ~decided & searchable(games.game)
    blamed: dict[int, Slip] = {}
    for row in np.flatnonzero(decided).tolist():
        if tracer.spent:
            break
        moves = games.moves[row, : ends[row]].tolist()
        with contextlib.suppress(TooHardError):
            if slip := fatal(tracer.slips(moves, 3 - int(games.winners[row]))):
                blamed[row] = slip
            settled[row] = True
    rows = np.array(list(blamed), np.int64)
    plies = np.array([slip.ply for slip in blamed.values()], np.int64)
    table = _proved(describe_slips(list(blamed.values()), games.game), rows, plies, decided)
    rest = np.flatnonzero(~settled)
    guessed = _last_moves(games[rest]).assign(method="last_move").set_axis(pd.Index(rest))
    parts: list[pd.DataFrame] = [table[settled], guessed]
    return pd.concat(parts).sort_index()


def _proved(found: pd.DataFrame, rows: Array, plies: Array, decided: Array) -> pd.DataFrame:
    found = found.assign(cause="gave away a " + found["before"])
    return _blame(found, rows, plies, decided, "lost from the start").assign(method="exact")


def _last_moves(games: Games) -> pd.DataFrame:
    """Blame the loser's last move if it passed up a win, or a move that would have played on."""
    game = games.game
    decided = games.winners != DRAW
    rows = np.flatnonzero(decided)
    plies = lengths(games)[rows] - 1
    plies -= X + plies % 2 == games.winners[rows]  # the loser's own move may have ended it
    boards = boards_at(games.moves[rows], plies)
    wins = winning_moves(boards, movers(boards), game)
    could_win = wins.any(axis=1)
    saves = holding_moves(boards, game)
    better = np.where(could_win[:, None], wins, saves)
    played = games.moves[rows, plies]
    clear = better.any(axis=1) & ~better[np.arange(len(rows)), played]
    threatened = winning_moves(boards, other(movers(boards)), game).any(axis=1)
    slip = np.where(threatened, "missed a block", "gave the game away")
    found = {
        "move": np.array(game.names)[played],
        "board": board_texts(boards, game.cols),
        "better": move_texts(np.where(better, np.arange(game.cells), -1), game.names),
        "cause": np.where(could_win, "missed a win", slip),
    }
    table = pd.DataFrame(found, dtype="str")[clear]
    return _blame(table, rows[clear], plies[clear], decided, "lost earlier")


def _blame(
    found: pd.DataFrame, rows: Array, plies: Array, decided: Array, otherwise: str
) -> pd.DataFrame:
    """Give a row to every game, including those with no move to blame."""
    table = found[list(TEXTS)].set_axis(pd.Index(rows))
    table.insert(0, "ply", pd.Series(plies + 1, table.index, "Int64"))
    table = table.reindex(range(len(decided)))
    table["cause"] = table["cause"].mask(table["cause"].isna() & decided, otherwise)
    return table


def _players(games: pd.DataFrame, mistakes: Array | None) -> pd.DataFrame:
    """Total both seats, so that a game against oneself counts twice."""
    winners = np.tile(games["winner"].to_numpy(), 2)
    seats = np.repeat([X, O], len(games))
    turns = {
        "player": pd.concat([games["x"], games["o"]], ignore_index=True),
        "games": 1,
        "wins": winners == seats,
        "draws": winners == DRAW,
        "losses": winners == other(seats),
        "mistakes": 0 if mistakes is None else mistakes,
    }
    table = pd.DataFrame(turns).groupby("player", as_index=False).sum()
    table.insert(5, "score", (table["wins"] + table["draws"] / 2) / table["games"])
    table["mistakes"] = pd.Series(
        pd.NA if mistakes is None else table["mistakes"], table.index, "Int64"
    )
    return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)

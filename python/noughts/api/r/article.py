"""The engine's side of the evaluator article's R functions.

Like the originals, they accept either player on any 3x3 board, and return doubles.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from noughts.agents.base import Agent, is_known_exact
from noughts.agents.chooser import STYLES, Chooser, Forecaster
from noughts.agents.foreign.models import ModelAgent
from noughts.api.agents import AgentLike, agent
from noughts.base.checks import flag, one_of, whole
from noughts.base.compiled import Array
from noughts.base.errors import Note, NoughtsError, shown, warn
from noughts.base.seeds import generator
from noughts.game import marks
from noughts.game.boards import legal_cells, winners
from noughts.game.notation import board_texts
from noughts.game.parsing import parse_boards
from noughts.game.rules import Game, cell_index
from noughts.game.views import swapped
from noughts.intake.catalogue import built_in, bundled_evaluator
from noughts.learning.encoding import one_hot
from noughts.learning.keras.evaluator import Evaluator, output_width
from noughts.learning.keras.networks import is_keras_model
from noughts.simulation.simulate import pair, simulate

GAME = Game()
_POWERS = 3 ** np.arange(GAME.cells)


def _tables() -> dict[str, object]:
    """Answer for every way of filling the cells, so that R can look the rules up.

    A board's place, from 1, is its cells in base 3 with the first cell lowest. `choices` holds
    each different set of free cells, and `following` the place after the mover takes a cell.
    """
    places = np.arange(3**GAME.cells)
    boards = (places[:, None] // _POWERS % 3).astype(np.int8)
    free = legal_cells(boards, GAME)
    results = winners(boards, GAME)
    _, first, choice = np.unique(free @ _POWERS, return_index=True, return_inverse=True)
    following = places[:, None] + marks.movers(boards)[:, None] * _POWERS + 1
    return {
        "boards": boards.astype(np.float64),
        "winners": np.where(results == marks.PLAYING, np.nan, results),
        "choices": [np.flatnonzero(cells) + 1 for cells in free[first]],
        "choice": choice + 1,
        "following": np.where(free, following, 0),
    }


def _board(value: object) -> Array:
    board = parse_boards(value, GAME.rows, GAME.cols).ravel()
    if len(board) != GAME.cells:
        raise NoughtsError(f"Expected one board, but {len(board) // GAME.cells} arrived.")
    return board


def _text(board: Array) -> str:
    return board_texts(board[None], GAME.cols)[0]


def _move(value: object, player: object, move: object) -> Array:
    board = _board(value)
    cell = cell_index(GAME, move, first=1)
    if not legal_cells(board[None], GAME)[0, cell]:
        owner = marks.SEATS[board[cell]]
        raise NoughtsError(
            f"{GAME.names[cell]} cannot be played on {_text(board)}: {owner} has taken it."
        )
    board[cell] = whole(player, "player", most=2)
    return board.astype(np.float64)


def _one_hot(cells: Array) -> Array:
    numbers = pd.DataFrame(cells).apply(pd.to_numeric, errors="coerce").to_numpy(np.float64)
    missing = pd.isna(cells)
    wrong = cells[~missing & ~np.isin(numbers, (0, 1, 2))]
    if len(wrong):
        raise NoughtsError(f"A cell holds {shown(wrong[0])}. Use 0 for empty, 1 for X and 2 for O.")
    return np.where(missing.repeat(2, axis=1), np.nan, one_hot(numbers))


class _Model:
    """The caller's `model`. R keeps this between calls, so a game costs only table look-ups."""

    def __init__(self, source: AgentLike | None = None) -> None:
        if source is None:
            source = bundled_evaluator()
        elif is_keras_model(source) and output_width(source, GAME) == 3:
            source = Evaluator(source, GAME)
        self.agent = agent(source, game=GAME)
        forecasts = isinstance(self.agent, Chooser | ModelAgent)
        self.evaluator: Forecaster | None = (
            getattr(self.agent, "evaluator", None) if forecasts else None
        )
        self.has_style = isinstance(source, Agent | str)
        self.choosers: dict[str, Chooser] = {}
        self.told = False

    def player(self, style: object) -> Agent:
        """With no style asked for, an agent keeps its own, and a bare model is aggressive."""
        name = "aggressive" if style is None else one_of(style, "style", STYLES)
        if self.evaluator is None:
            if style is not None and not self.told:
                self.told = True
                message = f"{self.agent.name} forecasts no winner, so ai_mode changes nothing."
                warn(message, Note)
            return self.agent.afresh()
        if style is None and self.has_style:
            name = getattr(self.agent, "style", name)
        if name not in self.choosers:
            depth = getattr(self.agent, "depth", 1)
            self.choosers[name] = Chooser(self.evaluator, style=name, depth=depth)
        return self.choosers[name]


def _forecast(model: _Model, board: object) -> Array:
    if model.evaluator is None:
        raise NoughtsError(
            f"{model.agent.name} chooses moves, but does not forecast the winner. Give an "
            f"evaluator, or a model of the winner."
        )
    return model.evaluator.forecast(_board(board)[None]).ravel()


def _policy(
    model: _Model, value: object, player: object, style: object, seed: int | None = None
) -> Array | None:
    """Without a seed, give None for an agent that may need one, so that R draws it only then."""
    board = _board(value)
    seat = whole(player, "player", most=2)
    chooser = model.player(style)
    if not legal_cells(board[None], GAME).any():
        raise NoughtsError(f"There is no move to make on {_text(board)}")
    if isinstance(chooser, Chooser):
        return chooser.choose_for(board[None], np.array([seat], np.int8)).ravel()
    if seed is None and (chooser.convention is not None or not is_known_exact(chooser)):
        return None
    # Other agents know only real positions. If O began, that is one with the marks swapped.
    xs, os = (np.count_nonzero(board == mark) for mark in (marks.X, marks.O))
    began_as_o = xs < os or (xs == os and seat == marks.O)
    seen = swapped(board) if began_as_o else board
    if GAME.winner(seen) != marks.PLAYING:
        raise NoughtsError(f"There is no move to make on {_text(board)} as the game is over.")
    if GAME.mover(seen) != (marks.X + marks.O - seat if began_as_o else seat):
        raise NoughtsError(f"{chooser.name} cannot play out of turn on {_text(board)}")
    return chooser.choose(seen[None], GAME, generator(seed or 0)).ravel()


def _game(model: _Model, style: object, seed: int) -> float:
    pairing = pair(model.player(style), built_in("random", {}), GAME)
    return float(simulate(pairing, 1, seed).winners[0])


CALLS: dict[str, Callable[..., object]] = {
    "article_tables": _tables,
    "article_board": lambda board: _board(board).astype(np.float64),
    "article_move": _move,
    "article_flag": lambda value: flag(value, "ai_on"),
    "article_one_hot": _one_hot,
    "article_model": _Model,
    "article_forecast": _forecast,
    "article_policy": _policy,
    "article_game": _game,
}

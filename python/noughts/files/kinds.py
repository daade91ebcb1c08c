"""How each kind of thing is laid out in a saved file.

A kind's name and fields are part of the format: they may be added to, but never changed.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from noughts.agents.chooser import Chooser
from noughts.agents.frozen import Frozen
from noughts.agents.learned import Handover, LearnedChooser
from noughts.agents.registry import BUILT_IN, options_of
from noughts.agents.tables import TableAgent
from noughts.agents.wrappers import Noisy
from noughts.analysis.audit import Audit
from noughts.analysis.quiz import Quiz
from noughts.analysis.review import Review
from noughts.analysis.study import Study
from noughts.analysis.tournament import Tournament
from noughts.base.compiled import Array
from noughts.game.positions import graph_of
from noughts.game.rules import VARIANTS, Game
from noughts.learning.keras.evaluator import Evaluator, output_width
from noughts.learning.keras.guided_search import GuidedSearch
from noughts.learning.keras.imitation import PolicyNetwork
from noughts.learning.keras.taught import TaughtNetwork, check_fit
from noughts.learning.restored import real
from noughts.learning.sklearn.classifiers import RowsAndColumns
from noughts.learning.sklearn.score_models import ScoreModel
from noughts.learning.tables.q_learning import QTable
from noughts.simulation.games import Games
from noughts.simulation.referee import checked_games

# What every trained agent is saved with, besides its kind's fields.
RECORD = ("settings", "curve", "metrics")


@dataclass(frozen=True)
class Kind:
    """A saved class: `fields` are read from its attributes and passed back to `make` by name.

    `since` is the first version of the format that has it. `added` are fields of version 2,
    which are written only if they are set.
    """

    cls: type
    fields: tuple[str, ...] = ()
    make: Callable[..., object] | None = None
    since: int = 1
    added: tuple[str, ...] = ()


def _games(own: Any = None, **parts: Any) -> Games:
    if own is not None and len(own) != len(parts["moves"]):
        raise ValueError("its ids do not fit its games")
    return replace(checked_games(**parts), own=own)


def _evaluator(model: Any, game: Game, **rest: Any) -> Evaluator:
    output_width(model, game)
    return Evaluator(model, game, **rest)


def _table_agent(game: Game, weights: Array) -> TableAgent:
    """`weights` go by ply, then by base-3 code with `a1` lowest, then by cell."""
    edges = graph_of(game).links.edges
    if weights.shape != (edges[-1],) or weights.dtype != np.float64 or not weights.min() >= 0:
        raise ValueError("its table does not fit its game")
    if not np.allclose(np.add.reduceat(weights, edges[:-1][np.diff(edges) > 0]), 1):
        raise ValueError("its probabilities do not sum to 1")
    return TableAgent("table", game, weights)


def _guided_search(model: Any, game: Game, **rest: Any) -> GuidedSearch:
    if output_width(model, game) != game.cells + 1:
        raise ValueError("its network does not fit its game")
    return GuidedSearch(real(model), game, **rest)


def _taught(model: Any, game: Game, depth: int) -> TaughtNetwork:
    check_fit(model, game)
    return TaughtNetwork(model, game, depth)


def _check_width(model: Any, game: Game) -> None:
    if model.n_features_in_ != 2 * game.cells:
        raise ValueError("its model does not fit its game")


def _rows_and_columns(game: Game, models: list[Any]) -> RowsAndColumns:
    for model, side in zip(models, (game.rows, game.cols) * 2, strict=True):
        _check_width(model, game)
        if not np.isin(model.classes_, np.arange(side)).all():
            raise ValueError("its classes do not fit its game")
    return RowsAndColumns(game, models)


def _score_model(game: Game, model: Any) -> ScoreModel:
    _check_width(model, game)
    return ScoreModel(game, model)


KINDS = {
    "game": Kind(Game, ("rows", "cols", "k"), added=tuple(VARIANTS)),
    "games": Kind(Games, ("game", "moves", "winners", "x", "o"), _games, added=("own",)),
    "audit": Kind(Audit, ("summary", "mistakes", "game")),
    "quiz": Kind(Quiz, ("summary", "pairs", "mistakes", "game"), since=3),
    "review": Kind(Review, ("players", "games", "game")),
    "tournament": Kind(Tournament, ("standings", "matches", "timings")),
    "study": Kind(Study, tuple(field.name for field in fields(Study)), since=2),
    "evaluator": Kind(Evaluator, ("model", "game", "history", "metrics", "settings"), _evaluator),
    "chooser": Kind(Chooser, ("evaluator", "style", "depth")),
    "table_agent": Kind(TableAgent, ("game", "weights"), _table_agent),
    "frozen": Kind(Frozen, ("game", "boards", "moves", "forfeits"), since=2),
    "noisy": Kind(Noisy, ("inner", "mistake_rate", "random_opening")),
    **{name: Kind(cls, tuple(options_of(cls))) for name, cls in BUILT_IN.items()},
    "learned_chooser": Kind(LearnedChooser, ("evaluator", "style", "depth")),
    "handover": Kind(Handover, ("opener", "evaluator", "opening")),
    "q_table": Kind(QTable, ("game", "codes", "values")),
    "policy_network": Kind(PolicyNetwork, ("model", "game")),
    "guided_search": Kind(
        GuidedSearch, ("model", "game", "iterations", "exploration"), _guided_search
    ),
    "taught_network": Kind(TaughtNetwork, ("model", "game", "depth"), _taught, since=3),
    "rows_and_columns": Kind(RowsAndColumns, ("game", "models"), _rows_and_columns),
    "score_model": Kind(ScoreModel, ("game", "model"), _score_model),
}

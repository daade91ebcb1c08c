"""The learners by name, for a sweep and the command line."""

from collections.abc import Callable
from functools import partial
from typing import Any

from noughts.api.evaluators import train_evaluator
from noughts.api.reinforcement import train_q, train_search, train_self_play
from noughts.api.supervised import (
    train_classifier,
    train_imitation,
    train_predict_win,
    train_score_model,
)
from noughts.api.teaching import train_from_solver
from noughts.base.checks import one_of
from noughts.learning.sklearn.classifiers import CLASSIFIERS
from noughts.learning.sklearn.score_models import SCORE_MODELS

#: Each is called as `f(seed=, game=, **options)`.
LEARNERS: dict[str, Callable[..., Any]] = {
    "evaluator": train_evaluator,
    "self_play": train_self_play,
    "q": train_q,
    "search": train_search,
    "from_solver": train_from_solver,
    "imitation": train_imitation,
    "predict_win": train_predict_win,
    **{name: partial(train_classifier, name) for name in CLASSIFIERS},
    **{f"score_{name}": partial(train_score_model, name) for name in SCORE_MODELS},
}


def train_named(learner: str, /, **options: Any) -> Any:
    """Train a learner by its name."""
    return LEARNERS[one_of(learner, "learner", LEARNERS)](**options)

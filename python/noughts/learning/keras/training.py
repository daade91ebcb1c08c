"""Training the Keras evaluator on labelled positions."""

import dataclasses
import math
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from noughts.base import limits
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError, shown
from noughts.base.progress import progress
from noughts.base.seeds import generator
from noughts.game.codes import has_cheap_graph
from noughts.game.geometry import symmetries
from noughts.game.marks import distinct
from noughts.learning.encoding import one_hot
from noughts.learning.examples import Examples, held_out, merged
from noughts.learning.keras.descent import Descent
from noughts.learning.keras.evaluator import Evaluator, kind_of, output_width
from noughts.learning.keras.metrics import forecast_metrics, row_scores
from noughts.learning.keras.networks import (
    Model,
    copy_of,
    dense_network,
    forward,
    is_keras_model,
    load_keras,
)
from noughts.learning.keras.recipes import Recipe
from noughts.learning.keras.twins import on_a_twin

LOSS = "categorical_crossentropy"


class _Rows(NamedTuple):
    features: Array
    results: Array  # (n, 3) the shares of draws, X wins and O wins among the row's games
    games: Array  # (n,) 1, unless rows are merged

    @property
    def weights(self) -> Array:
        """The root evens out common openings and rare endings.

        Each position's best forecast is its frequencies under any weights.
        """
        return np.asarray(np.sqrt(self.games) / np.sqrt(self.games).mean())


def train(examples: Examples, recipe: Recipe, seed: int, start: Model | None = None) -> Evaluator:
    """Split the rows, fit a new network or a copy of `start`, and score it."""
    game = examples.game
    refuse_too_many(len(examples), game.cells, recipe)
    if not len(examples):
        raise NoughtsError("There are no positions to train on. Give at least one game.")
    rest, test = _split(examples, recipe.split, recipe.test, generator(seed, "test"))
    own, validation = _split(rest, recipe.split, recipe.validation, generator(seed, "validation"))
    rows, scored = _parts(own, validation, test, recipe)
    model = _network(examples, recipe, seed, start)
    with _descent(model, recipe, len(rows.features), ours=start is None) as descent:
        history = _fit(descent, rows, scored, recipe, seed)
    # Compiled, so that a user can go on with `model.fit()`.
    model.compile(recipe.optimizer, LOSS, metrics=["accuracy"], jit_compile=False)
    model.optimizer.build(model.trainable_variables)
    evaluator = Evaluator(model, game, history)
    return dataclasses.replace(evaluator, metrics=forecast_metrics(evaluator, test))


def most_rows(cells: int, recipe: Recipe) -> float:
    """Give the number of positions that fit in memory."""
    if recipe.merge and 2 * cells * 3**cells <= limits.EVALUATOR_FEATURES:
        return math.inf
    return limits.EVALUATOR_FEATURES // (2 * cells * (8 if recipe.symmetries else 1))


def refuse_too_many(rows: int, cells: int, recipe: Recipe) -> None:
    """Refuse training data that would not fit in memory."""
    if rows > (most := most_rows(cells, recipe)):
        raise NoughtsError(
            f"About {rows:,} positions of {cells} cells would take over 2 GB to train on. "
            f"Use fewer games: at most {most:,} positions."
        )


def _descent(
    model: Model, recipe: Recipe, rows: int, *, ours: bool
) -> AbstractContextManager[Descent]:
    """A user's model may have any layers and state, so only ours are trained on a twin."""
    steps = recipe.epochs * math.ceil(rows / recipe.batch_size)
    decay_steps = steps if recipe.decay else 0
    descent_of = partial(
        Descent,
        loss=_weighted_log_loss,
        rate=recipe.learning_rate,
        optimizer=recipe.optimizer,
        decay_steps=decay_steps,
    )
    if not ours:
        return nullcontext(descent_of(model))
    design = model.input_shape, model.dtype_policy.name, recipe, decay_steps
    return on_a_twin(model, descent_of, design)


def _fit(
    descent: Descent, rows: _Rows, scored: dict[str, _Rows], recipe: Recipe, seed: int
) -> pd.DataFrame:
    """Train on `rows`. After each epoch, score each part under the prefix that is its key."""
    rng = generator(seed, "shuffle")
    history = []
    targets = rows.results * rows.weights[:, None]
    with progress("Training", recipe.epochs) as advance:
        for epoch in range(1, recipe.epochs + 1):
            descent.on_epoch(rows.features, targets, recipe.batch_size, rng)
            scores: dict[str, float] = {"epoch": epoch}
            weighted = {}
            for prefix, part in scored.items():
                forecasts = forward(descent.model, part.features)
                accuracy, loss = row_scores(forecasts, part.results)
                scores[f"{prefix}accuracy"] = np.average(accuracy, weights=part.games)
                scores[f"{prefix}loss"] = np.average(loss, weights=part.games)
                weighted[f"{prefix}weighted_loss"] = np.average(loss, weights=part.weights)
            history.append(scores | weighted if recipe.merge else scores)
            advance(1)
    return pd.DataFrame(history)


def _weighted_log_loss(targets: Any, forecasts: Any) -> Any:
    """A row's weight is the sum of its targets. Keras's own gradient needs that sum to be 1."""
    keras = load_keras()
    weights = keras.ops.sum(targets, axis=-1)
    return weights * keras.losses.categorical_crossentropy(targets / weights[:, None], forecasts)


def _split(
    examples: Examples, by: str, share: float, rng: np.random.Generator
) -> tuple[Examples, Examples]:
    aside = held_out(examples.boards, examples.origins, examples.game, by=by, share=share, rng=rng)
    return examples.take(~aside), examples.take(aside)


def _parts(
    own: Examples, validation: Examples, test: Examples, recipe: Recipe
) -> tuple[_Rows, dict[str, _Rows]]:
    """Give the rows to train on, and those to score, under the prefixes of their columns."""
    counts = _training_counts(own, recipe, [test, validation])
    rows = _rows(*counts, merge=recipe.merge)
    # A small board's positions repeat so often that each is scored once, for all its rows.
    small = has_cheap_graph(own.game)
    scored = {"": _rows(*counts, merge=True) if small and not recipe.merge else rows}
    if len(validation):
        scored["val_"] = _rows(*_counts(validation), merge=small or recipe.merge)
    return rows, scored


def _counts(examples: Examples) -> tuple[Array, Array]:
    return examples.boards, np.eye(3, dtype=np.float32)[examples.winners]


def _training_counts(own: Examples, recipe: Recipe, aside: list[Examples]) -> tuple[Array, Array]:
    boards, counts = merged(*_counts(own)) if recipe.merge else _counts(own)
    if not recipe.symmetries:
        return boards, counts
    images = symmetries(own.game)
    boards, counts = boards[:, images].reshape(-1, own.game.cells), counts.repeat(len(images), 0)
    if recipe.split == "position":  # a reflection must not bring a held-out board back in
        _, ids = distinct(np.concatenate([boards, *(part.boards for part in aside)]))
        unseen = ~np.isin(ids[: len(boards)], ids[len(boards) :])
        return boards[unseen], counts[unseen]
    return boards, counts


def _rows(boards: Array, counts: Array, *, merge: bool) -> _Rows:
    if merge:
        boards, counts = merged(boards, counts)
    totals = counts.sum(axis=1)
    return _Rows(one_hot(boards), counts / totals[:, None], totals)


def _network(examples: Examples, recipe: Recipe, seed: int, start: Model | None) -> Model:
    game = examples.game
    if start is None:
        return dense_network(
            2 * game.cells,
            recipe.hidden,
            3,
            activation="softmax",
            seed=seed,
            initializer=recipe.initializer,
        )
    if not is_keras_model(start):
        raise NoughtsError(f"model must be a Keras model, not {shown(start)}.")
    if (width := output_width(start, game)) != 3:
        raise NoughtsError(f"The model has {width} outputs. It needs three: draw, X and O.")
    twin = copy_of(start, seed)
    if kind_of(start, game) == "chances":
        return twin
    keras = load_keras()
    return keras.Sequential([keras.Input((2 * game.cells,)), twin, keras.layers.Softmax()])

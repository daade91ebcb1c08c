"""Gradient descent, by which every network here is trained.

`Model.fit` spends longer on starting an epoch than these networks spend on one, and it shuffles
with TensorFlow's global seed. So the steps run in a loop inside TensorFlow, on batches from NumPy.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError
from noughts.learning.keras.networks import Model, load_keras

Loss = Callable[[Any, Any], Any]  # from targets and outputs to a loss for each row

# Ctrl-C is noticed between calls into TensorFlow, so each does about this much work.
MULTIPLICATIONS_AT_ONCE = 2e9
MOST_STEPS_AT_ONCE = 128


class Descent:
    """An optimiser on one model. With `decay_steps`, its rate falls to zero along a cosine.

    `cost` is the multiplications that the model spends on a row, if more than it has weights.
    """

    def __init__(
        self,
        model: Model,
        loss: Loss,
        rate: float,
        *,
        optimizer: str = "adam",
        decay_steps: int = 0,
        cost: int = 0,
    ) -> None:
        optimizers = load_keras().optimizers
        self.model, self.loss, self.cost = model, loss, cost or model.count_params()
        schedule = optimizers.schedules.CosineDecay(rate, decay_steps) if decay_steps else rate
        self.optimizer = type(optimizers.get(optimizer))(schedule)
        self.optimizer.build(model.trainable_variables)
        self._run: Any = None

    def on_all(self, features: Array, targets: Array, steps: int) -> None:
        """Take steps that each use every row."""
        for count in self._portions(steps, len(features)):
            self._descend(features[None], targets[None], count)

    def on_batches(
        self, features: Array, targets: Array, steps: int, size: int, rng: Generator
    ) -> None:
        """Take steps that each use `size` rows, drawn at random."""
        for count in self._portions(steps, size):
            rows = rng.integers(len(features), size=(count, size))
            self._on_rows(features, targets, rows)

    def on_epoch(self, features: Array, targets: Array, size: int, rng: Generator) -> None:
        """Use each row once, in a random order, `size` at a time and then any that are left."""
        order, done = rng.permutation(len(features)), 0
        shapes = [(count, size) for count in self._portions(len(order) // size, size)]
        for count, width in shapes + [(1, len(order) % size)] * bool(len(order) % size):
            rows = order[done : done + count * width].reshape(count, width)
            self._on_rows(features, targets, rows)
            done += rows.size

    def _on_rows(self, features: Array, targets: Array, rows: Array) -> None:
        """Take a step on each line of `rows`. Indexing would be slower than `take`."""
        self._descend(features.take(rows, axis=0), targets.take(rows, axis=0), len(rows))

    def _portions(self, steps: int, rows: int) -> list[int]:
        most = int(np.clip(MULTIPLICATIONS_AT_ONCE / (rows * self.cost), 1, MOST_STEPS_AT_ONCE))
        return [min(most, steps - done) for done in range(0, steps, most)]

    def _descend(self, features: Array, targets: Array, steps: int) -> None:
        import tensorflow as tf

        if self._run is None:  # a subclassed model does not tell the width of its input
            batches = [tf.TensorSpec([None, None, one.shape[2]]) for one in (features, targets)]
            signature = [*batches, tf.TensorSpec([], tf.int32)]
            self._run = tf.function(self._steps, input_signature=signature, autograph=False)
        if not np.isfinite(self._run(features, targets.astype(np.float32), steps)):
            raise NoughtsError("Training diverged: the loss is not a number. Lower learning_rate.")

    def _steps(self, features: Any, targets: Any, steps: Any) -> Any:
        import tensorflow as tf

        def step(done: Any, _: Any) -> tuple[Any, Any]:
            batch, weights = done % tf.shape(features)[0], self.model.trainable_variables
            with tf.GradientTape() as tape:
                outputs = self.model(features[batch], training=True)
                loss = tf.reduce_mean(self.loss(targets[batch], outputs)) + sum(self.model.losses)
            self.optimizer.apply(tape.gradient(loss, weights), weights)
            return done + 1, loss

        return tf.while_loop(lambda done, _: done < steps, step, (0, 0.0), parallel_iterations=1)[1]


def cross_entropy(targets: Any, logits: Any) -> Any:
    """Give each row's loss. Targets that sum to more than 1 weigh their row by that much."""
    ops = load_keras().ops
    return -ops.sum(targets * ops.log_softmax(logits), axis=-1)

"""Loading Keras quietly, and building and running networks reproducibly."""

import inspect
import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np

from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError, described
from noughts.base.seeds import borrowed_generators, child_seed
from noughts.learning.keras.forks import refuse_in_fork, runnable

Model = Any  # a keras.Model; Keras ships no type information
Head = int | str  # an output's place in a list, or its key in a dict

NUMBERS_AT_ONCE = 1 << 22


def load_keras() -> Any:
    """Give Keras, unless it would hang in this process."""
    refuse_in_fork()
    return _started_keras()


@cache
def import_keras() -> Any:
    """Import Keras on TensorFlow but start no thread, so that a fork can still train."""
    os.environ.setdefault("KERAS_BACKEND", "tensorflow")
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    try:
        with _silenced_stderr():
            import keras
            import tensorflow as tf
    except ImportError as error:
        raise NoughtsError(
            f"Keras does not load ({described(error)}). Run pip install keras tensorflow. "
            f"TensorFlow needs Python 3.14 or older, and has no build for Intel Macs."
        ) from error
    if keras.backend.backend() != "tensorflow":
        raise NoughtsError("noughts runs Keras on TensorFlow. Set KERAS_BACKEND=tensorflow.")
    # Each new model is traced once, which TensorFlow mistakes for wasteful retracing.
    tf.get_logger().addFilter(lambda record: "retracing" not in record.getMessage())
    return keras


@cache
def _started_keras() -> Any:
    """Start TensorFlow, keeping its log off the screen."""
    keras = import_keras()
    import tensorflow as tf

    with _silenced_stderr():
        tf.config.list_logical_devices()
    return keras


@contextmanager
def _silenced_stderr() -> Iterator[None]:
    """The log comes from C++, so the file descriptor itself is redirected."""
    saved = os.dup(2)
    try:
        with tempfile.TemporaryFile() as sink:
            os.dup2(sink.fileno(), 2)
            yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


def is_keras_model(value: object) -> bool:
    """Tell, without importing Keras."""
    return "keras" in sys.modules and isinstance(value, sys.modules["keras"].Model)


def dense_network(
    inputs: int,
    hidden: Sequence[int],
    outputs: int,
    *,
    activation: str | None,
    seed: int,
    initializer: str = "glorot_uniform",
) -> Model:
    """Stack ReLU layers and an output layer. `initializer` is for the hidden ones."""
    keras = load_keras()
    shapes = [(units, "relu", initializer) for units in hidden]
    layers = [keras.Input((inputs,))]
    for index, (units, function, start) in enumerate(
        [*shapes, (outputs, activation, "glorot_uniform")]
    ):
        config = {"seed": child_seed(seed, "layer", index) % 2**31}
        weights = keras.initializers.get({"class_name": start, "config": config})
        layers.append(keras.layers.Dense(units, function, kernel_initializer=weights))
    return keras.Sequential(layers)


def copy_of(model: Model, seed: int) -> Model:
    """Copy a user's model and its weights, so that training leaves theirs as it was."""
    keras = load_keras()
    named = {
        one.__name__: one for layer in layers_of(model) for one in activations_of(layer).values()
    }
    # Layers such as Dropout take their seeds from Python's generator.
    with borrowed_generators(seed), keras.saving.custom_object_scope(named):
        twin = keras.models.clone_model(model)
    # Keras copies an activation by its name, which may be that of one of its own.
    for theirs, ours in zip(layers_of(model), layers_of(twin), strict=True):
        for attribute, function in activations_of(theirs).items():
            setattr(ours, attribute, function)
    if model.built:
        twin.set_weights(model.get_weights())
    return twin


def layers_of(model: Model) -> list[Any]:
    """List a model's layers, with those of any model inside it."""
    found = []
    for layer in model.layers:
        found += layers_of(layer) if is_keras_model(layer) else [layer]
    return found


def activations_of(layer: Any) -> dict[str, Any]:
    """Give a layer's activation functions, by the attributes that hold them."""
    held = {name: getattr(layer, name, None) for name in ("activation", "recurrent_activation")}
    return {name: function for name, function in held.items() if inspect.isfunction(function)}


def forward(model: Model, features: Array) -> Array:
    """Run a model with one output on many rows, as float64 (n, width)."""
    return next(iter(forward_heads(model, features).values()))


def forward_heads(model: Model, features: Array | list[Array]) -> dict[Head, Array]:
    """Run a model on many rows, and give each output. `predict()` costs far more for each call."""
    inputs = features if isinstance(features, list) else [features]
    step = max(1, NUMBERS_AT_ONCE // max(128, inputs[0][0].size))
    parts = []
    for start in range(0, len(inputs[0]), step):
        some = [part[start : start + step] for part in inputs]
        outputs = runnable(model).predict_on_batch(some if isinstance(features, list) else some[0])
        if not isinstance(outputs, dict):
            outputs = dict(enumerate(outputs if isinstance(outputs, list | tuple) else [outputs]))
        parts.append(outputs)
    joined = {
        head: np.concatenate([part[head] for part in parts], dtype=np.float64) for head in parts[0]
    }
    return {head: numbers.reshape(len(numbers), -1) for head, numbers in joined.items()}


def weights_stamp(model: Model) -> int:
    """Give a number that changes when a model's weights do."""
    return hash(tuple(weights.tobytes() for weights in model.get_weights()))

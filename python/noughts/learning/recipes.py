"""The settings for training an evaluator."""

import dataclasses
from dataclasses import dataclass
from typing import Any

from noughts.base.checks import flag, listed, one_of, real, whole
from noughts.base.errors import unknown
from noughts.learning.examples import SPLITS

OPTIMIZERS = ("rmsprop", "adam", "sgd")
INITIALIZERS = ("random_uniform", "glorot_uniform", "he_normal")


@dataclass(frozen=True)
class Recipe:
    """How an evaluator is trained. The defaults are the recipe `original`."""

    n_games: int = 5001  # random games to simulate when none are given
    hidden: tuple[int, ...] = (9, 9)
    initializer: str = "random_uniform"
    optimizer: str = "rmsprop"
    learning_rate: float = 0.001
    decay: bool = False  # lower the learning rate to zero along a cosine
    epochs: int = 20
    batch_size: int = 100
    split: str = "row"
    test: float = 0.2
    validation: float = 0.2  # a share of what the test leaves
    merge: bool = False  # one row a position, with its counts of each result
    symmetries: bool = False  # train on every rotation and reflection too


RECIPES = {
    "original": Recipe(),
    "tuned": Recipe(
        n_games=200_000,
        hidden=(128, 64),
        initializer="glorot_uniform",
        optimizer="adam",
        learning_rate=0.01,
        decay=True,
        epochs=60,
        batch_size=64,
        split="game",
        test=0.1,
        validation=0.1,
        merge=True,
        symmetries=True,
    ),
}


def layer_sizes(value: object) -> tuple[int, ...]:
    """Check hidden layers: one width, or several."""
    return tuple(whole(units, "A hidden layer's width", most=8192) for units in listed(value))


def recipe_with(name: object, changes: dict[str, Any]) -> Recipe:
    """Take a named recipe with some of its settings changed, and check them."""
    known = [setting.name for setting in dataclasses.fields(Recipe)]
    for key in changes.keys() - known:
        raise unknown("setting", key, known)
    given = dataclasses.replace(RECIPES[one_of(name, "recipe", RECIPES)], **changes)
    return Recipe(
        n_games=whole(given.n_games, "n_games"),
        hidden=layer_sizes(given.hidden),
        initializer=one_of(given.initializer, "initializer", INITIALIZERS),
        optimizer=one_of(given.optimizer, "optimizer", OPTIMIZERS),
        learning_rate=real(given.learning_rate, "learning_rate", least=1e-9, most=10),
        decay=flag(given.decay, "decay"),
        epochs=whole(given.epochs, "epochs"),
        batch_size=whole(given.batch_size, "batch_size"),
        split=one_of(given.split, "split", SPLITS),
        test=real(given.test, "test", most=0.9),
        validation=real(given.validation, "validation", most=0.9),
        merge=flag(given.merge, "merge"),
        symmetries=flag(given.symmetries, "symmetries"),
    )

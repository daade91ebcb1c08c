"""Encoding, splitting, and training the Keras evaluator."""

import dataclasses
from collections.abc import Sequence

import numpy as np
import pandas as pd

from noughts.base.checks import one_of, real, suggests_options
from noughts.base.compiled import Array
from noughts.base.seeds import generator, resolve_seed
from noughts.files.reading.reader import as_games_if_listed
from noughts.game.parsing import BoardLike
from noughts.game.rules import GameLike, checked_boards
from noughts.learning.encoding import one_hot
from noughts.learning.examples import examples_of, filled_rows, held_out, origins_of
from noughts.learning.keras import training
from noughts.learning.keras.evaluator import Evaluator
from noughts.learning.keras.networks import Model
from noughts.learning.keras.recipes import RECIPES, recipe_with
from noughts.learning.random_games import games_for_recipe
from noughts.learning.settings import record
from noughts.simulation.games import Games, game_of


def encode(boards: BoardLike, *, game: GameLike | None = None) -> Array:
    """Turn boards into the one-hot inputs that the package's networks read.

    Args:
        boards: One board or several, as text such as `"XO./.X./..."`, arrays or a table.
        game: The rules, if a table does not tell and they are not those of 3x3.

    Returns:
        A float32 array with a row for each board and two columns for each cell, always in the
        order X on a1, O on a1, X on b1, and so on.

    Examples:
        >>> nt.encode("XO./.../...")[0, :6].tolist()
        [1.0, 0.0, 0.0, 1.0, 0.0, 0.0]
    """
    return one_hot(np.atleast_2d(checked_boards(game_of(boards, game), boards)))


def split(
    data: Games | pd.DataFrame,
    *,
    by: str = "row",
    test: float = 0.2,
    game: GameLike | None = None,
    seed: int | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split positions into training and test tables.

    Args:
        data: Games, or a table of positions.
        by: What may not appear on both sides: a `"row"`, a `"game"`, a `"position"`, or a
            `"symmetry"` class, which is a position with its rotations and reflections.
        test: The share of those to hold out.
        game: The rules, if the data do not tell and they are not those of 3x3.
        seed: Fixes what is held out.

    Returns:
        The training table and the test table.

    Examples:
        >>> train, test = nt.split(nt.simulate(100, seed=1), by="game", seed=1)
        >>> train["game"].nunique(), test["game"].nunique()
        (80, 20)
    """
    data = as_games_if_listed(data, game)
    game = game_of(data, game)
    table = data.positions() if isinstance(data, Games) else filled_rows(data, game)
    boards = checked_boards(game, table)
    rng = generator(resolve_seed(seed), "test")
    share = real(test, "test", most=0.9)
    aside = held_out(boards, origins_of(table, boards), game, by=by, share=share, rng=rng)
    return table[~aside], table[aside]


@suggests_options
def train_evaluator(
    games: Games | pd.DataFrame | None = None,
    *,
    recipe: str = "original",
    model: Model | None = None,
    n_games: int | None = None,
    hidden: int | Sequence[int] | None = None,
    initializer: str | None = None,
    optimizer: str | None = None,
    learning_rate: float | None = None,
    decay: bool | None = None,
    epochs: int | None = None,
    batch_size: int | None = None,
    split: str | None = None,
    test: float | None = None,
    validation: float | None = None,
    merge: bool | None = None,
    symmetries: bool | None = None,
    game: GameLike | None = None,
    seed: int | None = None,
) -> Evaluator:
    """Train a Keras network to forecast the winner from a position.

    An option that is left as None takes the recipe's value. Below, the value of `original` is in
    brackets, and then that of `tuned`.

    Args:
        games: Games, or a table of positions with a `winner` column. By default, random games.
        recipe: `"original"` or `"tuned"`.
        model: Your own Keras model, of which a copy is trained.
        n_games: Without `games`, how many random ones to play (5,001; 200,000). A recipe plays
            fewer on a board where they would not fit in memory.
        hidden: The width of each hidden layer (9, 9; 128, 64).
        initializer: `"random_uniform"`, `"glorot_uniform"` or `"he_normal"` (the first; the
            second).
        optimizer: `"rmsprop"`, `"adam"` or `"sgd"` (the first; the second).
        learning_rate: The optimiser's learning rate (0.001; 0.01).
        decay: Whether the learning rate falls to zero along a cosine (no; yes).
        epochs: The passes over the training rows (20; 60).
        batch_size: The rows in a step (100; 64).
        split: What may not be in both training and test rows, as in `split()` (row; game).
        test: The share to hold out for the test (0.2; 0.1).
        validation: The share of the rest to hold out for validation (0.2; 0.1).
        merge: Whether a position's rows become one, weighted by the root of their count (no; yes).
        symmetries: Whether to train on every rotation and reflection too (no; yes).
        game: The rules, if the data do not tell and they are not those of 3x3.
        seed: Fixes the games, the split, the first weights and the shuffling.

    Returns:
        An evaluator, with `.predict(boards)`, `.model`, `.history`, `.metrics` and `.settings`.
        It can be given wherever an agent is wanted.

    Examples:
        >>> net = nt.train_evaluator(n_games=100, epochs=2, seed=1)
        >>> net.predict("XO./.X./...").shape, net.history["epoch"].tolist()
        ((3,), [1, 2])
    """
    settings = recipe_with(
        recipe,
        n_games=n_games,
        hidden=hidden,
        initializer=initializer,
        optimizer=optimizer,
        learning_rate=learning_rate,
        decay=decay,
        epochs=epochs,
        batch_size=batch_size,
        split=split,
        test=test,
        validation=validation,
        merge=merge,
        symmetries=symmetries,
    )
    game = game_of(games, game)
    seed = resolve_seed(seed)
    if games is None:
        games = games_for_recipe(game, settings, seed, insist=n_games is not None)
    examples = examples_of(as_games_if_listed(games, game), game)
    used = record(settings, seed, n_games=len(np.unique(examples.origins)))
    if model is not None:
        del used["hidden"], used["initializer"]
    evaluator = training.train(examples, settings, seed, model)
    about = {"recipe": one_of(recipe, "recipe", RECIPES)}
    return dataclasses.replace(evaluator, settings=about | used)

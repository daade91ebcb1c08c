"""`train_from_solver()`: a network that the solver teaches."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from noughts.analysis.trial import trial_of
from noughts.api.reading import read_positions
from noughts.base import limits
from noughts.base.checks import flag, suggests_options, whole
from noughts.base.compiled import Array
from noughts.base.workers import Workers
from noughts.files.reading.reader import Source, is_position
from noughts.game.parsing import BoardLike
from noughts.game.rules import Game, GameLike, checked_boards, checked_game
from noughts.learning.keras import teaching
from noughts.learning.keras.taught import TaughtNetwork
from noughts.learning.settings import checked_hidden, checked_rate


@suggests_options
def train_from_solver(
    *,
    n_positions: int = 600_000,
    exclude: BoardLike | Source | None = None,
    steps: int | None = None,
    batch_size: int = 512,
    hidden: int | Sequence[int] = (256, 256, 256),
    learning_rate: float = 0.004,
    rounds: int = 0,
    budget: int | None = None,
    curve: bool = True,
    game: GameLike | None = None,
    seed: int | None = None,
    n_jobs: int = -1,
) -> TaughtNetwork:
    """Train a Keras network on the solver's result of every move. It is taught, not self-taught.

    Args:
        n_positions: How many positions to solve, as `dataset("solved")` does. On a large board,
            none is in the game's quiz.
        exclude: Further positions that it must not see, nor their mirror images, such as your own
            test set: boards, or anything that `read_positions()` takes.
        steps: The steps of Adam. By default, enough to see each position six times, and at
            least 2,000.
        batch_size: The boards in a step.
        hidden: The width of each hidden layer.
        learning_rate: Adam's first learning rate, which falls to zero along a cosine.
        rounds: The most times that it then tries every reply to its own moves, and is taught the
            positions of the games that it loses. `.metrics` tells whether any such game is left.
        budget: The most positions in one such search, in each seat: five million by default.
        curve: Whether to judge it as training goes on. It learns the same either way.
        game: The rules, on a board of up to 64 cells, if they are not those of 3x3.
        seed: Fixes the positions, the first weights and the batches.
        n_jobs: How many cores solve the positions, or -1 for all. It learns the same with any.

    Returns:
        An agent with `.model`, `.settings` and `.curve`. `agent(it, depth=3)` looks further ahead.

    Examples:
        >>> pupil = nt.train_from_solver(steps=300, hidden=64, curve=False, seed=1)
        >>> nt.Game().names[pupil.policy("XX./OO./...").argmax()]
        'c1'
    """
    trial = trial_of(checked_game(game) or Game(), None, seed, budget=budget)
    settings = teaching.Settings(
        n_positions=whole(n_positions, "n_positions", most=limits.SOLVED_POSITIONS),
        steps=None if steps is None else whole(steps, "steps"),
        batch_size=whole(batch_size, "batch_size", most=65_536),
        hidden=checked_hidden(hidden),
        learning_rate=checked_rate(learning_rate),
        rounds=whole(rounds, "rounds", least=0, most=100_000),
        budget=trial.budget or limits.TAUGHT_BUDGET,
        curve=flag(curve, "curve"),
    )
    barred = None if exclude is None else _boards_in(exclude, trial.game)
    return teaching.train(trial.game, settings, trial.seed, Workers(n_jobs), barred)


def _boards_in(positions: BoardLike | Source, game: Game) -> Array:
    if not is_position(positions):
        positions = read_positions(cast(Source, positions), game=game)
    return np.atleast_2d(checked_boards(game, positions))

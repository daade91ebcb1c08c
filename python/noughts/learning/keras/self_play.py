"""The evaluator, retrained generation after generation on the positions of its own games.

After the generations it looks for the games that it can still lose, and trains on those too, until
none is left or its rounds are spent. It never sees the solver's values.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator

from noughts.agents.base import Attempt
from noughts.agents.chooser import Forecaster
from noughts.agents.learned import LearnedChooser
from noughts.agents.playing import plies
from noughts.agents.wrappers import Noisy
from noughts.base import limits
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError
from noughts.base.progress import progress
from noughts.base.seeds import child_seed, generator
from noughts.game.boards import successors
from noughts.game.codes import arrangements
from noughts.game.geometry import symmetries
from noughts.game.marks import SEATS, O, X, distinct
from noughts.game.rules import Game
from noughts.game.symmetry import canonical
from noughts.learning.curves import Curve
from noughts.learning.encoding import one_hot
from noughts.learning.keras.descent import Descent
from noughts.learning.keras.evaluator import Evaluator
from noughts.learning.keras.losing_lines import LosingLines, avoidable, losing_lines, verdict
from noughts.learning.keras.networks import dense_network, load_keras
from noughts.learning.keras.targets import targets
from noughts.learning.settings import dense_weights, record, refuse_endless

NAME = "self_play"
GAMES = 10_000
# In a generation, by default. With far fewer, 3x3 is unbeatable but can let a few wins slip.
FEWEST_STEPS, MOST_STEPS = 660, 2000
LOOKS = 2_500_000  # boards that a generation's targets may ask about, by default
SEARCH_LOOKS = 8_000_000  # and a search for one seat's losing lines
# A round on the losing lines.
ENOUGH_LINES = 500  # to learn from
SWEEPS = 3  # each takes new targets, which carry what was learned one move further back
SLOWER = 20  # the learning rate is divided by this, to keep what is known
LINES_SHARE = 0.1  # of a batch, at least; the rest is from the last generation

Rows = tuple[Array, Array]  # features and targets


@dataclass(frozen=True)
class Settings:
    """How self-play trains."""

    generations: int
    n_games: int  # a generation
    steps: int  # a generation
    batch_size: int
    hidden: tuple[int, ...]
    learning_rate: float
    exploration: float  # the share of random moves in its games
    caution: float  # the most weight that a target gives the worst reply
    rounds: int  # on its losing lines, at most
    budget: int  # positions in one seat's search for them
    curve: bool


def train(game: Game, settings: Settings, seed: int) -> LearnedChooser:
    """Train on its own games, and then on its own losing lines."""
    _refuse_too_much(game, settings)
    model = dense_network(2 * game.cells, settings.hidden, 3, activation="softmax", seed=seed)
    used = record(settings, seed)
    evaluator = Evaluator(model, game, settings={"recipe": NAME} | used)
    curve = Curve.of("generation", game, seed, wanted=settings.curve)
    rows = _generations(evaluator, settings, seed, curve)
    metrics = _rounds(evaluator, rows, settings, seed, curve)
    return _player(evaluator).recorded(used, curve.table(), metrics)


def _generations(evaluator: Evaluator, settings: Settings, seed: int, curve: Curve) -> Rows:
    """Play, work out targets and fit. Gives the last generation's rows."""
    agent, rate = _player(evaluator), settings.learning_rate
    descent = _descent(evaluator, rate, settings.generations * settings.steps)
    curve.add(0, agent)
    with progress("Training by self-play", settings.generations) as advance:
        for generation in range(1, settings.generations + 1):
            boards = _positions(agent, settings, child_seed(seed, "games", generation))
            rows = _rows(evaluator, boards, settings.caution)
            rng = generator(seed, "batches", generation)
            descent.on_batches(*rows, settings.steps, settings.batch_size, rng)
            curve.add(generation, agent)
            advance(1)
    return rows


def _rounds(
    evaluator: Evaluator, usual: Rows, settings: Settings, seed: int, curve: Curve
) -> pd.DataFrame:
    """Train on losing lines until there is none. Gives what the last search for them found."""
    game, done = evaluator.game, 0
    boards = np.zeros((0, game.cells), np.int8)
    with progress("Learning from its losing lines", settings.rounds) as advance:
        while True:
            found = {seat: lines_lost_by(evaluator, seat, settings.budget) for seat in SEATS}
            turns = avoidable(found)
            if done == settings.rounds or not len(turns):
                return verdict(found, done)
            done += 1
            choices = successors(turns, game)[2]
            boards = distinct(canonical(np.concatenate([boards, choices]), game))[0]
            _fit_with(evaluator, boards, usual, settings, generator(seed, "round", done))
            curve.add(settings.generations + done, _player(evaluator))
            advance(1)


def _fit_with(
    evaluator: Evaluator, boards: Array, usual: Rows, settings: Settings, rng: Generator
) -> None:
    steps = math.ceil(settings.steps / 2 / SWEEPS)
    descent = _descent(evaluator, settings.learning_rate / SLOWER, SWEEPS * steps)
    for _ in range(SWEEPS):
        extra = _rows(evaluator, boards, settings.caution)
        copies = math.ceil(LINES_SHARE * len(usual[0]) / len(extra[0]))
        features, chances = (
            np.concatenate([old, *[new] * copies]) for old, new in zip(usual, extra, strict=True)
        )
        descent.on_batches(features, chances, steps, settings.batch_size, rng)


def lines_lost_by(evaluator: Forecaster, seat: int, budget: int) -> LosingLines:
    """Try every reply to the balanced chooser in one seat."""
    game = evaluator.game

    def scores(boards: Array) -> Array:
        parents, cells, children = successors(boards, game)
        different, inverse = distinct(children)
        chances = evaluator.forecast(different)
        leads = np.zeros(boards.shape)
        leads[parents, cells] = (chances[:, seat] - chances[:, X + O - seat])[inverse]
        return leads

    return losing_lines(scores, game, seat, budget, ENOUGH_LINES)


def _player(evaluator: Evaluator) -> LearnedChooser:
    return LearnedChooser(evaluator).renamed(NAME)


def _descent(evaluator: Evaluator, rate: float, steps: int) -> Descent:
    loss = load_keras().losses.categorical_crossentropy
    return Descent(evaluator.model, loss, rate, decay_steps=steps)


def _positions(agent: LearnedChooser, settings: Settings, seed: int) -> Array:
    """Play a generation's games, and give their boards, with one for each symmetry class."""
    game, explorer = agent.game, Noisy(agent, mistake_rate=settings.exploration)
    rng, reached = generator(child_seed(seed, "games"), 0), []  # as `simulate` draws

    def ask(boards: Array, _: int) -> Attempt:
        different, inverse = distinct(boards)  # thousands of games share their early boards
        return Attempt(explorer.choose(different, game, rng)[inverse], np.zeros(len(boards)))

    for ply in plies(ask, np.zeros((settings.n_games, game.cells), np.int8), game, rng):
        reached.append(ply.boards + np.eye(game.cells, dtype=np.int8)[ply.cells] * ply.player)
    return distinct(canonical(distinct(np.concatenate(reached))[0], game))[0]


def _rows(evaluator: Evaluator, boards: Array, caution: float) -> Rows:
    """Give a row for each different rotation or reflection of some boards."""
    images, chances = symmetries(evaluator.game), targets(evaluator, boards, caution)
    turned, inverse = distinct(boards[:, images].reshape(-1, boards.shape[1]))
    rows = np.empty((len(turned), 3))
    rows[inverse] = chances.repeat(len(images), 0)
    return one_hot(turned), rows


def usual_games(game: Game) -> int:
    """Give the games in a generation whose targets take about as long on any board."""
    return min(GAMES, max(1, LOOKS // _looks_a_game(game)))


def usual_steps(game: Game) -> int:
    """Give the steps in a generation, of which a larger board needs more."""
    return min(MOST_STEPS, max(FEWEST_STEPS, 5 * game.cells**3 // 16))


def usual_budget(game: Game) -> int:
    """Give the positions in a search for losing lines that takes about as long on any board."""
    return SEARCH_LOOKS // arrangements(game)[1]


def _looks_a_game(game: Game) -> int:
    return game.cells * arrangements(game)[1] ** 2 // 3


def _refuse_too_much(game: Game, settings: Settings) -> None:
    """Refuse what would not fit in memory, or not finish."""
    n_games = settings.n_games
    if n_games > (most := limits.SELF_PLAY_CELLS // game.cells**2):
        raise NoughtsError(
            f"{n_games:,} games a generation on {game} need too much memory. "
            f"Set n_games to at most {most:,}."
        )
    rows = n_games * _looks_a_game(game) + 3 * settings.steps * settings.batch_size
    weights = dense_weights(2 * game.cells, *settings.hidden, 3)
    looks = (settings.generations + settings.rounds) * rows
    looks += (1 + settings.rounds) * settings.budget * arrangements(game)[1]
    refuse_endless(looks * max(weights, 10_000), "generations, rounds, n_games or steps")

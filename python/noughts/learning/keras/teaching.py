"""Teaching a network the solver's result of every move, and then that of its own losing lines."""

import dataclasses
import math
from dataclasses import dataclass
from functools import partial

import pandas as pd

from noughts.base.compiled import Array
from noughts.base.progress import progress
from noughts.base.seeds import child_seed, generator
from noughts.base.workers import Workers
from noughts.game.marks import SEATS
from noughts.game.rules import Game
from noughts.game.solver import move_values
from noughts.learning.curves import Curve, stages
from noughts.learning.keras.dense import in_numpy
from noughts.learning.keras.lessons import Course, Lessons
from noughts.learning.keras.losing_lines import LosingLines, avoidable, losing_lines, verdict
from noughts.learning.keras.networks import dense_network, load_keras
from noughts.learning.keras.taught import TaughtNetwork, move_scores, output_count
from noughts.learning.planes import planes
from noughts.learning.settings import dense_weights, record, refuse_endless
from noughts.learning.solved import Sieve, Solved, joined, solved_positions

_PASSES = 6  # over the positions, by default
_FEWEST_STEPS = 2000
# A round on the losing lines.
_ENOUGH_LINES = 5000
_ROUND_STEPS = 1000  # at most, and no more than the first teaching took
_SLOWER = 10  # the learning rate is divided by this, to keep what is known
_MANY_LINES = 0.001  # for each position searched; with fewer, the rate is lower still
_LINES_SHARE = 0.25  # of a batch


@dataclass(frozen=True)
class Settings:
    """How the solver teaches."""

    n_positions: int
    steps: int | None
    batch_size: int
    hidden: tuple[int, ...]
    learning_rate: float
    rounds: int  # on its losing lines, at most
    budget: int  # positions in one seat's search for them
    curve: bool


def train(
    game: Game, settings: Settings, seed: int, workers: Workers, exclude: Array | None
) -> TaughtNetwork:
    """Solve positions, and fit a new network to them."""
    inputs = planes(game.board()[None], game).shape[1]
    weights = dense_weights(inputs, *settings.hidden, output_count(game))
    most_steps = _steps(settings) + settings.rounds * _ROUND_STEPS
    rows = 3 * most_steps * settings.batch_size + 2 * settings.rounds * settings.budget
    refuse_endless(rows * weights, "steps, rounds, n_positions or hidden")
    load_keras()  # if it is missing, say so before the long wait for the solver

    data_seed = child_seed(seed, "data")
    solved = solved_positions(game, settings.n_positions, data_seed, workers, exclude)
    settings = dataclasses.replace(settings, n_positions=len(solved.boards))
    settings = dataclasses.replace(settings, steps=_steps(settings))
    lessons = Lessons(solved, game)

    model = dense_network(inputs, settings.hidden, output_count(game), activation=None, seed=seed)
    agent = TaughtNetwork(model, game)
    curve = Curve.of("step", game, seed, wanted=settings.curve)
    _teach(agent, lessons, settings, seed, curve)
    metrics = None
    if settings.rounds:
        metrics = _rounds(agent, lessons, Sieve(game, exclude), settings, seed, curve)
    return agent.recorded(record(settings, seed), curve.table(), metrics)


def _steps(settings: Settings) -> int:
    usual = math.ceil(_PASSES * settings.n_positions / settings.batch_size)
    return settings.steps or max(_FEWEST_STEPS, usual)


def _teach(
    agent: TaughtNetwork, lessons: Lessons, settings: Settings, seed: int, curve: Curve
) -> None:
    steps = _steps(settings)
    course = Course(agent.model, agent.game, settings.learning_rate, steps, settings.batch_size)
    rng = generator(seed, "batches")
    curve.add(0, agent)
    with progress("Teaching the network", steps) as advance:
        for stage in stages(steps):
            course.take(len(stage), {lessons: 1}, rng, advance)
            curve.add(stage.stop, agent)


def _rounds(
    agent: TaughtNetwork, usual: Lessons, sieve: Sieve, settings: Settings, seed: int, curve: Curve
) -> pd.DataFrame:
    """Teach it the boards of its losing lines until there is none. Gives the last search."""
    game = agent.game
    steps = min(_ROUND_STEPS, _steps(settings))
    learned: list[Solved] = []
    done = 0
    with progress("Learning from its losing lines", settings.rounds) as advance:
        while True:
            is_last = done == settings.rounds
            found = _search(agent, settings.budget, math.inf if is_last else _ENOUGH_LINES)
            turns = avoidable(found)
            if is_last or not len(turns):
                return verdict(found, done)
            boards = turns[sieve.new_rows(turns)]
            learned.append(Solved(boards, move_values(boards, game)))
            lines = joined(learned)
            shares = {usual: 1.0}
            if len(lines.boards):
                shares = {Lessons(lines, game): _LINES_SHARE, usual: 1 - _LINES_SHARE}
            done += 1
            rate = settings.learning_rate / _SLOWER * _gentleness(found)
            course = Course(agent.model, game, rate, steps, settings.batch_size)
            course.take(steps, shares, generator(seed, "round", done))
            curve.add(_steps(settings) + done * steps, agent)
            advance(1)


def _gentleness(found: dict[int, LosingLines]) -> float:
    """Lower the rate as losing lines grow rare, or a round would make as many as it mends."""
    share = max(lines.count / max(1, lines.positions) for lines in found.values())
    return math.sqrt(min(1, share / _MANY_LINES))


def _search(agent: TaughtNetwork, budget: int, enough: float) -> dict[int, LosingLines]:
    scores = partial(move_scores, in_numpy(agent.model), game=agent.game)
    return {
        seat: losing_lines(scores, agent.game, seat, budget, enough, symmetric=True)
        for seat in SEATS
    }

"""The random games that a learner is given when the user brings none."""

from noughts.agents.registry import BUILT_IN
from noughts.analysis.examination import pairing_of
from noughts.analysis.trial import Trial
from noughts.game.rules import Game
from noughts.learning import turns
from noughts.learning.keras import training
from noughts.learning.keras.recipes import Recipe
from noughts.simulation.games import Games, lengths
from noughts.simulation.simulate import simulate

_PILOT_GAMES = 100
_SAFE_SHARE = 0.8  # of the rows that fit, as the pilot's length is only an estimate


def games_for_recipe(game: Game, recipe: Recipe, seed: int, *, insist: bool) -> Games:
    """Play an evaluator's games. Unless the user insists, play only as many as fit."""
    length = _mean_length(game, seed)
    count = recipe.n_games
    if not insist:
        room = _SAFE_SHARE * training.most_rows(game.cells, recipe) / length
        count = int(min(count, room))
    training.refuse_too_many(int(length * count), game.cells, recipe)
    return random_games(count, game, seed)


def games_for_turns(count: int, game: Game, seed: int) -> Games:
    """Play the games of a learner that takes a row from each turn."""
    turns.refuse_too_many(int(count * _mean_length(game, seed)), game)
    return random_games(count, game, seed)


def random_games(count: int, game: Game, seed: int) -> Games:
    """Play the games that `nt.simulate()` would with this seed."""
    player = BUILT_IN["random"]()
    pairing = pairing_of(player, player, Trial(game, count, seed))
    return simulate(pairing, count, seed)


def _mean_length(game: Game, seed: int) -> float:
    return float(lengths(random_games(_PILOT_GAMES, game, seed)).mean())

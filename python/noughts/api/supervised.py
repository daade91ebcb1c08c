"""The learners that are fitted to recorded games, to teachers or to the solver's scores."""

from collections.abc import Sequence
from typing import Any

from noughts.agents.learned import Learned
from noughts.api.agents import AgentLike, AgentsLike
from noughts.base.checks import flag, real, suggests_options, whole
from noughts.base.errors import NoughtsError, shown
from noughts.base.seeds import resolve_seed
from noughts.game.codes import has_cheap_graph
from noughts.game.marks import distinct
from noughts.game.rules import Game, GameLike, checked_game
from noughts.intake.seating import roster, seated
from noughts.learning.datasets import finished_boards
from noughts.learning.keras import imitation, predict_win
from noughts.learning.random_games import games_for_turns, random_games
from noughts.learning.settings import checked_hidden, checked_rate
from noughts.learning.sklearn import classifiers, score_models
from noughts.learning.sklearn.estimators import Estimator
from noughts.learning.turns import final_boards, turns_of
from noughts.simulation.games import Games, game_of


def train_classifier(
    model: str | Estimator,
    games: Games | None = None,
    *,
    n_games: int | None = None,
    game: GameLike | None = None,
    seed: int | None = None,
    **parameters: Any,
) -> classifiers.RowsAndColumns:
    """Train scikit-learn classifiers to name the row and the column of the winner's moves.

    Args:
        model: `"decision_tree"`, `"random_forest"`, `"gradient_boosting"`, `"ada_boost"`,
            `"gaussian_nb"`, `"bernoulli_nb"`, `"logistic"`, `"svc"`, or an estimator with
            `predict_proba`, which is copied.
        games: The games to learn from.
        n_games: Without `games`, how many random ones to play: 5,000 by default.
        game: The rules, if the games do not tell and they are not those of 3x3.
        seed: Fixes the games, and any `random_state` that is None.
        parameters: The estimator's own parameters in scikit-learn, such as `max_depth`.

    Returns:
        An agent with `.settings` and `.models`: X's row and column models, and then O's.

    Examples:
        >>> tree = nt.train_classifier("decision_tree", n_games=200, max_depth=3, seed=1)
        >>> [model.get_depth() for model in tree.models]
        [3, 3, 3, 3]
    """
    game = game_of(_checked_games(games), game)
    seed = resolve_seed(seed)
    if games is None:
        count = classifiers.GAMES if n_games is None else whole(n_games, "n_games")
        games = games_for_turns(count, game, seed)
    elif n_games is not None:
        raise NoughtsError("Give games or n_games, not both.")
    return classifiers.train(model, games, parameters, seed)


@suggests_options
def train_imitation(
    games: Games | None = None,
    *,
    teachers: AgentsLike | None = None,
    positions: int | None = None,
    hidden: int | Sequence[int] = 256,
    epochs: int = 5000,
    learning_rate: float = 0.01,
    curve: bool = True,
    game: GameLike | None = None,
    seed: int | None = None,
) -> imitation.PolicyNetwork:
    """Train the predict-position network, which has an output for each cell, to copy other players.

    Args:
        games: Games whose every move it should copy, in place of teachers.
        teachers: An agent or several. By default `minimax`, `mcts` and `combined`.
        positions: How many positions from random games each teacher moves in: 10,000 by default.
        hidden: The width of each hidden layer.
        epochs: The steps of Adam, each of which uses every row.
        learning_rate: Adam's learning rate.
        curve: Whether to judge it as training goes on. It learns the same either way.
        game: The rules, if the games or the teachers do not tell and they are not those of 3x3.
        seed: Fixes the positions, the teachers' moves and the first weights.

    Returns:
        An agent with `.model`, `.settings`, `.curve`, and its accuracy in `.metrics`.

    Examples:
        >>> pupil = nt.train_imitation(teachers="centre", positions=200, epochs=50, curve=False)
        >>> nt.Game().names[pupil.policy(".../.../...").argmax()]
        'b2'
    """
    settings = imitation.Settings(
        positions=imitation.POSITIONS if positions is None else whole(positions, "positions"),
        hidden=checked_hidden(hidden),
        epochs=whole(epochs, "epochs"),
        learning_rate=checked_rate(learning_rate),
        curve=flag(curve, "curve"),
    )
    seed = resolve_seed(seed)
    if (games := _checked_games(games)) is not None:
        if teachers is not None or positions is not None:
            raise NoughtsError("Give games, or teachers and positions, not both.")
        game = game_of(games, game)
        (boards, cells, _) = turns_of(games)
        return imitation.train(game, (boards, cells), settings, seed, positions=len(cells))
    agents, game = roster(imitation.TEACHERS if teachers is None else teachers, game)
    if not agents:
        raise NoughtsError("There is nobody to imitate. Give at least one teacher.")
    imitation.refuse_if_endless(game, settings, len(agents))
    turns = imitation.lessons(agents, game, settings.positions, seed)
    return imitation.train(game, turns, settings, seed, teachers=[one.name for one in agents])


@suggests_options
def train_predict_win(
    games: Games | None = None,
    *,
    opener: AgentLike | None = "combined",
    opening: int | None = None,
    hidden: int | Sequence[int] = 64,
    epochs: int = 5000,
    learning_rate: float = 0.01,
    test: float = 0.0,
    curve: bool = True,
    game: GameLike | None = None,
    seed: int | None = None,
) -> Learned:
    """Train a network on finished boards to tell whether X won, and let it play the endgame.

    Args:
        games: Games whose last boards it learns from. By default it learns from every finished
            board or, beyond 12 cells, from those of 5,000 random games.
        opener: The agent that plays until the network takes over, or None for none.
        opening: The number of moves after which it takes over: two thirds of the cells by default.
        hidden: The width of each hidden layer.
        epochs: The steps of Adam, each of which uses every row.
        learning_rate: Adam's learning rate.
        test: The share of the symmetry classes to hold out.
        curve: Whether to judge it as training goes on. It learns the same either way.
        game: The rules, if the games or the opener do not tell and they are not those of 3x3.
        seed: Fixes the first weights and the split.

    Returns:
        An agent with `.evaluator`, `.settings`, `.curve`, and its accuracy in `.metrics`.

    Examples:
        >>> nt.train_predict_win(epochs=10, curve=False).metrics["rows"].tolist()
        [958]
    """
    settings = predict_win.Settings(
        opening=None if opening is None else whole(opening, "opening", least=0),
        hidden=checked_hidden(hidden),
        epochs=whole(epochs, "epochs"),
        learning_rate=checked_rate(learning_rate),
        test=real(test, "test", most=0.9),
        curve=flag(curve, "curve"),
    )
    seed = resolve_seed(seed)
    game = checked_game(game) if _checked_games(games) is None else game_of(games, game)
    openers, game = seated([] if opener is None else [opener], game)
    if games is None and not has_cheap_graph(game):
        games = random_games(classifiers.GAMES, game, seed)
    boards = finished_boards(game) if games is None else distinct(final_boards(games))[0]
    return predict_win.train(game, boards, next(iter(openers), None), settings, seed)


def train_score_model(
    model: str | Estimator,
    *,
    test: float = 0,
    game: GameLike | None = None,
    seed: int | None = None,
    **parameters: Any,
) -> score_models.ScoreModel:
    """Fit a scikit-learn model to the solver's scores, and play for the highest that it predicts.

    Args:
        model: `"linear"`, `"logistic"`, `"tree_regressor"`, `"tree_classifier"`,
            `"mlp_regressor"`, `"mlp_classifier"`, or an estimator, which is copied.
        test: The share of the symmetry classes to hold out.
        game: The rules, on a board of up to 12 cells, if they are not those of 3x3.
        seed: Fixes the split, and any `random_state` that is None.
        parameters: The estimator's own parameters in scikit-learn, such as `max_leaf_nodes`.

    Returns:
        An agent with `.model`, `.settings`, and how well it fits in `.metrics`.

    Examples:
        >>> nt.train_score_model("linear").metrics["r2"].round(4).tolist()
        [0.2359]
    """
    game = checked_game(game) or Game()
    return score_models.train(model, game, test, parameters, resolve_seed(seed))


def _checked_games(games: object) -> Games | None:
    if games is None or isinstance(games, Games):
        return games
    raise NoughtsError(
        f"games must come from simulate() or read_games(), as this learner needs their moves. "
        f"It got {shown(type(games).__name__)}."
    )

"""The learners that train by playing. None of them sees the solver's values."""

from collections.abc import Sequence

from noughts.agents.learned import LearnedChooser
from noughts.analysis.trial import trial_of
from noughts.api.agents import AgentLike
from noughts.base.checks import flag, normal_name, real, suggests_options, whole
from noughts.base.seeds import resolve_seed
from noughts.game.rules import Game, GameLike, checked_game
from noughts.intake.seating import seated
from noughts.learning.keras import search_training, self_play
from noughts.learning.keras.guided_search import EXPLORATION, GuidedSearch
from noughts.learning.settings import checked_hidden, checked_rate
from noughts.learning.tables import q_learning


@suggests_options
def train_self_play(
    *,
    generations: int = 30,
    n_games: int | None = None,
    steps: int | None = None,
    batch_size: int = 256,
    hidden: int | Sequence[int] = (96, 96, 96),
    learning_rate: float = 0.005,
    exploration: float = 0.5,
    caution: float = 0.9,
    rounds: int = 20,
    budget: int | None = None,
    curve: bool = True,
    game: GameLike | None = None,
    seed: int | None = None,
) -> LearnedChooser:
    """Train the Keras evaluator on its own games and its own losing lines, without the solver.

    Args:
        generations: How many times it plays games and fits the network to them.
        n_games: The games in a generation. By default 10,000 on 3x3, and fewer on larger boards.
        steps: The steps of Adam in a generation; a round takes half as many. By default 660 on
            3x3, 1,280 on 4x4, and at most 2,000.
        batch_size: The boards in a step.
        hidden: The width of each hidden layer.
        learning_rate: Adam's first learning rate, which falls to zero along a cosine.
        exploration: The share of random moves in its games.
        caution: The most weight that a target gives to the opponent's best reply.
        rounds: After the generations, it tries every reply to find the games that it can lose, and
            trains on those. It does so until none is left, but at most this many times.
        budget: The most positions in a seat that one such search may ask about. By default it is
            500,000 on 4x4, and less where there are more moves.
        curve: Whether to judge it after each generation and round. It learns the same either way.
        game: The rules, if they are not those of 3x3 tic-tac-toe.
        seed: Fixes the first weights, the games and the batches.

    Returns:
        An agent that plays with no lookahead. It has `.evaluator`, `.settings`, `.curve` and
        `.metrics`, where `finished` tells for each seat that no losing line is left.

    Examples:
        >>> brief = nt.train_self_play(generations=1, n_games=50, steps=10, rounds=0, seed=1)
        >>> brief.metrics["finished"].tolist()
        [False, False]
    """
    trial = trial_of(checked_game(game) or Game(), n_games, seed, budget=budget)
    settings = self_play.Settings(
        generations=whole(generations, "generations", most=100_000),
        n_games=trial.n_games or self_play.usual_games(trial.game),
        steps=self_play.usual_steps(trial.game) if steps is None else whole(steps, "steps"),
        batch_size=whole(batch_size, "batch_size", most=65_536),
        hidden=checked_hidden(hidden),
        learning_rate=checked_rate(learning_rate),
        exploration=real(exploration, "exploration"),
        caution=real(caution, "caution"),
        rounds=whole(rounds, "rounds", least=0, most=100_000),
        budget=trial.budget or self_play.usual_budget(trial.game),
        curve=flag(curve, "curve"),
    )
    return self_play.train(trial.game, settings, trial.seed)


@suggests_options
def train_q(
    *,
    opponent: AgentLike = "one_step",
    episodes: int = 2_000_000,
    epsilon: float = 0.3,
    learning_rate: float = 1.0,
    discount: float = 0.9,
    draw_reward: float = 10.0,
    curve: bool = True,
    game: GameLike | None = None,
    seed: int | None = None,
) -> q_learning.QTable:
    """Fill a table of move values by Q-learning, on a board of up to 16 cells.

    Args:
        opponent: Its sparring partner: any agent, or `"self"`.
        episodes: The games that it plays, changing seats after each.
        epsilon: The share of its moves that are random.
        learning_rate: How far an update moves a value towards its target.
        discount: What a value is multiplied by for each move that it lies ahead.
        draw_reward: What a draw is worth to X, where a win is 100 and a loss is -100.
        curve: Whether to judge it as training goes on. It learns the same either way.
        game: The rules, if the opponent does not tell and they are not those of 3x3.
        seed: Fixes every episode.

    Returns:
        An agent with `.settings`, `.curve` and `.q_values(boards)`.

    Examples:
        >>> table = nt.train_q(opponent="self", episodes=100_000, curve=False, seed=1)
        >>> float(table.q_values("XX./OO./...")[2])
        100.0
    """
    settings = q_learning.Settings(
        episodes=whole(episodes, "episodes", most=10**10),
        epsilon=real(epsilon, "epsilon"),
        learning_rate=real(learning_rate, "learning_rate", least=1e-9),
        discount=real(discount, "discount"),
        draw_reward=real(draw_reward, "draw_reward", least=-100, most=100),
        curve=flag(curve, "curve"),
    )
    if isinstance(opponent, str) and normal_name(opponent) == "self":
        return q_learning.train(checked_game(game) or Game(), None, settings, resolve_seed(seed))
    (rival,), game = seated([opponent], game)
    return q_learning.train(game, rival, settings, resolve_seed(seed))


@suggests_options
def train_search(
    *,
    generations: int = 12,
    n_games: int = 256,
    training_iterations: int = 48,
    iterations: int = 200,
    exploration: float = EXPLORATION,
    noise: float = 0.25,
    memory: int = 3,
    steps: int = 200,
    batch_size: int = 128,
    layers: int = 3,
    filters: int = 32,
    learning_rate: float = 0.005,
    curve: bool = True,
    game: GameLike | None = None,
    seed: int | None = None,
) -> GuidedSearch:
    """Train a policy-and-value network on its own tree search. It works on any board.

    Args:
        generations: How many times it plays games and fits the network to them.
        n_games: The games in a generation.
        training_iterations: The iterations of search for each move in those games.
        iterations: The iterations of search for each move of the trained agent.
        exploration: The constant in PUCT's exploration term.
        noise: The share of Dirichlet noise in the root's priors, during training.
        memory: How many of the latest generations' games are fitted.
        steps: The steps of Adam in a generation.
        batch_size: The boards in a step.
        layers: The number of 3x3 convolutions.
        filters: The filters in each of them.
        learning_rate: Adam's first learning rate, which falls to zero along a cosine.
        curve: Whether to judge the network, without search, after each generation.
        game: The rules, if they are not those of 3x3 tic-tac-toe.
        seed: Fixes the first weights, the games and the batches.

    Returns:
        An agent with `.model`, `.settings`, `.curve` and `.with_iterations(n)`.

    Examples:
        >>> brief = nt.train_search(generations=1, n_games=4, steps=2, layers=1, curve=False)
        >>> brief.with_iterations(50).iterations
        50
    """
    settings = search_training.Settings(
        generations=whole(generations, "generations", most=100_000),
        n_games=whole(n_games, "n_games"),
        training_iterations=whole(training_iterations, "training_iterations", least=2),
        iterations=whole(iterations, "iterations"),
        exploration=real(exploration, "exploration", most=100),
        noise=real(noise, "noise"),
        memory=whole(memory, "memory", most=100_000),
        steps=whole(steps, "steps"),
        batch_size=whole(batch_size, "batch_size", most=65_536),
        layers=whole(layers, "layers", most=40),
        filters=whole(filters, "filters", most=256),
        learning_rate=checked_rate(learning_rate),
        curve=flag(curve, "curve"),
    )
    return search_training.train(checked_game(game) or Game(), settings, resolve_seed(seed))

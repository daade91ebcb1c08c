"""For training a learner of your own: an environment to play in, and a judge for each epoch."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, overload

from noughts.analysis.trial import trial_of
from noughts.api import agents
from noughts.api.agents import AgentLike
from noughts.base import limits
from noughts.base.checks import flag, one_of, whole
from noughts.base.errors import NoughtsError, shown
from noughts.base.seeds import resolve_seed
from noughts.bridges.observations import Spaces
from noughts.game.marks import seats_of
from noughts.game.rules import GameLike
from noughts.intake.seating import seated
from noughts.learning.curves import Curve
from noughts.learning.keras.judge import judge

if TYPE_CHECKING:
    from noughts.bridges.gymnasium import Env, Envs


@overload
def make_env(
    opponent: AgentLike = ...,
    *,
    seat: str = ...,
    n_envs: None = ...,
    convention: Mapping[str, Any] | None = ...,
    on_illegal: str = ...,
    game: GameLike | None = ...,
    seed: int | None = ...,
) -> "Env": ...
@overload
def make_env(
    opponent: AgentLike = ...,
    *,
    seat: str = ...,
    n_envs: int,
    convention: Mapping[str, Any] | None = ...,
    on_illegal: str = ...,
    game: GameLike | None = ...,
    seed: int | None = ...,
) -> "Envs": ...
def make_env(
    opponent: AgentLike = "random",
    *,
    seat: str = "X",
    n_envs: int | None = None,
    convention: Mapping[str, Any] | None = None,
    on_illegal: str = "warn",
    game: GameLike | None = None,
    seed: int | None = None,
) -> "Env | Envs":
    """Make a Gymnasium environment, in which a step is your move and the opponent's reply.

    An action is a cell's index or, with gravity, a column's. The reward is 1 for a win, -1 for a
    loss and otherwise 0. `info` holds `action_mask`, your `seat` (1 for X, 2 for O), and whether
    your move was `illegal`. `env.action_masks()` gives the mask too.

    Args:
        opponent: The agent that replies. On up to 12 cells an exact one is tabulated at once, so
            make a new environment to play a network that has since been trained further.
        seat: Yours: `"X"`, `"O"`, or `"both"` for either at random in each game.
        n_envs: Play this many games side by side, in a compiled vector environment. A game that
            ends is replaced in the same step, so `info["seat"]` is then the new game's. The old
            one's last observation and `info` are in `info["final_obs"]` and `info["final_info"]`.
        convention: The `symbols`, `view` and `shape` of an observation, as for `agent()`. By
            default it is what `encode()` gives. `{"answer": "cell"}` keeps cells as the actions
            with gravity, and `{"first_cell": 1}` numbers them from 1.
        on_illegal: What an illegal move does. With `"forfeit"` it loses the game; `"warn"` does
            that too, with a warning the first time; `"raise"` is an error, and changes nothing.
        game: The rules, if the opponent does not tell and they are not those of 3x3.
        seed: Fixes the seats, the opponent's moves and `action_space.sample()`. A seed that is
            given to `reset()` takes its place for the first two. Copies that Gymnasium makes from
            `env.spec` do not have this seed, so give theirs to `reset()`.

    Returns:
        A `gymnasium.Env` or, with `n_envs`, a `gymnasium.vector.VectorEnv`. A model or function
        that plays in it is `agent(policy, convention=env.convention, game=env.game)`.

    Examples:
        >>> env = nt.make_env("perfect", seed=1)
        >>> observation, info = env.reset()
        >>> observation, reward, terminated, truncated, info = env.step(0)
        >>> print(env.render())
        X..
        .O.
        ...
    """
    (rival,), game = seated([opponent], game)
    seats = seats_of(seat)
    rule = one_of(on_illegal, "choice for on_illegal", ("warn", "forfeit", "raise"))
    most = limits.TURN_CELLS // (4 * game.cells)
    count = None if n_envs is None else whole(n_envs, "n_envs", most=most)
    spaces = Spaces(convention, game)
    from noughts.bridges.gymnasium import Env, Envs, Setup

    setup = Setup(game, rival, seats, spaces, rule, resolve_seed(seed))
    return Env(setup) if count is None else Envs(setup, count)


def judge_callback(
    opponent: AgentLike = "random",
    *,
    convention: Mapping[str, Any] | None = None,
    quiz: bool = False,
    n_games: int | None = None,
    game: GameLike | None = None,
    seed: int | None = None,
) -> Any:
    """Make a Keras callback that adds the model's exact rates to each epoch's logs.

    They are `win_x`, `loss_x`, `win_o` and `loss_o`. List it before any callback that reads them,
    such as `EarlyStopping(monitor="win_o", mode="max")`. Where the rates have to be sampled, the
    logs also hold their 95% intervals, as `win_x_low`, `win_x_high` and so on.

    Args:
        opponent: The agent that the model is judged against.
        convention: How the model reads a board and answers, as for `agent()`.
        quiz: Also log `mistake_rate`, over the positions of the game's `quiz()`, with its interval.
            On a large board it goes on falling long after every game against random is won.
        n_games: Games to play in each seat. By default the rates are computed on boards of up to
            about 16 cells, and otherwise 1,000 games are played.
        game: The rules, if the opponent does not tell and they are not those of 3x3.
        seed: Repeats any games that are played.

    Returns:
        A `keras.callbacks.Callback`. Its `.curve` has a row for each seat and each epoch so far,
        over any number of calls to `fit()`, and `plot()` draws it.

    Examples:
        >>> import keras
        >>> rows = nt.simulate(50, seed=1).positions()
        >>> model = keras.Sequential([keras.Input((18,)), keras.layers.Dense(3, "softmax")])
        >>> model.compile("adam", "sparse_categorical_crossentropy")
        >>> judge = nt.judge_callback()
        >>> sorted(model.fit(nt.encode(rows), rows["winner"], callbacks=[judge], verbose=0).history)
        ['loss', 'loss_o', 'loss_x', 'win_o', 'win_x']
    """
    (rival,), rules = seated([opponent], game)
    if isinstance(convention, str):
        raise NoughtsError(
            f"An untrained model cannot be read by {shown(convention)}. Give its convention as a "
            f"mapping, such as {{'symbols': (1, -1, 0), 'view': 'mover'}}."
        )
    curve = Curve("epoch", trial_of(rules, n_games, seed), rival, quiz=flag(quiz, "quiz"))
    return judge(lambda model: agents.agent(model, convention=convention, game=rules), curve)

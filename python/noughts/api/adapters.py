"""Agents in other libraries' games. `agent()` takes an OpenSpiel policy directly."""

from collections.abc import Callable
from typing import Any

from noughts.agents.base import Agent
from noughts.api import agents
from noughts.api.agents import AgentLike
from noughts.base.checks import one_of
from noughts.base.errors import NoughtsError, shown
from noughts.base.seeds import generator, resolve_seed
from noughts.bridges import openspiel, pettingzoo
from noughts.game.rules import Game, GameLike, checked_game
from noughts.intake.making import name_of
from noughts.intake.seating import seated


def to_openspiel(
    agent: AgentLike, *, kind: str = "policy", game: GameLike | None = None, seed: int | None = None
) -> Any:
    """Make an OpenSpiel policy or bot, for `tic_tac_toe`, `mnk`, `connect_four` or `misere`.

    Args:
        agent: A name, a function, a file, a model, or anything else that `agent()` takes.
        kind: `"policy"` or `"bot"`.
        game: The rules, if the agent does not tell and they are not those of 3x3.
        seed: Repeats its random choices.

    Returns:
        An `open_spiel.python.policy.Policy` or a `pyspiel.Bot`.

    Examples:
        >>> policy = nt.to_openspiel("centre")
        >>> policy.action_probabilities(policy.game.new_initial_state())[4]
        1.0
    """
    (player,), game = seated([agent], game)
    makers = {"policy": openspiel.as_policy, "bot": openspiel.as_bot}
    return makers[one_of(kind, "kind", makers)](player, game, generator(resolve_seed(seed)))


def to_pettingzoo(
    agent: AgentLike, *, game: GameLike | None = None, seed: int | None = None
) -> pettingzoo.Actor:
    """Make a player for PettingZoo's `tictactoe_v3` or `connect_four_v3`.

    Args:
        agent: A name, a function, a file, a model, or anything else that `agent()` takes.
        game: The rules. An observation tells which game it is, so this is needed only for misere.
        seed: Repeats its random choices.

    Returns:
        A function from `env.last()`, or from its observation alone, to an action. It gives None
        once the game is over, which is what `env.step()` then expects. An observation does not
        show that an illegal move has ended a game, so pass the whole of `env.last()`.

    Examples:
        >>> from pettingzoo.classic import tictactoe_v3
        >>> env = tictactoe_v3.env()
        >>> env.reset()
        >>> act = nt.to_pettingzoo("centre")
        >>> act(env.last())
        4
    """
    player = agents.agent(agent, game=game).afresh()
    games = [own] if (own := checked_game(game) or player.game) else list(pettingzoo.GAMES.values())
    return pettingzoo.as_actor(player, games, generator(resolve_seed(seed)))


def from_pettingzoo(
    policy: Callable[[pettingzoo.Observation], object],
    *,
    name: str | None = None,
    exact: bool | None = None,
    game: GameLike | None = None,
) -> Agent:
    """Make an agent from a function of a PettingZoo observation.

    Args:
        policy: A function that returns an action, several equally good ones, or a probability for
            each.
        name: What results call it. By default, the function's name.
        exact: Whether its answer depends on the board alone. By default that is found by asking.
        game: `Game(6, 7, 4, gravity=True)` for `connect_four_v3`. By default, 3x3.

    Returns:
        An `Agent`.

    Examples:
        >>> bot = nt.from_pettingzoo(lambda observation: observation["action_mask"].argmax())
        >>> nt.evaluate(bot)["win"].round(3).tolist()
        [0.781, 0.44]
    """
    if not callable(policy):
        raise NoughtsError(f"Expected a function of an observation, not {shown(policy)}.")
    name = name or name_of(policy)
    game = checked_game(game) or Game()
    return agents.agent(pettingzoo.as_function(policy, game), name=name, game=game, exact=exact)

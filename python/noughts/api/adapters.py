"""Agents in other libraries' games. `agent()` takes an OpenSpiel policy directly."""

from collections.abc import Callable
from typing import Any

from noughts.agents.base import Agent
from noughts.api import agents
from noughts.base.checks import one_of
from noughts.base.errors import NoughtsError, shown
from noughts.base.seeds import generator, resolve_seed
from noughts.bridges import openspiel, pettingzoo
from noughts.game.rules import Game


def to_openspiel(
    agent: object, *, kind: str = "policy", game: Game | None = None, seed: int | None = None
) -> Any:
    """Make an OpenSpiel `policy` or `bot`, for `tic_tac_toe`, `mnk`, `connect_four` or `misere`."""
    (player,), game = agents.seated([agent], game)
    makers = {"policy": openspiel.as_policy, "bot": openspiel.as_bot}
    return makers[one_of(kind, "kind", makers)](player, game, generator(resolve_seed(seed)))


def to_pettingzoo(
    agent: object, *, game: Game | None = None, seed: int | None = None
) -> Callable[[pettingzoo.Observation], int | None]:
    """Make a function from an observation of tictactoe_v3 or connect_four_v3 to an action.

    It gives None once the game is over, which is what `env.step()` then expects. The observation
    tells which game it is, so `game` is needed only for misere.
    """
    player = agents.agent(agent, game=game).afresh()
    games = [own] if (own := game or player.game) else list(pettingzoo.GAMES.values())
    return pettingzoo.as_actor(player, games, generator(resolve_seed(seed)))


def from_pettingzoo(
    policy: Callable[[pettingzoo.Observation], object],
    *,
    name: str | None = None,
    exact: bool | None = None,
    game: Game | None = None,
) -> Agent:
    """Make an agent from a function of a PettingZoo observation.

    The function returns an action, several equally good ones, or a probability for each. For
    `connect_four_v3`, pass `game=Game(6, 7, 4, gravity=True)`.
    """
    if not callable(policy):
        raise NoughtsError(f"Expected a function of an observation, not {shown(policy)}.")
    name = name or agents.name_of(policy)
    game = agents.checked_game(game) or Game()
    return agents.agent(pettingzoo.as_function(policy, game), name=name, game=game, exact=exact)

"""Asking a slow agent once about each board that it can reach."""

from noughts.agents.base import Agent
from noughts.api.agents import AgentLike
from noughts.base.paths import PathLike
from noughts.base.seeds import resolve_seed
from noughts.files.tabulating import tabulated
from noughts.game.codes import require_graph
from noughts.game.rules import GameLike
from noughts.intake.seating import seated


def tabulate(
    agent: AgentLike,
    *,
    game: GameLike | None = None,
    n_threads: int = 1,
    checkpoint: PathLike | None = None,
    seed: int | None = None,
) -> Agent:
    """Ask an agent once about each board that it can reach, and freeze its answers.

    It is for agents that are slow or cost money. The result is exact about the answers that were
    given: an agent that draws random numbers might give others next time.

    Args:
        agent: Anything that `agent()` takes. Its `on_error` says what a failure becomes.
        game: The rules, if the agent does not tell and they are not those of 3x3.
        n_threads: How many questions may be open at once, for a Python function that waits.
        checkpoint: A folder that keeps each answer as it arrives. A later call asks only the rest.
            A call waits while another one is using the folder.
        seed: Seeds the agent's draws. With several threads, their order still varies.

    Returns:
        An agent that plays those answers, and that `save()` can write.

    Examples:
        >>> frozen = nt.tabulate(lambda board: list(board).index(0))
        >>> nt.evaluate(frozen)["win"].round(3).tolist()
        [0.781, 0.44]
    """
    (player,), game = seated([agent], game)
    seed = resolve_seed(seed)
    require_graph(game, "Tabulating", "Evaluate the agent with n_games instead.")
    return tabulated(player, game, n_threads=n_threads, checkpoint=checkpoint, seed=seed)

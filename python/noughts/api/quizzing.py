"""`quiz()`: how often an agent makes a mistake."""

from typing import cast

from noughts.analysis.papers import own_paper
from noughts.analysis.quiz import Paper, Quiz
from noughts.api.agents import AgentsLike
from noughts.api.reading import read_positions
from noughts.base import limits
from noughts.base.checks import whole
from noughts.base.errors import NoughtsError
from noughts.base.paths import PathLike, as_path
from noughts.base.seeds import resolve_seed
from noughts.files.questioning import quizzed
from noughts.files.reading.reader import Source, is_position
from noughts.game.parsing import BoardLike
from noughts.game.puzzles import USUAL_COUNT, puzzles_of
from noughts.game.rules import GameLike
from noughts.intake.seating import roster
from noughts.simulation.games import game_of


def quiz(
    agent: AgentsLike,
    *,
    game: GameLike | None = None,
    positions: BoardLike | Source | None = None,
    n_positions: int | None = None,
    n_threads: int = 1,
    checkpoint: PathLike | None = None,
    seed: int | None = None,
) -> Quiz:
    """Give an agent's mistake rate by stage of the game, and list its mistakes.

    A mistake is a move whose result with best play is worse than another's. Past 64 cells, it is a
    missed win or block. An agent that keeps state is refused, unless it is given the moves.

    Args:
        agent: Anything that `agent()` takes. A list, or a mapping from names, is compared in pairs.
        game: The rules, if neither the agents nor the positions tell and they are not those of 3x3.
        positions: Boards, or anything that `read_positions()` takes. Every unfinished one counts.
            By default, the game's own fixed set, on all of which the move matters.
        n_positions: How many positions to take, from the first. By default, up to 1,000 of the
            game's own, or all that are given.
        n_threads: How many questions may be open at once, for a Python function that waits.
        checkpoint: A folder that keeps each answer as it arrives, under the agent's name. A later
            call asks only the rest.
        seed: Seeds the agent's draws. With several threads, their order still varies.

    Returns:
        A `Quiz`, with the tables `summary`, `pairs` and `mistakes`. Intervals are over positions.

    Examples:
        >>> found = nt.quiz(["one_step", "combined"], game="connect_four")
        >>> found.summary.query("stage == 'all'")["mistake_rate"].round(3).tolist()
        [0.354, 0.229]
    """
    if n_positions is not None:
        n_positions = whole(n_positions, "n_positions", most=limits.QUIZ_POSITIONS)
    threads = whole(n_threads, "n_threads", most=limits.TABULATING_THREADS)
    folder = None if checkpoint is None else as_path(checkpoint)
    seed = resolve_seed(seed)
    if positions is not None and not is_position(positions):
        positions = read_positions(cast(Source, positions), game=game, keep=True)
        game = game_of(positions, game)
    players, game = roster(agent, game)
    if not players:
        raise NoughtsError("A quiz needs at least one agent.")
    if positions is None:
        paper = Paper(puzzles_of(game, n_positions or USUAL_COUNT), game)
    else:
        paper = own_paper(positions, game, n_positions)
    return quizzed(players, paper, seed=seed, threads=threads, folder=folder)

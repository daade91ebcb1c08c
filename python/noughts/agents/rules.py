"""Agents that follow a fixed list of rules. None loses on the spot while it has another move."""

from numpy.random import Generator

from noughts.agents.base import Agent, best_of, call_name, evenly, first_that_applies
from noughts.base import limits
from noughts.base.checks import flag
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError
from noughts.game.boards import (
    forking_moves,
    holding_moves,
    legal_cells,
    line_prospects,
    safe_moves,
    winning_moves,
)
from noughts.game.codes import has_graph
from noughts.game.geometry import centres, corners
from noughts.game.marks import distinct, movers, other
from noughts.game.positions import graph_of
from noughts.game.rules import Game
from noughts.game.solver import TooHardError, best_moves, require_searchable


class Random(Agent):
    """Play any legal cell."""

    name = "random"

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        return evenly(legal_cells(boards, game))


class Corner(Agent):
    """Take a free corner, otherwise any cell."""

    name = "corner"

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        safe = safe_moves(boards, game)
        return first_that_applies(safe & corners(game), safe)


class Centre(Agent):
    """Take the centre, otherwise any cell."""

    name = "centre"

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        safe = safe_moves(boards, game)
        return first_that_applies(safe & centres(game), safe)


class OneStep(Agent):
    """Win if possible, otherwise block, otherwise play anywhere."""

    name = "one_step"

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        return first_that_applies(*wins_and_blocks(boards, game), safe_moves(boards, game))


class Combined(Agent):
    """Win, block, fork, take the centre, take a corner, or else play anywhere."""

    def __init__(self, *, fork_first: bool = False) -> None:
        self.fork_first = flag(fork_first, "fork_first")
        self.name = call_name("combined", fork_first=self.fork_first or None)

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        (wins, blocks) = wins_and_blocks(boards, game)
        safe = safe_moves(boards, game)
        forks = forking_moves(boards, movers(boards), game)
        tactics = (forks, wins, blocks) if self.fork_first else (wins, blocks, forks)
        return first_that_applies(*tactics, safe & centres(game), safe & corners(game), safe)


class Lines(Agent):
    """Win, block or fork, and otherwise take the cell with the best open lines of either side."""

    name = "lines"

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        mover = movers(boards)
        holds = holding_moves(boards, game)
        forks = holds & forking_moves(boards, mover, game)
        allowed = first_that_applies(
            *wins_and_blocks(boards, game), forks, holds, safe_moves(boards, game)
        )
        own, theirs = (line_prospects(boards, side, game) for side in (mover, other(mover)))
        return best_of(own + theirs, allowed > 0)


class Perfect(Agent):
    """Play any move that keeps the game's true value."""

    name = "perfect"

    def check(self, game: Game) -> None:
        require_searchable(game, "The perfect agent", "Use mcts, or minimax with a depth.")

    def choose(self, boards: Array, game: Game, rng: Generator) -> Array:
        if has_graph(game):
            return best_of(graph_of(game).move_values(boards), legal_cells(boards, game))
        different, inverse = distinct(boards)
        try:
            return evenly(best_moves(different, game, limits.PERFECT_STEPS)[1][inverse])
        except TooHardError as error:
            raise NoughtsError(f"{error} Give a later start, or use mcts.") from None


def wins_and_blocks(boards: Array, game: Game) -> tuple[Array, Array]:
    """Mask the cells on which the mover would win at once, and those on which the other would."""
    mover = movers(boards)
    return winning_moves(boards, mover, game), winning_moves(boards, other(mover), game)

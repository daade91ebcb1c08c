"""The boards on which a function's conventions are tried, and how its play there is scored."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from noughts.agents.base import best_of
from noughts.agents.foreign.conventions import Convention
from noughts.agents.foreign.samples import random_boards
from noughts.agents.rules import wins_and_blocks
from noughts.base.compiled import Array
from noughts.base.seeds import generator
from noughts.game.codes import has_cheap_graph
from noughts.game.marks import X, movers
from noughts.game.positions import graph_of
from noughts.game.rules import Game

BOARDS_OF_A_KIND = 12
# A convention is out of the race if it takes this much smaller a share of its wins than the best.
CLEAR_LEAD = 0.25


@dataclass(frozen=True, eq=False)
class Trial:
    """Late boards, on which a search is quick. `choices` marks those with a win and a threat."""

    boards: Array
    choices: Array
    wins: Array  # (n, cells) the moves that win, at once or by force
    blocks: Array  # (n, cells) a block, where it is the only move that does not lose


@dataclass(frozen=True, eq=False)
class Fit:
    """How a function plays under a convention that keeps it legal on every board."""

    convention: Convention
    policy: Array
    wins_taken: float
    blocks_made: float

    @property
    def flawless(self) -> bool:
        return self.wins_taken == self.blocks_made == 1


def fit_of(convention: Convention, policy: Array, trial: Trial) -> Fit:
    """Score the likeliest moves, so that a function which explores is not held back."""
    likeliest = best_of(policy, policy > 0)
    wins = (likeliest * trial.wins).sum(axis=1)[trial.choices]
    blocks = (likeliest * trial.blocks).sum(axis=1)[trial.blocks.any(axis=1)]
    wins_taken = round(float(wins.mean()), 9) if len(wins) else 0.0
    blocks_made = round(float(blocks.mean()), 9) if len(blocks) else 1.0
    return Fit(convention, policy, wins_taken, blocks_made)


def leaders_of(fits: list[Fit], trial: Trial, language: str) -> list[Fit]:
    """Give one of each way of playing that is still in the race, the likeliest first."""
    top = max(fit.wins_taken for fit in fits)
    leaders = [fit for fit in fits if fit.wins_taken > top - CLEAR_LEAD]
    if any(fit.flawless for fit in leaders):
        leaders = [fit for fit in leaders if fit.blocks_made > 1 - CLEAR_LEAD]
    if language == "R":  # a matrix is a vector too, and gives the mirror image of its play
        leaders = [fit for fit in leaders if fit.convention.shape == "flat"] or leaders
    different = list({fit.policy.tobytes(): fit for fit in reversed(leaders)}.values())
    different.sort(key=lambda fit: (-fit.wins_taken, -fit.blocks_made, leaders.index(fit)))
    best = different[0]
    if best.convention.view == "fixed" and best.wins_taken == 1:  # it knows whose turn it is
        return [best]
    if best.convention.view == "mover" and best.convention.symbols[0] in ("X", "x"):
        # An X that wins before it blocks looks just like the commoner O that blocks first.
        rest = best.policy[~trial.choices]
        different += [
            fit
            for fit in fits
            if fit.convention.symbols[:2] == best.convention.symbols[1::-1]
            and fit.convention.view == "mover"
            and fit not in leaders
            and np.array_equal(fit.policy[~trial.choices], rest)
        ][:1]
    return different


@lru_cache(maxsize=4)
def trial_of(game: Game) -> Trial:
    """Choose a few boards of each kind for each seat, the fullest first."""
    boards = random_boards(game)
    players = movers(boards)
    (wins, threats) = wins_and_blocks(boards, game)
    can_win = wins.any(axis=1)
    must_block = (threats & ~wins).any(axis=1)
    blocks = threats & (~can_win & (threats.sum(axis=1) == 1))[:, None]
    if has_cheap_graph(game):  # a search may prefer a slower win, and give up a lost game
        values = graph_of(game).move_values(boards)
        wins = values == 1
        blocks &= wins | (values == 0)
    choices = can_win & must_block & ~(wins & threats).any(axis=1)
    kinds = [~can_win & ~must_block, choices, can_win & ~must_block, blocks.any(axis=1)]
    late = np.count_nonzero(boards, axis=1) >= min(game.cells - 5, 2 * game.k - 2)
    order = generator(0).permutation(len(boards))
    order = order[np.argsort(~late[order], kind="stable")]
    rows = np.concatenate(
        [
            order[(kind & (players == seat))[order]][: BOARDS_OF_A_KIND // 2]
            for kind in kinds
            for seat in (X, 3 - X)
        ]
    )
    rows = rows[np.argsort(-np.count_nonzero(boards[rows], axis=1), kind="stable")]
    return Trial(boards[rows], choices[rows], wins[rows], blocks[rows])

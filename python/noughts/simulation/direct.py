"""Play without tables: compiled for two random agents, and in batches for any others."""

from dataclasses import dataclass

import numpy as np

from noughts.agents.base import Agent, draw_attempts, draw_moves
from noughts.base.compiled import GOLDEN, Array, kernel, mix
from noughts.base.seeds import generator
from noughts.game import boards as batch
from noughts.game import lines
from noughts.game.geometry import Rules, rules_of
from noughts.game.histories import Opening, board_after
from noughts.game.moves import play_out, set_up
from noughts.game.rules import Game

FORFEIT = 2


@dataclass(frozen=True)
class RandomPlay:
    """Plays random against random on any board."""

    game: Game

    def __call__(self, seed: int, first: int, moves: Array, winners: Array) -> None:
        """Fill `moves` and `winners` with the games numbered from `first`."""
        _random_games(rules_of(self.game), np.uint64(seed), first, moves, winners)


@dataclass(frozen=True)
class BatchPlay:
    """Asks the agents for each ply of many games at once.

    With `forfeits`, a game may end in one: its winner is then written with FORFEIT added.
    """

    game: Game
    x: Agent
    o: Agent
    forfeits: bool = False
    opening: Opening = ()

    def __call__(self, seed: int, first: int, moves: Array, winners: Array) -> None:
        """Fill `moves` and `winners` with the games numbered from `first`."""
        rng = generator(seed, first)
        together = 1 if self.x.plays_in_order or self.o.plays_in_order else len(winners)
        moves[:] = -1
        for start in range(0, len(winners), max(1, together)):
            self._play(moves[start : start + together], winners[start : start + together], rng)

    def _play(self, moves: Array, winners: Array, rng: np.random.Generator) -> None:
        boards = np.tile(board_after(self.opening, self.game), (len(moves), 1))
        live, moves[:, : len(self.opening)] = np.arange(len(moves)), self.opening
        for ply in range(len(self.opening), self.game.cells):
            agent = (self.x, self.o)[ply % 2]
            if not self.forfeits:
                cells = draw_moves(agent.choose(boards, self.game, rng), rng)
            elif (cells := draw_attempts(agent.attempt(boards, self.game, rng), rng)).min() < 0:
                winners[live[cells < 0]] = FORFEIT + lines.O - ply % 2
                boards, live, cells = boards[cells >= 0], live[cells >= 0], cells[cells >= 0]
            boards[np.arange(len(live)), cells] = lines.X + ply % 2
            moves[live, ply] = cells
            winners[live] = batch.winners(boards, self.game)
            playing = winners[live] == lines.PLAYING
            boards, live = boards[playing], live[playing]
            if not len(live):
                return


@kernel
def _random_games(rules: Rules, seed: np.uint64, first: int, moves: Array, winners: Array) -> None:
    cells = moves.shape[1]
    words, openings = np.empty(rules.n_words, np.uint64), np.empty(cells, moves.dtype)
    _, end = set_up(rules, words, openings, np.zeros(cells, np.int8))
    for slot in range(end // 2):  # into rising order
        openings[slot], openings[end - 1 - slot] = openings[end - 1 - slot], openings[slot]
    for game in range(len(winners)):
        order = moves[game]
        words[:] = 0
        for slot in range(end):
            order[slot] = openings[slot]
        state = mix(seed + np.uint64(first + game) * GOLDEN)
        winners[game], length = play_out(rules, words, order, 0, end, state)
        order[length:] = -1

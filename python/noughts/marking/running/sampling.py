"""The games of a submission that has no proof, within the time that it has left."""

from collections import Counter, defaultdict

import numpy as np
from numpy.random import Generator

from noughts.agents.base import Agent, Attempt, NotExactError, Probe, TooManyError
from noughts.agents.inspection import Inspection
from noughts.analysis.exact import RANDOM
from noughts.analysis.examination import sparring_partner
from noughts.analysis.play import Tree
from noughts.analysis.trial import DEFAULT_GAMES, Trial
from noughts.base.compiled import Array
from noughts.base.seeds import child_seed
from noughts.game.histories import Opening
from noughts.game.marks import X
from noughts.game.rules import Game
from noughts.marking.running.evidence import Sample, Sampled
from noughts.marking.running.examinee import Examinee
from noughts.marking.running.runner import ExhaustedError
from noughts.simulation.games import Games
from noughts.simulation.simulate import pair

# A slow submission stops playing after this long, once it has met each opponent this often.
SLOW_SECONDS = 60
ENOUGH_GAMES = 50
GAMES_AT_ONCE = 50  # for one that keeps no state
# A board that takes this long is asked three times; one that takes far longer, once.
SLOW_BOARD_SECONDS = 0.25
SLOWER_BOARD_SECONDS = 5.0


class Sampling:
    """Plays a seat's games for the examination, and keeps those against random apart.

    Both attributes are None unless it has been called.
    """

    def __init__(self, examinee: Examinee, trial: Trial, deadline: float) -> None:
        self.examinee = examinee
        self.trial = trial
        self.deadline = deadline
        self.against_random: Tree | None = None
        self.sample: Sample | None = None

    def __call__(self, doubt: NotExactError) -> Games:
        """Give games against random, and then as many against an audit's opponent."""
        examinee = self.examinee
        runner = self.examinee.runner
        cause = _cause(doubt)
        player = self._player(doubt, cause)
        if cause is Sampled.VARIES:
            examinee.forget()
        runner.allow(self.deadline - runner.seconds, firmly=False)  # a game that has begun goes on
        rated, sparred, reuses = self._play(player)

        independent = independent_games(len(rated), reuses if examinee.varies else [])
        self.sample = Sample(cause, len(rated), independent)
        self.against_random = Tree.of_games(rated, examinee.seat, (), np.ones(len(rated)))
        moves = np.concatenate([rated.moves, sparred.moves])
        return Games(rated.game, moves, np.concatenate([rated.winners, sparred.winners]), "", "")

    def _player(self, doubt: NotExactError, cause: Sampled) -> "_Player":
        examinee = self.examinee
        if doubt.keeps_state or examinee.takes_moves:
            return _Player(examinee, in_order=True, reuses=False)
        is_slow = max(examinee.seconds.values(), default=0) > SLOW_BOARD_SECONDS
        if is_slow or cause is Sampled.RATIONS:
            return _Player(examinee, in_order=True, reuses=True)
        inspection = Inspection(examinee, examinee.game, examinee.seat)
        side_by_side = cause is Sampled.SIZE or inspection.can_play_side_by_side(())
        return _Player(examinee, in_order=not side_by_side, reuses=False)

    def _play(self, player: "_Player") -> tuple[Games, Games, list[int]]:
        """Give both sets of games, and how often each slow answer served against random."""
        game = self.trial.game
        seat = self.examinee.seat
        runner = self.examinee.runner
        wanted = self.trial.n_games or DEFAULT_GAMES
        rivals = RANDOM, sparring_partner(game)
        seated = [(player, one) if seat == X else (one, player) for one in rivals]
        pairings = [pair(x, o, game, forfeits=True) for x, o in seated]
        played = [pairing.blank(wanted) for pairing in pairings]
        began = runner.seconds
        uses = Counter[tuple[bytes, int]]()
        together = 1 if player.plays_in_order else GAMES_AT_ONCE
        for first in range(0, wanted, together):
            n_games = min(first + together, wanted)
            for rival, (pairing, games) in enumerate(zip(pairings, played, strict=True)):
                player.slow_answers.clear()
                some = games[first:n_games]
                seed = child_seed(self.trial.seed, "mark", seat, rival)
                pairing.play(seed, first, some.moves, some.winners)
                if rivals[rival] is RANDOM:
                    uses.update(player.slow_answers)
            has_had_enough = n_games >= ENOUGH_GAMES and runner.seconds - began > SLOW_SECONDS
            if has_had_enough or runner.exhausted:
                break
        rated, sparred = (games[:n_games] for games in played)
        return rated, sparred, list(uses.values())


class _Player(Agent):
    """A submission in its games. If it `reuses`, a few answers on a slow board serve for all."""

    inexact = "it has been examined already"

    def __init__(self, examinee: Examinee, *, in_order: bool, reuses: bool) -> None:
        self.examinee = examinee
        self.name = examinee.name
        self.plays_in_order = in_order
        self.reuses = reuses
        self.slow_answers: list[tuple[bytes, int]] = []  # each use of one
        self._slow: dict[bytes, list[Attempt]] = defaultdict(list)

    def begin(self, seat: int, opening: Opening) -> None:
        self.examinee.begin(seat, opening)

    def attempt(
        self, boards: Array, game: Game, rng: Generator, probe: Probe | None = None
    ) -> Attempt:
        examinee = self.examinee
        if not self.reuses:
            return examinee.attempt(boards, game, rng)
        key = boards.tobytes()
        known = self._slow.get(key, [])
        if len(known) >= 3 or (known and examinee.seconds.get(key, 0) > SLOWER_BOARD_SECONDS):
            pick = int(rng.integers(len(known)))
            self.slow_answers.append((key, pick))
            return known[pick]
        attempt = examinee.attempt(boards, game, rng)
        if examinee.seconds.get(key, 0) > SLOW_BOARD_SECONDS and not attempt.forfeits[0]:
            examinee.varies |= any((one.policy != attempt.policy).any() for one in known)
            self.slow_answers.append((key, len(known)))
            self._slow[key].append(attempt)
        return attempt


def independent_games(n_games: int, uses: list[int]) -> int:
    """Give the fewest independent games that some are worth, from each reused answer's uses.

    At worst, two games that share an answer are perfectly correlated. The variance of a mean then
    grows by the number of such pairs, as in Kish's design effect for clusters.
    """
    return max(1, n_games**2 // (n_games + sum(count * (count - 1) for count in uses)))


def _cause(doubt: NotExactError) -> Sampled:
    if isinstance(doubt, ExhaustedError):
        return Sampled.RATIONS
    if isinstance(doubt, TooManyError) and not doubt.keeps_state:
        return Sampled.SIZE
    return Sampled.VARIES

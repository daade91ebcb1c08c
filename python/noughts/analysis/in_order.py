"""Playing every game that two players can reach, each from its start, for code that keeps state.

A game follows a plan as far as that goes, and then chooses freely. Every other way that a free
choice could have gone, by a move or by a function's dice, becomes a new plan. So each game is
played exactly once, and no answer of someone's code is ever reused.
"""

import math
import statistics
import time
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from noughts.agents.base import TooManyError
from noughts.agents.foreign.dice import Draw
from noughts.agents.foreign.replays import chance_of, other_scripts
from noughts.agents.inspection import Inspection
from noughts.agents.playing import after_moves, any_move
from noughts.analysis.walk import Ask
from noughts.base import limits
from noughts.base.compiled import Array
from noughts.base.progress import progress
from noughts.base.seeds import generator, generators_borrowed_once
from noughts.game.boards import legal_cells
from noughts.game.histories import Opening, board_after
from noughts.game.marks import PLAYING, X
from noughts.game.rules import Game
from noughts.simulation.games import Games, move_type

# The choices in the first few games tell roughly how many games there are (Knuth, 1975). The
# estimate is rough, so only one that is far past the budget ends the attempt.
_GAMES_TO_ESTIMATE = range(3, 10)
_FAR_PAST = 3


class Choice(NamedTuple):
    """One turn of a game: the draws of the call, and the move, if that has been chosen."""

    draws: Sequence[Draw]
    cell: int | None = None


Plan = tuple[Choice, ...]


class _Played(NamedTuple):
    plan: Plan
    winner: int
    chance: float
    questions: list[object]  # those to someone's code, on boards where it had a choice
    ways: int  # the product of its turns' numbers of choices


def every_game(
    game: Game,
    opening: Opening,
    asks: Mapping[int, Ask],
    inspections: Mapping[int, Inspection],
    budget: int,
    seconds: float = math.inf,
) -> tuple[Games, Array]:
    """Give every game, and the chance of each. Raises TooManyError past `budget` calls in a seat.

    It does so too as soon as it is clear that the games would take more than `seconds`.
    A seat that has an inspection is called through it. Any other answers by `asks`.
    """
    table = _Table(game, opening, asks, inspections)
    played: list[_Played] = []
    began = time.perf_counter()
    with progress("Playing every game in order", None) as advance, generators_borrowed_once(0):
        table.add_plan(())
        while table.plans:
            played.append(table.play(table.next_plan(), explores=True))
            if table.least_calls() > budget or _far_past(played, len(inspections) * budget):
                raise TooManyError(
                    f"playing every game in order would take more than {budget:,} calls"
                )
            if time.perf_counter() - began > seconds * table.share_done():
                raise TooManyError("playing every game in order would take it too long")
            advance(1)
        for one in table.asked_only_once(played):
            table.play(one.plan, explores=False)
            advance(1)

    moves = np.full((len(played), game.cells), -1, move_type(game))
    for row, one in enumerate(played):
        cells = [*opening, *(choice.cell for choice in one.plan)]
        moves[row, : len(cells)] = np.array(cells)
    winners = np.array([one.winner for one in played], np.int8)
    return Games(game, moves, winners, "", ""), np.array([one.chance for one in played])


class _Table:
    """Where the games are played. It holds each answer against any earlier one to that question."""

    def __init__(
        self,
        game: Game,
        opening: Opening,
        asks: Mapping[int, Ask],
        inspections: Mapping[int, Inspection],
    ) -> None:
        self.game = game
        self.opening = opening
        self.asks = asks
        self.inspections = inspections
        self.plans: deque[Plan] = deque()
        self._played_plies = 0
        self._planned_plies = 0
        self._rng = generator(0, "in order")
        self._answers: dict[object, Array] = {}
        self._times_asked: Counter[object] = Counter()
        self._moves_made: dict[tuple[bytes, int], tuple[Array, int]] = {}

    def add_plan(self, plan: Plan) -> None:
        self.plans.append(plan)
        self._planned_plies += len(plan)

    def next_plan(self) -> Plan:
        """The shortest go first. They add the most plans, so a hopeless search shows soonest."""
        self._planned_plies -= len(self.plans[0])
        return self.plans.popleft()

    def least_calls(self) -> int:
        """Give the calls in a seat that finishing will have taken, at the very least."""
        return (self._played_plies + self._planned_plies - len(self.plans)) // 2

    def share_done(self) -> float:
        """Give the share of the work that has been done, at the very most."""
        return self._played_plies / (self._played_plies + self._planned_plies)

    def play(self, plan: Plan, *, explores: bool) -> _Played:
        """Play one game from its start. If it `explores`, its other ways are added to the plans."""
        board = board_after(self.opening, self.game)[None]
        for seat, inspection in self.inspections.items():
            inspection.agent.begin(seat, self.opening)
        made: Plan = ()
        questions: list[object] = []
        winner = PLAYING
        chance = 1.0
        ways = 1
        while winner == PLAYING:
            player = X + (len(self.opening) + len(made)) % 2
            planned = plan[len(made)] if len(made) < len(plan) else Choice(())
            draws, chances = self._answer(board, player, made, planned.draws, questions)
            cells = np.flatnonzero(chances).tolist()
            cell = planned.cell
            if cell is None:
                cell = cells[self._rng.integers(len(cells))]
                if explores:
                    for script in other_scripts(draws, len(planned.draws)):
                        self.add_plan((*made, Choice(script)))
                    for other in cells:
                        if other != cell:
                            self.add_plan((*made, Choice(draws, other)))
            chance *= chance_of(draws) * chances[cell]
            ways *= len(cells) * round(1 / chance_of([one for one in draws if type(one[0]) is int]))
            made = (*made, Choice(draws, cell))
            board, winner = self._after(board, cell, player)
        self._played_plies += len(made)
        return _Played(made, winner, chance, questions, ways)

    def asked_only_once(self, played: list[_Played]) -> list[_Played]:
        """List games to play again, in another order, so that no answer rests on one call."""
        again = [
            played[row]
            for row in self._rng.permutation(len(played))
            if any(self._times_asked[question] == 1 for question in played[row].questions)
        ]
        by_the_clock = any(one.reads_the_clock for one in self.inspections.values())
        return again if by_the_clock else again[: limits.GAMES_REPEATED]

    def _after(self, board: Array, cell: int, player: int) -> tuple[Array, int]:
        """Give the board after a move, and its winner. Most moves are made in many games."""
        move = (board.tobytes(), cell)
        if move not in self._moves_made:
            after, winners = after_moves(board, np.array([cell]), player, self.game)
            self._moves_made[move] = (after, int(winners[0]))
        return self._moves_made[move]

    def _answer(
        self, board: Array, player: int, made: Plan, script: Sequence[Draw], questions: list[object]
    ) -> tuple[Sequence[Draw], Array]:
        inspection = self.inspections.get(player)
        if inspection is None:
            if board.tobytes() not in self._answers:
                ask = self.asks[player]
                attempt = ask(board) if ask else any_move(board, self.game)
                self._answers[board.tobytes()] = attempt.chances[0]
            return (), self._answers[board.tobytes()]
        answer = inspection.ask_once(board[0], script)
        question = tuple((_picks(one.draws), one.cell) for one in (*made, Choice(answer.draws)))
        first = self._answers.setdefault(question, answer.chances)
        inspection.compare(board[0], first, answer.chances)
        self._times_asked[question] += 1
        if legal_cells(board, self.game).sum() > 1:
            questions.append(question)
        return answer.draws, answer.chances


def _picks(draws: Sequence[Draw]) -> tuple[int, ...]:
    return tuple(pick for _, pick in draws)


def _far_past(played: list[_Played], calls: int) -> bool:
    if len(played) not in _GAMES_TO_ESTIMATE:
        return False
    estimate = statistics.fmean(math.log(one.ways * len(one.plan) / 2) for one in played)
    return estimate > math.log(_FAR_PAST * calls)

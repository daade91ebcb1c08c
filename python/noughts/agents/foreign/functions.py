"""Users' functions as agents."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.random import Generator

from noughts.agents.base import Probe
from noughts.agents.foreign.answers import Reader, flattened
from noughts.agents.foreign.base import Answers, BadAnswerError, ForeignAgent
from noughts.agents.foreign.callers import Caller, Reply
from noughts.agents.foreign.conventions import Convention, default_for
from noughts.agents.foreign.dice import Draw
from noughts.agents.foreign.following import Following, marks_in_turn
from noughts.agents.foreign.guest import Parameter, Question
from noughts.agents.foreign.observer import Seen
from noughts.agents.foreign.outputs import AFTER_THE_MOVE, after_each_move
from noughts.agents.foreign.replays import Replay, every_outcome
from noughts.agents.foreign.showing import (
    cell_from_origin,
    connectx_call,
    container_of,
    is_numeric,
    own_symbols,
    show,
)
from noughts.agents.foreign.signatures import MOVER, MOVES, OTHER, Seating, seating
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError, warn
from noughts.base.words import counted
from noughts.game.histories import Opening
from noughts.game.marks import EMPTY, X, movers
from noughts.game.rules import CONNECT_FOUR, Game
from noughts.game.views import swapped

Advice = Callable[["FunctionAgent", BadAnswerError, Game], str]
ONE_RUN = "it used random numbers as it loaded, so the result is about that one run"


class FunctionAgent(ForeignAgent):
    """Ask a function for each move. `advice` suggests another convention when it fails."""

    def __init__(
        self,
        caller: Caller,
        name: str,
        convention: Convention,
        *,
        advice: Advice | None = None,
        **options: Any,
    ) -> None:
        super().__init__(name, **options)
        self.convention = convention.mapping()
        self.full_convention = convention
        self.advice = advice
        own_functions = convention.encode or convention.predict
        self.caller = (
            caller.composed(convention.encode, convention.predict) if own_functions else caller
        )
        self.portable = self.caller.portable
        self.seating = _seating(self.caller, convention, name)
        self.takes_moves = self.caller.takes_moves or self.seating.takes_moves
        self.plays_in_order = self.takes_moves or not self.declared
        self._following = Following()
        unsaid = convention.origin is None and convention.shape != "connectx"
        self._may_be_upside_down = unsaid and advice is not None
        self._has_moved = False
        self._may_want_array = _may_want_array(self.caller, convention)
        self.usual_game = CONNECT_FOUR if convention.shape == "connectx" else None
        self.caveat = ONE_RUN if caller.drew_as_it_loaded else ""

    def check(self, game: Game) -> None:
        super().check(game)
        if self.full_convention.answer == "column" and not game.gravity:
            raise NoughtsError(
                f"{self.name} answers with a column, which is a move only in a game with gravity, "
                f"and not on {game}."
            )

    def afresh(self) -> Self:
        twin = super().afresh()
        twin.caller = self.caller.afresh()
        twin._following = Following()
        return twin

    def begin(self, seat: int, opening: Opening) -> None:
        self._following.begin(seat, opening)
        self.caller.begin(seat)

    def answers(self, boards: Array, game: Game, rng: Generator, probe: Probe | None) -> Answers:
        found = Answers(np.zeros(boards.shape))
        for rows in self._in_games(boards, game, probe):
            for row, chance, answer in self._outcomes(boards[rows], game, rng, probe):
                found.add(rows[row], chance, answer)
        return found

    def _in_games(self, boards: Array, game: Game, probe: Probe | None) -> Iterator[Array]:
        """Yield the rows to ask about together, each time with the caller ready for their game.

        A board that is not the next turn of a game begins a new one. Many boards at once each
        get their own, unless it is known, or is being tested, that they can share one in a seat.
        """
        rows = np.arange(len(boards))
        if not (self.takes_moves or self.caller.starts_each_game):
            yield rows
            return
        players = movers(boards)
        if self.takes_moves or len(boards) == 1 or (self.plays_in_order and probe is None):
            for row, seat in enumerate(players.tolist()):
                if len(boards) > 1:
                    self._following.end(seat)
                self._catch_up(boards[row], seat, game)
                yield rows[row : row + 1]
            return
        for seat in np.unique(players).tolist():
            self._following.end(seat)
            self.caller.begin(seat)
            yield rows[players == seat]

    def _catch_up(self, board: Array, seat: int, game: Game) -> None:
        following = self._following
        if not following.goes_on_to(board, seat, game):
            following.end(seat)
            needed = self.takes_moves  # finding a legal order may be slow, and there may be none
            self.begin(
                seat, following.moves_to(board, seat, game) if needed else marks_in_turn(board)
            )
            following.goes_on_to(board, seat, game)

    def _outcomes(
        self, boards: Array, game: Game, rng: Generator, probe: Probe | None
    ) -> Iterator[tuple[int, float, Array | BadAnswerError]]:
        """Yield each way that the calls can go: a board's row, the chance, and the answer."""
        players = movers(boards)
        reader = Reader(self.name, self.caller.language, self.full_convention, game)
        if self.full_convention.answer in AFTER_THE_MOVE:
            for row in range(len(boards)):
                yield row, 1, self._by_values(boards[row], reader, rng, probe)
            return

        def ask(replays: list[Replay]) -> list[Reply]:
            asked = [(boards[row], int(players[row]), script) for row, script in replays]
            return self.calls(asked, game, rng, probe)

        outcomes: Iterable[tuple[int, float, Reply]]
        if probe is None:
            replies = ask([(row, ()) for row in range(len(boards))])
            outcomes = [(row, 1.0, reply) for row, reply in enumerate(replies)]
        elif probe.script is None:
            outcomes = every_outcome(ask, len(boards))
        else:
            (reply,) = ask([(0, probe.script)])
            probe.draws = reply.draws
            outcomes = [(0, 1.0, reply)]
        for row, chance, reply in outcomes:
            yield row, chance, self.judged(reader, reply, boards[row])

    def judged(self, reader: Reader, reply: Reply, board: Array) -> Array | BadAnswerError:
        """Read one reply."""
        answer = reader.read(reply, board)
        if isinstance(answer, BadAnswerError) and reply.hint:
            answer.args = (f"{str(answer).rstrip('.')}. {reply.hint}",)
            if self.on_error != "raise" and self.advice:
                warn(str(answer))
                self.warns_of_illegal_moves = False
            self.advice = None
        if isinstance(answer, BadAnswerError) and self.on_error != "raise" and self.advice:
            self._warn_of_pairs(reply, board, reader.game)
        if self._may_be_upside_down and reader.game.gravity:
            self._warn_of_origin(answer, board, reader.game)
        return answer

    def explained(self, failure: BadAnswerError, game: Game) -> NoughtsError:
        advice = self.advice(self, failure, game) if self.advice else ""
        if advice:
            failure.args = (f"{str(failure).rstrip('.')}. {advice}",)
        return failure

    def calls(
        self,
        asked: Sequence[tuple[Array, int, Sequence[Draw]]],
        game: Game,
        rng: Generator,
        probe: Probe | None,
    ) -> list[Reply]:
        """Call the function for each board, player and script."""
        if probe:
            probe.spend(len(asked))
        questions = [self.question(board, player, game, script) for board, player, script in asked]
        if probe and probe.look:
            questions = [question._replace(look=probe.look) for question in questions]
        beginning = self._following.beginning
        begins = bool(questions) and questions[0].seat in beginning
        if begins:
            questions[0] = questions[0]._replace(begins=True)
            beginning.discard(questions[0].seat)
        replies, seen = self.caller.ask(questions, int(rng.integers(2**31)), watched=bool(probe))
        if probe:
            probe.note(seen)
        if self._may_want_array and (failures := _count_failures(replies)):
            if begins:
                beginning.add(questions[0].seat)
            return self._with_arrays(asked, game, rng, probe, failures) or replies
        return replies

    def _with_arrays(
        self, asked: Any, game: Game, rng: Generator, probe: Probe | None, failures: int
    ) -> list[Reply] | None:
        """Numbers may be meant as a list or as an array. The first error under lists settles it."""
        as_lists = self.full_convention
        self._may_want_array = False
        self.full_convention = as_lists.changed({"container": "array"})
        replies = self.calls(asked, game, rng, probe)
        if _count_failures(replies) < failures:
            return replies
        self.full_convention = as_lists
        return None

    def question(
        self, board: Array, player: int, game: Game, script: Sequence[Draw] = ()
    ) -> Question:
        """Prepare the call for one player on one board."""
        convention = self.full_convention
        symbols = own_symbols(player, self.full_convention)
        picks = [pick for _, pick in script]
        moves = self._following.moves_to(board, player, game) if self.takes_moves else ()
        if convention.shape == "connectx":
            observation, configuration = connectx_call(board, player, game)
            extras = [configuration] if len(self.caller.parameters) > 1 else []
            return Question(observation, 0, extras, {}, picks, seat=player)
        if convention.view == "mover" and player != X:
            board = swapped(board)
        told = {MOVER: symbols[MOVER], OTHER: symbols[OTHER]}
        if self.seating.takes_moves:
            told[MOVES] = [self._number_of(cell, game) for cell in moves]
        arguments = [told[role] for role in self.seating.in_order]
        keywords = {name: told[role] for name, role in self.seating.by_name.items()}
        place: int | str = convention.variable or 0
        if convention.arguments is not None:
            free = int(np.count_nonzero(board == EMPTY))
            words = {"mover": symbols[MOVER], "other": symbols[OTHER], "free": free}
            arguments = [
                words.get(one, one) if isinstance(one, str) else one for one in convention.arguments
            ]
            if not convention.variable:
                place = arguments.index("board")
                del arguments[place]
        shown = show(board, convention, game)
        return Question(shown, place, arguments, keywords, picks, seat=player, moves=moves)

    def _number_of(self, cell: int, game: Game) -> int:
        """Give the number by which it would itself answer with a cell."""
        convention = self.full_convention
        number = cell_from_origin(cell, convention, game)
        if self.caller.language == "R" and convention.shape == "grid":
            number = number % game.cols * game.rows + number // game.cols  # down the columns
        return number + convention.first_cell

    def _by_values(
        self, board: Array, reader: Reader, rng: Generator, probe: Probe | None
    ) -> Array | BadAnswerError:
        def outputs(boards: Array, players: Array) -> Array:
            asked = [(one, int(player), ()) for one, player in zip(boards, players, strict=True)]
            rows = []
            for one, reply in zip(boards, self.calls(asked, reader.game, rng, probe), strict=True):
                if probe and reply.draws:
                    probe.note(Seen(draw="it draws random numbers as it scores a board"))
                rows.append(_numbers(reader, reply, one))
            return np.array(rows)

        try:
            policy = after_each_move(outputs, board[None], self.full_convention, reader.game, tie=0)
            return np.asarray(policy[0])
        except BadAnswerError as error:
            return error

    def _warn_of_origin(self, answer: Array | BadAnswerError, board: Array, game: Game) -> None:
        """Upside down, it takes a column with one mark for full, and at last finds no move."""
        bottom = slice(-game.cols, None)
        if not isinstance(answer, BadAnswerError):
            self._may_be_upside_down = not answer[: -game.cols].any()
            self._has_moved = True
        elif self._has_moved and board[bottom].all():
            self._may_be_upside_down = False
            upright = self.full_convention.changed({"origin": "bottom"})
            warn(
                f"{self.name} has never played on top of a mark, and fails once the bottom row is "
                f"full. If its first row is the bottom one, it needs "
                f"{upright.written(self.caller.language, default_for(self.caller.language))}."
            )

    def _warn_of_pairs(self, reply: Reply, board: Array, game: Game) -> None:
        """Under another on_error, a row and a column would pass for two illegal cells."""
        pairs = self.full_convention.changed({"answer": "row_col"})
        if self.full_convention.answer == "cell" and len(flattened(reply.answer)) == 2:
            answer = Reader(self.name, self.caller.language, pairs, game).read(reply, board)
            if not isinstance(answer, BadAnswerError):
                self.advice = None
                self.warns_of_illegal_moves = False
                written = pairs.written(self.caller.language, self.full_convention)
                warn(f"{self.name} may answer with a row and a column: {written}.")


def _numbers(reader: Reader, reply: Reply, board: Array) -> Array:
    width = len(reader.convention.outcomes) if reader.convention.answer == "outcome" else 1
    if reply.failure is not None:
        raise reader.failed(reply, board)
    try:
        numbers = np.array(flattened(reader.picked(reply.answer)), np.float64)
    except (TypeError, ValueError):
        numbers = np.zeros(0)
    if len(numbers) != width or not np.isfinite(numbers).all():
        raise reader.failed(reply, board, f"It must give {counted(width, 'number')}.")
    return numbers


def _seating(caller: Caller, convention: Convention, name: str) -> Seating:
    if convention.shape == "connectx":
        return Seating((), {}, ())
    if convention.arguments is not None:
        if not convention.variable and "board" not in convention.arguments:
            raise NoughtsError("arguments must include 'board', unless a variable holds it.")
        return Seating((), {}, ())
    parameters = list(caller.parameters)
    if convention.variable:
        parameters.insert(0, Parameter(convention.variable, required=True))
    return seating(parameters, convention.symbols[:2], name)


def _may_want_array(caller: Caller, convention: Convention) -> bool:
    unsettled = convention.container is None and container_of(convention) == "list"
    unsettled &= convention.shape != "connectx"
    return unsettled and caller.language == "Python" and is_numeric(convention)


def _count_failures(replies: list[Reply]) -> int:
    return sum(reply.failure is not None for reply in replies)

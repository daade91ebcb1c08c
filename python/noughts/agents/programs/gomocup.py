"""The manager's side of Gomocup's protocol, by Martin Petricek and Petr Lastovicka.

The specification is at https://plastovicka.github.io/protocl2en.htm. A brain keeps its own board,
so it is sent only the opponent's move for as long as that board is the one in play.
"""

import re
from collections.abc import Sequence

from noughts.agents.programs.commands import Program
from noughts.agents.programs.dialogue import Launch, launch
from noughts.agents.programs.protocol import Protocol
from noughts.base import limits
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError, shown
from noughts.base.processes.stopped import StoppedError
from noughts.game.rules import Game

_MOVE = re.compile(r"(SUGGEST\s+)?(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})", re.IGNORECASE)
_REMARKS = ("MESSAGE", "DEBUG")
_UNLIMITED_TIME_LEFT = 2147483647
_OWN = 1
_OPPONENT = 2


class Gomocup(Protocol):
    """Plays freestyle games, in which five or more in a row win."""

    FAREWELL = "END\r"
    USUAL_GAME = Game(20, 20, 5)
    TELLS_THE_TIME = True

    def __init__(self, program: Program, start: Launch = launch) -> None:
        super().__init__(program, start)
        self._game: Game | None = None  # the one that the running brain was started on
        self._known: list[int] | None = None  # the moves on its board, if that game goes on
        self._can_restart = True

    def check(self, game: Game) -> None:
        if game.k != 5 or game.variants:
            raise NoughtsError(
                f"Gomocup's protocol is for five in a row, not for {game}. Give a game such as "
                f"'gomoku', or 20x20 with k=5."
            )

    def begin(self) -> None:
        self._known = None

    def move(self, board: Array, moves: Sequence[int], game: Game) -> object:
        if self._dialogue is not None and game == self._game and list(moves[:-1]) == self._known:
            request = _position(moves[-1:], game)
        else:
            self._clear_board(game)
            request = _position(moves, game)
        # A brain may use all the time that it is told of, so its answer has a little longer.
        seconds = self.program.timeout + limits.PROGRAM_GRACE_SECONDS
        answer = self._ask([f"INFO time_left {_UNLIMITED_TIME_LEFT}", *request], seconds)
        cell = _cell(answer, game)
        if answer.upper().startswith("SUGGEST"):
            cell = _cell(self._ask([f"PLAY {_point(cell, game)}"], seconds), game)
        self._known = [*moves, cell]
        return game.names[cell]

    def _clear_board(self, game: Game) -> None:
        if self._dialogue is None or game != self._game or not self._restarts():
            self.stop()
            self._start(game)
        self._tell(
            f"INFO timeout_turn {round(1000 * self.program.timeout)}",
            "INFO timeout_match 0",
            "INFO max_memory 0",
            "INFO game_type 1",
            "INFO rule 0",
        )

    def _start(self, game: Game) -> None:
        square = game.rows == game.cols
        request = f"START {game.rows}" if square else f"RECTSTART {game.cols},{game.rows}"
        answer = self._ask([request], limits.PROGRAM_START_SECONDS + self.program.timeout)
        if not _is_ok(answer):
            raise StoppedError("error", f"It answered {request} with {shown(answer)}, not OK.")
        self._game = game

    def _restarts(self) -> bool:
        """RESTART is optional. A brain that refuses, ignores or dies of it is run again instead."""
        if self._can_restart:
            try:
                self._can_restart = _is_ok(self._ask(["RESTART"], limits.PROGRAM_GRACE_SECONDS))
            except StoppedError:
                self._can_restart = False
        return self._can_restart

    def _ask(self, lines: list[str], seconds: float) -> str:
        self._tell(*lines, seconds=seconds)
        while (answer := self.dialogue.hear()).upper().startswith(_REMARKS):
            pass
        return answer

    def _tell(self, *lines: str, seconds: float = 0) -> None:
        self.dialogue.say("\r\n".join(lines) + "\r", seconds)


def _position(moves: Sequence[int], game: Game) -> list[str]:
    """Give the lines that put these moves on a brain's board, and ask for its own."""
    if not moves:
        return ["BEGIN"]
    if len(moves) == 1:
        return [f"TURN {_point(moves[0], game)}"]
    stones = [
        f"{_point(cell, game)},{_OWN if ply % 2 == len(moves) % 2 else _OPPONENT}"
        for ply, cell in enumerate(moves)
    ]
    return ["BOARD", *stones, "DONE"]


def _point(cell: int, game: Game) -> str:
    row, column = divmod(cell, game.cols)
    return f"{column},{row}"


def _cell(answer: str, game: Game) -> int:
    match = _MOVE.fullmatch(answer)
    if match is None:
        raise StoppedError("error", f"{shown(answer)} is not a move, such as 10,10.")
    column = int(match[2])
    row = int(match[3])
    if not (0 <= column < game.cols and 0 <= row < game.rows):
        raise StoppedError("error", f"{column},{row} is off the board.")
    return row * game.cols + column


def _is_ok(answer: str) -> bool:
    return answer.upper().startswith("OK")

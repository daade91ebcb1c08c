"""What a reader is given for agents, a study, audits or games: a playable board, or the viewer."""

import dataclasses
import os
import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from noughts.agents.base import Agent
from noughts.agents.playing import FORFEIT_WORD, line_text
from noughts.analysis.audit import LOST_FROM_THE_START, Audit, audit
from noughts.analysis.review import Review
from noughts.analysis.study import Study
from noughts.analysis.trial import Trial, trial_of
from noughts.base import limits
from noughts.base.checks import listed
from noughts.base.errors import NoughtsError
from noughts.files.reading.meaning.boards import Options
from noughts.files.reading.reader import read
from noughts.game.columns import is_columns, read_columns
from noughts.game.marks import SEATS, X
from noughts.game.rules import Game, GameLike, checked_game
from noughts.intake.seating import Named, roster
from noughts.reporting.look import WINNER_NAMES
from noughts.reporting.odds import how_often_it_works, with_odds
from noughts.reporting.playable import Playable, TooLargeError, playable_of
from noughts.reporting.replay_figures import moves_of
from noughts.reporting.viewer import ShownLine, Viewer, viewer_of
from noughts.reporting.widgets import Widget
from noughts.reporting.wording import Row, joined, quoted
from noughts.simulation.games import Games, game_of

_MOVES = re.compile(rf"([a-s]\d\d?[\s,]+)+([a-s]\d\d?|{FORFEIT_WORD})", re.IGNORECASE)


def widget_of(agents: Any, game: GameLike | None, seed: int | None) -> Widget:
    """Give a viewer of games or lines, or a board on which to play agents."""
    if isinstance(agents, pd.DataFrame) and "moves" in agents:
        agents = read(agents, "games", Options(game_of(agents, game)))
    if isinstance(agents, Study | Games | Review):
        return of_record(agents, checked_game(game))
    given: list[Any] = [one.source if isinstance(one, Named) else one for one in listed(agents)]
    if given and all(isinstance(one, Audit) for one in given):
        return of_audits(given, checked_game(game))
    if given and all(map(is_line, given)):
        return of_moves(given, checked_game(game) or Game())
    players, game = roster(agents, game)
    if not players:
        raise NoughtsError("A playable board needs at least one agent.")
    return of_agents(players, trial_of(game, None, seed))


def of_agents(agents: list[Agent], trial: Trial) -> Widget:
    """Give a board on which to play some agents if it fits a page, or else their losing lines."""
    try:
        return playable_of(agents, trial)
    except TooLargeError as error:
        why = f"{error} So these games are to watch; play() plays an agent in a terminal."
    trial = dataclasses.replace(trial, budget=limits.STUDY_CELLS // trial.game.cells)
    audits = [with_odds(audit(one, trial, then_games=True), one, trial) for one in agents]
    return _viewer_of_losses(audits, [line for one in audits for line in losing_lines(one)], why)


def of_record(record: Study | Games | Review, game: Game | None) -> Widget:
    """Give a study's board if it has one, and otherwise a viewer of a record's games."""
    _require_same([record.game], game)
    if isinstance(record, Games):
        return _of_table(record[: limits.VIEWER_GAMES].to_frame(), len(record), record.game)
    if isinstance(record, Review):
        return _of_table(record.games.head(limits.VIEWER_GAMES), len(record.games), record.game)
    if record.board is not None:
        return Playable(record.game, record.board)
    lines = [line for check in record.audits for line in losing_lines(check)]
    title = f"One game of {record.leader} against random"
    lines.append(ShownLine(record.example, title, record.leader, "random"))
    return _viewer_of_losses(record.audits, lines, "", record.game)


def of_audits(audits: Sequence[Audit], game: Game | None) -> Viewer:
    """Give a viewer of the losing lines that some audits found."""
    _require_same([check.game for check in audits], game)
    return _viewer_of_losses(audits, [line for one in audits for line in losing_lines(one)], "")


def of_moves(texts: Sequence[str], game: Game) -> Viewer:
    """Give a viewer of games that are written as cells or, under gravity, as columns."""
    lines = []
    for number, text in enumerate(texts[: limits.VIEWER_GAMES], 1):
        title = f"Game {number}" if len(texts) > 1 else "The game"
        lines.append(ShownLine(line_text(_read(text, game), game), title))
    return viewer_of(game, lines, _first_of(len(texts)))


def is_line(value: object) -> bool:
    """Tell moves, such as `b2 a1` or `4453`, from an agent's name or file."""
    if not isinstance(value, str) or os.path.isfile(value):
        return False
    return bool(value.strip()) and bool(is_columns(value) or _MOVES.fullmatch(value.strip()))


def losing_lines(check: Audit) -> list[ShownLine]:
    """Give an audit's losing lines, as the viewer takes them."""
    found = check.summary.dropna(subset="losing_line")
    return [_losing_line(row) for row in found.to_dict("records")]


def _losing_line(row: Row) -> ShownLine:
    name, seat = str(row["agent"]), row["seat"]
    x, o = (name, "its opponent") if seat == SEATS[X] else ("its opponent", name)
    note = "This is one way that it can lose, and it may not always make these moves."
    if odds := how_often_it_works(row):
        note = f"This line works {odds}."
    if row["worst_loss"] == 1 and odds != "every time":
        note += " An opponent that knows it can beat it every time."
    if LOST_FROM_THE_START in str(row.get("reason")):
        note += f" Even perfect play can be beaten as {seat}."
    return ShownLine(row["losing_line"], f"How {name} loses as {seat}", x, o, note)


def _viewer_of_losses(
    audits: Sequence[Audit], lines: list[ShownLine], note: str, game: Game | None = None
) -> Viewer:
    absent = [
        f"{quoted(row['agent'])} as {row['seat']}"
        for check in audits
        for row in check.summary[check.summary["losing_line"].isna()].to_dict("records")
    ]
    missing = f"No losing line was found for {joined(absent)}." if absent else ""
    if not lines:
        raise NoughtsError(f"{missing} To step through its games, pass those of simulate().")
    return viewer_of(game or audits[0].game, lines, f"{missing} {note}".strip())


def _of_table(table: pd.DataFrame, count: int, game: Game) -> Viewer:
    lines = []
    for row in table.to_dict("records"):
        x, o = (str(name) if pd.notna(name) else "" for name in (row["x"], row["o"]))
        x, o = ("" if name in SEATS.values() else name for name in (x, o))
        players = f"{x} against {o}, " if x and o else ""
        title = f"Game {row['game']}: {players}{WINNER_NAMES[row['winner']]}"
        lines.append(ShownLine(row["moves"], title, x, o))
    return viewer_of(game, lines, _first_of(count))


def _read(text: str, game: Game) -> list[int]:
    if not is_columns(text):
        return moves_of(text.replace(",", " "), game)
    if not game.gravity:
        raise NoughtsError(
            f"{text} reads as columns, which need gravity. Give game='connect_four', or name the "
            f"cells, as in 'b2 a1'."
        )
    return [cell for cell in read_columns([text], game)[0].tolist() if cell >= 0]


def _first_of(count: int) -> str:
    most = limits.VIEWER_GAMES
    return f"These are the first {most} of {count:,} games." if count > most else ""


def _require_same(games: list[Game], wanted: Game | None) -> None:
    first = wanted or games[0]
    for game in games:
        if game != first:
            raise NoughtsError(f"One page shows one game, but {first} and {game} were given.")

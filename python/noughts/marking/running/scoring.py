"""Reading a submission's rounds as the facts that marks and feedback are made from."""

import numpy as np
import pandas as pd

from noughts.agents.base import Attempt
from noughts.agents.playing import any_move, line_text
from noughts.analysis.mistakes import Mistakes, describe_slips
from noughts.analysis.quiz import ALL, Answered, Paper
from noughts.analysis.statistics import ByOpening, Estimate, Result
from noughts.base import limits
from noughts.base.compiled import Array
from noughts.game.columns import boards_after
from noughts.game.marks import SEATS, X, movers
from noughts.game.notation import board_texts
from noughts.game.puzzles import Puzzles, puzzles_among
from noughts.game.solver import LOSS
from noughts.game.symmetry import canonical
from noughts.marking.running.evidence import Match, Sample, Sampled, SeatPlay, Tactics
from noughts.marking.running.rounds import Rounds
from noughts.marking.running.seats import MISTAKES_KEPT, losses_as_flaws
from noughts.simulation.games import Games, lengths

_NO_PROOF = "the board is too large for a proof"


def result_of(games: Games, *, by_opening: bool) -> Result:
    """Sum up a pairing's games. If they are `by_opening`, each stands for the one that it had."""
    outcomes = np.eye(3)[games.winners]
    plies = np.nonzero(games.moves == games.game.cells)[1]
    x_forfeits, o_forfeits = (np.bincount(plies % 2, minlength=2) / len(games)).tolist()
    counts = np.unique(games.moves, axis=0, return_counts=True)[1]
    return Result(
        outcomes.mean(axis=0),
        len(games),
        (x_forfeits, o_forfeits),
        distinct=len(counts),
        commonest=float(counts.max() / len(games)),
        by_opening=ByOpening(outcomes, repeats=1, unplayed=1.0) if by_opening else None,
    )


def matches_of(rounds: Rounds) -> tuple[Match, ...]:
    """Give its results against each opponent."""
    found = []
    for rung, opponent in enumerate(rounds.scheme.opponents):
        as_x, as_o = (result_of(rounds.match(rung, seat), by_opening=True) for seat in SEATS)
        found.append(Match(opponent.name, as_x, as_o))
    return tuple(found)


class Script:
    """The positions that its tactics are judged on, and its chance of each move, (n, cells + 1)."""

    def __init__(self, rounds: Rounds) -> None:
        self.game = game = rounds.scheme.game
        if rounds.own_games and rounds.scheme.weights.tactics:
            self.puzzles, self.chances = _own_moves(rounds)
        elif rounds.answers:
            self.puzzles = rounds.puzzles.first(len(rounds.answers))
            self.chances = np.array(rounds.answers)
        else:
            none = np.zeros((0, game.cells), np.int8)
            self.puzzles = Puzzles(none, none, none, None)
            self.chances = np.zeros((0, game.cells + 1))

    def tactics(self) -> Tactics | None:
        """Mark it, unless there is nothing to mark."""
        boards, _, right, _ = self.puzzles
        if not len(boards):
            return None
        paper = Paper(self.puzzles, self.game)
        quiz = paper.marked([Answered("", Attempt.of(self.chances), "it was asked once")])
        (whole,) = quiz.summary[quiz.summary["stage"] == ALL].to_dict("records")
        return Tactics(
            positions=len(boards),
            rate=Estimate(*(float(whole[f"mistake_rate{end}"]) for end in ("", "_low", "_high"))),
            random_rate=float((any_move(boards, self.game).policy * ~right).sum(axis=1).mean()),
            forfeits=float(whole["forfeit"]),
            missed_wins=float(whole["missed_wins"]),
            missed_blocks=float(whole["missed_blocks"]),
            mistakes=_plainest_first(quiz.mistakes, paper),
        )

    def blunder_boards(self, seat: int) -> Array:
        """Give the boards on which the solver says that it moved into a lost position."""
        boards, _, _, values = self.puzzles
        if values is None:
            return boards[:0]
        loses = (self.chances[:, :-1] * (values == LOSS)).any(axis=1) & (movers(boards) == seat)
        return np.unique(canonical(boards[loses], self.game), axis=0)

    def wins_missed(self, seat: int) -> float:
        """Give the share of its chances to win at once that it gives away, or NaN."""
        boards, _, right, _ = self.puzzles
        if not len(boards):
            return np.nan
        rows = Paper(self.puzzles, self.game).can_win & (movers(boards) == seat)
        found = (self.chances[rows, :-1] * ~right[rows]).any(axis=1)
        return float(found.mean()) if len(found) else np.nan


def seat_of(rounds: Rounds, script: Script, seat: int) -> SeatPlay:
    """Sum up a seat that had no examination. Validity and speed are over all its answers."""
    game = rounds.scheme.game
    examinee = rounds.examinees[seat]
    outcome = result_of(rounds.against_random(seat), by_opening=False)
    line = _shortest_loss(rounds.from_the_start(seat), seat)
    failures = examinee.failures.total()
    asked = examinee.asked
    failed = [key for key, _ in examinee.failures.most_common()]
    seconds = list(examinee.cpu_seconds.values())
    return SeatPlay(
        seat,
        outcome=outcome,
        legal=Result(np.array([asked - failures, failures]) / max(asked, 1), max(asked, 1)),
        flaws=Result(losses_as_flaws(outcome, seat).shares, rounds.played),
        blunders=line is not None,
        losing_line=None if line is None else line_text(line, game),
        faults=[(np.frombuffer(key, np.int8), examinee.faults[key]) for key in failed],
        mistakes=Mistakes(game).table().assign(weight=0.0),
        turning_point=describe_slips([], game),  # the page asks the solver
        blunder_boards=script.blunder_boards(seat),
        wins_missed=script.wins_missed(seat),
        seconds_per_move=float(np.mean(seconds)) if seconds else np.nan,
        sample=Sample(Sampled.SIZE, rounds.played, rounds.played),
        reason=_NO_PROOF,
    )


def _own_moves(rounds: Rounds) -> tuple[Puzzles, Array]:
    """Choose among the positions of its games as a quiz's are chosen, with the moves it made."""
    scheme = rounds.scheme
    game = rounds.scheme.game
    turns = []
    played = []
    for seat in SEATS:
        games = rounds.every_game(seat)
        for moves, length in zip(games.moves, lengths(games), strict=True):
            for ply in range(seat - X, length, 2):
                turns.append(np.where(np.arange(game.cells) < ply, moves, -1))
                played.append(moves[ply])
    order = np.random.default_rng(0).permutation(len(turns))
    cut = np.array(turns, np.int64)[order]
    cells = np.array(played)[order]
    first_move: dict[bytes, int] = {}
    for board, cell in zip(boards_after(cut, game), cells, strict=True):
        first_move.setdefault(board.tobytes(), cell)
    puzzles = puzzles_among(cut, game, scheme.n_positions, limits.PUZZLE_STEPS)
    return puzzles, np.eye(game.cells + 1)[[first_move[one.tobytes()] for one in puzzles.boards]]


def _plainest_first(mistakes: pd.DataFrame, paper: Paper) -> pd.DataFrame:
    """Name each mistake's kind, and keep those of each kind that are easiest to see."""
    kinds = np.select([paper.can_win, paper.must_block], ["win", "block"], "other")
    by_board = dict(zip(board_texts(paper.boards, paper.game.cols), kinds.tolist(), strict=True))
    moved = mistakes[mistakes["move"].isin(paper.game.names)].drop_duplicates("board")
    moved = moved.assign(kind=moved["board"].map(by_board).astype("str"))
    # A line stands out on an empty board, and a deeper mistake is easier to follow on a full one.
    empty = moved["board"].str.count(r"\.")
    moved = moved.iloc[np.argsort(empty.where(moved["kind"] == "other", -empty), kind="stable")]
    kept = moved.groupby("kind").head(MISTAKES_KEPT // 3).reset_index(drop=True)
    return kept[["seat", "board", "move", "better", "before", "after", "kind"]]


def _shortest_loss(games: Games, seat: int) -> list[int] | None:
    was_played_out = (games.moves != games.game.cells).all(axis=1)
    rows = np.flatnonzero((games.winners == 3 - seat) & was_played_out)
    if not len(rows):
        return None
    moves = games.moves[rows[lengths(games)[rows].argmin()]]
    return list(moves[moves >= 0].tolist())

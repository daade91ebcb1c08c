"""Reading one seat's examination as the facts that marks and feedback are made from."""

import numpy as np
import pandas as pd

from noughts.agents.base import Attempt
from noughts.agents.playing import line_text
from noughts.analysis.examination import examine
from noughts.analysis.frontier import ENDED
from noughts.analysis.losing_lines import losing_line
from noughts.analysis.mistakes import Mistakes, Tracer, describe_slips, fatal, move_costs
from noughts.analysis.play import Tree, Turns
from noughts.analysis.statistics import Result
from noughts.analysis.trial import Trial
from noughts.base.compiled import Array
from noughts.game.boards import winning_moves
from noughts.game.codes import has_graph
from noughts.game.marks import X, movers
from noughts.game.rules import Game
from noughts.game.solver import LOSS, move_values
from noughts.game.symmetry import canonical
from noughts.marking.running.evidence import Sample, SeatPlay
from noughts.marking.running.examinee import Examinee
from noughts.marking.running.sampling import Sampling
from noughts.marking.settings import Scheme

MISTAKES_KEPT = 100
_SHARE_FOR_A_PROOF = 0.75  # of a seat's time; games get the rest


def judge_seat(examinee: Examinee, scheme: Scheme, seconds: float) -> SeatPlay:
    """Examine a submission in one seat, within some seconds."""
    game = scheme.game
    seat = examinee.seat
    runner = examinee.runner
    trial = Trial(game, scheme.n_games, scheme.seed, budget=scheme.budget)
    sampling = Sampling(examinee, trial, deadline=runner.seconds + seconds)
    runner.allow(_SHARE_FOR_A_PROOF * seconds)
    found = examine(examinee, seat, trial, sampler=sampling)
    assert isinstance(found.play, Tree)  # as there is a budget

    against_random = sampling.against_random or found.play
    turns = _turns(found.play, against_random)
    line = losing_line(found.play.layers, seat, (), game, played_out=True)
    turning_point = fatal(Tracer(game).slips_in_sight(line or (), seat))
    losing = turns.boards[(turns.attempt.policy * blunders(turns.boards, game)).any(axis=1)]
    outcome = _worth(against_random.result(), sampling.sample)
    flaws = _flaws(against_random) if has_graph(game) else losses_as_flaws(outcome, seat)
    return SeatPlay(
        seat,
        outcome=outcome,
        legal=_legal(against_random, sampling.sample),
        flaws=_worth(flaws, sampling.sample),
        blunders=bool(len(losing)) if has_graph(game) else line is not None,
        losing_line=None if line is None else line_text(line, game),
        faults=[(board, examinee.faults[board.tobytes()]) for board in _failed(turns)],
        mistakes=_mistakes(turns, game),
        turning_point=describe_slips([turning_point] if turning_point else [], game),
        blunder_boards=np.unique(canonical(losing, game), axis=0),
        wins_missed=_wins_missed(turns, game),
        seconds_per_move=_pace(turns, examinee),
        sample=sampling.sample,
        reason=found.reason,
    )


def blunders(boards: Array, game: Game) -> Array:
    """Mask the moves that lose a position that is not lost, (n, cells), if the solver can tell."""
    if not has_graph(game):
        return np.zeros(boards.shape, np.bool_)
    values = move_values(boards, game)
    return np.asarray((values == LOSS) & (values.max(axis=1, keepdims=True) > LOSS))


def _turns(play: Tree, against_random: Tree) -> Turns:
    """Give all the boards that it was seen on, with their visits in games against random."""
    turns = play.all_turns()
    if against_random is play:
        return turns
    rated = against_random.all_turns()
    visits = dict(zip(map(bytes, rated.boards), rated.visits, strict=True))
    return turns._replace(visits=np.array([visits.get(bytes(one), 0.0) for one in turns.boards]))


def _worth(result: Result, sample: Sample | None) -> Result:
    """Give shares of games the number of independent games that they rest on."""
    return Result(result.shares, sample.independent, result.forfeits) if sample else result


def _legal(against_random: Tree, sample: Sample | None) -> Result:
    turns = against_random.all_turns()
    moves_a_game = turns.visits.sum()
    illegal = turns.visits @ turns.attempt.forfeits / moves_a_game
    shares = np.array([1 - illegal, illegal])
    if sample is None:
        return Result(shares)
    moves = round(moves_a_game * sample.n_games)
    return Result(shares, max(1, moves * sample.independent // sample.n_games))


def _flaws(against_random: Tree) -> Result:
    """Follow its games up to their first blunder or forfeit."""
    game = against_random.game
    clean = forfeited = 0.0
    unspoilt = np.ones(1)  # the chance of reaching each node with neither
    for layer in against_random.layers:
        edges = layer.edges
        chances = unspoilt[edges.sources] * edges.weights
        if layer.player == against_random.seat:
            moved = edges.cells < game.cells
            forfeited += chances[~moved].sum()
            losing = blunders(layer.boards(np.arange(len(unspoilt))), game)
            chances[~moved] = 0
            chances[moved] *= ~losing[edges.sources[moved], edges.cells[moved]]
        ended = edges.targets <= ENDED
        clean += chances[ended].sum()
        unspoilt = np.bincount(edges.targets[~ended], chances[~ended])
    return Result(np.array([clean, 1 - clean - forfeited, forfeited]).clip(0, 1))


def losses_as_flaws(outcome: Result, seat: int) -> Result:
    """Take each game that is played out and lost to have a blunder."""
    lost = outcome.shares[3 - seat]
    forfeited = outcome.forfeits[seat - X]
    return Result(np.array([1 - lost, lost - forfeited, forfeited]).clip(0, 1))


def _failed(turns: Turns) -> Array:
    """Give the boards on which it can forfeit, the most frequent first."""
    rows = np.flatnonzero(turns.attempt.forfeits)
    frequencies = (turns.visits * turns.attempt.forfeits)[rows].astype(np.float32)
    return np.asarray(turns.boards[rows[np.argsort(-frequencies, kind="stable")]])


def _pace(turns: Turns, examinee: Examinee) -> float:
    seconds = np.array([examinee.cpu_seconds.get(bytes(one), np.nan) for one in turns.boards])
    timed = ~np.isnan(seconds) & (turns.visits > 0)
    return float(np.average(seconds[timed], weights=turns.visits[timed])) if timed.any() else np.nan


def _mistakes(turns: Turns, game: Game) -> pd.DataFrame:
    found = Mistakes(game)
    if has_graph(game):
        moves_alone = Attempt(turns.attempt.policy, np.zeros(len(turns.boards)))
        found.add(turns.boards, moves_alone, turns.visits)
    table = found.table()
    table["weight"] = (table["cost"] * table["frequency"]).astype(np.float32)
    return table.nlargest(MISTAKES_KEPT, "weight")


def _wins_missed(turns: Turns, game: Game) -> float:
    can_win = winning_moves(turns.boards, movers(turns.boards), game).any(axis=1)
    if not (has_graph(game) and can_win.any()):
        return np.nan
    misses = (turns.attempt.policy * move_costs(turns.boards, game)).any(axis=1)
    return float(misses[can_win].mean())

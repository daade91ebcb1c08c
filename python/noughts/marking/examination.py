"""Examining one submission: from its table where it has one, and otherwise from games."""

import dataclasses
import threading
from pathlib import Path

import numpy as np

from noughts.agents.base import Probe
from noughts.agents.foreign.callers import Failure
from noughts.agents.foreign.conventions import default_for
from noughts.agents.inspection import table_if_exact
from noughts.agents.tables import Table, build_table, tabulate
from noughts.analysis.audit import losing_line
from noughts.analysis.exact import RANDOM, exact_result, in_seats, reach_against_random
from noughts.analysis.statistics import Result
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError
from noughts.base.seeds import generator
from noughts.game.lines import PLAYING, O, X, distinct
from noughts.game.positions import graph_of
from noughts.marking.examinee import Examinee, ExhaustedError
from noughts.marking.findings import Findings, SeatFindings, blunders
from noughts.marking.runner import running
from noughts.marking.settings import Scheme
from noughts.marking.sparring import Bout, spar

SOURCE_READ = 100_000


def examine(name: str, file: Path, scheme: Scheme, cancel: threading.Event) -> Findings:
    """Run a submission and find how it plays. Nothing that it does raises an error here."""
    with running(file, scheme.limits, cancel) as runner:
        fault = runner.load()
        findings = Findings(name, file, _source(file), fault)
        if fault is not None:
            return findings
        # O goes first: its openings have the shorter allowance, so an endless loop shows sooner.
        reading = default_for(runner.language)
        try:
            o, x = (Examinee(runner, reading, scheme.game, seat) for seat in (O, X))
        except NoughtsError as error:
            return dataclasses.replace(findings, load_fault=Failure(str(error)))
        as_o = _examine_seat(o, scheme, scheme.limits.total / 2)
        as_x = _examine_seat(x, scheme, scheme.limits.total / 2)
    return dataclasses.replace(findings, seats=(as_x, as_o), replies=x.replies | o.replies)


def _source(file: Path) -> str:
    try:
        if not file.is_file():
            return ""
        with file.open(encoding="utf-8", errors="replace") as stream:
            return stream.read(SOURCE_READ)
    except OSError:
        return ""


def _examine_seat(examinee: Examinee, scheme: Scheme, seconds: float) -> SeatFindings:
    began = examinee.runner.seconds
    examinee.allow(0.75 * seconds)
    cut_short = False
    try:
        if table := table_if_exact(examinee, examinee.game, examinee.seat, Probe()):
            return _from_table(table, examinee)
        examinee.forget()
        examinee.runner.stop()  # games start from the state that the file itself sets up
    except ExhaustedError:
        cut_short = True
    examinee.allow(seconds - (examinee.runner.seconds - began))
    bouts = spar(examinee, generator(scheme.seed, "mark", examinee.seat))
    return dataclasses.replace(_from_games(*bouts, examinee), cut_short=cut_short)


def _from_table(table: Table, examinee: Examinee) -> SeatFindings:
    game, seat, graph = table.game, table.seat, graph_of(table.game)
    nodes = table.own_nodes()
    boards, (policy, failing) = graph.boards(nodes), table.attempts(nodes)
    visits = reach_against_random(table)
    examinee.retime(boards, visits[nodes])
    failed, forfeits = failing > 0, visits[nodes] * failing
    careful = build_table(lambda b: table.rows(graph.nodes(b)) * ~blunders(b, game), game, seat)
    sound = not failed.any() and not (policy * blunders(boards, game)).any()
    safe = 1.0 if sound else reach_against_random(careful)[graph.links.winners != PLAYING].sum()
    illegal = forfeits.sum() / visits[nodes].sum()
    return SeatFindings(
        seat,
        outcome=exact_result(*in_seats(table, tabulate(RANDOM, game, 3 - seat))),
        legal=Result(np.array([1 - illegal, illegal])),
        safe=Result(np.array([safe, 1 - safe])),
        boards=boards,
        policy=policy,
        frequency=visits[nodes],
        faults=_faults(boards[failed], forfeits[failed], examinee),
        losing_line=losing_line(dataclasses.replace(table, forfeits=np.zeros(0))),
        seconds_per_move=_pace(boards, visits[nodes], examinee),
        sound=sound,
    )


def _from_games(rated: list[Bout], hunted: list[Bout], examinee: Examinee) -> SeatFindings:
    game, seat, bouts = examinee.game, examinee.seat, rated + hunted
    which = np.array([number for number, bout in enumerate(bouts) for _ in bout.turns])
    cells = np.array([cell for bout in bouts for _, cell in bout.turns])
    boards, rows = distinct(np.array([board for bout in bouts for board, _ in bout.turns]))
    counts = np.zeros((len(boards), game.cells + 1))  # a forfeit, -1, lands in the last column
    np.add.at(counts, (rows, cells), 1)
    unsafe = (cells < 0) | blunders(boards, game)[rows, cells]
    counted = which < len(rated)
    frequency = np.bincount(rows[counted], minlength=len(boards)) / len(rated)
    failed = counts[:, -1] > 0
    lost = [bout.moves for bout in bouts if bout.winner == 3 - seat and not bout.forfeited]
    return SeatFindings(
        seat,
        outcome=_outcome(rated, seat),
        legal=_tally(cells[counted] < 0, 2),
        safe=_tally(np.bincount(which, unsafe)[: len(rated)] > 0, 2),
        boards=boards,
        policy=counts[:, :-1] / counts.sum(axis=1, keepdims=True),
        frequency=frequency,
        faults=_faults(boards[failed], counts[failed, -1], examinee),
        losing_line=" ".join(game.names[cell] for cell in min(lost, key=len)) if lost else None,
        seconds_per_move=_pace(boards, frequency, examinee),
        sound=not unsafe.any(),
        n_games=len(bouts),
    )


def _outcome(bouts: list[Bout], seat: int) -> Result:
    share = sum(bout.forfeited for bout in bouts) / len(bouts)
    result = _tally(np.array([bout.winner for bout in bouts]), 3)
    return dataclasses.replace(result, forfeits=(share, 0) if seat == X else (0, share))


def _tally(values: Array, kinds: int) -> Result:
    return Result(np.bincount(values, minlength=kinds) / len(values), len(values))


def _faults(boards: Array, weights: Array, examinee: Examinee) -> list[tuple[Array, Failure]]:
    ordered = boards[np.argsort(-weights.astype(np.float32), kind="stable")]
    return [(board, fault) for board in ordered if (fault := examinee.fault_on(board))]


def _pace(boards: Array, frequency: Array, examinee: Examinee) -> float:
    seconds = np.array([examinee.seconds.get(board.tobytes(), np.nan) for board in boards])
    timed = ~np.isnan(seconds) & (frequency > 0)
    return float(np.average(seconds[timed], weights=frequency[timed])) if timed.any() else np.nan

"""Running submissions, several at once, to find how each plays."""

import dataclasses
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from noughts.agents.foreign.callers import Failure
from noughts.agents.foreign.conventions import Convention, default_for
from noughts.agents.foreign.detection import detect
from noughts.base import limits
from noughts.base.errors import Note, NoughtsError, warn
from noughts.game.marks import O, X
from noughts.marking.collecting.roster import one_line
from noughts.marking.collecting.submissions import Submission
from noughts.marking.running.desk import Desk
from noughts.marking.running.evidence import Evidence
from noughts.marking.running.examinee import Examinee
from noughts.marking.running.journal import Journal
from noughts.marking.running.machine import check_room
from noughts.marking.running.program_runner import ProgramRunner
from noughts.marking.running.rounds import Rounds
from noughts.marking.running.runner import ExhaustedError, Runner, rscript
from noughts.marking.running.scoring import Script, matches_of, seat_of
from noughts.marking.running.seats import judge_seat
from noughts.marking.settings import Scheme

_OF_A_SAVED_AGENT = Convention(answer="probabilities")


def examine_all(
    submissions: list[Submission],
    scheme: Scheme,
    n_jobs: int,
    journal: Journal,
    deadline: float = math.inf,
) -> list[Evidence]:
    """Examine those that the journal lacks.

    Raises TimeoutError at the `deadline`, which is a reading of `time.monotonic`.
    """
    if not scheme.interface.command and any(one.program.language == "R" for one in submissions):
        rscript()
    kept = {one.name: found for one in submissions if (found := journal.recall(one))}
    if kept:
        warn(f"Resuming a stopped run: {len(kept)} of {len(submissions)} are marked already.", Note)
    left = [one for one in submissions if one.name not in kept]
    desk = Desk()
    tasks = [partial(_fairly, one, scheme, desk, journal) for one in left]
    for evidence in desk.run("Marking", tasks, n_jobs, already=len(kept), deadline=deadline):
        kept[evidence.submission.name] = evidence
    return [kept[one.name] for one in submissions]


@contextmanager
def running(submission: Submission, scheme: Scheme, desk: Desk) -> Iterator[Runner]:
    """Give a submission's runner. None of its processes survives the block."""
    from noughts.marking.running.process import kill_strays

    runner = (ProgramRunner if scheme.interface.command else Runner)(
        submission, scheme, desk.cancel
    )
    try:
        yield runner
    finally:
        runner.stop()
        kill_strays(submission.home)


def examinees_of(runner: Runner, convention: Convention | None) -> dict[int, Examinee]:
    """Seat a submission that has loaded. A saved agent has no convention of its own."""
    return {seat: Examinee(runner, convention or _OF_A_SAVED_AGENT, seat) for seat in (O, X)}


def _fairly(submission: Submission, scheme: Scheme, desk: Desk, journal: Journal) -> Evidence:
    """Examine a submission, and keep the result unless a full disk may have spoilt it."""
    for _ in range(2):
        evidence = _examine(submission, scheme, desk)
        if check_room(evidence, scheme.limits.size):
            break
    journal.add(evidence)
    return evidence


def _examine(submission: Submission, scheme: Scheme, desk: Desk) -> Evidence:
    """Nothing that a submission does raises an error here."""
    from noughts.marking.running.building import build

    evidence = Evidence(submission, submission.notes)
    if submission.program.problem:
        return dataclasses.replace(evidence, load_fault=Failure(submission.program.problem))
    with running(submission, scheme, desk) as runner:
        if fault := build(submission, scheme, desk.cancel) or runner.load():
            evidence = dataclasses.replace(evidence, load_fault=fault)
        else:
            evidence = _judged(evidence, runner, desk)
    return _noting(evidence, *map(one_line, runner.notes))


def _judged(evidence: Evidence, runner: Runner, desk: Desk) -> Evidence:
    scheme = runner.scheme
    total = runner.scheme.limits.total
    seconds = min(total / 4, limits.SEAT_PROOF_SECONDS) if scheme.has_rounds else total / 2
    convention = None if runner.is_model else scheme.convention_for(runner.language)
    try:
        if scheme.detects and not runner.is_model:
            convention = _detected(runner, seconds)
            written = convention.written(runner.language, default_for(runner.language))
            evidence = _noting(evidence, f"It was read with {written}.")
        examinees = examinees_of(runner, convention)
    except NoughtsError as error:
        return dataclasses.replace(evidence, load_fault=Failure(str(error)))
    evidence = dataclasses.replace(evidence, convention=convention)
    if scheme.examines:
        # O goes first: its openings have the shorter allowance, so an endless loop shows sooner.
        as_o, as_x = (judge_seat(examinees[seat], scheme, seconds) for seat in (O, X))
        evidence = dataclasses.replace(evidence, seats=(as_x, as_o))
    if scheme.has_rounds:
        evidence = _with_rounds(evidence, Rounds(examinees, desk))
    answers = examinees[X].answers_given | examinees[O].answers_given
    return dataclasses.replace(evidence, answers=answers)


def _with_rounds(evidence: Evidence, rounds: Rounds) -> Evidence:
    scheme = rounds.scheme
    rounds.play(scheme.limits.total - rounds.runner.seconds)
    script = Script(rounds)
    evidence = dataclasses.replace(
        evidence,
        seats=evidence.seats or (seat_of(rounds, script, X), seat_of(rounds, script, O)),
        tactics=script.tactics(),
        matches=matches_of(rounds),
        own_games=bool(rounds.own_games),
    )
    if rounds.own_games:
        how = "It played from the empty board, and its own games stood in for the quiz"
        evidence = _noting(evidence, f"{how}, as {rounds.own_games}.")
    if rounds.played < scheme.n_rounds and evidence.has_moved:
        how = f"It was marked on {rounds.played} of the {scheme.n_rounds} rounds"
        evidence = _noting(evidence, f"{how}, as it used up the total limit or stopped too often.")
    return evidence


def _noting(evidence: Evidence, *notes: str) -> Evidence:
    return dataclasses.replace(evidence, notes=(*evidence.notes, *notes))


def _detected(runner: Runner, seconds: float) -> Convention:
    runner.allow(seconds)
    try:
        return detect(runner, runner.file.name, runner.scheme.game)
    except ExhaustedError:
        raise NoughtsError("It stopped too often for its convention to be found.") from None
    finally:
        runner.stop()  # boards in a wrong convention may have spoilt what it remembers

"""Taking a class, or one submission, through the stages of marking."""

import math
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from noughts.base.errors import Note, warn
from noughts.base.paths import PathLike, as_path, existing_file
from noughts.base.seeds import resolve_seed
from noughts.base.signals import tidy_termination
from noughts.game.puzzles import puzzles_of
from noughts.marking.collecting.gradebooks import read_gradebook
from noughts.marking.collecting.matching import rows_of
from noughts.marking.collecting.submissions import Collector, Submission
from noughts.marking.course import Settings
from noughts.marking.grading.alarms import alarm
from noughts.marking.grading.grades import Graded, best_score, graded
from noughts.marking.grading.tables import grade_table, match_table, seat_table
from noughts.marking.pages import writing
from noughts.marking.pages.gradescope import early_result, fitted, seconds_allowed, write_results
from noughts.marking.pages.uploads import Matched, write_uploads
from noughts.marking.results import Feedback, Marks
from noughts.marking.running.evidence import Evidence
from noughts.marking.running.examination import examine_all
from noughts.marking.running.journal import Journal, open_journal
from noughts.marking.running.league import League, play_league
from noughts.marking.running.machine import stopping_if_short
from noughts.marking.schemes import by_name, scheme_of
from noughts.marking.settings import Limits, Scheme


def mark_class(
    folder: PathLike,
    given: Settings,
    scheme: Scheme,
    *,
    out: PathLike | None,
    gradebook: PathLike | None,
    league: bool,
    jobs: int,
) -> Marks:
    """Collect, run and grade a class's submissions, and write their pages."""
    book = None if gradebook is None else read_gradebook(gradebook)
    with tidy_termination(), stopping_if_short(), Collector(scheme) as collector:
        submissions = collector.whole_class(as_path(folder), None if out is None else as_path(out))
        matched = None if book is None else Matched(book, rows_of(submissions, book))
        target = None if out is None else writing.class_folder(out)
        _tell(*collector.notes)
        _tell(*(f"{one.name}: {note}" for one in submissions for note in one.notes))
        with open_journal(target, given, scheme.seed) as journal:
            scheme = replace(scheme, seed=journal.seed)
            results = _results(submissions, scheme, jobs, journal)
            _tell_of_the_run([result.evidence for result in results])
            if target is not None:
                _tell(*writing.write_class(results, collector.notes, scheme, target))
                _tell(*write_uploads(results, matched, target))
            played = _league(results, collector.notes, scheme, jobs, target) if league else League()
    return Marks(*_tables_of(results, scheme, played))


def check_one(
    file: PathLike,
    arguments: Mapping[str, Any],
    *,
    out: PathLike | None,
    gradescope: PathLike | None,
) -> Feedback:
    """Mark one submission. The settings are read late, so that Gradescope sees their faults too."""
    began = time.monotonic()
    results_file = None if gradescope is None else writing.output_file(gradescope, ".json")
    with early_result(results_file):
        given, scheme = course_of(arguments)
        if results_file is not None:
            scheme = fitted(scheme, by_name(given.limits, "limit", Limits()))
        source = as_path(file) if as_path(file).is_dir() else existing_file(file)
        page = None if out is None else writing.output_file(out, ".html")
        deadline = began + seconds_allowed(scheme)
        with tidy_termination(), stopping_if_short(), Collector(scheme) as collector:
            (result,) = _results([collector.single(source)], scheme, 1, Journal(), deadline)
    if results_file is not None:
        write_results(result, scheme, time.monotonic() - began, results_file)
    if page is not None:
        writing.write_feedback(result, scheme, page)
    return Feedback(*_tables_of([result], scheme, League()))


def _results(
    submissions: list[Submission],
    scheme: Scheme,
    n_jobs: int,
    journal: Journal,
    deadline: float = math.inf,
) -> list[Graded]:
    best_score(scheme.game)  # which builds the game's graph once, before the threads share it
    if scheme.weights.tactics:
        puzzles_of(scheme.game, scheme.n_positions)  # likewise
    evidences = examine_all(submissions, scheme, n_jobs, journal, deadline)
    return [graded(evidence, scheme) for evidence in evidences]


def _league(
    results: list[Graded], notes: list[str], scheme: Scheme, n_jobs: int, folder: Path | None
) -> League:
    """The grades are written first, since a league may take much longer."""
    league = play_league([result.evidence for result in results], scheme, n_jobs)
    if not league.n_games:
        _tell("There is no league, as fewer than two submissions can move.")
    elif folder is not None:
        writing.write_league(results, notes, scheme, league, folder)
    return league


def _tell_of_the_run(evidences: list[Evidence]) -> None:
    if raised := alarm(evidences):
        warn(raised.message)
    for one in evidences:
        notes = one.notes[len(one.submission.notes) :]
        _tell(*(f"{one.submission.name}: {note}" for note in notes))


def _tell(*notes: str) -> None:
    for note in notes:
        warn(note, Note)


def course_of(arguments: Mapping[str, Any]) -> tuple[Settings, Scheme]:
    """R always draws a seed. It sends that as `drawn`, so that a file's or a stopped run's wins."""
    seed = arguments["seed"]
    drawn = seed.get("drawn") if isinstance(seed, Mapping) else None
    given = Settings.among(arguments if drawn is None else {**arguments, "seed": None})
    seed = resolve_seed(drawn if given.seed is None else given.seed)
    return given, scheme_of(given, seed)


def _tables_of(results: list[Graded], scheme: Scheme, league: League) -> list[pd.DataFrame]:
    """Make the tables of `Marks`."""
    texts = [(one.evidence.submission.name, writing.feedback_text(one, scheme)) for one in results]
    feedback = pd.DataFrame(texts, columns=["submission", "text"])
    grades = grade_table(results)
    grades.attrs["marks"] = list(scheme.weights.counted)
    return [grades, seat_table(results), feedback, match_table(results), league.standings]

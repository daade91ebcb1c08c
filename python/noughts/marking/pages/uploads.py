"""What goes back to the course site: its own gradebook filled in, and a zip of the feedback."""

import zipfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from noughts.base.paths import atomic
from noughts.marking.collecting.downloads import FEEDBACK_UPLOAD, GRADES_UPLOAD
from noughts.marking.collecting.gradebooks import Gradebook, Row
from noughts.marking.collecting.roster import one_line
from noughts.marking.collecting.sites import CANVAS
from noughts.marking.grading.alarms import alarm
from noughts.marking.grading.grades import Graded

# Canvas hands a student the page under the name of the file that they sent.
_RENAME = b"<!-- This is a web page. Rename it to feedback.html, and open it in a browser. -->\n"


@dataclass(frozen=True)
class Matched:
    """A site's gradebook, and its rows by submission."""

    book: Gradebook
    rows: dict[str, list[Row]]


def write_uploads(results: list[Graded], matched: Matched | None, folder: Path) -> list[str]:
    """Write both files, after the class's pages. Gives notes for the lecturer."""
    released, held = _released(results)
    from_site = any(result.evidence.submission.origin for result in results)
    notes = []
    if held and (matched or from_site):
        notes.append(f"Kept out of the uploads, as the fault may not be theirs: {_listed(held)}.")
    if matched:
        notes += _write_grades(released, matched, folder / GRADES_UPLOAD)
    if from_site:
        notes += _write_feedback(released, folder)
    for name, written in ((GRADES_UPLOAD, matched), (FEEDBACK_UPLOAD, from_site)):
        if not written and (folder / name).exists():
            notes.append(f"{name} is from an earlier run. Do not upload it for this one.")
    return list(map(one_line, notes))


def _released(results: list[Graded]) -> tuple[dict[str, Graded], list[str]]:
    """Hold back those who share the class's failure, or whose language was not set up."""
    raised = alarm([result.evidence for result in results])
    released = {}
    held = []
    for result in results:
        submission = result.evidence.submission
        if submission.program.other_language or (raised and submission.name in raised.names):
            held.append(submission.name)
        else:
            released[submission.name] = result
    return released, held


def _write_grades(results: dict[str, Graded], matched: Matched, file: Path) -> list[str]:
    book = matched.book
    percents = {}
    names: dict[str, list[str]] = defaultdict(list)
    for name, result in results.items():
        if not matched.rows[name]:
            names["Not entered, as no row is clearly theirs"].append(name)
        for row in matched.rows[name]:
            if row.closed:
                names[f"Not entered, as the grade is {row.closed}"].append(row.name)
                continue
            percents[row] = result.grade.value
            if row.grade.text:
                names["An earlier grade is replaced"].append(f"{row.name} ({row.grade.text})")
    claimed = {row for rows in matched.rows.values() for row in rows}
    for row in book.rows:
        if row not in claimed:
            names["Left as they were, with no submission"].append(row.name)
    with atomic(file) as scratch:
        scratch.write_bytes(book.filled(percents).encode())
    done = (
        f"{file.name} is for {book.site}. It has {len(percents)} of {len(book.rows)} rows filled "
        f"in, under {book.column}, out of {book.most}."
    )
    return [done, *(f"{what}: {_listed(who)}." for what, who in names.items())]


def _write_feedback(results: dict[str, Graded], folder: Path) -> list[str]:
    left_out = []
    pages = {}
    for name, result in results.items():
        origin = result.evidence.submission.origin
        if origin is None or origin.returned_as is None:
            left_out.append(name)
            continue
        page = (folder / "feedback" / f"{name}.html").read_bytes()
        pages[one_line(origin.returned_as)] = _RENAME * (origin.site == CANVAS) + page
    with atomic(folder / FEEDBACK_UPLOAD) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for path, page in pages.items():
            archive.writestr(path, page, zipfile.ZIP_DEFLATED)
    notes = [f"{FEEDBACK_UPLOAD} has {len(pages)} of the pages, for the course site."]
    if left_out:
        notes.append(f"Send these by hand, as the site cannot match them: {_listed(left_out)}.")
    return notes


def _listed(names: list[str]) -> str:
    """Canvas's names have commas in them."""
    return "; ".join(names)

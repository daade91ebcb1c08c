"""Writing the gradebook, the class report and the feedback, with users' text kept as text."""

import hashlib
import re
import textwrap
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from noughts.base.errors import NoughtsError
from noughts.base.paths import PathLike, as_path, atomic, writable_file
from noughts.files.tables import table_file, write_tables
from noughts.game.codes import has_graph
from noughts.game.marks import SEATS
from noughts.marking.collecting.roster import printable
from noughts.marking.grading import grades
from noughts.marking.grading.grades import Graded
from noughts.marking.grading.tables import grade_table
from noughts.marking.pages import wording
from noughts.marking.pages.feedback import feedback
from noughts.marking.pages.overview import overview
from noughts.marking.pages.pictures import WIDTH, side_by_side
from noughts.marking.running.league import League
from noughts.marking.settings import Scheme
from noughts.marking.statuses import verdict
from noughts.reporting.look import percent
from noughts.reporting.wording import estimated, points

if TYPE_CHECKING:
    import jinja2

_STAMP = b"\n<!-- noughts "


def class_folder(out: PathLike) -> Path:
    """Check, before any long work, that the class's files can be written there."""
    folder = as_path(out)
    if folder.exists() and not folder.is_dir():
        raise NoughtsError(f"{folder} is a file. Give a folder for the gradebook and the pages.")
    table_file(folder / "grades.csv")
    writable_file(folder / "report.html")
    writable_file(folder / "feedback" / ".html")
    return folder


def output_file(out: PathLike, ending: str) -> Path:
    """Check, before any long work, that a file of one kind can be written there."""
    if as_path(out).suffix.lower() != ending:
        raise NoughtsError(f"{as_path(out).name} must end in {ending}.")
    return writable_file(out)


def write_class(results: list[Graded], notes: list[str], scheme: Scheme, folder: Path) -> list[str]:
    """Write everything for a class in place of an earlier one's. Gives notes for the lecturer."""
    pages = {f"{result.evidence.submission.name}.html": result for result in results}
    earlier = {page: _is_ours(page) for page in sorted((folder / "feedback").glob("*.html"))}
    for page in (page for page, ours in earlier.items() if ours):
        with suppress(OSError):
            page.unlink()
    write_tables([grade_table(results)], folder / "grades.csv")
    for name, result in pages.items():
        write_feedback(result, scheme, folder / "feedback" / name)
    _write(
        _render("class.html", overview(results, notes, scheme, League())), folder / "report.html"
    )
    kept = ", ".join(page.name for page in earlier if page.name not in pages and page.exists())
    return [f"Left in feedback/, as they were edited or are not ours: {kept}."] if kept else []


def write_league(
    results: list[Graded], notes: list[str], scheme: Scheme, league: League, folder: Path
) -> None:
    """Write the standings, and add them to the class's report."""
    write_tables([league.standings], folder / "league.csv")
    _write(_render("class.html", overview(results, notes, scheme, league)), folder / "report.html")


def write_feedback(result: Graded, scheme: Scheme, file: Path) -> None:
    """Write one student's page."""
    _write(_render("feedback.html", feedback(result, scheme)), file)


def feedback_text(result: Graded, scheme: Scheme) -> str:
    """Give the same feedback for a terminal."""
    return re.sub(r" +\n", "\n", _render("feedback.txt", feedback(result, scheme))).strip()


def _write(page: str, file: Path) -> None:
    with atomic(file) as scratch:
        scratch.write_bytes(_stamped(page.encode(), file))


def _stamped(page: bytes, file: Path) -> bytes:
    """End a page with a checksum, which no longer fits once someone has edited or renamed it."""
    digest = hashlib.sha256(ascii(file.name).encode() + page).hexdigest()[:16]
    return page + _STAMP + digest.encode() + b" -->\n"


def _is_ours(page: Path) -> bool:
    try:
        content = page.read_bytes()
        if _STAMP in content:
            return content == _stamped(content.rpartition(_STAMP)[0], page)
        # Release 0.1.0 stamped nothing, but its report links to its pages.
        link = f'<td class="name"><a href="feedback/{quote(page.name)}">'.encode()
        listed = link in page.parent.with_name("report.html").read_bytes()
    except (OSError, UnicodeError):
        return False
    return listed and b"<title>Feedback on " in content


def _render(template: str, values: dict[str, object]) -> str:
    return printable(_templates().get_template(template).render(values))


@cache
def _templates() -> "jinja2.Environment":
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "points": lambda one: points(one.value, one.low, one.high),
        "percent": percent,
        "rate": estimated,
        "duration": wording.duration,
        "verdict": lambda one: verdict(one.unbeatable, one.status),
        "seat": SEATS.get,
        "count": "{:,.0f}".format,
        "short": "{:.3g}".format,
        "boards": side_by_side,
        "fill": lambda text, first="", rest="": textwrap.fill(
            text, WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
        ),
    }
    templates.globals |= {"grades": grades, "has_graph": has_graph}
    return templates

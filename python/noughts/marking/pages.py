"""Writing the gradebook, the class report and the feedback, with users' text kept as text."""

import re
import textwrap
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from noughts.analysis.statistics import Estimate
from noughts.base.errors import NoughtsError
from noughts.base.paths import PathLike, as_path, atomic, writable_file
from noughts.files.tables import table_file, write_tables
from noughts.game.lines import SEATS
from noughts.marking.feedback import Picture, duration, feedback, grade_text, verdict
from noughts.marking.folder import printable
from noughts.marking.grades import QUICK_SECONDS, SLOW_SECONDS, Graded, grade_table
from noughts.marking.hints import hints
from noughts.marking.settings import Scheme
from noughts.reporting.look import percent

if TYPE_CHECKING:
    import jinja2

WIDTH = 80
_TERMINAL_CELLS = {"played": "({})", "wrong": "[{}]", "better": " + "}


def class_folder(out: PathLike) -> Path:
    """Check, before any long work, that the class's files can be written there."""
    folder = as_path(out)
    if folder.exists() and not folder.is_dir():
        raise NoughtsError(f"{folder} is a file. Give a folder for the gradebook and the pages.")
    table_file(folder / "grades.csv")
    writable_file(folder / "report.html")
    writable_file(folder / "feedback" / ".html")
    return folder


def page_file(out: PathLike) -> Path:
    """Check, before any long work, that a page can be written there."""
    if as_path(out).suffix.lower() != ".html":
        raise NoughtsError(f"{as_path(out).name} must end in .html.")
    return writable_file(out)


def write_class(results: list[Graded], others: list[str], scheme: Scheme, folder: Path) -> None:
    """Write everything for a class. `others` names what was in its folder but was not marked."""
    grades = grade_table(results)
    write_tables([grades], folder / "grades.csv")
    for result in results:
        write_feedback(result, scheme, folder / "feedback" / f"{result.findings.name}.html")
    by_name = {result.findings.name: result for result in results}
    slips = defaultdict(list)
    for name, result in by_name.items():
        for hint in hints(result.findings, scheme.game):
            slips[hint].append(name)
    values = {
        "ranked": list(zip(grades["rank"], map(by_name.get, grades["submission"]), strict=True)),
        "median": grades["grade"].median(),
        "verdicts": Counter(map(verdict, grades["unbeatable"], grades["status"])),
        "slips": sorted(slips.items(), key=lambda slip: -len(slip[1])),
        "others": others,
        "scheme": scheme,
    }
    _write(_render("class.html", values), folder / "report.html")


def write_feedback(result: Graded, scheme: Scheme, file: Path) -> None:
    """Write one student's page."""
    _write(_render("feedback.html", feedback(result, scheme)), file)


def feedback_text(result: Graded, scheme: Scheme) -> str:
    """Give the same feedback for a terminal."""
    return re.sub(r" +\n", "\n", _render("feedback.txt", feedback(result, scheme))).strip()


def _write(page: str, file: Path) -> None:
    with atomic(file) as scratch:
        scratch.write_text(page, encoding="utf-8")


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
        "points": lambda one: grade_text(one.value, one.low, one.high),
        "rate": _rate,
        "duration": duration,
        "verdict": lambda one: verdict(one.unbeatable, one.status),
        "seat": SEATS.get,
        "count": "{:,.0f}".format,
        "short": "{:.3g}".format,
        "boards": _side_by_side,
        "fill": lambda text, indent="": textwrap.fill(text, WIDTH, subsequent_indent=indent),
    }
    templates.globals |= {"quick": QUICK_SECONDS, "slow": SLOW_SECONDS}
    return templates


def _rate(share: Estimate) -> str:
    interval = f" ({percent(share.low)[:-1]} to {percent(share.high)[:-1]})"
    return percent(share.value) + interval * (share.low != share.high)


def _side_by_side(pictures: list[Picture]) -> str:
    """Draw boards for a terminal, as many on a line as fit."""
    blocks = [
        [picture.caption] * bool(picture.caption)
        + ["".join(_terminal_cell(*cell) for cell in row) for row in picture.rows]
        for picture in pictures
    ]
    width = max(len(line) for block in blocks for line in block) + 4
    across = max(1, WIDTH // width)
    bands = (zip(*blocks[at : at + across], strict=True) for at in range(0, len(blocks), across))
    return "\n\n".join(
        "\n".join("  " + "".join(part.ljust(width) for part in line) for line in band)
        for band in bands
    )


def _terminal_cell(mark: str, role: str) -> str:
    return _TERMINAL_CELLS.get(role, "{:^3}").format(mark or ".")

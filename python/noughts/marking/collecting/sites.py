"""The names that Moodle and Canvas give to what they export, and expect of what they take back."""

import math
import re
import statistics
from collections.abc import Iterable
from dataclasses import dataclass

MOODLE = "Moodle"
CANVAS = "Canvas"
# Ann Lee_12345_assignsubmission_file_, which is a folder or is followed by a file's name.
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
# What follows the id is the upload's number and name, or else the page that was typed in.
_UPLOAD = r"_(?:(?P<upload>\d{3,18})_|(?=(?:text|link)\.html$))(?P<file>.+)"
# leeann_LATE_12345_6789012_bot.py
_CANVAS = re.compile(r"(?P<name>.+?)(?:_LATE|_late)?_(?P<id>\d{1,18})" + _UPLOAD)
# team_1_12345_6789012_bot.py
_CANVAS_GROUP = re.compile(r"(?P<name>.+?_\d+)_(?P<id>\d{1,18})" + _UPLOAD)
# LATE_anon_k3XpQ_6789012_bot.py
_CANVAS_ANONYMOUS = re.compile(r"(?:LATE_)?(?P<name>anon_(?P<id>[A-Za-z0-9]{5}))" + _UPLOAD)
# A file that is sent again gets -1 to -7 before its endings, and after that a UUID.
_SENT_AGAIN = re.compile(
    r"(?<=.)-(?:\d{1,2}|(?P<uuid>[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}))"
    r"(?=(?:\.[A-Za-z]\w*)*$)"
)
_MOST_GROUPS = 999


@dataclass(frozen=True)
class Origin:
    """What a site's name for a file or a folder says.

    Attributes:
        name: The student's or the group's.
        file: The name that the student gave it, if it is a file.
        returned_as: The path in a zip at which the site takes feedback, if it can.
    """

    site: str
    name: str
    id: str | None
    file: str
    returned_as: str | None
    is_anonymous: bool = False


def is_from_site(name: str) -> bool:
    """Tell whether a name looks like one that a site gave."""
    return any(pattern.fullmatch(name) for pattern in (_MOODLE, _CANVAS_ANONYMOUS, _CANVAS))


def is_hidden(name: str) -> bool:
    """A student with a single name may be ". Lee" on Moodle. A Mac's twin of a file begins "._"."""
    is_student = _MOODLE.fullmatch(name) and not re.match(r"\._(?!\d+_assignsubmission_)", name)
    return name.startswith(".") and not is_student


def origins_of(names: Iterable[str]) -> dict[str, Origin]:
    """Take apart those of a class's names that a site gave."""
    readings = {name: found for name in names if (found := _readings(name))}
    sure = [found[0] for found in readings.values() if len(found) == 1]
    uploads = [int(one["upload"]) for one in sure if one.groupdict().get("upload")]
    usual = statistics.median(uploads) if uploads else None
    return {name: _origin(_likeliest(found, usual)) for name, found in readings.items()}


def first_name_of(name: str) -> tuple[str, bool]:
    """Give a file's name without what Canvas adds to a second upload, and whether that is sure."""
    added = _SENT_AGAIN.search(name)
    return _SENT_AGAIN.sub("", name, count=1), bool(added and added["uuid"])


def _readings(name: str) -> list[re.Match[str]]:
    """Of three numbers in a row, the first may end a group's name, or the last begin a file's."""
    if sure := _MOODLE.fullmatch(name) or _CANVAS_ANONYMOUS.fullmatch(name):
        return [sure]
    if (student := _CANVAS.fullmatch(name)) is None:
        return []
    group = _CANVAS_GROUP.fullmatch(name)
    if group and group["name"] == f"{student['name']}_{student['id']}":
        return [student, group]
    return [student]


def _likeliest(readings: list[re.Match[str]], usual_upload: float | None) -> re.Match[str]:
    """Canvas numbers all uploads in order, so those for one assignment lie close together."""
    if len(readings) == 1:
        return readings[0]
    student, group = readings
    if usual_upload:
        return min(readings, key=lambda one: _distance(one["upload"], usual_upload))
    outnumber_users = group["upload"] is None or int(group["upload"]) > int(group["id"])
    return group if int(student["id"]) <= _MOST_GROUPS and outnumber_users else student


def _distance(upload: str | None, usual: float) -> float:
    """Count doublings. A typed page has no number, and counts as one doubling."""
    return 1.0 if upload is None else abs(math.log2((int(upload) + 1) / usual))


def _origin(match: re.Match[str]) -> Origin:
    name = match["name"]
    number = match["id"]
    file = match["file"]
    if match.re is _MOODLE:
        # Moodle takes the second part between underscores as the id.
        folder = f"{name.replace('_', ' ').lstrip('. ')}_{number}_assignsubmission_file_"
        return Origin(MOODLE, name, number, file, number and f"{folder}/feedback.html")
    returned_as = match["upload"] and f"{match.string[: match.end('upload')]}_feedback.html"
    return Origin(CANVAS, name, number, file, returned_as, match.re is _CANVAS_ANONYMOUS)

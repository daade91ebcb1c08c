"""Noticing when most of a class fails in one way, which points at the settings or the machine."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from noughts.game.marks import X
from noughts.marking.running.evidence import Evidence
from noughts.marking.statuses import FAILED_BUILD, NOTHING

FEWEST = 3  # fewer students than this may fail alike by chance
_CALLING = "Check entry, convention and game"


class Alarm(NamedTuple):
    """What to tell the lecturer, and whose grades are in doubt."""

    message: str
    names: frozenset[str]


class _Way(NamedTuple):
    """A way of failing. The lower its `vagueness`, the more it says about the cause."""

    vagueness: int
    what: str
    advice: str


def alarm(evidences: list[Evidence]) -> Alarm | None:
    """Give the most telling way in which more than half of a class fails, if there is one."""
    sharing = defaultdict(list)
    for evidence in evidences:
        for way in set(_ways(evidence)):
            sharing[way].append(evidence)
    least = max(FEWEST, len(evidences) // 2 + 1)
    common = [way for way, students in sharing.items() if len(students) >= least]
    if not common:
        return None
    way = min(common)
    students = sharing[way]
    example = f" For example, {students[0].submission.name}: {students[0].failures[0].message}"
    message = (
        f"Nobody is ranked, as {len(students)} of the {len(evidences)} submissions {way.what}. "
        f"{way.advice} before you release any grade.{example * bool(way.vagueness)}"
    )
    # Those who fail in a vaguer sense may well have the same cause.
    names = (one.submission.name for shared in common for one in sharing[shared])
    return Alarm(message, frozenset(names))


def _ways(evidence: Evidence) -> Iterator[_Way]:
    for library in evidence.missing_libraries:
        what = f"need {library}, which is not installed"
        yield _Way(0, what, "Provide it, and mark again")
    if language := evidence.submission.program.other_language:
        what = f"are in {language}, which was not set up"
        yield _Way(0, what, "Give the command that runs them, and mark again")
    if evidence.status == NOTHING:
        yield _Way(1, "hold nothing that can play", "Check the download and the settings")
    elif evidence.status == FAILED_BUILD:
        yield _Way(1, "do not build", "Check build, entry and files")
    elif evidence.load_fault is not None:
        if wanted := re.search(r"must define ([\w.]*\w)", evidence.load_fault.message):
            yield _Way(1, f"do not define {wanted[1]}", _CALLING)
        yield _Way(2, "do not load", "Check the settings, the limits and this machine")
    elif _forfeits_most(evidence):
        broke_a_limit = evidence.status in ("timeout", "out of memory")
        advice = "Check the limits" if broke_a_limit else _CALLING
        yield _Way(2, f"forfeit most of their games ({evidence.status})", advice)
        yield _Way(3, "forfeit most of their games", _CALLING)


def _forfeits_most(evidence: Evidence) -> bool:
    shares = [seat.outcome.forfeits[seat.seat - X] for seat in evidence.seats]
    return 2 * sum(shares) >= len(shares) > 0

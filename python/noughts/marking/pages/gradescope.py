"""Gradescope's results.json, as docs/specs.md in gradescope/autograder_samples describes it."""

import dataclasses
import json
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from noughts.base import limits
from noughts.base.errors import NoughtsError
from noughts.base.paths import atomic
from noughts.marking.grading.changes import changes
from noughts.marking.grading.grades import Graded
from noughts.marking.pages import wording
from noughts.marking.pages.writing import feedback_text
from noughts.marking.settings import Scheme

# By default Gradescope gives 10 minutes, half a core and 768 MB, of which the marker needs some.
LIMITS = {"total": 200, "memory": 400}
CORES = 0.5
_NO_GRADE = "This is not a grade, as marking did not finish. Tell your lecturer."


def fitted(scheme: Scheme, given: Mapping[str, float]) -> Scheme:
    """Take Gradescope's limits in place of ours, apart from those that were `given`."""
    limits = dataclasses.replace(scheme.limits, **{**LIMITS, **given})
    return dataclasses.replace(scheme, limits=limits, least_pace=CORES)


def seconds_allowed(scheme: Scheme) -> float:
    """Give the real time by which marking must end, as Gradescope shows nothing of a late run."""
    return (
        scheme.limits.total / scheme.least_pace + limits.GRADESCOPE_SPARE_SECONDS
        if scheme.least_pace
        else math.inf
    )


@contextmanager
def early_result(file: Path | None) -> Iterator[None]:
    """Leave a result that says what happened, should the block be killed or fail."""
    if file is None:
        yield
        return
    _write({"score": 0, "output": f"{_NO_GRADE} It may have run out of memory."}, file)
    try:
        yield
    except TimeoutError:
        cause = "Marking stopped, as Gradescope's time was nearly up."
        _write({"score": 0, "output": f"{_NO_GRADE} {cause}"}, file)
        raise NoughtsError(f"{cause} Raise its timeout, and the total limit with it.") from None
    except NoughtsError as error:
        _write({"score": 0, "output": f"{_NO_GRADE} {error}"}, file)
        raise


def write_results(result: Graded, scheme: Scheme, seconds: float, file: Path) -> None:
    """Write the grade, a test for each mark that counts, and the feedback as one with no score."""
    evidence = result.evidence
    workings = wording.workings(result, scheme)
    marks = [
        {
            "name": name.capitalize(),
            "score": round(result.points[name].value, 2),
            "max_score": round(most, 2),
            "output": "\n".join(workings[name]).strip(),
        }
        for name, most in scheme.weights.points.items()
        if most
    ]
    status = "passed" if evidence.status == "ok" else "failed"
    told = {"name": "Feedback", "status": status, "output": feedback_text(result, scheme)}
    first = [f"Start here: {one.title}. {one.advice}" for one in changes(result, scheme)[:1]]
    results = {
        "score": result.grade.value,
        "execution_time": round(seconds),
        "output": " ".join([*first, wording.headline(evidence)]).strip(),
        "test_output_format": "text",
        "tests": [*marks, told],
    }
    _write(results, file)


def _write(results: Mapping[str, object], file: Path) -> None:
    results = {**results, "output_format": "text"}  # the default would read it as HTML
    with atomic(file) as scratch:
        scratch.write_bytes(json.dumps(results, indent=1, allow_nan=False).encode() + b"\n")

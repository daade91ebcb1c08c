"""Calling a user's R function."""

import copy
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from noughts.agents.foreign.callers import Caller, Failure, Reply
from noughts.agents.foreign.guest import Parameter, Question
from noughts.agents.foreign.loading import OutOfStepsError
from noughts.agents.foreign.notes import note_left_out, too_long_to_load
from noughts.agents.foreign.observer import Seen
from noughts.base import limits
from noughts.base.errors import NoughtsError
from noughts.base.progress import waiting
from noughts.bridges.r.link import Link, RError
from noughts.bridges.r.references import RObject
from noughts.bridges.r.wire import NA_REAL, Vector, texts

# R has no count of lines, so a trial's steps become seconds.
STEPS_A_SECOND = 200_000
_OUT_OF_TIME = "it ran out of time"  # as caller.R says it


def sample_hint(number: object) -> str:
    """Explain what R's sample() does with a single number."""
    return (
        f"Given the single number {number}, R's sample() draws from 1:{number}. To pick one "
        "of the cells x, write x[sample.int(length(x), 1)], or return them all."
    )


class RCaller(Caller):
    """Calls an R function in this process."""

    language = "R"
    portable = False

    def __init__(self, link: Link, function: RObject) -> None:
        self.link, self.function = link, function
        self.parameters = [Parameter(*one) for one in link("parameters", function)]
        self.drew_as_it_loaded = bool(link("drew", function))
        self.starts_each_game = bool(link("is_adapted", function))
        self.function_name = function.name
        self.seconds: float | None = None

    def ask(
        self, questions: Sequence[Question], seed: int, *, watched: bool
    ) -> tuple[list[Reply], Seen]:
        asked = Vector("list", [r_question(question) for question in questions])
        found = self.link("ask", self.function, asked, seed, watched, self.seconds)
        replies = [r_reply(reply) for reply in found["replies"]]
        failures = (reply.failure.message for reply in replies if reply.failure)
        if self.seconds and any("time limit" in message for message in failures):
            raise OutOfStepsError
        return replies, Seen(*found["seen"])

    def on_trial(self, steps: int) -> Caller:
        twin = copy.copy(self)
        twin.seconds = steps / STEPS_A_SECOND
        return twin

    def composed(self, encode: Any, predict: Any) -> Caller:
        if not all(isinstance(one, RObject | None) for one in (encode, predict)):
            raise NoughtsError("For an R function, encode and predict must be R functions too.")
        made = RCaller(self.link, self.link("compose", self.function, encode, predict))
        made.parameters = RCaller(self.link, encode).parameters if encode else made.parameters[:1]
        return made


def r_question(question: Question) -> Vector:
    """Write a question as caller.R reads it."""
    board, arguments = _r_value(question.board), [_r_value(one) for one in question.arguments]
    fields = {"script": Vector("integer", list(question.script))}
    if question.look:
        fields["look"] = Vector("double", [question.look])
    if question.seat:
        fields["seat"] = Vector("double", [question.seat])
    if question.begins:
        fields["begins"] = Vector("logical", [True])
    if isinstance(question.place, str):
        fields |= {"variable": texts(question.place), "board": board}
    else:
        arguments.insert(question.place, board)
    names = texts(*[""] * len(arguments), *question.keywords)
    arguments += map(_r_value, question.keywords.values())
    fields["arguments"] = Vector("list", arguments, {"names": names} if question.keywords else {})
    return Vector("list", list(fields.values()), {"names": texts(*fields)})


def r_reply(reply: dict[str, Any]) -> Reply:
    """Read what caller.R gives for one call."""
    draws = [(odds, pick) for odds, pick in reply["draws"]]
    if "error" in reply:
        return Reply(failure=Failure(" ".join(reply["error"].split())), draws=draws)
    hint = sample_hint(reply["range"]) if reply.get("range") else ""
    return Reply(reply["answer"], draws=draws, board=reply["board"], hint=hint)


def _r_value(value: Any) -> Vector:
    """Numbers become doubles, nested lists a matrix, and None becomes NA."""
    if isinstance(value, dict):
        fields = [_r_value(item) for item in value.values()]
        return Vector("list", fields, {"names": texts(*map(str, value))})
    array = value if isinstance(value, np.ndarray) else np.array(value, object)
    items = array.ravel(order="F").tolist()
    shape = {"dim": Vector("integer", array.shape)} if array.ndim > 1 else {}
    if any(isinstance(item, str) for item in items):
        return Vector("character", [None if item is None else str(item) for item in items], shape)
    if items and all(isinstance(item, bool) for item in items):
        return Vector("logical", items, shape)
    return Vector("double", [NA_REAL if item is None else item for item in items], shape)


def load_r_function(link: Link, path: Path, entry: str) -> RObject:
    """Run an R file and give its function."""
    loaded = _loaded(link, path, "load", entry)
    function: RObject = loaded["fun"]
    return function


def adapted_r_function(link: Link, program: Path | RObject, adapter: Path | RObject) -> RObject:
    """Give the function that plays an R file or object through an adapter."""
    start = load_r_function(link, adapter, "start") if isinstance(adapter, Path) else adapter
    programs = [program, program]
    if isinstance(program, Path):  # once for each seat, so that the two share no variables
        programs = [
            _loaded(link, program, "program", tells=tells)["home"] for tells in (True, False)
        ]
    try:
        function: RObject = link("adapt", start, *programs)
    except RError as error:
        raise NoughtsError(f"{program.name} failed to start a game with {error}") from None
    return function


def _loaded(link: Link, path: Path, service: str, *entry: str, tells: bool = True) -> Any:
    try:
        with waiting(f"Loading {path.name}"):
            loaded = link(service, path.resolve(), *entry, limits.LOAD_SECONDS)
    except RError as error:
        if str(error).startswith(_OUT_OF_TIME):
            raise too_long_to_load(path, None) from None
        raise NoughtsError(f"{path.name} does not load: {error}") from None
    if tells:
        note_left_out(path, loaded["skipped"])
    return loaded

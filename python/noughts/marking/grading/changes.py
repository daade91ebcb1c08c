"""What to change in a submission, in order, with gains found by marking it as if that were done."""

import math
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from typing import Any, NamedTuple

import numpy as np

from noughts.analysis.statistics import Estimate
from noughts.game.marks import X
from noughts.marking.grading.grades import Figures, Graded, exactly
from noughts.marking.grading.hints import known_cause
from noughts.marking.running.evidence import Evidence, Sampled
from noughts.marking.settings import Scheme, Weights

LOADING = "Make it load", "Until it does, it cannot play."
HANDING_IN = "Hand in your program", "Nothing that can play was found."
FAULTS = "Give a legal move on every board", "An error or an illegal move forfeits the game."
BLUNDERS = "Stop making losing moves", "These let an opponent force a win."
WINS = "Win more often", "Take every win, and among safe moves prefer those that set a trap."
TACTICS = (
    "Make fewer mistakes",
    "Take every win and block every threat. After that, look further ahead.",
)
MATCHES = (
    "Beat stronger opponents",
    "Search deeper, and score the positions at which the search stops by their open lines.",
)
SPEED = "Answer faster", "A search can remember the positions that it has already scored."
PROOF = (
    "Let it be proved unbeatable",
    "Start each game afresh, and do not shuffle. Break a tie with one random.choice() or "
    "sample() among the best moves, whose outcomes can all be followed.",
)
PROOF_IN_TIME = PROOF[0], "It has to answer about every position within the limits."


Words = tuple[str, str]


class Change(NamedTuple):
    """Something to do, and the most points that it could gain after the changes before it."""

    title: str
    advice: str
    gain: float

    @property
    def worth(self) -> str:
        """The gain, in words that follow the title."""
        if not self.gain:
            return ", which the next gain depends on"
        unit = "point" if self.gain == 1 else "points"
        return f", for up to {self.gain:.3g} more {unit}"


def changes(result: Graded, scheme: Scheme) -> list[Change]:
    """List the changes: first one whose cause is known, and then the largest gain each time.

    The grade and the gains add up to what it would get with all of them made.
    """
    evidence = result.evidence
    now = result.figures
    cause = known_cause(evidence, scheme.game)
    if now is None:
        title, advice = LOADING if evidence.submission.file else HANDING_IN
        return [Change(title, cause.hint if cause else advice, 100)]
    options = _if_changed(now, evidence)

    def grade(*made: Words) -> float:
        return _total(_together(now, options, made), scheme.weights)

    explained = None
    if cause:
        of_play = options.keys() - {FAULTS, SPEED, PROOF, PROOF_IN_TIME}
        explained = FAULTS if cause.is_of_a_fault else max(sorted(of_play), key=grade)
    order = _in_order(list(options), [explained] if explained else [], grade)
    reached = [result.grade.value, *(round(grade(*order[: n + 1]), 1) for n in range(len(order)))]
    gains = np.diff(reached).round(1).tolist()
    found = []
    for at, words in enumerate(order):
        # Soundness comes only once the last fault and the last blunder have both gone.
        others = [one for one in order if one != words]
        is_needed = grade(*order) - grade(*others) >= 0.1 and any(gains[at:])
        if gains[at] > 0 or is_needed:
            advice = cause.hint if cause and words == explained else words[1]
            found.append(Change(words[0], advice, gains[at]))
    return found


def _in_order(options: list[Words], first: list[Words], grade: Callable[..., float]) -> list[Words]:
    """Take the largest gain each time. Two changes that gain only together share what they gain."""
    order = list(first)

    def promise(words: Words) -> tuple[float, float]:
        before = grade(*order)
        alone = grade(*order, words) - before
        paired = max(grade(*order, words, other) for other in options) - before
        return round(max(alone, paired / 2), 6), alone

    while left := [words for words in options if words not in order]:
        order.append(max(left, key=promise))
    return order


def _together(now: Figures, options: dict[Words, Figures], made: Sequence[Words]) -> Figures:
    """Each change mends games or moves that no other does, so what they add to a share adds up."""
    changed = [figures for words, figures in options.items() if words in made]
    shares: dict[str, Any] = {}
    for name in (one.name for one in fields(now) if isinstance(getattr(now, one.name), Estimate)):
        value = getattr(now, name).value
        added = sum(max(0.0, getattr(one, name).value - value) for one in changed)
        shares[name] = exactly(value + added)
    return replace(
        now,
        **shares,
        seconds=0 if SPEED in made else now.seconds,
        sound=all(flaw in made for flaw in (FAULTS, BLUNDERS) if flaw in options),
        exact=now.exact or any(one.exact for one in changed),
    )


def _total(figures: Figures, weights: Weights) -> float:
    return math.fsum(points.value for points in figures.points(weights).values())


def _if_changed(now: Figures, evidence: Evidence) -> dict[Words, Figures]:
    """A game is spoilt by its first flaw. Without that, it would score as the best player's do."""
    seats = evidence.seats
    best = now.best_score
    _, blundered, only_forfeited = np.mean([seat.flaws.shares for seat in seats], axis=0)
    lost = np.mean([seat.outcome.shares[3 - seat.seat] for seat in seats])
    forfeited = np.mean([seat.outcome.forfeits[seat.seat - X] for seat in seats])
    outplayed = (lost - forfeited) * evidence.blunders

    def mended(clean: float, games: float) -> Figures:
        score = exactly(now.score.value + games * best)
        return replace(now, clean=exactly(now.clean.value + clean), score=score)

    # A forfeit spoils a match or a position whatever the play is like.
    quizzed = evidence.tactics
    matches = evidence.matches
    unanswered = quizzed.forfeits / quizzed.random_rate if quizzed else 0.0
    given_up = float(np.mean([one.shares["forfeit"] for one in matches])) if matches else 0.0

    found = {}
    if evidence.faults:
        legal = mended(only_forfeited, forfeited)
        found[FAULTS] = replace(
            legal,
            legal=exactly(1),
            avoided=exactly(now.avoided.value + unanswered),
            matches=exactly(now.matches.value + given_up),
        )
    if evidence.blunders:
        found[BLUNDERS] = mended(blundered, outplayed)
    found[WINS] = replace(now, score=exactly(best * (1 - forfeited - outplayed)))
    found[TACTICS] = replace(now, avoided=exactly(1 - unanswered))
    found[MATCHES] = replace(now, matches=exactly(1 - given_up))
    found[SPEED] = replace(now, seconds=0)
    causes = {sample.cause for sample in evidence.samples}
    if Sampled.SIZE not in causes:
        found[PROOF if Sampled.VARIES in causes else PROOF_IN_TIME] = replace(now, exact=True)
    return found

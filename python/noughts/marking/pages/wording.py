"""Putting a grade in words, with the figures and the sums behind each mark."""

import math
from collections.abc import Callable

from noughts.base.records import sentence
from noughts.game.codes import has_graph
from noughts.game.marks import SEATS
from noughts.marking.grading.grades import (
    UNPROVED_SHARE,
    UNSOUND_SHARE,
    Figures,
    Graded,
)
from noughts.marking.pages import contests
from noughts.marking.running.evidence import Evidence, SeatPlay
from noughts.marking.settings import Scheme
from noughts.marking.statuses import FAILED_BUILD
from noughts.reporting.look import percent


def duration(seconds: float) -> str:
    """Write the time for a move."""
    if math.isnan(seconds):
        return "–"
    if seconds < 0.001:
        return "under 1 ms"
    return f"{1000 * seconds:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def headline(evidence: Evidence) -> str:
    """Say how it plays, giving weak play and failures each their own place."""
    if evidence.status == FAILED_BUILD:
        return "It did not build, so it could not play."
    if not evidence.seats:
        return "It did not load, so it could not play." if evidence.submission.file else ""
    if all(math.isnan(seat.seconds_per_move) for seat in evidence.seats):
        return "It gives no legal first move, so it forfeits every game."
    return " ".join(filter(None, [contests.headline(evidence), _soundness_headline(evidence)]))


def _soundness_headline(evidence: Evidence) -> str:
    if evidence.unbeatable is None and (evidence.tactics or evidence.matches):
        return ""
    if evidence.unbeatable:
        return "It is unbeatable: no opponent can win against it, as X or as O."
    if evidence.unbeatable is None:
        games = sum(2 * sample.n_games for sample in evidence.samples)
        return f"No loss was found in {games:,} games. That is evidence, but not a proof."
    beaten = _seats(evidence, lambda seat: seat.blunders or seat.losing_line)
    if not (failing := _seats(evidence, lambda seat: seat.faults)):
        return f"Every move was legal, but it can be beaten as {beaten}."
    forfeits = f"On some boards it gives no legal move as {failing}, which forfeits the game."
    return f"It can be beaten as {beaten}. {forfeits}" if beaten else forfeits


def _seats(evidence: Evidence, test: Callable[[SeatPlay], object]) -> str:
    return " and as ".join(SEATS[seat.seat] for seat in evidence.seats if test(seat))


def method(evidence: Evidence) -> str:
    """Say whether the figures are exact and, if not, why and what their intervals mean."""
    seen = "".join(f" {sentence(reason)}" for reason in evidence.reasons)
    if not (samples := evidence.samples):
        return f"These figures are exact: every game that it can reach was followed.{seen}"
    text = (
        f"These figures come from a sample of games.{seen} Other games would give slightly "
        "different figures. Brackets hold a 95% interval, the range in which a figure would "
        "probably settle after very many games. Your grade is the number before the brackets."
    )
    if any(sample.independent < sample.n_games for sample in samples):
        text += " Its slow answers were reused from game to game, which makes the intervals wider."
    return text


def workings(result: Graded, scheme: Scheme) -> dict[str, tuple[str, str]]:
    """Give each mark's figure, and the sum that turns it into points."""
    if (figures := result.figures) is None:
        return dict.fromkeys(result.points, ("It played no game.", ""))
    legal = percent(figures.legal.value)
    seats = result.evidence.seats
    over = "In games against random play" if scheme.examines else "In all that it was asked"
    told = {
        "validity": (
            f"{over}, {legal} of its moves are legal"
            f"{_by_seat([seat.legal.shares[0] for seat in seats])}.",
            legal,
        ),
        "soundness": _soundness(figures, result.evidence, scheme),
        "strength": _strength(figures, scheme),
        **contests.workings(figures, result.evidence, scheme),
        "speed": _speed(figures),
    }
    sums = {}
    for name, most in zip(told, scheme.weights.points.values(), strict=True):
        text, factors = told[name]
        sums[name] = (text, f"{most:.3g} × {factors} = {result.points[name].value:.1f}")
    return sums


def _strength(figures: Figures, scheme: Scheme) -> tuple[str, str]:
    score = percent(figures.score.value)
    text = f"It scores {score} against random play, where a win counts 1 and a draw half."
    factor = score
    if has_graph(scheme.game):
        best = percent(figures.best_score)
        text += f" The best player that takes no risk scores {best}."
        factor = f"{score} / {best}"
    if figures.score.value > figures.best_score:
        factor = "100%"
    return text, factor


def _by_seat(shares: list[float]) -> str:
    as_x, as_o = map(percent, shares)
    return "" if as_x == as_o else f" ({as_x} as X, {as_o} as O)"


def _soundness(figures: Figures, evidence: Evidence, scheme: Scheme) -> tuple[str, str]:
    if figures.sound and figures.exact:
        return (
            "It never makes a losing move and never forfeits, whatever its opponent does.",
            "100%",
        )
    if figures.sound:
        share = f"{UNPROVED_SHARE:.0%}"
        return f"No losing move was seen, which earns {share}. The rest needs a proof.", share
    flaws = []
    if evidence.blunders:
        flaws.append("make a losing move" if has_graph(scheme.game) else "be beaten")
    if evidence.faults:
        flaws.append("forfeit")
    clean = percent(figures.clean.value)
    text = (
        f"It can {' and '.join(flaws)}, so it earns at most {UNSOUND_SHARE:.0%}. That is "
        f"multiplied by the {clean} of its games against random play that "
        f"{'have no losing move and no forfeit' if has_graph(scheme.game) else 'it does not lose'}"
        f"{_by_seat([seat.flaws.shares[0] for seat in evidence.seats])}."
    )
    if evidence.blunders and has_graph(scheme.game):
        text += " A losing move counts even if the random player fails to punish it."
    return text, f"{UNSOUND_SHARE:.0%} × {clean}"


def _speed(figures: Figures) -> tuple[str, str]:
    if math.isnan(figures.seconds):
        return "It made no legal move to time.", "0%"
    quick, slow = figures.speed_scale
    quickness = percent(figures.quickness)
    legal = percent(figures.legal.value)
    text = (
        f"It takes {duration(figures.seconds)} of CPU time a move, which earns {quickness} on a "
        f"scale from all at {duration(quick)} to none at {slow:g} s."
    )
    if legal == percent(1):
        return text, quickness
    return f"{text} Only legal moves count, and {legal} are legal.", f"{quickness} × {legal}"

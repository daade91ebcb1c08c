"""Calling a function again and again, until every outcome of its dice has been seen."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from noughts.agents.base import NotExactError
from noughts.agents.foreign.callers import Reply
from noughts.agents.foreign.dice import Draw
from noughts.base import limits

CALLS_AT_ONCE = 64

Replay = tuple[int, Sequence[Draw]]  # a board's row, and the draws that its call must start with


def every_outcome(
    ask: Callable[[list[Replay]], list[Reply]], count: int
) -> Iterator[tuple[int, float, Reply]]:
    """Yield each way that the calls on `count` boards can go: its row, chance and reply.

    A call draws freely after its script. Each free draw's other outcomes become new scripts, so
    every path through the draws is taken exactly once.
    """
    waiting: list[Replay] = [(row, ()) for row in reversed(range(count))]
    calls: Counter[int] = Counter()
    while waiting:
        batch = [waiting.pop() for _ in range(min(CALLS_AT_ONCE, len(waiting)))]
        for (row, script), reply in zip(batch, ask(batch), strict=True):
            draws = list(reply.draws)
            if draws[: len(script)] != list(script):  # it remembered the call before
                raise NotExactError
            chance = _chance(draws)
            others = [
                (row, [*draws[:place], (odds, other)])
                for place, (odds, pick) in enumerate(draws)
                if place >= len(script)
                for other in _outcomes(odds)
                if other != pick
            ]
            calls[row] += len(others)
            if calls[row] >= limits.DICE_OUTCOMES:
                raise NotExactError
            waiting += others
            yield row, chance, reply


def _outcomes(odds: int | list[float]) -> Sequence[int]:
    return range(odds) if isinstance(odds, int) else [at for at, odd in enumerate(odds) if odd > 0]


def _chance(draws: list[Draw]) -> float:
    chance, combinations = 1.0, 1
    for odds, pick in draws:
        chance *= 1 / odds if isinstance(odds, int) else odds[pick]
        combinations *= len(_outcomes(odds))
    if combinations > limits.DICE_COMBINATIONS:
        raise NotExactError
    return chance

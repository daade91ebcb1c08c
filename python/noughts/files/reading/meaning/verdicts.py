"""Choosing among the readings of a table, and refusing or skipping its bad rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from noughts.base import limits
from noughts.base.compiled import Array
from noughts.files.reading.sheet import Fault, Sheet


@dataclass(frozen=True, eq=False)
class Reading:
    """One meaning for a table's symbols, the moves or boards that it gives, and their faults."""

    meaning: str
    option: str
    values: Array
    faults: Sequence[Fault]

    @property
    def bad(self) -> Array:
        """Mask the games or boards that have any fault."""
        return np.asarray(np.logical_or.reduce([fault.mask for fault in self.faults]))

    @property
    def lenient(self) -> "Reading":
        """The same reading without the mild faults, which say little against it."""
        return replace(self, faults=[fault for fault in self.faults if not fault.mild])

    def explain(self, item: int) -> tuple[int, str]:
        """Give the row and cause of a game's or a board's first fault."""
        return next(fault for fault in self.faults if fault.mask[item]).explain(item)


def chosen(sheet: Sheet, readings: Sequence[Reading], *, skip_bad: bool, clue: str = "") -> Reading:
    """Give the one reading that fits the rules, or clearly fits best if rows may be skipped.

    `clue` is a sign that bad rows come from a wrong reading, so that none may be skipped.
    """
    best, *others = sorted(readings, key=lambda one: (one.lenient.bad.sum(), one.bad.sum()))
    bad = best.bad
    wrong, total = int(bad.sum()), len(bad)
    rivals = [one for one in others if not np.array_equal(one.values[~bad], best.values[~bad])]
    # Leaving out a row or two must not be what decides the meaning of all the others.
    close = [one for one in rivals if one.bad.sum() <= min(2 * wrong, total - 1)]
    if close and (skip_bad or not wrong):
        raise sheet.error(
            f"it can be read with {best.meaning} or with {close[0].meaning}, which differ. "
            f"Say which with {best.option} or {close[0].option}."
        )
    if wrong and (clue or not skip_bad or wrong == total or (rivals and 2 * wrong > total)):
        item = int(bad.argmax())
        row, cause = best.explain(item)
        if not clue and not all(one.bad[item] for one in others):
            name = best.option.partition("=")[0]
            cause += f" That is with {best.meaning}; if the file means otherwise, give {name}=."
        if not skip_bad and not clue and 2 * wrong <= total:
            cause += " To leave out bad rows, set skip_bad."
        elif not clue and not best.lenient.bad.any():
            cause += " For the boards of unfinished games, use read_positions."
        raise sheet.error(f"{cause} {clue}".rstrip(), row)
    if best.meaning:
        sheet.note(f"read with {best.meaning}.")
    return best


def note_skipped(sheet: Sheet, reading: Reading, noun: str) -> None:
    """List the games or rows that are left out."""
    items = np.flatnonzero(reading.bad)
    summary = f"skipped {len(items):,} of {len(reading.values):,} {noun}s"
    note_rows(sheet, summary, map(reading.explain, items[: limits.BAD_ROWS_LISTED]), len(items))


def note_rows(sheet: Sheet, summary: str, causes: Iterable[tuple[int, str]], count: int) -> None:
    """Tell the user about some rows, a line each. `count` includes those beyond `causes`."""
    lines = [f"  {sheet.place(row)}: {cause}" for row, cause in causes]
    if count > len(lines):
        lines.append(f"  and {count - len(lines):,} more.")
    if count:
        sheet.note("\n".join([f"{summary}.", *lines]))

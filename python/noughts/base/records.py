"""Results made of several tables, printed well in a terminal and a notebook."""

import dataclasses
import html
from collections.abc import Iterator

import pandas as pd

ROWS_SHOWN = 12


class Record:
    """Base of the frozen dataclasses whose fields are tables."""

    def _tables(self) -> Iterator[tuple[str, pd.DataFrame]]:
        for field in dataclasses.fields(self):  # type: ignore[arg-type]
            table = getattr(self, field.name)
            if isinstance(table, pd.DataFrame):
                cut = f" (first {ROWS_SHOWN} of {len(table):,} rows)" * (len(table) > ROWS_SHOWN)
                yield field.name + cut, table.head(ROWS_SHOWN)

    def __repr__(self) -> str:
        return "\n\n".join(f"{title}\n{as_text(table)}" for title, table in self._tables())

    def _repr_html_(self) -> str:
        return "".join(
            f"<p><b>{html.escape(title)}</b></p>{table.to_html(index=False)}"
            for title, table in self._tables()
        )


def as_text(table: pd.DataFrame) -> str:
    """Lay out a table for a terminal, without the intervals that an exact row does not need."""
    if table.empty:
        return "(none)"
    if "method" in table and (table["method"] == "exact").all():
        sampling = ("_low", "_high", "n_games", "p_value", "level_with")
        table = table[[name for name in table if not str(name).endswith(sampling)]]
    cells = table.map(_cell, na_action="ignore").astype(object).where(table.notna(), "-")
    return cells.to_string(index=False)


def _cell(value: object) -> object:
    if not isinstance(value, float):
        return value
    return f"{value:.1e}" if 0 < abs(value) < 1e-4 else f"{value:.4f}"

"""Results made of several tables, printed well in a terminal and a notebook."""

import dataclasses
import html
import math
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
            f"<p><b>{html.escape(title)}</b></p>{_cells(table).to_html(index=False)}"
            for title, table in self._tables()
        )


def as_text(table: pd.DataFrame) -> str:
    """Lay out a table for a terminal, without the intervals or forfeits that it does not have."""
    if table.empty:
        return "(none)"
    unused = [name for name in table if str(name).endswith("forfeit") and not table[name].any()]
    unused += ["depth"] * bool("depth" in table and table["depth"].isna().all())
    table = table.drop(columns=unused)
    if "method" in table and (table["method"] == "exact").all():
        sampling = ("_low", "_high", "n_games", "p_value", "level_with")
        table = table[[name for name in table if not str(name).endswith(sampling)]]
    return _cells(table).to_string(index=False)


def _cells(table: pd.DataFrame) -> pd.DataFrame:
    return table.map(_cell, na_action="ignore").astype(object).where(table.notna(), "-")


def _cell(value: object) -> object:
    if not isinstance(value, float):
        return value
    if 0 < abs(value) < 1e-4:
        return f"{value:.1e}"
    # A rate just short of 1 gets the digits that show it. The last few are only rounding.
    short = 1 - abs(value)
    return f"{value:.{max(4, 1 - math.floor(math.log10(short))) if 1e-13 < short < 5e-5 else 4}f}"

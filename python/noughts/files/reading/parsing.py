"""Splitting delimited text into cells, in memory that is linear in its size."""

import io

import numpy as np
import pandas as pd

from noughts.base.compiled import Array
from noughts.base.progress import progress

SPACES = " "
CHUNK_CELLS = 1_000_000
BLOCK_BYTES = 1 << 22


def widest(data: bytes, separator: str) -> int:
    """Give a number of cells that no row exceeds."""
    most, carried, in_quotes = 0, [0, 0], 0
    quoted = b'"' in data
    for start in range(0, len(data), BLOCK_BYTES):
        block = np.frombuffer(data[start : start + BLOCK_BYTES], np.uint8)
        splits = block == ord(separator)
        if separator == SPACES:
            splits |= block == ord("\t")
            splits[1:] &= ~splits[:-1]
        ways = [[np.flatnonzero(splits), np.flatnonzero(block == ord("\n"))]]
        if quoted:  # count with quotes obeyed as well as ignored, since one may be stray
            quotes = np.flatnonzero(block == ord('"'))
            ways.append([at[np.searchsorted(quotes, at) % 2 == in_quotes] for at in ways[0]])
            in_quotes = (in_quotes + len(quotes)) % 2
        for way, (cuts, ends) in enumerate(ways):
            counts = np.diff(np.searchsorted(cuts, ends), prepend=-carried[way], append=len(cuts))
            most, carried[way] = max(most, int(counts.max())), int(counts[-1])
    return most + 1


def parse(data: bytes, separator: str, quote: str, width: int) -> pd.DataFrame:
    """Read every row, blank ones too, as `width` cells of text."""
    # The parser takes the table's width from its first row, so it is given a full one.
    ruler = separator.join("." * width).encode() + b"\n"
    chunks = pd.read_csv(
        io.BytesIO(ruler + data),
        sep=r"\s+" if separator == SPACES else separator,
        header=None,
        names=range(width),
        index_col=False,
        dtype=object,
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=_pads_quotes(data[:100_000], separator.encode(), quote.encode()),
        quotechar=quote,
        chunksize=CHUNK_CELLS // width,
        low_memory=False,
    )
    columns = [_Gatherer() for _ in range(width)]
    with chunks, progress("Reading", data.count(b"\n")) as advance:
        for chunk in chunks:
            for column, (_, values) in zip(columns, chunk.items(), strict=True):
                column.add(values.to_numpy())
            advance(len(chunk))
    return pd.DataFrame(dict(enumerate(column.joined() for column in columns)), copy=False).iloc[1:]


def _pads_quotes(start: bytes, separator: bytes, quote: bytes) -> bool:
    """Tell a file written as `a, "b"`. In any other, leading spaces may be a board's cells."""
    return separator + b" " + quote in start and separator + quote not in start


class _Gatherer:
    """Collects a column's chunks, as small codes unless its texts hardly repeat."""

    def __init__(self) -> None:
        self.codes: list[Array] = []
        self.words: list[Array] = []
        self.repetitive = True

    def add(self, values: Array) -> None:
        if not self.words:
            self.repetitive = len(pd.unique(values[:2000])) < 200
        if self.repetitive:
            codes, values = pd.factorize(values)
            self.codes.append(codes.astype(np.min_scalar_type(len(values))))
        self.words.append(values)

    def joined(self) -> pd.Series:
        every = np.concatenate(self.words)
        if not self.repetitive:
            return pd.Series(every, dtype=object, copy=False)
        places, words = pd.factorize(every)
        tables = np.split(
            places.astype(np.int32), np.cumsum([len(part) for part in self.words[:-1]])
        )
        codes = np.concatenate(
            [table[part] for table, part in zip(tables, self.codes, strict=True)]
        )
        return pd.Series(pd.Categorical.from_codes(codes, pd.Index(words, dtype=object)))

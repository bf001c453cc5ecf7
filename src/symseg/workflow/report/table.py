"""A table as it is printed, whether on a page or in LaTeX."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

_ROWS_ON_A_PAGE = 36
_NUMBER = re.compile(r"-?[\d.]+(\u2013-?[\d.]+)?", re.ASCII)


class Best(str):
    """A cell that is printed in bold."""


class Heading(NamedTuple):
    """Of a column."""

    name: str
    span: str = ""  # a heading above, which it shares with its neighbours


class Block(NamedTuple):
    rows: Sequence[Sequence[str]]
    heading: str = ""


class PrintedTable(NamedTuple):
    columns: Sequence[Heading]
    blocks: Sequence[Block]
    note: str = ""  # the corpus, the split and whatever else all rows share
    subtitle: str = ""

    @property
    def rows(self) -> list[Sequence[str]]:
        return [row for block in self.blocks for row in block.rows]

    @property
    def is_long(self) -> bool:
        return len(self.rows) > _ROWS_ON_A_PAGE

    @property
    def is_number(self) -> list[bool]:
        """For each column. The first one names its row, even with a number."""
        cells = zip(*self.rows, strict=True) if self.rows else [()] * len(self.columns)
        return [
            index > 0 and all(map(_NUMBER.fullmatch, filter(None, column)))
            for index, column in enumerate(cells)
        ]

    def spans(self) -> Iterator[tuple[str, int]]:
        """The upper headings, each with its number of columns; none if no column has one."""
        if any(column.span for column in self.columns):
            for span, columns in groupby(column.span for column in self.columns):
                yield span, len(list(columns))

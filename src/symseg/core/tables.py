"""Result tables as CSV."""

import csv
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

Row = Mapping[str, Any]
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def csv_cell(value: Any, decimals: int = 2) -> Any:
    """A value as it goes into a CSV file, where a spreadsheet must not run text as a formula."""
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.{decimals}f}"
    if isinstance(value, str) and value.startswith(_FORMULA_STARTS):
        return "'" + value
    return value


def cell_text(cell: str) -> str:
    """The text that `csv_cell` was given."""
    return cell[1:] if cell[:1] == "'" and cell[1:].startswith(_FORMULA_STARTS) else cell


def write_table(
    path: str | Path, rows: Iterable[Row], columns: Sequence[str] = (), decimals: int = 2
) -> None:
    """Write the rows. Given `columns` they are streamed; otherwise their keys are the columns."""
    if not columns:
        rows = list(rows)
        columns = list(dict.fromkeys(name for row in rows for name in row))
    with open(path, "w", newline="", encoding="utf-8", errors="backslashreplace") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows([csv_cell(row.get(name), decimals) for name in columns] for row in rows)


def read_rows(path: str | Path) -> Iterator[dict[str, str]]:
    """The rows that `write_table` was given, with every value as text."""
    with open(path, newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            yield {name: cell_text(cell) for name, cell in row.items()}

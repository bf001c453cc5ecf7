"""Result tables as CSV."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

Row = Mapping[str, Any]
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_ROWS_IN_MEMORY = 2048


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
    import pandas as pd  # late, since the commands need only `csv_cell`

    if not columns:
        rows = list(rows)
        columns = list(dict.fromkeys(name for row in rows for name in row))
    cells = ({name: csv_cell(value, decimals) for name, value in row.items()} for row in rows)
    with open(path, "w", newline="", encoding="utf-8", errors="backslashreplace") as file:
        pd.DataFrame(columns=columns).to_csv(file, index=False, lineterminator="\n")
        while chunk := list(islice(cells, _ROWS_IN_MEMORY)):
            # As objects, or a gap would turn a column of integers into floats.
            table = pd.DataFrame(chunk, columns=columns, dtype=object)
            table.to_csv(file, header=False, index=False, lineterminator="\n")

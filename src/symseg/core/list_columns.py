"""Arrow columns that hold an array of numbers in each row."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def list_column(rows: Sequence[NDArray[Any]], kind: pa.DataType) -> pa.Array:
    """One copy of all the numbers, during which other threads can run."""
    offsets = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return pa.ListArray.from_arrays(offsets, pa.array(np.concatenate(rows), kind.value_type))


def row_arrays(column: pa.ChunkedArray) -> list[Any]:
    """A read-only view of each row, or None. Arrow's own `to_numpy` would import pandas."""
    rows: list[Any] = []
    for chunk in column.chunks:
        values, spans = np.from_dlpack(chunk.values), pairwise(chunk.offsets.to_pylist())
        rows += [
            values[start:end] if start < end or chunk[index].is_valid else None
            for index, (start, end) in enumerate(spans)
        ]
    return rows

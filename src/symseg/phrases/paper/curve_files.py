"""Loss curves as Parquet, one row for each song."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from symseg.core.list_columns import row_arrays
from symseg.piece import Floats, Ints


class Curve(NamedTuple):
    loss: Floats  # one value for each frame
    note_frames: Ints


def write_curves(path: str | Path, curves: Mapping[str, Curve]) -> None:
    rows = [{"id": song_id} | curve._asdict() for song_id, curve in curves.items()]
    pq.write_table(pa.Table.from_pylist(rows), path)


def read_curves(path: str | Path) -> dict[str, Curve]:
    table = pq.ParquetFile(path).read()
    columns = [table["id"].to_pylist(), *(row_arrays(table[name]) for name in Curve._fields)]
    return {song_id: Curve(*fields) for song_id, *fields in zip(*columns, strict=True)}

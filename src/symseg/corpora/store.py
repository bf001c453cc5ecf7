"""Corpora as Parquet: one row for each piece, with its reference beside it."""

from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, repeat
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from symseg.core.errors import SymsegError
from symseg.core.list_columns import list_column, row_arrays
from symseg.corpora.entry import Entry
from symseg.formats.signs import Passage, Sign
from symseg.piece import Key, Meter, Piece, ProgramChange, Tempo, Track
from symseg.prepare.view import Turn
from symseg.segmentation import Segmentation

FORMAT_VERSION = b"2"
# Older files lack some columns, whose fields then keep their defaults.
_READABLE_VERSIONS = (b"1", FORMAT_VERSION)
_VERSION_KEY = b"symseg_corpus_version"
_ROWS_IN_MEMORY, _NOTES_IN_MEMORY = 128, 250_000


def _records(**fields: pa.DataType) -> pa.DataType:
    return pa.list_(pa.struct(fields))


_FLOAT_ARRAYS = ("onset", "duration", "bar_starts")
_INT_ARRAYS = ("pitch", "velocity", "track")
_ARRAYS = _FLOAT_ARRAYS + _INT_ARRAYS
_RECORDS = {"meters": Meter, "tempos": Tempo, "tracks": Track}
_PIECE_SCALARS = ("title", "end", "ticks_per_quarter")
_ENTRY_FIELDS = ("id", "reference", "split", "group", "level", "played", "melody_track", "style")
_SCHEMA = pa.schema(
    {
        **dict.fromkeys(("id", "split", "group", "level", "title", "style"), pa.string()),
        **dict.fromkeys((*_FLOAT_ARRAYS, "reference"), pa.list_(pa.float64())),
        **dict.fromkeys(_INT_ARRAYS, pa.list_(pa.int64())),
        "bar_numbers": pa.list_(pa.int64()),
        "reference_labels": pa.list_(pa.string()),
        "reference_spans": pa.list_(pa.list_(pa.float64())),
        "other_levels": _records(
            level=pa.string(), quarters=pa.list_(pa.float64()), labels=pa.list_(pa.string())
        ),
        "played": pa.bool_(),
        "signs": _records(
            quarter=pa.float64(), kind=pa.string(), numbers=pa.list_(pa.int64()), times=pa.int64()
        ),
        "playing_order": _records(start=pa.float64(), end=pa.float64()),
        "melody_track": pa.int64(),
        "melody_turns": _records(track=pa.int64(), first=pa.int64(), last=pa.int64()),
        "end": pa.float64(),
        "ticks_per_quarter": pa.int64(),
        "key": pa.struct({"tonic": pa.int64(), "minor": pa.bool_()}),
        "meters": _records(quarter=pa.float64(), numerator=pa.int64(), denominator=pa.int64()),
        "tempos": _records(quarter=pa.float64(), quarters_per_minute=pa.float64()),
        "tracks": _records(
            name=pa.string(),
            program=pa.int64(),
            is_drum=pa.bool_(),
            programs=_records(quarter=pa.float64(), program=pa.int64()),
        ),
    },
    metadata={_VERSION_KEY: FORMAT_VERSION},
)


class Shard(NamedTuple):
    """One of `total` runs of neighbouring entries, so that jobs can share a corpus."""

    path: str | Path
    number: int = 0
    total: int = 1


def _row(entry: Entry) -> dict[str, Any]:
    spans = None if entry.reference_spans is None else entry.reference_spans.tolist()
    levels = [{"level": level} | vars(other) for level, other in entry.other_levels.items()]
    return vars(entry) | vars(entry.piece) | {"reference_spans": spans, "other_levels": levels}


def _table(entries: list[Entry]) -> pa.Table:
    rows = list(map(_row, entries))
    columns = [
        (list_column if field.name in _ARRAYS else pa.array)(
            [row[field.name] for row in rows], field.type
        )
        for field in _SCHEMA
    ]
    return pa.Table.from_arrays(columns, schema=_SCHEMA)


@contextmanager
def corpus_writer(path: str | Path) -> Iterator[Callable[[Entry], None]]:
    """Gives a function that adds one entry.

    Packing the notes takes about as long as reading them, so a thread does it meanwhile.
    """
    waiting: list[Entry] = []
    notes = 0
    written: Future[None] | None = None

    def flush() -> None:
        nonlocal notes, written
        if written:
            written.result()
        entries = waiting.copy()
        written = packer.submit(lambda: writer.write_table(_table(entries))) if entries else None
        waiting.clear()
        notes = 0

    def add(entry: Entry) -> None:
        nonlocal notes
        waiting.append(entry)
        notes += len(entry.piece)
        if len(waiting) == _ROWS_IN_MEMORY or notes > _NOTES_IN_MEMORY:
            flush()

    with (
        pq.ParquetWriter(path, _SCHEMA, compression="zstd", write_statistics=False) as writer,
        ThreadPoolExecutor(1) as packer,
    ):
        yield add
        flush()
        if written:
            written.result()


def write_corpus(path: str | Path, entries: Iterable[Entry]) -> None:
    with corpus_writer(path) as add:
        for entry in entries:
            add(entry)


def read_corpus(source: str | Path | Shard, splits: Collection[str] = ("all",)) -> Iterator[Entry]:
    """Stream the entries, so that memory doesn't grow with the corpus."""
    shard = source if isinstance(source, Shard) else Shard(source)
    # No name holds a row group, so each is freed before the next is read.
    yield from chain.from_iterable(map(_entries, _row_groups(shard), repeat(splits)))
    pa.default_memory_pool().release_unused()  # Arrow would keep over 100 MB during what follows


def _entries(table: pa.Table, splits: Collection[str]) -> Iterator[Entry]:
    if "all" not in splits:
        table = _in_splits(table, splits)
    arrays = [*_ARRAYS, "reference"]
    columns = {name: row_arrays(table[name]) for name in arrays}
    for index, row in enumerate(table.drop_columns(arrays).to_pylist()):
        yield _entry(row | {name: column[index] for name, column in columns.items()})


def _in_splits(table: pa.Table, splits: Collection[str]) -> pa.Table:
    """As slices, which copy no notes."""
    rows = [row for row, split in enumerate(table["split"].to_pylist()) if split in splits]
    return pa.concat_tables([table.slice(0, 0), *(table.slice(row, 1) for row in rows)])


def _row_groups(shard: Shard) -> Iterator[pa.Table]:
    with pq.ParquetFile(shard.path, pre_buffer=False) as file:
        if (file.schema_arrow.metadata or {}).get(_VERSION_KEY) not in _READABLE_VERSIONS:
            raise SymsegError(f"{shard.path}: not a corpus, or one from a later symseg")
        first, end = (file.metadata.num_rows * (shard.number + i) // shard.total for i in (0, 1))
        for group in range(file.num_row_groups):
            size = file.metadata.row_group(group).num_rows
            if max(first, 0) < min(end, size):
                yield file.read_row_group(group, use_threads=False)[max(first, 0) : end]
            first, end = first - size, end - size


def _entry(row: dict[str, Any]) -> Entry:
    for track in row["tracks"]:  # the programs are optional
        track["programs"] = tuple(ProgramChange(**item) for item in track.get("programs", ()))
    fields: dict[str, Any] = {name: np.array(row[name]) for name in _ARRAYS}
    fields |= {name: tuple(kind(**item) for item in row[name]) for name, kind in _RECORDS.items()}
    fields |= {name: row[name] for name in _PIECE_SCALARS}
    fields["bar_numbers"] = np.array(row.get("bar_numbers", ()), np.int64)
    piece = Piece(**fields, key=row["key"] and Key(**row["key"]))
    return Entry(
        piece=piece,
        reference_labels=_labels(row["reference_labels"]),
        reference_spans=np.array(spans) if (spans := row.get("reference_spans")) else None,
        other_levels={
            other["level"]: Segmentation(
                np.array(other["quarters"]), None, _labels(other["labels"])
            )
            for other in row.get("other_levels", ())
        },
        signs=tuple(
            Sign(**sign | {"numbers": tuple(sign["numbers"])}) for sign in row.get("signs", ())
        ),
        playing_order=tuple(Passage(**passage) for passage in row.get("playing_order", ())),
        melody_turns=tuple(Turn(**turn) for turn in row.get("melody_turns", ())),
        **{name: row[name] for name in _ENTRY_FIELDS if name in row},
    )


def _labels(stored: list[str] | None) -> tuple[str, ...] | None:
    return None if stored is None else tuple(stored)

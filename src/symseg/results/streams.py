"""Many pieces' results in one table. Each writer takes them as they come.

A piece's rows are made apart from the table, so that a worker can send them in place of its result.
"""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import IO, Any, NamedTuple

from symseg.core.markup import printable
from symseg.core.tables import csv_cell
from symseg.prepare.boundaries import as_record
from symseg.results.outline import SEGMENTS, Layered, Outline, Segment
from symseg.results.shapes import Columns, TableShape, as_text
from symseg.results.style import beat_text, clock, summary

_as_json = json.JSONEncoder(check_circular=False).encode


class TableWriter(NamedTuple):
    rows_of: Callable[[Any], Any]  # for one piece
    write_rows: Callable[[Iterable[Any], IO[bytes]], None]

    def __call__(self, results: Iterable[Any], file: IO[bytes]) -> None:
        self.write_rows(map(self.rows_of, results), file)


def jsonl_table(record_of: Callable[[Any], dict[str, Any]]) -> TableWriter:
    return TableWriter(lambda result: _as_json(record_of(result)).encode() + b"\n", _write_blocks)


def text_table(lines_of: Callable[[Any], list[str]]) -> TableWriter:
    write = partial(_write_blocks, between=b"\n")
    return TableWriter(lambda result: "\n".join([*lines_of(result), ""]).encode(), write)


def csv_table(shape: TableShape) -> TableWriter:
    def rows_of(result: Any) -> bytes:
        columns = shape.columns_of(result)
        cells = (
            map(csv_cell, columns[name]) if kind == "string" else columns[name]
            for name, kind in shape.types.items()
        )
        return _as_csv(zip(*cells, strict=True))

    def write(blocks: Iterable[bytes], file: IO[bytes]) -> None:
        file.write(_as_csv([shape.types]))
        file.writelines(blocks)

    return TableWriter(rows_of, write)


def parquet_table(shape: TableShape) -> TableWriter:
    def write(pieces: Iterable[Columns], file: IO[bytes]) -> None:
        with parquet_writer(file, shape._replace(columns_of=dict)) as add:
            for columns in pieces:
                add(columns)

    return TableWriter(shape.columns_of, write)


def _write_blocks(blocks: Iterable[bytes], file: IO[bytes], between: bytes = b"") -> None:
    for count, block in enumerate(blocks):
        file.write(between + block if count else block)


def _as_csv(rows: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def _record(outline: Outline) -> dict[str, Any]:
    first = outline.segments[0].start
    always = "confidence" if outline.task == "phrases" else "name" if first.label else ""
    boundaries = [as_record(boundary, always) for boundary in outline.boundaries]
    record: dict[str, Any] = {"source": outline.source, "boundaries": boundaries}
    if outline.melody:
        record["melody"] = outline.melody
    if first.label:
        record["first_label"] = first.label
    if always == "name" or first.name:
        record["first_name"] = first.name
    if first.name_confidence is not None:
        record["first_name_confidence"] = first.name_confidence
    if outline.form:
        record["form"] = outline.form
    record["grid"] = outline.grid
    if outline.task == "phrases":
        record["style"] = outline.style
        record["phrases"] = list(map(_phrase_record, outline.segments))
    return record


def _phrase_record(phrase: Segment) -> dict[str, Any]:
    start = phrase.start
    return {
        "note": start.note,
        "quarter": start.quarter,
        "seconds": start.seconds,
        "last_note": phrase.last_note,
        "last_note_end_quarter": phrase.last_note_end_quarter,
        "last_note_end_seconds": phrase.last_note_end_seconds,
        "words": as_text(phrase.words),
    }


@contextmanager
def parquet_writer(file: IO[bytes] | str, shape: TableShape) -> Iterator[Callable[[Any], None]]:
    """Gives a function that adds one piece's rows."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = shape.schema()
    waiting: Columns = {name: [] for name in shape.types}

    def flush() -> None:
        if waiting["source"]:
            writer.write_table(pa.Table.from_pydict(waiting, schema))
        for column in waiting.values():
            column.clear()

    def add(result: Any) -> None:
        for name, cells in shape.columns_of(result).items():
            waiting[name] += cells
        if len(waiting["source"]) >= shape.rows_in_memory:
            flush()

    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        yield add
        flush()


def _text(outline: Outline) -> list[str]:
    return [text_heading(outline), printable(summary(outline)), *text_rows(outline.segments)]


def text_heading(piece: Outline | Layered) -> str:
    return printable(piece.source + (f" ({piece.title})" if piece.title else ""))


def text_rows(segments: Sequence[Segment]) -> list[str]:
    width = max(16, *(len(segment.name) for segment in segments))
    has_ends = any(segment.last_note is not None for segment in segments)
    header = f"{'bar':>5}{'note':>7}{'quarter':>10}{'time':>9}{'confidence':>12}"
    header += f"{'measure':>9}{'beat':>7}" + f"{'last note':>11}{'end':>9}" * has_ends
    texts = ["name"] * any(segment.start.name for segment in segments)
    texts += ["words"] * any(segment.words for segment in segments)
    header += f"  {', '.join(texts)}" * bool(texts)
    return [f"  {'':<{width}}{header}", *(_text_row(own, width, has_ends) for own in segments)]


def _text_row(segment: Segment, width: int, has_ends: bool) -> str:
    start, end = segment.start, segment.last_note_end_seconds
    confidence = "" if start.confidence is None else f"{start.confidence:.2f}"
    return (
        f"  {printable(segment.name):<{width}}{start.bar:>5}{start.note:>7}{start.quarter:>10.2f}"
        + f"{clock(start.seconds):>9}{confidence:>12}{start.measure:>9}{beat_text(start):>7}"
        + (" " * 20 * has_ends if end is None else f"{segment.last_note:>11}{clock(end):>9}")
        + (f"  {printable(start.name)}" if start.name else "")
        + ("" if start.name_confidence is None else f" ({start.name_confidence:.2f})")
        + (f"  {printable(segment.words)}" if segment.words else "")
    ).rstrip()


write_text = text_table(_text)
write_jsonl = jsonl_table(_record)
write_csv = csv_table(SEGMENTS)
write_parquet = parquet_table(SEGMENTS)

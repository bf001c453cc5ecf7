"""Many pieces' results in one table. Each writer takes them as they come."""

import codecs
import csv
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

from symseg.core.markup import printable
from symseg.core.tables import csv_cell
from symseg.prepare.boundaries import as_record
from symseg.results.outline import SEGMENTS, Layered, Outline, Segment
from symseg.results.shapes import Columns, TableShape
from symseg.results.style import beat_text, clock, summary

_PHRASE_FIELDS = (
    *("note", "quarter", "seconds", "last_note"),
    *("last_note_end_quarter", "last_note_end_seconds", "words"),
)


def write_jsonl(outlines: Iterable[Outline], file: IO[bytes]) -> None:
    for outline in outlines:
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
            record["phrases"] = [
                {name: row[name] for name in _PHRASE_FIELDS} for row in outline.rows()
            ]
        file.write(json.dumps(record).encode() + b"\n")
        file.flush()


def write_csv(results: Iterable[Any], file: IO[bytes], shape: TableShape = SEGMENTS) -> None:
    writer = csv.writer(codecs.getwriter("utf-8")(file), lineterminator="\n")
    writer.writerow(shape.types)
    for columns in map(shape.columns_of, results):
        cells = (
            map(csv_cell, columns[name]) if kind == "string" else columns[name]
            for name, kind in shape.types.items()
        )
        writer.writerows(zip(*cells, strict=True))


def write_parquet(results: Iterable[Any], file: IO[bytes], shape: TableShape = SEGMENTS) -> None:
    with parquet_writer(file, shape) as add:
        for result in results:
            add(result)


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


def write_text(outlines: Iterable[Outline], file: IO[bytes]) -> None:
    for count, outline in enumerate(outlines):
        lines = [""] * bool(count) + [text_heading(outline), printable(summary(outline))]
        file.write("".join(line + "\n" for line in lines + text_rows(outline.segments)).encode())
        file.flush()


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

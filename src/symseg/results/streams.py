"""Many pieces' results in one table. Each writer takes them as they come."""

import codecs
import csv
import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Any

from symseg.core.markup import printable
from symseg.core.tables import csv_cell
from symseg.prepare.boundaries import as_record
from symseg.results.outline import Outline, Segment
from symseg.results.style import beat_text, clock, summary

PARQUET_VERSION = "2"
_ROWS_IN_MEMORY = 2048
_COLUMNS = {
    **dict.fromkeys(("source", "title", "melody"), "string"),
    "segment": "int32",
    "label": "string",
    "note": "int32",
    "quarter": "double",
    "bar": "int32",
    **dict.fromkeys(("seconds", "confidence", "end_quarter", "end_seconds"), "double"),
    "measure": "int32",
    "beat": "double",
    "grid": "string",
    "name": "string",
    "name_confidence": "double",
    "last_note": "int32",
    **dict.fromkeys(("last_note_end_quarter", "last_note_end_seconds"), "double"),
    **dict.fromkeys(("words", "style"), "string"),
}


def _rows(outlines: Iterable[Outline]) -> Iterator[dict[str, Any]]:
    for outline in outlines:
        texts = {"source": outline.source, "title": outline.title, "melody": outline.melody}
        texts |= {"grid": outline.grid, "style": outline.style}
        shared = {name: printable(text) if text else None for name, text in texts.items()}
        for number, segment in enumerate(outline.segments, 1):
            ends = {"end_quarter": segment.end_quarter, "end_seconds": segment.end_seconds}
            yield shared | {"segment": number} | segment.start._asdict() | ends | _phrase(segment)


def _phrase(segment: Segment) -> dict[str, Any]:
    return {
        "note": segment.start.note,
        "quarter": segment.start.quarter,
        "seconds": segment.start.seconds,
        "last_note": segment.last_note,
        "last_note_end_quarter": segment.last_note_end_quarter,
        "last_note_end_seconds": segment.last_note_end_seconds,
        "words": segment.words and printable(segment.words),
    }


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
            record["phrases"] = list(map(_phrase, outline.segments))
        file.write(json.dumps(record).encode() + b"\n")
        file.flush()


def write_csv(outlines: Iterable[Outline], file: IO[bytes]) -> None:
    writer = csv.DictWriter(codecs.getwriter("utf-8")(file), _COLUMNS, lineterminator="\n")
    writer.writeheader()
    for row in _rows(outlines):
        writer.writerow(
            {name: csv_cell(cell) if isinstance(cell, str) else cell for name, cell in row.items()}
        )


def write_parquet(outlines: Iterable[Outline], file: IO[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    fields = [(name, pa.type_for_alias(kind)) for name, kind in _COLUMNS.items()]
    schema = pa.schema(fields, metadata={"symseg_segments_version": PARQUET_VERSION})
    rows = _rows(outlines)
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        while chunk := list(islice(rows, _ROWS_IN_MEMORY)):
            writer.write_table(pa.Table.from_pylist(chunk, schema))


def write_text(outlines: Iterable[Outline], file: IO[bytes]) -> None:
    for count, outline in enumerate(outlines):
        title = f" ({outline.title})" if outline.title else ""
        lines = [""] * bool(count) + [
            printable(f"{outline.source}{title}"),
            printable(summary(outline)),
        ]
        header = f"{'bar':>5}{'note':>7}{'quarter':>10}{'time':>9}{'confidence':>12}"
        header += f"{'measure':>9}{'beat':>7}"
        header += f"{'last note':>11}{'end':>9}" * (outline.task == "phrases")
        header += "  name" * any(segment.start.name for segment in outline.segments)
        header += "  words" * any(segment.words for segment in outline.segments)
        lines += [f"  {'':<16}{header}", *map(_text_row, outline.segments)]
        file.write("".join(line + "\n" for line in lines).encode())
        file.flush()


def _text_row(segment: Segment) -> str:
    start, end = segment.start, segment.last_note_end_seconds
    confidence = "" if start.confidence is None else f"{start.confidence:.2f}"
    return (
        f"  {segment.name:<16}{start.bar:>5}{start.note:>7}{start.quarter:>10.2f}"
        + f"{clock(start.seconds):>9}{confidence:>12}{start.measure:>9}{beat_text(start):>7}"
        + ("" if end is None else f"{segment.last_note:>11}{clock(end):>9}")
        + (f"  {printable(start.name)}" if start.name else "")
        + ("" if start.name_confidence is None else f" ({start.name_confidence:.2f})")
        + (f"  {printable(segment.words)}" if segment.words else "")
    )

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
from symseg.results.outline import Outline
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
}


def _rows(outlines: Iterable[Outline]) -> Iterator[dict[str, Any]]:
    for outline in outlines:
        texts = {"source": outline.source, "title": outline.title, "melody": outline.melody}
        texts["grid"] = outline.grid
        shared = {name: printable(text) if text else None for name, text in texts.items()}
        for number, (_, start, end_quarter, end_seconds) in enumerate(outline.segments, 1):
            ends = {"end_quarter": end_quarter, "end_seconds": end_seconds}
            yield shared | {"segment": number} | start._asdict() | ends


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
        has_names = any(segment.start.name for segment in outline.segments)
        lines.append(f"  {'':<16}{header}{'measure':>9}{'beat':>7}" + "  name" * has_names)
        for name, start, _, _ in outline.segments:
            confidence = "" if start.confidence is None else f"{start.confidence:.2f}"
            cells = f"{start.bar:>5}{start.note:>7}{start.quarter:>10.2f}{clock(start.seconds):>9}"
            lines.append(
                f"  {name:<16}{cells}{confidence:>12}{start.measure:>9}{beat_text(start):>7}"
                + (f"  {printable(start.name)}" if start.name else "")
                + ("" if start.name_confidence is None else f" ({start.name_confidence:.2f})")
            )
        file.write("".join(line + "\n" for line in lines).encode())
        file.flush()

"""Analyze a corpus in runs of neighbouring pieces, one for each job of the workflow."""

import csv
import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import IO, Any

from symseg.api.analysis import analyzer
from symseg.core.errors import Skipped, SymsegError
from symseg.core.markup import printable
from symseg.core.sources import ARCHIVE_SUFFIXES, Source, StrPath, list_files
from symseg.core.tables import csv_cell
from symseg.core.workers import Failure, map_isolated
from symseg.formats.documents import Document, find_books
from symseg.formats.earlier_copies import EarlierCopies
from symseg.formats.table import FORMATS
from symseg.prepare.music import from_document
from symseg.results.columns import LEVELS, NOTES
from symseg.results.nested import write_jsonl
from symseg.results.streams import parquet_writer


def count_pieces(music: StrPath, listing: StrPath) -> None:
    """Write how many pieces each file holds, so that a shard opens only the files that it needs."""
    copies = EarlierCopies([music])
    counts = {file.relative: sum(1 for _ in _documents(file, copies)) for file in _files(music)}
    if not any(counts.values()):
        raise SymsegError(f"{music}: no music found; expected {', '.join(FORMATS)}")
    Path(listing).write_text(json.dumps(counts), "utf-8")


def shard_documents(music: StrPath, listing: StrPath, shard: int, total: int) -> Iterator[Document]:
    """Each is named by its path within the corpus, so the tables don't say where that lay."""
    counts, copies = json.loads(Path(listing).read_text("utf-8")), EarlierCopies([music])
    first, end = (sum(counts.values()) * (shard + step) // total for step in (0, 1))
    is_folder = Path(music).is_dir()
    for file in _files(music):
        count = counts.get(file.relative, 0)
        if max(first, 0) < min(end, count):
            for document in islice(_documents(file, copies), max(first, 0), end):
                inner = document.source.name.removeprefix(file.name)
                name = inner[1:] if inner and not is_folder else file.relative + inner
                yield replace(document, source=replace(document.source, name=name))
        first, end = first - count, end - count


def _files(music: StrPath) -> Iterator[Source]:
    return list_files(music, (*FORMATS, *ARCHIVE_SUFFIXES))


def _documents(file: Source, copies: EarlierCopies) -> Iterator[Document]:
    if file.fault:
        yield Document(file)
        return
    for book in find_books(file.name):
        if not copies.is_copy(book.source.name, book.source.data):
            yield from book


def analyze_shard(
    documents: Iterator[Document], outputs: Mapping[str, str], settings: Mapping[str, Any]
) -> None:
    """`outputs` has the paths for `nested`, `segments`, `notes` and `skipped`."""
    find = analyzer(granularity=settings["granularity"], unfold=settings["unfold"])
    answers = map_isolated(lambda own: find(from_document(own)), documents, 1, settings["timeout"])
    with (
        open(outputs["nested"], "wb") as nested,
        open(outputs["skipped"], "w", newline="", encoding="utf-8") as listing,
        parquet_writer(outputs["segments"], LEVELS) as add_segments,
        parquet_writer(outputs["notes"], NOTES) as add_notes,
    ):
        skipped = csv.writer(listing, lineterminator="\n")
        for document, answer in answers:
            if isinstance(answer, Failure):
                skipped.writerow(csv_cell(printable(t)) for t in (document.name, answer.reason))
                continue
            write_jsonl([answer], nested)
            add_segments(answer)
            if settings["notes"]:
                add_notes(answer)


def join_shards(shards: Sequence[str], path: str) -> None:
    """One table from those of the shards, with little of it in memory at a time."""
    with open(path, "wb") as file:
        if path.endswith(".parquet"):
            _join_parquet(shards, file)
            return
        if path.endswith(".csv"):
            file.write(",".join(Skipped._fields).encode() + b"\n")
        for shard in shards:
            with open(shard, "rb") as part:
                shutil.copyfileobj(part, file)


def _join_parquet(shards: Sequence[str], file: IO[bytes]) -> None:
    import pyarrow.parquet as pq

    with pq.ParquetWriter(file, pq.read_schema(shards[0]), compression="zstd") as writer:
        for shard in shards:
            with pq.ParquetFile(shard, pre_buffer=False) as part:
                for group in range(part.num_row_groups):
                    writer.write_table(part.read_row_group(group, use_threads=False))

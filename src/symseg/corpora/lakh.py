"""Stream MIDI files into corpus shards, and account for each file that is left out."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import numpy as np

from symseg.core.sources import Source, find_sources
from symseg.core.workers import Failure, map_isolated
from symseg.corpora.archives import Archive
from symseg.corpora.entry import Entry
from symseg.formats.midi.reader import read_midi
from symseg.piece import EPSILON, Piece

CLEAN_MIDI = Archive(
    "clean_midi.tar.gz",
    "http://hog.ee.columbia.edu/craffel/lmd/clean_midi.tar.gz",
    "de1bb64cbc0cf35545a05b5c3e786aa6890cfa144edffc4b827ff41bf8c33dc5",
)
# The number of paths in each whole archive.
EXPECTED_FILES: dict[str, int | str] = {"lmd_matched": 116_189, "clean_midi": "over 17000"}
OUTCOMES = ("kept", "duplicate", "meter", "too short", "unreadable")
MIN_QUARTERS = 10


class Annotation(NamedTuple):
    split: str
    group: str
    markers: list[tuple[float, str]]  # each section's start in quarter notes, and its name


class Verdict(NamedTuple):
    file: str
    outcome: str
    detail: str = ""
    entry: Entry | None = None


def midi_sources(location: str | Path, wanted: Collection[str] | None = None) -> Iterator[Source]:
    """The files of a folder or archive, named from there. `wanted` picks them by their stems."""
    prefix = "" if Path(location).is_dir() else f"{Path(location).name}/"
    for source in find_sources([location]):
        name = source.relative.removeprefix(prefix).encode(errors="backslashreplace").decode()
        if wanted is None or source.fault or PurePosixPath(name).stem in wanted:
            yield replace(source, relative=name)


def judge_files(
    sources: Iterable[Source],
    meters: Collection[str] | None,
    timeout: float,
    annotations: Mapping[str, Annotation] | None = None,
) -> Iterator[Verdict]:
    """A verdict for every file, in order. `meters=None` accepts any meter."""

    def judge(item: Source | Verdict) -> Verdict:
        if isinstance(item, Verdict):
            return item
        piece = read_midi(item.data)
        if rejection := _rejection(piece, meters):
            return Verdict(item.relative, *rejection)
        entry = Entry(item.relative, piece)
        if annotations:
            entry = _annotated(entry, annotations[PurePosixPath(item.relative).stem])
        return Verdict(item.relative, "kept", entry=entry)

    for item, result in map_isolated(judge, _distinct(sources), timeout=timeout):
        if isinstance(result, Failure):
            name = item.file if isinstance(item, Verdict) else item.relative
            yield Verdict(name, "unreadable", result.reason)
        else:
            yield result


def _distinct(sources: Iterable[Source]) -> Iterator[Source | Verdict]:
    """The sources that need reading, and a verdict in place of each of the others."""
    first_with: dict[bytes, str] = {}
    for source in sources:
        digest = hashlib.md5(source.data, usedforsecurity=False).digest()
        if source.fault:
            yield Verdict(source.relative, "unreadable", source.fault)
        elif digest in first_with:
            yield Verdict(source.relative, "duplicate", f"same as {first_with[digest]}")
        else:
            first_with[digest] = source.relative
            yield source


def _rejection(piece: Piece, meters: Collection[str] | None) -> tuple[str, str] | None:
    """Algorithm 1 of the thesis. A file without a time signature is in 4/4."""
    found = {f"{meter.numerator}/{meter.denominator}" for meter in piece.meters} or {"4/4"}
    if meters is not None and (others := found.difference(meters)):
        return "meter", f"in {', '.join(sorted(others))}"
    if piece.end < MIN_QUARTERS:
        return "too short", f"{piece.end:g} quarter notes"
    return None


def _annotated(entry: Entry, annotation: Annotation) -> Entry:
    """A marker at or before the first note names the first section, and is no boundary."""
    name_at = {round(quarter, 4): name for quarter, name in sorted(annotation.markers)}
    start = entry.piece.onset[0] + EPSILON
    opening = [name for quarter, name in name_at.items() if quarter <= start]
    inner = {q: name for q, name in name_at.items() if start < q < entry.piece.end}
    return replace(
        entry,
        reference=np.array(list(inner), np.float64),
        reference_labels=(opening[-1] if opening else "", *inner.values()),
        split=annotation.split,
        group=annotation.group,
    )


class Census(NamedTuple):
    """How much of a corpus was there. Every table of results repeats it."""

    corpus: str
    files_present: int
    files_expected: int | str | None
    outcomes: dict[str, int]

    @classmethod
    def of(cls, corpus: str, outcomes: Counter[str], expected: int | str | None) -> "Census":
        return cls(corpus, outcomes.total(), expected, {name: outcomes[name] for name in OUTCOMES})

    @classmethod
    def read(cls, path: str | Path) -> "Census":
        return cls(**json.loads(Path(path).read_bytes()))

    def write(self, path: str | Path) -> None:
        Path(path).write_text(json.dumps(self._asdict()))

    def stamp(self, rows: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
        counts = {"files_present": self.files_present, "files_expected": self.files_expected}
        return [{"corpus": self.corpus, **row, **counts} for row in rows]

"""MIDI files as a corpus, through the thesis's filter."""

import hashlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from symseg.core.sources import Source, find_sources
from symseg.core.workers import Failure, map_isolated
from symseg.corpora.archives import Archive
from symseg.corpora.corpus import Request
from symseg.corpora.entry import Entry, LeftOut
from symseg.piece import Piece

CLEAN_MIDI_FILES = "over 17000"
FILTER_SETTINGS = {"meters": "sections.meters", "timeout": "sections.timeout"}
CLEAN_MIDI = Archive(
    "clean_midi.tar.gz",
    "http://hog.ee.columbia.edu/craffel/lmd/clean_midi.tar.gz",
    "de1bb64cbc0cf35545a05b5c3e786aa6890cfa144edffc4b827ff41bf8c33dc5",
)
MIN_QUARTERS = 10


def read_filtered(location: str | Path, request: Request) -> Iterator[Entry | LeftOut]:
    meters, timeout = map(request.settings.get, ("meters", "timeout"))
    return judge_files(midi_sources(location), meters, timeout, request.workers)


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
    timeout: float | None,
    workers: int = 1,
) -> Iterator[Entry | LeftOut]:
    """A verdict on every file, in order. `meters=None` accepts any meter."""
    from symseg.formats.midi.reader import read_midi

    def judge(item: Source | LeftOut) -> Entry | LeftOut:
        if isinstance(item, LeftOut):
            return item
        piece = read_midi(item.data)
        if rejection := _rejection(piece, meters):
            return LeftOut(item.relative, *rejection)
        return Entry(item.relative, piece, played=True)

    for item, answer in map_isolated(judge, _distinct(sources), workers, timeout):
        name = item.id if isinstance(item, LeftOut) else item.relative
        yield LeftOut(name, "unreadable", answer.reason) if isinstance(answer, Failure) else answer


def _distinct(sources: Iterable[Source]) -> Iterator[Source | LeftOut]:
    """The sources that need reading, and a verdict in place of each of the others."""
    first_with: dict[bytes, str] = {}
    for source in sources:
        digest = hashlib.md5(source.data, usedforsecurity=False).digest()
        if source.fault:
            yield LeftOut(source.relative, "unreadable", source.fault)
        elif digest in first_with:
            yield LeftOut(source.relative, "duplicate", f"same as {first_with[digest]}")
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

"""Labelled pieces as the networks train on them."""

import os
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.corpora.entry import Entry
from symseg.piece import Floats
from symseg.sections.bars.cues import describe
from symseg.sections.bars.grid import Grid, bar_grid
from symseg.sections.bars.sectioning import Targets, line_targets, section_lengths
from symseg.sections.bars.similarity import bar_vectors, similarities

# A small group gets up to this many versions of each piece, until it has that many examples.
_MOST_VERSIONS = 8
_EXAMPLES_PER_GROUP = 2000


class Example(NamedTuple):
    """One stretch of bars."""

    cues: NDArray[np.float16]
    repeats: NDArray[np.float16]
    lengths: NDArray[np.int8]
    targets: Targets


class StoredExample:
    """An example in a scratch file, so that memory doesn't grow with the corpus."""

    def __init__(self, example: Example, scratch: IO[bytes]) -> None:
        self.bars = len(example.cues)
        self.has_boundary = bool(example.targets.is_boundary[1:].any())
        self._scratch = scratch
        self._offset = scratch.seek(0, os.SEEK_END)
        for array in (example.cues, example.repeats, example.lengths, *example.targets):
            np.save(scratch, array)

    def load(self) -> Example:
        self._scratch.seek(self._offset)
        cues, repeats, lengths, is_boundary, trust = (np.load(self._scratch) for _ in range(5))
        return Example(cues, repeats, lengths, Targets(is_boundary, trust))


class Lesson(NamedTuple):
    id: str
    group: str
    versions: list[StoredExample]  # the whole arrangement, then others with tracks left out


@contextmanager
def prepare_lessons(
    entries: Iterable[Entry], group_sizes: Mapping[str, int] | None = None
) -> Iterator[list[Lesson]]:
    """A lesson for each stretch of each labelled piece, in an order that only the ids decide.

    Pieces of the test split are left out. Given `group_sizes`, the entries are streamed.
    """
    if group_sizes is None:
        entries = list(entries)
        group_sizes = count_groups(entries)
    lessons = []
    with tempfile.TemporaryFile() as scratch:
        for entry in entries:
            if entry.split == "test":
                continue
            for examples in _versions(entry, _EXAMPLES_PER_GROUP // group_sizes[entry.group]):
                stored = [StoredExample(example, scratch) for example in examples]
                lessons.append(Lesson(entry.id, entry.group, stored))
        yield sorted(lessons, key=lambda lesson: lesson.id)


def count_groups(entries: Iterable[Entry]) -> Counter[str]:
    """How many pieces each group has to train on."""
    return Counter(entry.group for entry in entries if entry.split != "test")


def _versions(entry: Entry, wanted: int) -> Iterator[list[Example]]:
    if entry.reference is None or not len(entry.piece):
        return
    generator = np.random.default_rng(zlib.crc32(entry.id.encode(errors="replace")))
    for grid, _ in bar_grid(entry.piece).windows():
        thinned = [_thinned(grid, generator) for _ in range(min(wanted, _MOST_VERSIONS) - 1)]
        yield [_example(version, entry.reference) for version in (grid, *thinned)]


def _thinned(grid: Grid, generator: np.random.Generator) -> Grid:
    """Without some tracks, unless that takes most of the notes."""
    is_kept = generator.random(grid.track.max(initial=0) + 1) > generator.uniform(0.1, 0.4)
    notes = is_kept[grid.track]
    return grid.with_notes(notes) if notes.sum() > 0.3 * len(notes) else grid


def _example(grid: Grid, reference: Floats) -> Example:
    cues = describe(grid, similarities(bar_vectors(grid)))
    return Example(
        cues.values.astype(np.float16, order="C"),
        cues.repeats.astype(np.float16),
        section_lengths(grid).astype(np.int8),
        line_targets(grid, reference),
    )

"""Labelled pieces as the networks train on them."""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.core.spool import Spool
from symseg.corpora.entry import Entry
from symseg.sections.bars.cues import BarCues, describe
from symseg.sections.bars.grid import Grid, bar_grid
from symseg.sections.bars.naming import Vocabulary
from symseg.sections.bars.sectioning import LONGEST_COARSE, section_lengths
from symseg.sections.bars.similarity import bar_vectors, similarities
from symseg.sections.bars.targets import (
    FINE,
    Annotation,
    Annotator,
    Targets,
    bar_targets,
    own_annotation,
)
from symseg.sections.bars.variation import varied

# A small group gets up to this many versions of each piece, until it has that many examples.
_MOST_VERSIONS = 8
_EXAMPLES_PER_GROUP = 2000


class Example(NamedTuple):
    """One stretch of bars."""

    cues: BarCues  # in half precision
    lengths: NDArray[np.int8]
    targets: Targets


class StoredExample:
    """An example in a scratch file, so that memory doesn't grow with the corpus."""

    def __init__(self, example: Example, spool: Spool[Example]) -> None:
        self.bars = len(example.lengths)
        self.has_boundary = bool(example.targets.is_line[1:, : FINE + 1].any())
        self.successions = example.targets.successions()
        self._spool, self._place = spool, len(spool)
        spool.append(example)

    def load(self) -> Example:
        return self._spool[self._place]


class Lesson(NamedTuple):
    id: str
    group: str
    versions: list[list[StoredExample]]  # the piece, then its variations, each in its stretches


def prepare_lessons(
    entries: Iterable[Entry],
    versions: Mapping[str, float],
    annotate: Annotator = own_annotation,
    names: Vocabulary | None = None,
) -> list[Lesson]:
    """A lesson for each labelled piece, in an order that only the ids decide.

    Pieces of the test split are left out. `versions` says how many each group's pieces get.
    """
    lessons = []
    spool: Spool[Example] = Spool()
    for entry in entries:
        if entry.split == "test" or not len(entry.piece):
            continue
        known = annotate(entry)
        if known.coarse is None and not any(known.names):
            continue
        stored = [
            [StoredExample(example, spool) for example in version]
            for version in _versions(entry, known, versions[entry.group], names or Vocabulary())
        ]
        lessons.append(Lesson(entry.id, entry.group, stored))
    return sorted(lessons, key=lambda lesson: lesson.id)


def count_groups(entries: Iterable[Entry]) -> Counter[str]:
    """How many pieces each group has to train on."""
    return Counter(entry.group for entry in entries if entry.split != "test")


def versions_for(sizes: Mapping[str, int]) -> dict[str, int]:
    return {
        group: min(max(_EXAMPLES_PER_GROUP // size, 1), _MOST_VERSIONS)
        for group, size in sizes.items()
    }


def _versions(
    entry: Entry, known: Annotation, count: float, names: Vocabulary
) -> Iterator[list[Example]]:
    random = np.random.default_rng(zlib.crc32(entry.id.encode(errors="replace")))
    for version in range(int(count + random.random())):
        piece, own = varied(entry.piece, known, random) if version else (entry.piece, known)
        yield [_example(grid, own, names) for grid, _ in bar_grid(piece).windows()]


def _example(grid: Grid, known: Annotation, names: Vocabulary) -> Example:
    cues = describe(grid, similarities(bar_vectors(grid)))
    # Tiny weights would be subnormal, which is slow, in half precision.
    cues = cues._replace(repeats=cues.repeats * (cues.repeats > 1e-4))
    halves: Any = (array.astype(np.float16, order="C") for array in cues)
    lengths = section_lengths(grid, LONGEST_COARSE).astype(np.int8)
    return Example(BarCues(*halves), lengths, bar_targets(grid, known, names))

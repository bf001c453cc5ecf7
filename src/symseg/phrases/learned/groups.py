"""The units on which a phrase could start cut a piece into groups, which are what is decoded."""

from typing import NamedTuple

import numpy as np

from symseg.core.compiled import compiled
from symseg.phrases.learned.cue_rows import Cues, one_hot
from symseg.phrases.learned.design import Design
from symseg.phrases.learned.relations import find_relations
from symseg.phrases.learned.spans import Spans, find_spans
from symseg.piece import Ints, Singles

GROUP_CUES = 7
LOWEST_ODDS = -5.5  # the scout's log odds, below which no phrase starts; chosen on validation
_FEWEST, _LARGEST_SHARE = 20, 0.3  # of the units that are kept, since so few cost little
_STRETCH = 16  # the likeliest of so many units is kept whatever its odds
_SIZE_CUES = one_hot(np.log2(np.arange(2 * _STRETCH).clip(1)), 0, 5).T.astype(np.float32, "C")


class Groups(NamedTuple):
    firsts: Ints  # the first unit of each
    relations: Singles  # (RELATIONS, groups, groups): whom each listens to
    spans: Spans


def find_groups(odds: Singles) -> tuple[Ints, Ints, Singles]:
    """The first unit of each group and then the end; each one's first and last unit; and cues of
    its size and its odds."""
    count, ranked = len(odds), np.sort(odds)
    lowest = max(LOWEST_ODDS, float(ranked[-1 - int(_LARGEST_SHARE * count)]))
    lowest = min(lowest, float(ranked[-min(_FEWEST, count)]))
    edges, ends = np.empty(count + 1, np.int64), np.empty((count, 2), np.int64)
    cues = np.empty((count, GROUP_CUES), np.float32)
    groups = _group(np.ascontiguousarray(odds), lowest, edges, ends, cues)
    return edges[: groups + 1], ends[:groups], cues[:groups]


@compiled
def _group(odds: Singles, lowest: float, edges: Ints, ends: Ints, cues: Singles) -> int:
    groups = 0
    for first in range(0, len(odds), _STRETCH):
        stretch, best = range(first, min(first + _STRETCH, len(odds))), first
        for unit in stretch:
            best = unit if odds[unit] > odds[best] else best
        for unit in stretch:
            if odds[unit] >= lowest or unit == best or not unit:
                edges[groups] = unit
                groups += 1
    edges[groups] = len(odds)
    for group in range(groups):
        first, end = edges[group], edges[group + 1]
        ends[group, 0], ends[group, 1], cues[group, -1] = first, end - 1, odds[first] / 4
        for column in range(GROUP_CUES - 1):
            cues[group, column] = _SIZE_CUES[end - first, column]
    return groups


def relate_groups(design: Design, cues: Cues, edges: Ints) -> Groups:
    elapsed, firsts = cues.elapsed[edges], edges[:-1]
    relations = find_relations(elapsed, cues.likeness[firsts].take(firsts, 1))
    spans = find_spans(elapsed / cues.bars_in_measure, design.most_groups, edges)
    if not cues.has_bars:
        relations[1:3] = spans.duration_class[:] = spans.twin[:] = 0
    return Groups(firsts, relations, spans)

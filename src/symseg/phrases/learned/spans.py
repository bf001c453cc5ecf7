"""Every possible phrase, indexed as [first group, groups - 1]."""

from typing import NamedTuple

import numpy as np

from symseg.core.compiled import compiled
from symseg.phrases.learned.melody import SAME_TIME
from symseg.piece import Floats, Ints

DURATION_CLASSES = 38


class Spans(NamedTuple):
    bars: Floats  # the duration
    duration_class: Ints  # twice the nearest number of half bars, plus 1 if that is exact
    twin: Ints  # the groups in a phrase of the same duration just before, or 0
    units: Ints  # its notes or beats; 0 if it would run past the end


def find_spans(elapsed: Floats, longest: int, edges: Ints | None = None) -> Spans:
    """`elapsed` has the bars before each group and then before the end, and `edges` the units.

    Without those, each unit is a group.
    """
    count = len(elapsed) - 1
    shape = (count, min(count, longest))
    spans = Spans(np.zeros(shape), *np.zeros((3, *shape), np.int64))
    _measure(elapsed, np.arange(count + 1) if edges is None else edges, *spans)
    return spans


@compiled
def _measure(
    elapsed: Floats, edges: Ints, bars: Floats, duration_class: Ints, twin: Ints, units: Ints
) -> None:
    count, longest = bars.shape
    for start in range(count):
        back = 0
        for column in range(min(longest, count - start)):
            units[start, column] = edges[start + column + 1] - edges[start]
            length = elapsed[start + column + 1] - elapsed[start]
            bars[start, column] = length
            halves = min(int(2 * length + 0.500001), DURATION_CLASSES // 2 - 1)
            duration_class[start, column] = 2 * halves + (abs(length - halves / 2) < SAME_TIME)
            mirrored = elapsed[start] - length
            while back < min(start, longest) and elapsed[start - back] > mirrored + SAME_TIME:
                back += 1
            if abs(elapsed[start - back] - mirrored) < SAME_TIME:
                twin[start, column] = back

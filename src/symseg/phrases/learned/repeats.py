"""How far the music on either side of a boundary recurs in the same window, nearly or exactly."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.core.compiled import compiled
from symseg.piece import Ints

Singles = NDArray[np.float32]
_ROWS = 14
RETURNS, CONTRASTS = slice(6, 12), slice(12, 14)  # among them
_DECAY = np.float32(0.77)  # a unit counts this much less than its neighbour nearer the boundary
_SAME = np.float32(1 - 0.77)


class Repeats(NamedTuple):
    """Likeness from 0 to 1, for the place before each unit.

    The rows are, for each of three views: of what follows, to its best match; of what leads here,
    to its best match; of what follows, to the opening; and of what leads here, to the ending.
    The last two say how much better a match is after this place than before it, and the reverse.
    """

    rows: Singles
    pairs: Singles  # (n, n): of two places, on both sides and in all views

    @property
    def cues(self) -> Singles:
        return 3 * self.rows.T - 1


def find_repeats(views: Ints) -> Repeats:
    """Each of three views has a number for each unit, which is equal where the music is."""
    count = views.shape[1]
    rows, pairs = np.zeros((_ROWS, count), np.float32), np.zeros((count, count), np.float32)
    _compare(views.astype(np.int32), np.zeros((3, 2 * count + 1), np.float32), rows, pairs)
    return Repeats(rows, pairs)


@compiled
def _compare(views: NDArray[np.int32], running: Singles, rows: Singles, pairs: Singles) -> None:
    """Compare one place at a time with all, so that the compiler can work on many at once.

    `running` has each view's likeness at each lag.
    """
    count, third = views.shape[1], np.float32(1 / 3)
    for unit in range(count - 1, -1, -1):
        lag = np.uint64(count - unit)  # unsigned, which spares a check for negative indices
        for view in range(3):
            _carry(views, view, unit, running)
            for other in range(count):
                likeness = running[view, lag + np.uint64(other)]
                rows[view, other] = max(rows[view, other], likeness)
                pairs[unit, other] += likeness
    for view in range(3):
        for other in range(count):
            rows[6 + view, other] = running[view, count + other]
    running[:] = 0
    for unit in range(count):
        lag = np.uint64(count - unit)
        for other in range(count):
            at = lag + np.uint64(other)
            after, before = pairs[unit, other], running[0, at] + running[1, at] + running[2, at]
            rows[12, other] = max(rows[12, other], (after - before) * third)
            rows[13, other] = max(rows[13, other], (before - after) * third)
            pairs[unit, other] = (after + before) * np.float32(1 / 6)
        for view in range(3):
            for other in range(count):
                likeness = running[view, lag + np.uint64(other)]
                rows[3 + view, other] = max(rows[3 + view, other], likeness)
            _carry(views, view, unit, running)
    for view in range(3):
        for other in range(count):
            rows[9 + view, other] = running[view, other]


@compiled
def _carry(views: NDArray[np.int32], view: int, unit: int, running: Singles) -> None:
    """Take in one more unit at every lag. A place's likeness to itself stays 0."""
    own, count = views[view, unit], views.shape[1]
    for other in range(count):
        at = np.uint64(count - unit) + np.uint64(other)
        gain = _SAME if views[view, other] == own else np.float32(0)
        running[view, at] = _DECAY * running[view, at] + gain
    running[view, count] = 0

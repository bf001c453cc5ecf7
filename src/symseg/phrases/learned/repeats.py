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
    """Compare one place at a time with all. `running` has each view's likeness at each lag.

    The compiler works on many places at once only where a loop has a function of its own.
    """
    count = views.shape[1]
    for unit in range(count - 1, -1, -1):
        for view in range(3):
            likeness = running[view, count - unit :]
            _carry(views[view], unit, likeness)
            _keep(likeness, rows[view], pairs[unit])
    for view in range(3):
        for other in range(count):
            rows[6 + view, other] = running[view, count + other]
    running[:], before = 0, np.zeros(count, np.float32)
    for unit in range(count):
        for view in range(3):
            likeness = running[view, count - unit :]
            _keep(likeness, rows[3 + view], before)
            _carry(views[view], unit, likeness)
        _contrast(before, pairs[unit], rows[12], rows[13])
    for view in range(3):
        for other in range(count):
            rows[9 + view, other] = running[view, other]


@compiled
def _carry(view: NDArray[np.int32], unit: int, likeness: Singles) -> None:
    """Take in one more unit. A place's likeness to itself stays 0."""
    own = view[unit]
    for other in range(len(view)):
        gain = _SAME if view[other] == own else np.float32(0)
        likeness[other] = _DECAY * likeness[other] + gain
    likeness[unit] = 0


@compiled
def _keep(likeness: Singles, best: Singles, total: Singles) -> None:
    for other in range(len(best)):
        best[other] = max(best[other], likeness[other])
        total[other] += likeness[other]


@compiled
def _contrast(before: Singles, after: Singles, starts: Singles, stops: Singles) -> None:
    """`after` becomes the mean of both sides, and `before` is cleared."""
    for other in range(len(before)):
        contrast = (after[other] - before[other]) * np.float32(1 / 3)
        starts[other], stops[other] = max(starts[other], contrast), max(stops[other], -contrast)
        after[other], before[other] = (after[other] + before[other]) * np.float32(1 / 6), 0

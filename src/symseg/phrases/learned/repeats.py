"""How far the music on either side of a boundary recurs in the same window, nearly or exactly."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.core.compiled import compiled
from symseg.piece import Ints, Singles

REPEAT_CUES = 14
RETURNS, CONTRASTS = slice(6, 12), slice(12, 14)  # among them
_DECAY = np.float32(0.77)  # a unit counts this much less than its neighbour nearer the boundary
_SAME = np.float32(1 - 0.77)
_AT_ONCE = 8  # places, to a multiple of which the views are padded, since a remainder is slow
_NOTHING = -(2**31)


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
    room = -(-count // _AT_ONCE) * _AT_ONCE
    padded = np.full((3, room), _NOTHING, np.int32)
    padded[:, :count] = views
    rows, pairs = np.zeros((REPEAT_CUES, room), np.float32), np.zeros((count, room), np.float32)
    _compare(padded, rows, pairs)
    return Repeats(rows[:, :count], pairs[:, :count])


@compiled
def _compare(views: NDArray[np.int32], rows: Singles, pairs: Singles) -> None:
    """Compare one place at a time with all. `running` has each view's likeness at each lag.

    The compiler works on many places at once only where a loop has a function of its own.
    It turns Python's `max` into a masked store, which some processors take long over.
    """
    count, room = pairs.shape
    running, before = np.zeros((3, count + room), np.float32), np.zeros(room, np.float32)
    for unit in range(count - 1, -1, -1):
        for view in range(3):
            _carry(views[view], unit, running[view, count - unit :], rows[view], pairs[unit], False)
    for view in range(3):
        for other in range(count):
            rows[6 + view, other] = running[view, count + other]
    running[:] = 0
    for unit in range(count):
        for view in range(3):
            _carry(views[view], unit, running[view, count - unit :], rows[3 + view], before, True)
        _contrast(before, pairs[unit], rows[12], rows[13])
    for view in range(3):
        for other in range(count):
            rows[9 + view, other] = running[view, other]


@compiled
def _carry(
    view: NDArray[np.int32],
    unit: int,
    likeness: Singles,
    best: Singles,
    total: Singles,
    is_before: bool,
) -> None:
    """Take in one more unit. The likeness before its place doesn't count it yet."""
    own, view[unit] = view[unit], _NOTHING  # a place's likeness to itself stays 0
    for other in range(len(view)):
        old = likeness[other]
        new = likeness[other] = _DECAY * old + (_SAME if view[other] == own else np.float32(0))
        kept = old if is_before else new
        best[other], total[other] = np.maximum(best[other], kept), total[other] + kept
    view[unit] = own


@compiled
def _contrast(before: Singles, after: Singles, starts: Singles, stops: Singles) -> None:
    """`after` becomes the mean of both sides, and `before` is cleared."""
    for other in range(len(before)):
        contrast = (after[other] - before[other]) * np.float32(1 / 3)
        starts[other] = np.maximum(starts[other], contrast)
        stops[other] = np.maximum(stops[other], -contrast)
        after[other], before[other] = (after[other] + before[other]) * np.float32(1 / 6), 0

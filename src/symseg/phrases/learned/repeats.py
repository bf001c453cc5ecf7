"""How far the music on either side of a boundary recurs in the same window, nearly or exactly."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.core.compiled import compiled
from symseg.piece import Floats, Ints

Singles = NDArray[np.float32]
_DECAY = 0.77  # a unit counts this much less than its neighbour nearer the boundary


class Repeats(NamedTuple):
    """Likeness from 0 to 1, for the place before each unit.

    The first four have a row for each view.
    """

    after: Singles  # of what follows, to its best match
    before: Singles  # of what leads here, to its best match
    opening: Singles  # of what follows, to the opening
    ending: Singles  # of what leads here, to the ending
    starts: Singles  # how much better a match is after this place than before it
    stops: Singles  # the reverse
    pairs: Singles  # (n, n): of two places, on both sides and in all views

    def rows(self) -> list[Singles]:
        return [3 * cue - 1 for cue in self[:-1]]


def find_repeats(views: Ints) -> Repeats:
    """Each of three views has a number for each unit, which is equal where the music is."""
    count = views.shape[1]
    sides, edges = np.zeros((4, 3, count), np.float32), np.zeros((2, count), np.float32)
    pairs = np.zeros((count, count), np.float32)
    _compare(np.ascontiguousarray(views), np.zeros((3, count + 1)), sides, edges, pairs)
    return Repeats._make([*sides, *edges, pairs])


@compiled
def _compare(views: Ints, ahead: Floats, sides: Singles, edges: Singles, pairs: Singles) -> None:
    """Slide the music along itself, with a running likeness from each direction."""
    count = views.shape[1]
    for lag in range(1, count):
        overlap = count - lag
        for view in range(3):
            likeness = 0.0
            for early in range(overlap - 1, -1, -1):
                same = views[view, early] == views[view, early + lag]
                likeness = _DECAY * likeness + (1 - _DECAY) * same
                ahead[view, early] = likeness
            sides[2, view, lag] = likeness
            likeness = 0.0
            for early in range(overlap):
                late, after = early + lag, ahead[view, early]
                sides[0, view, early] = max(sides[0, view, early], after)
                sides[0, view, late] = max(sides[0, view, late], after)
                sides[1, view, early] = max(sides[1, view, early], likeness)
                sides[1, view, late] = max(sides[1, view, late], likeness)
                pairs[early, late] += (after + likeness) / 6
                ahead[view, early] = (after - likeness) / 3
                same = views[view, early] == views[view, late]
                likeness = _DECAY * likeness + (1 - _DECAY) * same
            sides[3, view, overlap] = likeness
        for early in range(overlap):
            pairs[early + lag, early] = pairs[early, early + lag]
            contrast = ahead[0, early] + ahead[1, early] + ahead[2, early]
            for place in (early, early + lag):
                edges[0, place] = max(edges[0, place], contrast)
                edges[1, place] = max(edges[1, place], -contrast)

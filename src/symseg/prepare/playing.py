"""Where each written time is heard, in a score whose repeats and jumps are written out.

A piece has few jumps, signs and boundaries, so plain lists are faster here than arrays.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from symseg.piece import DECIMALS, EPSILON
from symseg.prepare.time_map import TimeMap


class Stretch(NamedTuple):
    """Music that is played without a jump."""

    start: float
    end: float
    written_start: float
    written_end: float

    def reached(self, quarters: Sequence[float]) -> range:
        """The indices of the sorted written times that lie in it."""
        first = bisect_left(quarters, self.written_start - EPSILON)
        return range(first, bisect_left(quarters, self.written_end - EPSILON))


class Playing:
    def __init__(self, time: TimeMap, end: float) -> None:
        """From the time and the end of an unfolded view."""
        self.starts: list[float] = time.starts.tolist()
        spans = zip(pairwise([*self.starts, end]), time.source_starts.tolist(), strict=True)
        self.stretches = [
            Stretch(start, stop, at, at + (stop - start)) for (start, stop), at in spans
        ]

    def stretch_at(self, quarter: float) -> Stretch:
        """A time on a jump belongs to what follows."""
        return self.stretches[bisect_left(self.starts, quarter + EPSILON, 1) - 1]

    def passes(self, quarters: Sequence[float]) -> list[tuple[float, int]]:
        """Each time at which one of the sorted written times is played, and which it is."""
        return [
            (stretch.start + (quarters[index] - stretch.written_start), index)
            for stretch in self.stretches
            for index in stretch.reached(quarters)
        ]

    def times(self, quarters: Sequence[float]) -> list[float]:
        """The times of the passes alone, rounded as those of a piece are."""
        return [round(time, DECIMALS) for time, _ in self.passes(quarters)]

    def returns(self) -> list[float]:
        """The times at which the playing jumps back."""
        jumps = pairwise(self.stretches)
        return [new.start for old, new in jumps if new.written_start < old.written_end]

"""A map between two time axes that is made of straight stretches, and may jump between them."""

from typing import NamedTuple

import numpy as np

from symseg.piece import EPSILON, Floats

_ZERO, _ONE = np.zeros(1), np.ones(1)


class TimeMap(NamedTuple):
    """From a view's time to that of its source. The outer stretches go on without end."""

    starts: Floats  # of each stretch, rising
    source_starts: Floats
    slopes: Floats  # source time for each unit of the view's

    @classmethod
    def shift(cls, start: float) -> "TimeMap":
        """`start` in the source is 0 in the view."""
        return cls(_ZERO, np.array([start]), _ONE)

    @classmethod
    def through(cls, own: Floats, source: Floats) -> "TimeMap":
        """A warp through two or more pairs of times. Both rise strictly."""
        return cls(own[:-1], source[:-1], np.diff(source) / np.diff(own))

    def to_source(self, quarters: Floats) -> Floats:
        """A time on a jump belongs to what follows."""
        stretch = self.starts[1:].searchsorted(quarters + EPSILON) if len(self.starts) > 1 else 0
        since = quarters - self.starts[stretch]
        return np.asarray(self.source_starts[stretch] + since * self.slopes[stretch])

    def from_source(self, quarters: Floats) -> Floats:
        """Where the map passes a time more than once, the first."""
        lengths = np.concatenate((self.starts[1:], [np.inf])) - self.starts
        ends, times = self.source_starts + lengths * self.slopes, quarters + EPSILON
        stretch = np.maximum.accumulate(ends[:-1]).searchsorted(times)
        if (is_skipped := times < self.source_starts[stretch]).any():  # and perhaps reached later
            skipped = times[is_skipped][:, None]
            holds = (self.source_starts < skipped) & (skipped < ends)
            stretch[is_skipped] = np.where(holds.any(1), holds.argmax(1), stretch[is_skipped])
        since = quarters - self.source_starts[stretch]
        return np.asarray(self.starts[stretch] + since / self.slopes[stretch])

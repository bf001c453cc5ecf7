"""A map between two time axes that is made of straight stretches, and may jump between them."""

from typing import NamedTuple

import numpy as np

from symseg.piece import EPSILON, Floats, Ints


class TimeMap(NamedTuple):
    """From a view's time to that of its source. The outer stretches go on without end."""

    starts: Floats  # of each stretch, rising
    source_starts: Floats
    slopes: Floats  # source time for each unit of the view's

    @classmethod
    def shift(cls, start: float) -> "TimeMap":
        """`start` in the source is 0 in the view."""
        return cls(np.zeros(1), np.array([start]), np.ones(1))

    @classmethod
    def through(cls, own: Floats, source: Floats) -> "TimeMap":
        """A warp through two or more pairs of times. Both rise strictly."""
        return cls(own[:-1], source[:-1], np.diff(source) / np.diff(own))

    def stretch_at(self, quarters: Floats) -> Ints:
        """A time on a jump belongs to what follows."""
        return np.searchsorted(self.starts[1:], quarters + EPSILON)

    def to_source(self, quarters: Floats) -> Floats:
        stretch = self.stretch_at(quarters)
        since = quarters - self.starts[stretch]
        return np.asarray(self.source_starts[stretch] + since * self.slopes[stretch])

    def from_source(self, quarters: Floats) -> Floats:
        """Where the map passes a time more than once, the first."""
        ends, times = self.source_ends(), quarters + EPSILON
        stretch = np.searchsorted(np.maximum.accumulate(ends[:-1]), times)
        if (is_skipped := times < self.source_starts[stretch]).any():  # and perhaps reached later
            skipped = times[is_skipped][:, None]
            holds = (self.source_starts < skipped) & (skipped < ends)
            stretch[is_skipped] = np.where(holds.any(1), holds.argmax(1), stretch[is_skipped])
        return self._within(stretch, quarters)

    def passes(self, quarters: Floats, end: float) -> tuple[Floats, Ints]:
        """Each time before `end` that maps to one of the sorted `quarters`, and to which."""
        spans = np.array([self.source_starts, self.source_ends(end)])
        firsts, lasts = np.searchsorted(quarters, spans - EPSILON)
        counts = lasts - firsts
        stretch = np.repeat(np.arange(len(counts)), counts)
        which = np.arange(counts.sum()) + (lasts - np.cumsum(counts))[stretch]
        return self._within(stretch, quarters[which]), which

    def source_ends(self, end: float = np.inf) -> Floats:
        return self.source_starts + np.diff(self.starts, append=end) * self.slopes

    def _within(self, stretch: Ints, quarters: Floats) -> Floats:
        since = quarters - self.source_starts[stretch]
        return np.asarray(self.starts[stretch] + since / self.slopes[stretch])

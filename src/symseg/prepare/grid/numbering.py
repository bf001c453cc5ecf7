"""What the two networks together make of the bars, once the beats are known."""

from collections.abc import Sequence

import numpy as np

from symseg.piece import Floats, Ints
from symseg.prepare.grid.decoding import COSTS, Costs, downbeat_odds, number_beats
from symseg.prepare.grid.evidence import LEAST_ODDS, Count
from symseg.prepare.grid.passage import HeardPassage
from symseg.prepare.grid.pulse import MOST_BEATS

_ON_BEAT = 0.05  # seconds


class Numbering:
    """The counter has heard all the beats, and the tracker those in its passages."""

    def __init__(self, beats: Floats, counter: Count, passages: Sequence[HeardPassage]) -> None:
        self._beats, self._counter, self._passages = beats, counter, passages

    def numbers(self, costs: Costs = COSTS) -> Ints:
        """Each beat's number in its bar."""
        count = len(self._beats)
        tracker = Count(np.zeros(count), np.ones((count, MOST_BEATS), np.float32))
        for passage in self._passages:
            heard, frames = passage.among(self._beats)
            tracker.odds[heard] = downbeat_odds(passage.evidence, frames)
            tracker.meter[heard] = passage.evidence.meter[frames]
        return number_beats(self._counter, tracker, costs)

    def downbeats(self) -> Ints:
        """As indices among the beats."""
        return np.flatnonzero(self.numbers() == 1)

    def counters_odds(self) -> float:
        """How sure the counter alone is of those downbeats."""
        return _mean(self._counter.odds[self.downbeats()])

    def mean_odds(self, lines: Floats) -> float:
        """The log odds that bars start at these seconds, which need not be on the beats."""
        beat = np.minimum(np.searchsorted(self._beats, lines - _ON_BEAT), len(self._beats) - 1)
        is_beat = np.abs(self._beats[beat] - lines) < _ON_BEAT
        counter = np.where(is_beat, self._counter.odds[beat], LEAST_ODDS)
        tracker = [
            downbeat_odds(passage.evidence, passage.among(lines)[1], is_beat=False)
            for passage in self._passages
        ]
        return COSTS.counter * _mean(counter) + (1 - COSTS.counter) * _mean(np.concatenate(tracker))


def _mean(odds: Floats) -> float:
    return float(odds.sum() / max(len(odds), 1))

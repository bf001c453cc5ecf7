"""A stretch of music that the tracker's network has heard."""

import numpy as np

from symseg.piece import Floats, Ints
from symseg.prepare.grid.decoding import Costs, find_beats
from symseg.prepare.grid.evidence import hear
from symseg.prepare.grid.frames import FRAME_RATE
from symseg.prepare.grid.pulse import on_chords
from symseg.prepare.grid.sounds import Sounds

_LEAD_IN = 1.0  # seconds of silence that are heard before the first note


class HeardPassage:
    """Times are seconds in the piece. Silence before the first note changes nothing."""

    def __init__(self, sounds: Sounds, thoroughly: bool = False) -> None:
        self._onset, self._origin = sounds.onset, sounds.onset[0] - _LEAD_IN
        frames = int(self._frames_at(sounds.onset[-1:])[0]) + FRAME_RATE
        from_origin = sounds._replace(onset=sounds.onset - self._origin)
        self.evidence = hear(from_origin, frames, thoroughly)

    def beats(self, costs: Costs) -> Floats:
        first, last = self._frames_at(self._onset[[0, -1]]).tolist()
        frames = find_beats(self.evidence, first - 1, last + 1, costs)
        near = frames[:, None] + np.arange(-1, 2)
        weights = self.evidence.beat[near] + 1e-9
        seconds = self._origin + (near * weights).sum(axis=1) / weights.sum(axis=1) / FRAME_RATE
        return np.maximum(on_chords(seconds, self._onset), 0)

    def among(self, seconds: Floats) -> tuple[slice, Ints]:
        """Which of these rising times lie in it, and their frames."""
        frames = self._frames_at(seconds)
        heard = slice(*np.searchsorted(frames, [0, len(self.evidence.beat)]))
        return heard, frames[heard]

    def _frames_at(self, seconds: Floats) -> Ints:
        return np.asarray(np.floor((seconds - self._origin) * FRAME_RATE + 0.5), np.int64)

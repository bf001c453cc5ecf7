"""Beats, downbeats and the meter from the notes alone."""

import numpy as np

from symseg.core.limits import MAX_TRACKED_SECONDS, check_limit
from symseg.piece import Floats, Ints
from symseg.prepare.grid.decoding import Costs, downbeat_odds, find_beats, number_beats
from symseg.prepare.grid.evidence import count_beats, hear
from symseg.prepare.grid.frames import FRAME_RATE
from symseg.prepare.grid.pulse import Pulse, on_chords
from symseg.prepare.grid.sounds import Sounds

_LEAD_IN = 1.0  # seconds of silence that are heard before the first note


class Tracking:
    """What the networks make of some notes. Silence before the first changes nothing."""

    def __init__(self, sounds: Sounds, is_steady: bool = False) -> None:
        """A click or drums keep the tempo steady, and then one hearing is enough."""
        self._origin = sounds.onset[0] - _LEAD_IN
        self._sounds = sounds
        check_limit(sounds.onset[-1] - sounds.onset[0], MAX_TRACKED_SECONDS, "seconds to track")
        frames = int(self._frames_at(sounds.onset[-1:])[0]) + FRAME_RATE
        thoroughly = not (is_steady or sounds.is_drum.any())
        self._evidence = hear(
            sounds._replace(onset=sounds.onset - self._origin), frames, thoroughly
        )

    def beats(self, costs: Costs | None = None) -> Floats:
        first, last = self._frames_at(self._sounds.onset[[0, -1]]).tolist()
        frames = find_beats(self._evidence, first - 1, last + 1, costs or Costs())
        near = frames[:, None] + np.arange(-1, 2)
        weights = self._evidence.beat[near] + 1e-9
        seconds = self._origin + (near * weights).sum(axis=1) / weights.sum(axis=1) / FRAME_RATE
        return np.maximum(on_chords(seconds, self._sounds.onset), 0)

    def numbers(self, beats: Floats, costs: Costs | None = None) -> Ints:
        """Each beat's number in its bar."""
        if len(beats) < 2:
            return np.ones(len(beats), np.int64)
        count = count_beats(self._sounds, beats)
        return number_beats(self._evidence, self._heard_frames(beats), count, costs or Costs())

    def pulse(self, costs: Costs | None = None) -> Pulse:
        beats = self.beats(costs)
        return Pulse(beats, self.numbers(beats, costs))

    def downbeats_among(self, beats: Floats) -> Ints:
        """The indices of the downbeats, where the beats are known."""
        return np.flatnonzero(self.numbers(beats) == 1)

    def mean_downbeat_odds(self, seconds: Floats) -> float:
        odds = downbeat_odds(self._evidence, self._heard_frames(seconds), is_beat=False)
        return float(odds.sum() / max(len(odds), 1))

    def _frames_at(self, seconds: Floats) -> Ints:
        return np.asarray(np.floor((seconds - self._origin) * FRAME_RATE + 0.5), np.int64)

    def _heard_frames(self, seconds: Floats) -> Ints:
        return np.clip(self._frames_at(seconds), 0, len(self._evidence.beat) - 1)

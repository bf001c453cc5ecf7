"""Beats, downbeats and the meter from the notes alone."""

from functools import cache
from pathlib import Path

import numpy as np

from symseg.core.blas import one_blas_thread
from symseg.core.limits import MAX_TRACKED_SECONDS, check_limit
from symseg.piece import Floats, Ints
from symseg.prepare.grid.decoding import Costs, Evidence, downbeat_odds, find_beats, number_beats
from symseg.prepare.grid.frames import FRAME_RATE, Singles, Sounds, frames_of
from symseg.prepare.grid.network import HEADS, WINDOW, Network, forward, load_network
from symseg.prepare.grid.pulse import Pulse

SHIPPED = Path(__file__).with_name("beats_tracker.safetensors")
_LEAD_IN = 1.0  # seconds of silence that are heard before the first note
_MIDDLE_PITCH = 64
_HOP = 640  # frames between windows, at most
_WINDOWS_IN_MEMORY = 12
_CHORD_SPREAD = 0.05  # seconds on either side of a beat


@cache
def shipped_network() -> Network:
    return load_network(SHIPPED)


class Tracking:
    """What the network makes of some notes. Silence before the first changes nothing."""

    def __init__(self, sounds: Sounds, network: Network | None = None) -> None:
        self._origin = sounds.onset[0] - _LEAD_IN
        self._onset = sounds.onset
        check_limit(sounds.onset[-1] - sounds.onset[0], MAX_TRACKED_SECONDS, "seconds to track")
        count = max(int(self._frames_at(sounds.onset[-1:])[0]) + 2 * FRAME_RATE, WINDOW)
        cues = frames_of(_centred(sounds)._replace(onset=sounds.onset - self._origin), count)
        with one_blas_thread():
            self.evidence = _evidence(network or shipped_network(), cues)

    def _frames_at(self, seconds: Floats) -> Ints:
        return np.asarray(np.floor((seconds - self._origin) * FRAME_RATE + 0.5), np.int64)

    def pulse(self, costs: Costs | None = None) -> Pulse:
        costs = costs or Costs()
        first, last = self._frames_at(self._onset[[0, -1]]).tolist()
        frames = find_beats(self.evidence, first - 1, last + 1, costs)
        near = frames[:, None] + np.arange(-1, 2)
        weights = self.evidence.beat[near] + 1e-9
        seconds = self._origin + (near * weights).sum(axis=1) / weights.sum(axis=1) / FRAME_RATE
        return Pulse(self._on_chords(seconds), number_beats(self.evidence, frames, costs))

    def downbeats_among(self, beats: Floats) -> Ints:
        """The indices of the downbeats, where the beats are known."""
        return np.flatnonzero(number_beats(self.evidence, self._heard_frames(beats), Costs()) == 1)

    def mean_downbeat_odds(self, seconds: Floats) -> float:
        odds = downbeat_odds(self.evidence, self._heard_frames(seconds))
        return float(odds.sum() / max(len(odds), 1))

    def _heard_frames(self, seconds: Floats) -> Ints:
        return np.clip(self._frames_at(seconds), 0, len(self.evidence.beat) - 1)

    def _on_chords(self, seconds: Floats) -> Floats:
        """A beat with notes around it moves to the middle one."""
        room = np.minimum(np.diff(seconds, prepend=-np.inf), np.diff(seconds, append=np.inf))
        spread = np.minimum(_CHORD_SPREAD, room / 3)
        first, end = np.searchsorted(self._onset, [seconds - spread, seconds + spread])
        return np.maximum(np.where(end > first, self._onset[(first + end - 1) // 2], seconds), 0)


def _centred(sounds: Sounds) -> Sounds:
    """So that the key changes nothing."""
    is_pitched = ~sounds.is_drum
    middle = sounds.pitch[is_pitched].sum() // max(is_pitched.sum(), 1)
    return sounds._replace(pitch=sounds.pitch + is_pitched * (_MIDDLE_PITCH - middle))


def _evidence(network: Network, cues: Singles) -> Evidence:
    """Windows overlap, and each counts most in its middle."""
    spare = len(cues) - WINDOW
    starts = np.linspace(0, spare, -(-spare // _HOP) + 1).round().astype(int)
    edges = np.cumsum(HEADS[:4])
    taper = np.minimum(np.arange(1, WINDOW + 1), np.arange(WINDOW, 0, -1))[:, None]
    logits, weights = np.zeros((len(cues), edges[-1]), np.float32), np.zeros((len(cues), 1))
    for group in np.array_split(starts, -(-len(starts) // _WINDOWS_IN_MEMORY)):
        heard = forward(network, cues[group[:, None] + np.arange(WINDOW)])
        for start, window in zip(group, heard, strict=True):
            logits[start : start + WINDOW] += taper * window[:, : edges[-1]]
            weights[start : start + WINDOW] += taper
    logits /= weights
    beat, downbeat, period, meter = np.split(np.exp(logits.clip(-30, 30)), edges[:-1], axis=1)
    return Evidence(
        *(odds[:, 0] / (1 + odds[:, 0]) for odds in (beat, downbeat)),
        *(odds / odds.sum(axis=1, keepdims=True) for odds in (period, meter)),
    )

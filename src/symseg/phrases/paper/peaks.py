"""Peak detection under the Pause and Bar constraints, and the ensemble's union vote.

The notes of all songs lie end to end in flat arrays, so that trying a setting takes one call.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.core.compiled import compiled
from symseg.phrases.paper.constraints import bar_notes, most_phrases, positions
from symseg.phrases.paper.curve_files import Curve
from symseg.phrases.paper.curves import note_prominences
from symseg.piece import Floats, Ints, Piece

Mask = NDArray[np.bool_]
_TOLERANCE = 1e-6


class PeakSettings(NamedTuple):
    """Distances are in bars, and a peak must lie further away than they say."""

    a: float
    b: float
    skip: float  # from either end of the song
    pause_distance: float  # from a boundary after a rest: the paper's delta
    peak_distance: float  # from a more prominent peak
    min_prominence: float


class PeakDetector:
    """Holds what the scores of some songs contribute, apart from any curve."""

    def __init__(self, pieces: Sequence[Piece], pause: bool = True, bars: bool = True) -> None:
        self.starts = np.cumsum([0, *map(len, pieces)])
        self._pauses = np.zeros(self.starts[-1], dtype=bool)
        self._allowed = np.full(self.starts[-1], not bars)
        self._position, self._to_edge, self._to_pause = np.zeros((3, self.starts[-1]))
        self._room = np.zeros(len(pieces), dtype=np.int64)
        for song, piece in enumerate(pieces):
            notes = slice(*self.starts[song : song + 2])
            edges = positions(piece)
            position = self._position[notes] = edges[:-1]
            pauses = self._pauses[notes] = (piece.rest_before > 0) & pause
            self._allowed[notes][bar_notes(piece)] = True
            self._to_edge[notes] = np.minimum(position, edges[-1] - position)
            self._to_pause[notes] = _distance_to_nearest(position, position[pauses])
            self._room[song] = max(0, most_phrases(piece) - 1 - pauses.sum())

    def detect(self, prominences: Sequence[Floats], settings: PeakSettings) -> Mask:
        """Mark the notes that start a phrase, given one flat array for each model."""
        allowed = (
            self._allowed
            & (self._to_edge > settings.skip + _TOLERANCE)
            & (self._to_pause > settings.pause_distance + _TOLERANCE)
        )
        peaks = np.array(prominences)
        peaks *= allowed & (peaks > settings.min_prominence)
        votes = [self._choose(model, settings) for model in peaks]
        if len(votes) == 1:
            return np.asarray(votes[0] | self._pauses)
        # Votes rank the candidates, and their summed prominence breaks ties.
        count, total = np.sum(votes, axis=0), peaks.sum(axis=0)
        ranking = np.where(count > 0, count + total / (1 + total), 0.0)
        return np.asarray(self._choose(ranking, settings) | self._pauses)

    def _choose(self, strength: Floats, settings: PeakSettings) -> Mask:
        reach = settings.peak_distance + _TOLERANCE
        chosen: Mask = _choose_peaks(strength, self._position, self.starts, self._room, reach)
        return chosen


def flat_prominences(curves: Sequence[Curve], a: float, b: float) -> Floats:
    return np.concatenate([note_prominences(curve, a, b) for curve in curves])


def segment(
    pieces: Sequence[Piece],
    models: Sequence[Sequence[Curve]],
    settings: PeakSettings,
    pause: bool = True,
    bars: bool = True,
) -> list[Ints]:
    """The notes that start each piece's phrases, given each model's curves for the pieces."""
    detector = PeakDetector(pieces, pause, bars)
    prominences = [flat_prominences(curves, settings.a, settings.b) for curves in models]
    marks = detector.detect(prominences, settings)
    return [np.flatnonzero(song) for song in np.split(marks, detector.starts[1:-1])]


def _distance_to_nearest(points: Floats, targets: Floats) -> Floats:
    padded = np.concatenate([[-np.inf], targets, [np.inf]])
    after = np.searchsorted(padded, points)
    return np.asarray(np.minimum(points - padded[after - 1], padded[after] - points))


@compiled
def _choose_peaks(
    strength: Floats, position: Floats, starts: Ints, room: Ints, reach: float
) -> Mask:
    chosen = np.zeros(len(strength), dtype=np.bool_)
    for song in range(len(room)):
        peaks = starts[song] + np.flatnonzero(strength[starts[song] : starts[song + 1]])
        heights = _without_crowded_peaks(strength[peaks], position[peaks], reach)
        threshold = _lowest_threshold(heights, room[song])
        for index in range(len(peaks)):
            chosen[peaks[index]] = heights[index] > threshold
    return chosen


@compiled
def _without_crowded_peaks(heights: Floats, position: Floats, reach: float) -> Floats:
    """From the highest down, each peak that is left silences its neighbours."""
    for peak in np.argsort(-heights, kind="mergesort"):
        if heights[peak] > 0:
            for step in (-1, 1):
                other = peak + step
                while 0 <= other < len(heights) and abs(position[other] - position[peak]) < reach:
                    heights[other] = 0
                    other += step
    return heights


@compiled
def _lowest_threshold(heights: Floats, room: int) -> float:
    """Binary search for the lowest prominence that at most `room` peaks exceed."""
    if np.count_nonzero(heights) <= room:
        return 0.0
    low, high = 0.0, float(heights.max())
    while low < (low + high) / 2 < high:
        middle = (low + high) / 2
        above = 0
        for height in heights:
            above += height > middle
        if above == room:
            return middle
        low, high = (middle, high) if above > room else (low, middle)
    return high

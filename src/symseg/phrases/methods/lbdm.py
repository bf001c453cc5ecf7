"""Cambouropoulos's Local Boundary Detection Model (2001)."""

import numpy as np

from symseg.methods import Options, Segmenter
from symseg.phrases.local_peaks import peak_segmenter, saturated, typical_interval
from symseg.piece import EPSILON, Floats, Piece

LABELS = "settings"
THRESHOLD = 0.25  # from benchmarks/choose_peak_thresholds.py
_OCTAVE = 12


def strengths(piece: Piece) -> Floats:
    """Pitch is measured against an octave, and time against two typical notes."""
    long_time = 2 * typical_interval(piece)
    return (
        0.25 * saturated(_profile(np.abs(np.diff(piece.pitch)).astype(float)), _OCTAVE)
        + 0.5 * saturated(_profile(np.diff(piece.onset)), long_time)
        + 0.25 * saturated(_profile(piece.rest_before[1:]), long_time)
    )


def _profile(intervals: Floats) -> Floats:
    """An interval is strong if it is large and unlike both of its neighbours."""
    change = np.abs(np.diff(intervals)) / np.maximum(intervals[:-1] + intervals[1:], EPSILON)
    return np.asarray(intervals * (np.append(0.0, change) + np.append(change, 0.0)))


def build(options: Options) -> Segmenter:
    return peak_segmenter(strengths, options, THRESHOLD)

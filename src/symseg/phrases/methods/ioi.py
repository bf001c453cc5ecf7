"""A boundary where the inter-onset interval grows most over the one before it."""

import numpy as np

from symseg.methods import Options, Segmenter
from symseg.phrases.local_peaks import peak_segmenter, saturated, typical_interval
from symseg.piece import Floats, Piece

LABELS = "settings"
THRESHOLD = 0.45  # from benchmarks/choose_peak_thresholds.py


def strengths(piece: Piece) -> Floats:
    intervals = np.diff(piece.onset)
    growth = np.maximum(np.diff(intervals, prepend=intervals[:1]), 0)
    return saturated(growth, typical_interval(piece))


def build(options: Options) -> Segmenter:
    return peak_segmenter(strengths, options, THRESHOLD)

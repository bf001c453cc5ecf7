"""A baseline: the beats that the file's own bar lines and meters imply."""

import numpy as np

from symseg.methods import Options, Segmenter
from symseg.piece import EPSILON, Piece
from symseg.segmentation import Segmentation

LABELS = "none"


def _beats(piece: Piece) -> Segmentation:
    quarters, numbers = [], []
    lines = piece.bar_starts.tolist() or [0.0]
    for start, end in zip(lines, [*lines[1:], piece.end], strict=True):
        times = np.arange(start, end - EPSILON, piece.meter_at(start).beat_length).tolist()
        quarters += times
        numbers += [str(number) for number in range(1, len(times) + 1)]
    return Segmentation(np.array(quarters[1:]), labels=tuple(numbers))


def build(options: Options) -> Segmenter:
    return lambda pieces: [_beats(piece) for piece in pieces]

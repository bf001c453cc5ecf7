"""The SLMS protocol: one decision for each bar line, with counts pooled over pieces.

Predicted and reference boundaries both move to their nearest bar line. On SLMS itself, bar
lines within 64 quarter notes of the first and last pitched note are ignored, because its
markers weren't checked there.
"""

import numpy as np
from numpy.typing import NDArray

from symseg.evaluation.metrics import count_hits
from symseg.piece import EPSILON, Floats, Ints, Piece
from symseg.prepare.boundaries import nearest_lines

SLMS_MARGIN = 64.0
TOLERANCES = {"exact": 0, "one_bar": 1}


def margin_of(corpus: str) -> float:
    return SLMS_MARGIN if corpus == "slms" else 0.0


def scored_bars(piece: Piece, margin: float) -> NDArray[np.bool_]:
    """Which bar lines count. The one that opens the music never does."""
    pitched = ~np.array([track.is_drum for track in piece.tracks])[piece.track]
    onsets = piece.onset[pitched] if pitched.any() else piece.onset
    if not len(onsets):
        return np.zeros(len(piece.bar_starts), bool)
    after_start = piece.bar_starts - onsets[0]
    before_end = onsets[-1] - piece.bar_starts
    is_clear = np.minimum(after_start, before_end) >= margin - EPSILON
    return np.asarray(is_clear & (after_start > EPSILON))


def count_bars(piece: Piece, predicted: Floats, reference: Floats, margin: float) -> Ints:
    """Hits, predictions and references, in a row for each of TOLERANCES."""
    scored = np.flatnonzero(scored_bars(piece, margin))
    found = np.intersect1d(nearest_lines(piece.bar_starts, predicted), scored)
    wanted = np.intersect1d(nearest_lines(piece.bar_starts, reference), scored)
    return np.array(
        [(count_hits(found, wanted, bars), len(found), len(wanted)) for bars in TOLERANCES.values()]
    )

"""Sections are scored by one decision for each bar line, as in the SLMS protocol.

Predicted and reference boundaries both move to their nearest bar line.
"""

import numpy as np
from numpy.typing import NDArray

from symseg.piece import EPSILON, Floats, Piece
from symseg.prepare.boundaries import nearest_lines


def scored_bars(piece: Piece, margin: float) -> NDArray[np.bool_]:
    """Not the line that opens the music, nor any within `margin` of its first or last note."""
    pitched = ~np.array([track.is_drum for track in piece.tracks])[piece.track]
    onsets = piece.onset[pitched] if pitched.any() else piece.onset
    if not len(onsets):
        return np.zeros(len(piece.bar_starts), bool)
    after_start = piece.bar_starts - onsets[0]
    before_end = onsets[-1] - piece.bar_starts
    is_clear = np.minimum(after_start, before_end) >= margin - EPSILON
    return np.asarray(is_clear & (after_start > EPSILON))


def scored_lines(piece: Piece, quarters: Floats, margin: float) -> Floats:
    """The numbers of the bar lines that count and have a boundary."""
    scored = np.flatnonzero(scored_bars(piece, margin))
    return np.intersect1d(nearest_lines(piece.bar_starts, quarters), scored).astype(np.float64)

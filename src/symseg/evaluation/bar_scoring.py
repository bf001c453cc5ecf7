"""Sections are scored by one decision for each bar line, as in the SLMS protocol.

Predicted and reference boundaries both move to their nearest bar line. A part's upbeat and its
downbeat are one boundary, except under that protocol's own margin, whose figures must stay
comparable with the published ones.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from symseg.formats.split_bars import split_points, usual_lengths
from symseg.piece import EPSILON, Floats, Piece
from symseg.prepare.bars import first_downbeat, nearest_lines


def scored_bars(piece: Piece, margin: float) -> NDArray[np.bool_]:
    """Not the line that opens the music, nor any within `margin` of its first or last note."""
    pitched = ~piece.is_drum
    onsets = piece.onset[pitched] if pitched.any() else piece.onset
    if not len(onsets):
        return np.zeros(len(piece.bar_starts), bool)
    after_start = piece.bar_starts - onsets[0]
    before_end = onsets[-1] - piece.bar_starts
    is_clear = np.minimum(after_start, before_end) >= margin - EPSILON
    return np.asarray(is_clear & (after_start > EPSILON))


def scored_lines(piece: Piece, quarters: Floats, margin: float) -> Floats:
    """The numbers of the bar lines that count and have a boundary."""
    is_scored = scored_bars(piece, margin)
    if not margin:
        lines = piece.bar_starts[~(split_points(piece.bar_starts) | _opens_upbeat(piece))]
        piece, is_scored = replace(piece, bar_starts=lines), is_scored[piece.bar_at(lines)]
        is_scored &= lines > first_downbeat(piece) + EPSILON
        quarters = _past_upbeats(piece, quarters)
    found = nearest_lines(piece.bar_starts, quarters)
    return np.intersect1d(found, np.flatnonzero(is_scored)).astype(np.float64)


def _opens_upbeat(piece: Piece) -> NDArray[np.bool_]:
    """The lines before an upbeat that is written as a short bar of its own, after a full one."""
    lengths = np.diff(piece.bar_starts)
    opens = np.zeros(len(piece.bar_starts), bool)
    if len(lengths) > 1:
        opens[1:-1] = (lengths < usual_lengths(lengths) / 2 - EPSILON)[1:]
    return opens


def _past_upbeats(piece: Piece, quarters: Floats) -> Floats:
    """An upbeat as long as the piece's pickup leads on, even from the first half of its bar."""
    led_into = quarters + piece.pickup
    is_upbeat = piece.bar_at(led_into) > piece.bar_at(led_into - 2 * EPSILON)
    return np.where(is_upbeat, led_into, quarters)

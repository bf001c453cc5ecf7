"""Bars that a score writes as two, as it does around a repeat sign."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from symseg.piece import EPSILON, Floats, Piece


def usual_lengths(lengths: Floats) -> Floats:
    """For each bar, the length that prevails around it."""
    around = np.lib.stride_tricks.sliding_window_view(np.pad(lengths, 4, "reflect"), 9)
    filled = (np.abs(around[:, :, None] - around[:, None]) < EPSILON).sum(axis=2) * around
    return np.asarray(around[np.arange(len(lengths)), filled.argmax(axis=1)])


def split_points(lines: Floats) -> NDArray[np.bool_]:
    """The bar lines that cut one bar in two, as in 3/4 + 1/4 amid 4/4."""
    is_split = np.zeros(len(lines), bool)
    if len(lines) < 4:
        return is_split
    lengths = np.diff(lines)
    pairs = lengths[:-1] + lengths[1:]
    fills_usual = np.abs(pairs - usual_lengths(lengths)[:-1]) < EPSILON
    # Where the meter changes at the split, only the bar before tells what a whole bar is.
    fills_last = np.abs(pairs - np.append(0, lengths[:-2])) < EPSILON
    for line in np.flatnonzero(fills_usual | (fills_last & (lengths[1:] < lengths[:-1]))) + 1:
        is_split[line] = not is_split[line - 1]
    return is_split


def join_split_bars(piece: Piece) -> Piece:
    """The piece as if no bar had been split."""
    return replace(piece, bar_starts=piece.bar_starts[~split_points(piece.bar_starts)])

"""Bars that a score writes as two, as it does around a repeat sign."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from symseg.formats.signs import Sign
from symseg.piece import EPSILON, Floats, Piece


def usual_lengths(lengths: Floats) -> Floats:
    """For each bar, the length that prevails around it."""
    if (lengths == lengths[0]).all():
        return lengths
    bar, last = np.arange(len(lengths)), len(lengths) - 1
    # Four bars on each side, mirrored at the ends.
    around = lengths[np.abs((bar + np.arange(last - 4, last + 5)[:, None]) % (2 * last) - last)]
    filled = (np.abs(around[:, None] - around) < EPSILON).sum(axis=0) * around
    return np.asarray(around[filled.argmax(axis=0), bar])


def splits_among(lengths: Floats, *wholes: Floats) -> NDArray[np.bool_]:
    """For each bar, whether it is the second part of the one before.

    It is if the two add up to a whole bar, and the first is no second part itself. `wholes` are
    what may count as a whole bar, with a value for each two neighbours; 0 keeps them apart.
    """
    fills = (np.abs(lengths[:-1] + lengths[1:] - wholes) < EPSILON).any(axis=0)
    is_split = np.zeros(len(lengths), bool)
    for bar in np.flatnonzero(fills) + 1:
        is_split[bar] = not is_split[bar - 1]
    return is_split


def split_points(lines: Floats) -> NDArray[np.bool_]:
    """The bar lines that cut one bar in two, as in 3/4 + 1/4 amid 4/4, whatever meter is stated."""
    lengths = lines[1:] - lines[:-1]
    if len(lines) < 4 or (lengths == lengths[0]).all():
        return np.zeros(len(lines), bool)
    # Where the meter changes at the split, only the bar before tells what a whole bar is.
    before = np.append(0, lengths[:-2]) * (lengths[1:] < lengths[:-1])
    return np.append(splits_among(lengths, usual_lengths(lengths)[:-1], before), False)


def join_split_bars(piece: Piece) -> Piece:
    """The piece as if no bar had been split, whether or not a sign stands there."""
    return _without_lines(piece, split_points(piece.bar_starts))


def without_splits_at(signs: Sequence[Sign], piece: Piece) -> Piece:
    """Join the two parts of each bar that a sign splits. Two endings never share a bar."""
    starts, lines = piece.bar_starts, [*piece.bar_starts.tolist(), piece.end]
    apart = {s.quarter for s in signs if s.kind == "ending" and s.numbers[:1] != (1,)}
    signed = {sign.quarter for sign in signs} - apart
    pairs = [
        pair
        for pair, line in enumerate(lines[1:-1])
        if line in signed and _may_fill(piece, lines[pair], lines[pair + 2])
    ]
    if not pairs:
        return piece
    lengths = np.array(lines[1:]) - starts
    wholes = np.zeros(len(starts) - 1)
    for pair in pairs:
        first = max(pair - 4, 0)
        around = lengths[first : pair + 5]
        whole = piece.meter_at(starts[pair]).bar_length or usual_lengths(around)[pair - first]
        is_half = abs(2 * lengths[pair] - whole) < EPSILON
        if not is_half or np.abs(around - whole).min() < EPSILON:  # or the meter is twice too long
            wholes[pair] = whole
    return _without_lines(piece, splits_among(lengths, wholes))


def _may_fill(piece: Piece, start: float, end: float) -> bool:
    """Whether the span is a bar of its meter, or has none."""
    whole = piece.meter_at(start).bar_length
    return not whole or abs(end - start - whole) < EPSILON


def _without_lines(piece: Piece, is_split: NDArray[np.bool_]) -> Piece:
    if not is_split.any():
        return piece
    numbers = piece.bar_numbers[~is_split[: len(piece.bar_numbers)]]
    return piece.but(bar_starts=piece.bar_starts[~is_split], bar_numbers=numbers)

"""Bars that a score writes as two, as it does around a repeat sign."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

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
    return _second_parts(np.flatnonzero(fills).tolist(), len(lengths))


def _second_parts(firsts: Iterable[int], bars: int) -> NDArray[np.bool_]:
    is_split = np.zeros(bars, bool)
    for first in firsts:
        is_split[first + 1] = not is_split[first]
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
    lines = [*piece.bar_starts.tolist(), piece.end]
    apart = {s.quarter for s in signs if s.kind == "ending" and s.numbers[:1] != (1,)}
    signed = {sign.quarter for sign in signs} - apart
    firsts = [
        bar for bar, end in enumerate(lines[1:-1]) if end in signed and _fills(piece, lines, bar)
    ]
    return _without_lines(piece, _second_parts(firsts, len(lines) - 1)) if firsts else piece


def _fills(piece: Piece, lines: list[float], bar: int) -> bool:
    """Whether a bar and the next make a whole one."""
    start, middle, end = lines[bar : bar + 3]
    whole = piece.meter_at(start).bar_length or _usual_length(lines, bar)
    if abs(end - start - whole) >= EPSILON:
        return False
    # Two halves with no whole bar near them are bars under a meter that is twice too long.
    return abs(2 * (middle - start) - whole) >= EPSILON or any(
        abs(length - whole) < EPSILON for length in _lengths_around(lines, bar)
    )


def _usual_length(lines: list[float], bar: int) -> float:
    return float(usual_lengths(np.array(_lengths_around(lines, bar)))[min(bar, 4)])


def _lengths_around(lines: list[float], bar: int) -> list[float]:
    return [end - start for start, end in pairwise(lines[max(bar - 4, 0) : bar + 6])]


def _without_lines(piece: Piece, is_split: NDArray[np.bool_]) -> Piece:
    stays = ~is_split
    numbers = piece.bar_numbers[stays[: len(piece.bar_numbers)]]
    return piece.but(bar_starts=piece.bar_starts[stays], bar_numbers=numbers)

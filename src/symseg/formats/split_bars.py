"""Bars that a score writes as two, as it does around a repeat sign."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from symseg.formats.signs import Sign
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
    """The piece as if no bar had been split, whether or not a sign stands there."""
    return _without_lines(piece, np.flatnonzero(split_points(piece.bar_starts)).tolist())


def without_splits_at(signs: Sequence[Sign], piece: Piece) -> Piece:
    """Join the two parts of each bar that a sign splits. Two endings never share a bar."""
    lines = [*piece.bar_starts.tolist(), piece.end]
    apart = {s.quarter for s in signs if s.kind == "ending" and s.numbers[:1] != (1,)}
    signed = {sign.quarter for sign in signs} - apart
    inner = [line for line, time in enumerate(lines[1:-1], 1) if time in signed]
    splits: list[int] = []
    for line in inner:
        start, time, end = lines[line - 1 : line + 2]
        whole = piece.meter_at(start).bar_length
        if line - 1 in splits[-1:] or (whole and not _same(end - start, whole)):
            continue
        first = max(line - 5, 0)
        around = [later - earlier for earlier, later in pairwise(lines[first : line + 5])]
        if not whole and not _same(end - start, usual_lengths(np.array(around))[line - 1 - first]):
            continue
        if _same(time - start, end - time) and not any(_same(bar, end - start) for bar in around):
            continue  # the stated meter is twice too long
        splits.append(line)
    return _without_lines(piece, splits)


def _same(length: float, other: float) -> bool:
    return abs(length - other) < EPSILON


def _without_lines(piece: Piece, lines: list[int]) -> Piece:
    if not lines:
        return piece
    kept = np.ones(len(piece.bar_starts), bool)
    kept[lines] = False
    numbers = piece.bar_numbers[kept[: len(piece.bar_numbers)]]
    return replace(piece, bar_starts=piece.bar_starts[kept], bar_numbers=numbers)

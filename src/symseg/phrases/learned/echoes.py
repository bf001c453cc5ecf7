"""Exact repeats, however far apart they lie. Hashing finds them without comparing every pair."""

import math

import numpy as np
from numpy.typing import NDArray

from symseg.core.compiled import compiled
from symseg.piece import Floats, Ints, Singles
from symseg.prepare.melody.counting import look_up

_FIGURES = (4, 8, 20)  # their lengths, in units
_CUES_FOR_EACH = 8
_HASH_BASE = 1_000_003


def find_echoes(views: Ints, pauses: Floats) -> Singles:
    """A row of cues for the place before each unit.

    A view has a number for each unit, which is equal where the music is. `pauses` says how much
    each place looks like a boundary: places that open or close the same figure share it.
    """
    count = len(pauses)
    cues = np.zeros((count, len(views) * len(_FIGURES) * _CUES_FOR_EACH), np.float32)
    table, scratch = np.empty(4 << count.bit_length(), np.int32), np.empty((4, count), np.int64)
    _listen(views, np.concatenate([pauses, pauses.max(keepdims=True)]), table, scratch, cues)
    return cues


@compiled
def _listen(
    views: Ints, pauses: Floats, table: NDArray[np.int32], scratch: Ints, cues: Singles
) -> None:
    figures, firsts, following, last = scratch[0], scratch[1], scratch[2], scratch[3]
    count, column = len(cues), 0
    for row in range(len(views)):
        view, hashed = views[row], 0
        figures[:] = 0
        for length in _FIGURES:
            for offset in range(hashed, length):
                for start in range(count - length + 1):
                    figures[start] = figures[start] * _HASH_BASE + view[start + offset]
            hashed, starts = length, max(count - length + 1, 0)
            table[:] = -1
            look_up(figures[:starts], table, firsts)
            for start in range(starts):  # link each figure to the next like one
                following[start] = last[start] = -1
                if firsts[start] < start:
                    following[last[firsts[start]]] = start
                last[firsts[start]] = start
            for first in range(starts):
                if last[first] > first:
                    _describe(view, length, pauses, following, first, last[first], cues, column)
            column += _CUES_FOR_EACH


@compiled
def _describe(
    view: Ints,
    length: int,
    pauses: Floats,
    following: Ints,
    first: int,
    last: int,
    cues: Singles,
    at: int,
) -> None:
    """The cues of one figure that returns. Either end of the piece counts as the longest pause."""
    count, times = len(view), 0
    opening = closing = led = followed = 0.0
    start, earlier = first, last
    while start >= 0:
        stop = start + length
        opening += pauses[start if start else count]
        closing += pauses[stop]
        led += min(start, earlier) > 0 and view[start - 1] == view[earlier - 1]
        followed += max(stop, earlier + length) < count and view[stop] == view[earlier + length]
        start, earlier, times = following[start], start, times + 1
    often, start = 1 + math.log(times - 1) / 2, first
    while start >= 0:
        stop = start + length
        cues[start, at] = often
        cues[start, at + 1] = 2 - 2 * led / times  # it is reached in different ways
        cues[start, at + 2] = opening / times - pauses[start]
        cues[start, at + 3] = start != first
        cues[start + length // 2, at + 4] = often
        if stop < count:
            cues[stop, at + 5] = often
            cues[stop, at + 6] = 2 - 2 * followed / times
            cues[stop, at + 7] = closing / times - pauses[stop]
        start = following[start]

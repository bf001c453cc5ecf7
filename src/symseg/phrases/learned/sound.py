"""What sounds in each cell of a grid, and in which key."""

import math
from typing import NamedTuple

import numpy as np

from symseg.core.compiled import compiled
from symseg.piece import Floats, Ints, Piece

# Weights of the scale degrees, for finding a tonic: the triad, then the rest of the scale.
_MODES = np.array([[5, 0, 2, 0, 3, 2, 0, 4, 0, 2, 0, 1], [5, 0, 2, 3, 0, 2, 0, 4, 1, 1, 2, 0]])
KEYS = np.array([np.roll(mode, tonic) for mode in _MODES for tonic in range(12)])
_HEARD = 0.3  # of a cell: a note that rings into it for less is over
_LONGEST_HELD = 256  # cells


class Sound(NamedTuple):
    chroma: Floats  # (cells, 12): for how much of the cell each pitch class is held
    lowest: Ints  # -1 in silence
    highest: Ints


def sound_in(piece: Piece, edges: Floats, early: float) -> Sound:
    """Of the pitched notes. One that is `early` by this share of a cell belongs to the next."""
    pitched = (~piece.is_drum).nonzero()[0]
    onset, cells = piece.onset[pitched], len(edges) - 1
    places = np.arange(cells + 1.0)
    starts, ends = (np.interp(at, edges, places) for at in (onset, onset + piece.duration[pitched]))
    sound = Sound(np.zeros((cells, 12)), np.full(cells, -1), np.full(cells, -1))
    _fill(starts, ends, piece.pitch[pitched], early, *sound)
    return sound


def sums_around(values: Floats | Ints, before: int, after: int) -> Floats:
    """For each row, the sum of so many rows before it, and of so many from it on."""
    totals, rows = _totals_before(values), np.arange(len(values))
    later, earlier = (totals.take(rows + shift, axis=0, mode="clip") for shift in (after, -before))
    return later - earlier


def change_across(values: Floats, reach: int) -> Floats:
    """From 0 to 1: how unlike the rows before each place are to those after it."""
    return unlikeness(values, np.array([reach]), np.arange(len(values))[None] - reach).ravel()


def unlikeness(values: Floats, reaches: Ints, others: Ints) -> Floats:
    """From 0 to 1: between the sum of so many rows from each on, and from its other on.

    `others` and the result have a row for each of the `reaches`.
    """
    unlike = np.empty(others.shape)
    _compare_sums(_totals_before(values), reaches, others, unlike)
    return unlike


def keys_of(chroma: Floats, origin: int) -> Ints:
    """The likeliest of `KEYS` for each row. Ties are broken from `origin`, to suit any key."""
    nearness = 1e-6 * ((np.arange(len(KEYS)) - origin) % 12)
    return np.asarray(np.argmax(chroma @ KEYS.T - nearness, axis=-1))


def _totals_before(values: Floats | Ints) -> Floats:
    totals = np.zeros((len(values) + 1, *values.shape[1:]))
    np.add.accumulate(values, out=totals[1:])
    return totals


@compiled
def _compare_sums(totals: Floats, reaches: Ints, others: Ints, unlike: Floats) -> None:
    count = len(totals) - 1
    for index in range(len(reaches)):
        for row in range(count):
            start, end = others[index, row], min(row + reaches[index], count)
            their_start, their_end = max(start, 0), min(start + reaches[index], count)
            own = theirs = shared = 0.0
            for column in range(totals.shape[1]):
                one = totals[end, column] - totals[row, column]
                other = totals[their_end, column] - totals[their_start, column]
                own += one * one
                theirs += other * other
                shared += one * other
            unlike[index, row] = max(1 - shared / math.sqrt(own * theirs + 1e-9), 0.0)


@compiled
def _fill(
    starts: Floats,
    ends: Floats,
    pitches: Ints,
    early: float,
    chroma: Floats,
    lowest: Ints,
    highest: Ints,
) -> None:
    for note, pitch in enumerate(pitches):
        if ends[note] <= starts[note]:
            continue
        first = int(starts[note] + early)
        end = min(max(int(ends[note] + 1 - _HEARD), first + 1), first + _LONGEST_HELD, len(chroma))
        for cell in range(first, end):
            held = min(ends[note], cell + 1) - max(starts[note], cell)
            chroma[cell, pitch % 12] += max(held, 0.0)
            highest[cell] = max(highest[cell], pitch)
            if lowest[cell] < 0 or pitch < lowest[cell]:
                lowest[cell] = pitch

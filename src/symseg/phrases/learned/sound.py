"""What sounds in each cell of a grid, and in which key."""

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
    pitched = ~piece.is_drum
    onset, cells = piece.onset[pitched], len(edges) - 1
    places = np.arange(cells + 1.0)
    starts, ends = (np.interp(at, edges, places) for at in (onset, onset + piece.duration[pitched]))
    sound = Sound(np.zeros((cells, 12)), np.full(cells, -1), np.full(cells, -1))
    _fill(starts, ends, piece.pitch[pitched], early, *sound)
    return sound


def sums_around(values: Floats | Ints, before: int, after: int) -> Floats:
    """For each row, the sum of so many rows before it, and of so many from it on."""
    rows = np.ascontiguousarray(values, np.float64).reshape(len(values), -1)
    sums = np.empty_like(rows)
    _sum_around(rows, before, after, np.zeros((len(rows) + 1, rows.shape[1])), sums)
    return sums.reshape(values.shape)


def change_across(values: Floats, reach: int) -> Floats:
    """From 0 to 1: how unlike the rows before each place are to those after it."""
    return unlikeness(sums_around(values, reach, 0), sums_around(values, 0, reach))


def unlikeness(first: Floats, second: Floats) -> Floats:
    products = np.vecdot(first, first) * np.vecdot(second, second)
    return np.asarray(np.maximum(1 - np.vecdot(first, second) / np.sqrt(products + 1e-9), 0.0))


def keys_of(chroma: Floats, origin: int) -> Ints:
    """The likeliest of `KEYS` for each row. Ties are broken from `origin`, to suit any key."""
    nearness = 1e-6 * ((np.arange(len(KEYS)) - origin) % 12)
    return np.asarray(np.argmax(chroma @ KEYS.T - nearness, axis=-1))


@compiled
def _sum_around(rows: Floats, before: int, after: int, totals: Floats, sums: Floats) -> None:
    count, width = rows.shape
    for row in range(count):
        for column in range(width):
            totals[row + 1, column] = totals[row, column] + rows[row, column]
    for row in range(count):
        first, end = max(row - before, 0), min(row + after, count)
        for column in range(width):
            sums[row, column] = totals[end, column] - totals[first, column]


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

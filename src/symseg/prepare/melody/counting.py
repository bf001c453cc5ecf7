"""Find and count equal values among a piece's notes, without sorting them."""

import numpy as np
from numpy.typing import NDArray

from symseg.core.compiled import compiled
from symseg.piece import Floats, Ints

_SCRAMBLE = 0x2545F4914F6CDD1D  # odd, with its bits spread evenly


def first_alike(keys: Ints) -> Ints:
    """For each key, the index at which it first occurs."""
    firsts = np.empty(len(keys), np.int64)
    look_up(keys, np.full(2 << len(keys).bit_length(), -1, np.int32), firsts)
    return firsts


def occurrences(keys: Ints) -> Ints:
    """For each key, how often it occurs."""
    firsts = first_alike(keys)
    return np.bincount(firsts)[firsts]


def first_reaching(rising: Ints, lag: int) -> Ints:
    """For each value, the index of the first that is `lag` or more above it, or else the last."""
    later = np.empty(len(rising), np.int64)
    _run_ahead(rising, lag, later)
    return later


@compiled
def look_up(keys: Ints, table: NDArray[np.int32], firsts: Ints) -> None:
    """A hash table of indices into `keys`, whose size is a power of two. It starts as all -1."""
    mask = len(table) - 1
    for index in range(len(keys)):
        cell = keys[index] * _SCRAMBLE >> 32 & mask
        while table[cell] >= 0 and keys[table[cell]] != keys[index]:
            cell = cell + 1 & mask
        if table[cell] < 0:
            table[cell] = index
        firsts[index] = table[cell]


@compiled
def _run_ahead(rising: Ints, lag: int, later: Ints) -> None:
    ahead = 0
    for index in range(len(rising)):
        while ahead < len(rising) - 1 and rising[ahead] < rising[index] + lag:
            ahead += 1
        later[index] = ahead


@compiled
def count_edges(values: Floats, edges: Floats, bins: NDArray[np.uint8]) -> None:
    """Add to each of `bins` the number of its row's `edges` that its value reaches."""
    for kind in range(len(values)):
        for edge in edges[kind]:
            if edge < np.inf:
                for note in range(values.shape[1]):
                    bins[kind, note] += values[kind, note] >= edge


@compiled
def tally(
    notes: Ints,
    edges: Ints,
    bins: NDArray[np.uint8],
    measures: NDArray[np.float32],
    totals: Floats,
) -> None:
    """For each run of `notes` between two `edges`, fill a row of `totals`.

    `bins` and `measures` have a column for each note. The row starts with the count of each bin,
    and ends with the sum of each measure.
    """
    first_sum = totals.shape[1] - len(measures)
    for run in range(len(totals)):
        for at in range(edges[run], edges[run + 1]):
            note = notes[at]
            for kind in range(len(bins)):
                totals[run, bins[kind, note]] += 1
            for kind in range(len(measures)):
                totals[run, first_sum + kind] += measures[kind, note]

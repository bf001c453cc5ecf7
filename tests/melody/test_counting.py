"""The quick ways of counting notes, against the plain ones."""

from collections import Counter
from itertools import groupby

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from symseg.core.arrays import steps
from symseg.piece import Piece, Track
from symseg.prepare.melody.counting import (
    count_edges,
    first_alike,
    first_reaching,
    occurrences,
    tally,
)
from symseg.prepare.melody.cues import Lines
from symseg.prepare.melody.runs import run_edges

# Keys that differ only in their high bits, as those of two tracks do, and ones below 0.
KEYS = st.lists(st.builds(int.__lshift__, st.integers(-3, 3), st.sampled_from([0, 20, 40])))


@given(KEYS)
def test_equal_keys_are_found_and_counted(keys):
    array, counts = np.array(keys, np.int64), Counter(keys)
    assert first_alike(array).tolist() == [keys.index(key) for key in keys]
    assert occurrences(array).tolist() == [counts[key] for key in keys]
    assert steps(run_edges(array)).tolist() == [len(list(run)) for _, run in groupby(keys)]


@given(st.lists(st.integers(0, 40), min_size=1), st.integers(1, 8))
def test_a_later_value_is_found_as_by_a_search(values, lag):
    rising = np.sort(values)
    searched = rising.searchsorted(rising + lag).clip(max=len(values) - 1)
    assert np.array_equal(first_reaching(rising, lag), searched)


def test_a_value_on_an_edge_falls_into_the_bin_above_it():
    values, edges = np.array([[0.0, 1, 5], [2, 3, 9]]), np.array([[1.0, 4], [3, np.inf]])
    bins = np.array([[0, 0, 0], [3, 3, 3]], np.uint8)
    count_edges(values, edges, bins)
    assert bins.tolist() == [[0, 1, 2], [3, 4, 4]]


def test_a_tally_has_each_runs_counts_and_then_its_sums():
    bins = np.array([[0, 1, 1, 0], [2, 2, 3, 3]], np.uint8)
    measures, totals = np.array([[1, 2, 4, 8]], np.float32), np.zeros((2, 5))
    tally(np.array([0, 2, 3]), np.array([0, 1, 3]), bins, measures, totals)
    assert totals.tolist() == [[1, 0, 1, 0, 1], [1, 1, 0, 2, 12]]


def test_a_tracks_line_has_the_top_of_each_chord_however_it_is_rolled():
    notes = [(0, 60, 1), (0, 40, 0), (0.05, 72, 1), (0.1, 64, 1), (1, 62, 1), (1, 43, 0)]
    onset, pitch, track = map(np.array, zip(*notes, strict=True))
    columns = onset, np.ones(6), pitch, np.full(6, 80), track
    lines = Lines(Piece(*columns, 2.0, np.zeros(1), tracks=(Track(), Track())), [0, 1])
    assert (lines.pitch.tolist(), lines.option.tolist()) == ([40, 43, 72, 62], [0, 0, 1, 1])

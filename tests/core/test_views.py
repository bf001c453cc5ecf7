import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symseg.piece import Meter, Piece
from symseg.prepare.boundaries import locate
from symseg.prepare.melody.extract import extract_melody
from symseg.prepare.playing import Playing
from symseg.prepare.time_map import TimeMap
from symseg.prepare.view import View
from symseg.segmentation import Segmentation


def scale(onset, bar):
    count, end = len(onset), float(onset[-1] + 1)
    notes = np.arange(count)
    lines = np.arange(0.0, end, bar)
    sounds = np.full(count, 0.5), 60 + notes, np.full(count, 80), notes * 0
    return Piece(onset, *sounds, end, lines, (Meter(0.0, bar),))


@settings(derandomize=True, max_examples=40)
@given(st.lists(st.tuples(st.integers(1, 9), st.integers(1, 9)), min_size=2, max_size=8))
def test_a_warp_meets_its_knots_and_can_be_undone(steps):
    own, source = np.cumsum(steps, axis=0, dtype=float).T
    warp, times = TimeMap.through(own, source), np.linspace(-3, 80, 50)
    assert np.allclose(warp.to_source(own), source)
    assert np.allclose(warp.from_source(warp.to_source(times)), times)


def test_a_map_with_jumps_knows_every_pass():
    endings = TimeMap(np.array([0.0, 8, 14]), np.array([0.0, 0, 8]), np.ones(3))
    written = np.array([0.0, 3, 6, 8])
    assert endings.from_source(written).tolist() == [0, 3, 6, 14]
    playing = Playing(endings, 16)
    assert playing.passes(written) == [(0, 0), (3, 1), (6, 2), (8, 0), (11, 1), (14, 3)]
    assert playing.returns() == [8]


def test_a_changed_copy_leaves_its_original_and_refuses_unknown_fields():
    piece = scale(np.arange(4.0), 4)
    copy = piece.but(title="New")
    assert (piece.title, copy.title, copy.onset is piece.onset) == ("", "New", True)
    with pytest.raises(TypeError, match="no field tittle"):
        piece.but(tittle="New")


def test_a_melody_under_a_new_grid_has_that_grids_bars_and_the_files_times():
    beats = np.arange(12.0)
    struck = 0.3 + beats * 0.7 + beats**2 / 100
    whole = View.whole(scale(struck, 4), played=True)
    view = extract_melody(whole.with_grid(scale(beats, 3), TimeMap.through(beats, struck), "new"))
    (boundary,) = locate(view, Segmentation(np.array([9.0])))
    assert (boundary.note, boundary.bar, boundary.quarter, view.grid) == (9, 4, 7.41, "new")
    assert view.from_file(struck[9:10]).tolist() == [9]

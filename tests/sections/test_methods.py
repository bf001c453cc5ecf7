import subprocess
import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from band import FORM, band_midi, band_piece, band_score, true_boundaries
from hypothesis import given
from hypothesis import strategies as st

from symseg.formats.midi.reader import read_midi
from symseg.formats.midi.symusic_score import piece_from_symusic
from symseg.methods import Options, build_segmenter, method_table
from symseg.piece import Piece, Track
from symseg.sections.bars.form import deal_letters
from symseg.sections.bars.grid import bar_grid

every_method = pytest.mark.parametrize("method", list(method_table("sections")))
learned = pytest.mark.parametrize("method", ["unsupervised", "supervised"])


@cache
def segmenter(method, granularity=0.0):
    return build_segmenter("sections", method, Options(granularity=granularity))


def run(method, piece, granularity=0.0):
    return segmenter(method, granularity)([piece])[0]


def assert_same(one, other, shift=0):
    assert (one.quarters + shift).tolist() == other.quarters.tolist()
    assert (one.labels, one.names) == (other.labels, other.names)
    if one.finer:
        assert_same(one.finer, other.finer, shift)
    if one.confidence is not None:
        assert one.confidence == pytest.approx(other.confidence, abs=1e-3)


@learned
@pytest.mark.parametrize("beats", [3, 4, 5])
def test_a_plain_song_gets_its_sections_and_form(method, beats):
    found = run(method, band_piece(beats=beats))
    assert found.quarters.tolist() == true_boundaries(beats=beats)
    assert "".join(found.labels) == FORM
    assert ((found.confidence > 0.4) & (found.confidence <= 1)).all()


@every_method
def test_markers_lyrics_and_text_change_nothing(method):
    right = band_midi([(int(quarter), "Chorus") for quarter in true_boundaries()])
    moved = band_midi([(5, "Verse 1"), (77, "Chorus"), (900, "End of Music")])
    as_text = moved.replace(b"\xff\x06\x06Chorus", b"\xff\x01\x06Chorus")
    assert len({right, moved, as_text, band_midi()}) == 4
    for data in (right, moved, as_text):
        assert_same(run(method, band_piece()), run(method, read_midi(data)))


@every_method
def test_resolution_and_batching_change_nothing(method):
    batch = segmenter(method)([band_piece(seed=1), band_piece(ticks=96)])
    assert_same(run(method, band_piece()), batch[1])


@learned
def test_key_track_order_and_leading_silence_change_nothing(method):
    found = run(method, band_piece())
    assert_same(found, run(method, band_piece(transpose=5)))
    score = band_score()
    score.tracks = list(score.tracks)[::-1]
    assert_same(found, run(method, piece_from_symusic(score)))
    assert_same(found, run(method, piece_from_symusic(score.shift_time(8 * score.tpq))), 8)


@learned
def test_finer_results_hold_the_coarser_ones(method):
    levels = [set(run(method, band_piece(), level).quarters) for level in (-100, 0, 100)]
    assert set() == levels[0] < levels[1] < levels[2]


def test_a_long_piece_is_judged_in_stretches_without_a_seam():
    form = "ABC" * 24
    piece, lines = band_piece(form=form), true_boundaries(form)
    # The seam is at line 47. Elsewhere A and B, which always come together, may pass for one verse.
    sure = {*lines[36:60], *lines[1::3], *lines[2::3]}
    assert sure <= set(run("supervised", piece).quarters) <= set(lines)
    found = run("supervised", piece, granularity=0.5)
    assert found.quarters.tolist() == true_boundaries(form)
    assert "".join(found.labels) == form


def test_a_split_bar_is_one_bar():
    piece = band_piece()
    split = replace(piece, bar_starts=np.sort(np.append(piece.bar_starts, [31, 62])))
    grid = bar_grid(split)
    assert grid.starts.tolist() == piece.bar_starts.tolist()
    assert np.flatnonzero(grid.was_split).tolist() == [7, 15]


def test_letters_go_past_z():
    letters = deal_letters(np.eye(28), 0.5)
    assert letters[24:] == ("Y", "Z", "AA", "AB")


def test_the_baseline_counts_from_the_first_note():
    piece = piece_from_symusic(band_score(form="ABC").shift_time(4 * 480))
    assert run("eight_bars", piece).quarters.tolist() == [36, 68]


note = st.tuples(st.integers(0, 600), st.integers(0, 40), st.integers(0, 127), st.integers(0, 1))


@every_method
@given(st.lists(note, max_size=30), st.lists(st.integers(1, 24), max_size=40))
def test_any_piece_gets_a_valid_result(method, notes, bars):
    onset, duration, pitch, track = np.array(sorted(notes), np.int64).reshape(-1, 4).T
    piece = Piece(
        *(onset / 4, duration / 4, pitch, np.full(len(notes), 64), track),
        end=float((onset + duration).max(initial=0) / 4),
        bar_starts=np.cumsum([0, *bars])[:-1] / 4,
        tracks=(Track(), Track(is_drum=True)),
    )
    with np.errstate(divide="raise", invalid="raise"):
        found = run(method, piece, 2.0)
    assert (np.diff(found.quarters) > 0).all()
    assert all(piece.onset[0] < quarter < piece.end for quarter in found.quarters)
    assert found.labels is None or len(found.labels) == len(found.quarters) + 1
    assert found.names is None or len(found.names) == len(found.labels)
    if finer := found.finer:
        assert set(found.quarters) <= set(finer.quarters)
        assert len(finer.labels) == len(finer.quarters) + 1


def test_predicting_needs_no_heavy_library():
    code = (
        "import sys; from symseg.methods import *\n"
        "[build_segmenter('sections', name) for name in method_table('sections')]\n"
        "print({'torch', 'sklearn', 'miditok', 'ruptures', 'pyarrow'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"

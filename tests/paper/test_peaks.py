from dataclasses import replace

import numpy as np
import pytest
from folk_songs import kern_song
from hypothesis import given
from hypothesis import strategies as st

from symseg.core.errors import SymsegError
from symseg.corpora.entry import Entry
from symseg.formats.abc.reader import read_abc
from symseg.formats.kern.reader import read_kern
from symseg.methods import Options, build_segmenter
from symseg.phrases.methods import lbdm
from symseg.phrases.paper.constraints import bar_notes, most_phrases
from symseg.phrases.paper.curve_files import Curve
from symseg.phrases.paper.curves import normalize, note_prominences
from symseg.phrases.paper.peaks import PeakDetector, PeakSettings
from symseg.studies.paper.tuning import VARIANTS, predict_variant

LOOSE = PeakSettings(a=0, b=0, skip=0, pause_distance=0, peak_distance=0, min_prominence=0)


def melody(music):
    return read_abc(f"X:1\nM:2/4\nL:1/4\nK:C\n{music}\n").piece


EIGHT_BARS = melody("CD|" * 8)


def detect(piece, *models, settings=LOOSE, **constraints):
    prominences = [
        np.array([peaks.get(note, 0.0) for note in range(len(piece))]) for peaks in models
    ]
    return np.flatnonzero(
        PeakDetector([piece], **constraints).detect(prominences, settings)
    ).tolist()


def test_equation_2():
    # The third value is 0.5 * 1 + 4 - 2 - 0.25 * 1.
    assert normalize(np.array([1.0, 2, 4, 1]), a=0.5, b=0.25).tolist() == [2, 3, 2.25, 0]


def test_a_peak_goes_to_the_next_note_that_is_struck():
    curve = Curve(np.array([0.0, 0, 3, 0, 0, 0, 2, 0, 1, 0]), np.array([0, 4, 6]))
    assert note_prominences(curve, a=0, b=0).tolist() == [0, 3, 2]


def test_the_most_prominent_peaks_fill_half_the_bars_with_the_first_phrase():
    assert detect(EIGHT_BARS, {2: 1, 4: 5, 6: 2, 8: 4, 12: 3}) == [4, 8, 12]
    assert detect(EIGHT_BARS, {4: 5}) == [4]


def test_the_bar_constraint_follows_the_anacrusis():
    assert bar_notes(melody("G|CD|EF|G2|C")).tolist() == [2, 4, 6]
    assert bar_notes(melody("z G|CD|EF|GA|C")).tolist() == [2, 4, 6]
    assert detect(EIGHT_BARS, {3: 9, 4: 1}) == [4]
    assert detect(EIGHT_BARS, {3: 9, 4: 1}, bars=False) == [3, 4]


def test_a_rest_is_a_boundary_and_clears_the_peaks_near_it():
    piece = melody("CD|CD|CD|Cz|CD|CD|CD|CD|")
    settings = LOOSE._replace(pause_distance=1)
    assert detect(piece, {6: 9, 9: 9, 11: 1}, settings=settings) == [7, 11]
    assert detect(piece, {6: 9, 9: 9, 11: 1}, settings=settings, pause=False) == [6, 9, 11]


def test_the_other_settings_each_remove_a_peak():
    peaks = {2: 3, 8: 2, 10: 1}
    assert detect(EIGHT_BARS, peaks, settings=LOOSE._replace(skip=1)) == [8, 10]
    assert detect(EIGHT_BARS, peaks, settings=LOOSE._replace(peak_distance=1)) == [2, 8]
    assert detect(EIGHT_BARS, peaks, settings=LOOSE._replace(min_prominence=2.5)) == [2]


def test_the_vote_takes_the_union_and_prefers_votes_to_prominence():
    assert detect(EIGHT_BARS, {4: 1}, {8: 1}) == [4, 8]
    assert detect(EIGHT_BARS, {4: 1, 8: 1, 2: 50}, {4: 1, 8: 1, 12: 60}) == [4, 8, 12]


@given(st.integers(0, 500), st.integers(1, 3))
def test_songs_keep_to_their_cap_and_ignore_their_neighbours(number, models):
    pieces = [read_kern(kern_song(number + offset)).piece for offset in (0, 1)]
    first = len(pieces[0])
    curves = np.random.default_rng(number).random((models, first + len(pieces[1])))
    alone = PeakDetector(pieces[:1], pause=False).detect(curves[:, :first], LOOSE)
    together = PeakDetector(pieces, pause=False).detect(curves, LOOSE)
    assert alone.tolist() == together[:first].tolist()
    assert alone.sum() + 1 == most_phrases(pieces[0])
    assert not alone[0]


def test_settings_come_from_validation_and_test_references_are_never_read():
    loss = np.zeros(64)
    loss[[16, 32, 48]] = 5, 5, 1
    curve = Curve(loss, np.arange(16) * 4)
    entries = [
        Entry("tuned", EIGHT_BARS, np.array([4.0, 8.0]), "validation"),
        Entry("held out", EIGHT_BARS, None, "test"),
    ]
    grid = {name: [0] for name in PeakSettings._fields} | {"min_prominence": [0, 2, 9]}
    found = predict_variant(
        entries, [{"tuned": curve, "held out": curve}], VARIANTS["single"], grid
    )
    assert found.settings["all"]["min_prominence"] == 2
    assert {name: notes.tolist() for name, notes in found.notes.items()} == {"held out": [4, 8]}


def test_lbdm_strengths_worked_out_by_hand():
    # Pitch intervals 2 2 0 give 0 2 0. Onset intervals 1 3 1 give 0.5 3 0.5. Rests give 0 4 0.
    # They are measured against 12 semitones, and twice the mean onset interval of 5/3.
    edge, middle = 0.5 * 3 / 23, 0.25 * 2 / 14 + 0.5 * 9 / 19 + 0.25 * 6 / 11
    assert lbdm.strengths(melody("CD|z2|EE|")) == pytest.approx([edge, middle, edge])


@pytest.mark.parametrize("name", ["ioi", "lbdm"])
def test_one_long_rest_hides_no_other_boundary(name):
    line = "CD|EF|GF|Ez|"
    (found,) = build_segmenter("phrases", name)([melody(line * 3 + "z2|" * 40 + line * 2)])
    assert found.quarters.tolist() == [8, 16, 104, 112]


@pytest.mark.parametrize("name", ["rests", "ioi", "lbdm"])
def test_rule_based_methods_find_a_plain_gap_and_take_a_single_note(name):
    piece = melody("CD|EF|Gz|GF|ED|")
    pieces = [piece, replace(piece, pitch=piece.pitch + 7), melody("C")]
    found = build_segmenter("phrases", name)(pieces)
    assert [one.quarters.tolist() for one in found] == [[6], [6], []]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("lbdm", Options(model="some.safetensors"), "takes no model"),
        ("rests", Options(granularity=1), "no granularity"),
        ("ensemble", Options(), "needs a model"),
    ],
)
def test_an_option_is_never_silently_ignored(name, options, message):
    with pytest.raises(SymsegError, match=message):
        build_segmenter("phrases", name, options)

from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from symseg.core.errors import SymsegError
from symseg.core.muon import Muon
from symseg.evaluation.metrics import paper
from symseg.methods import Options, build_segmenter
from symseg.phrases.learned.design import FORMAT_1, LINE
from symseg.phrases.learned.learning import by_tradition, learn_from_labels, learn_without_labels
from symseg.phrases.learned.melody import hear, pauses_before
from symseg.phrases.learned.shipping import distinct_songs
from symseg.phrases.learned.spans import find_spans
from symseg.phrases.learned.teacher import habits_of
from symseg.phrases.learned.variation import songs_of, vary
from symseg.phrases.learned.windows import windows
from symseg.phrases.methods import supervised, unsupervised
from symseg.phrases.references import reference_notes
from symseg.studies.phrases.scoring import count_with

FLORID = ([1, *[0.5] * 10, 2], [0.5, 0.5, *[0.5] * 8, 3])


def f_score(segment, songs):
    return paper(count_with(segment, songs)).f_score


def scrambled(songs):
    generator = np.random.default_rng(0)
    return [
        replace(song, reference=np.sort(generator.choice(song.piece.onset[1:], 3, replace=False)))
        for song in songs
    ]


@pytest.mark.parametrize(("method", "reads_labels"), [(unsupervised, False), (supervised, True)])
def test_scrambled_labels_change_only_the_supervised_model(tmp_path, compose, method, reads_labels):
    songs = [compose(seed) for seed in range(4)]
    method.train(songs, tmp_path / "true")
    method.train(scrambled(songs), tmp_path / "scrambled")
    differ = (tmp_path / "true").read_bytes() != (tmp_path / "scrambled").read_bytes()
    assert differ == reads_labels


def test_the_network_learns_phrases_from_no_labels(compose):
    unlabelled = [replace(compose(seed), reference=None) for seed in range(20)]
    model = learn_without_labels(by_tradition(unlabelled), 25)
    assert f_score(model.segment, [compose(seed) for seed in range(100, 120)]) > 95


def test_a_few_labelled_songs_teach_longer_phrases(tmp_path, compose):
    songs = [compose(seed, phrases=6) for seed in range(30)]
    songs = [replace(song, reference=song.reference[1::2]) for song in songs]
    supervised.train(songs[:10], tmp_path / "model")
    adapted = build_segmenter("phrases", "supervised", Options(tmp_path / "model"))
    assert f_score(build_segmenter("phrases", "supervised"), songs[10:]) < 80
    assert f_score(adapted, songs[10:]) > 90


def test_calibration_cools_a_model_that_validation_contradicts(compose):
    songs = [compose(seed) for seed in range(10)]
    agreed, contradicted = (learn_from_labels(songs, 15, v) for v in (songs, scrambled(songs)))
    sure, unsure = (model.segment([compose(99).piece])[0] for model in (agreed, contradicted))
    np.testing.assert_array_equal(sure.quarters, unsure.quarters)
    assert unsure.confidence.max() < 0.4 < 0.8 < sure.confidence.min()


def test_the_rules_find_a_traditions_phrase_length(compose):
    def phrase_notes(**style):
        songs = (hear(compose(seed, **style).piece) for seed in range(20))
        return 2 * habits_of(songs).notes_in_bar

    assert phrase_notes() == pytest.approx(7, abs=0.3)
    assert phrase_notes(rhythms=FLORID) == pytest.approx(11.5, abs=0.7)


@pytest.mark.parametrize("method", [supervised, unsupervised])
def test_training_on_nothing_is_refused(tmp_path, method):
    with pytest.raises(SymsegError, match="no melodies"):
        method.train([], tmp_path / "model")


def test_a_song_without_marks_is_named(tmp_path, compose):
    with pytest.raises(SymsegError, match="song1: no phrase marks"):
        supervised.train([compose(0), replace(compose(1), reference=None)], tmp_path / "model")


@given(st.integers(0, 10**6), st.integers(1, 60), st.integers(1, 12))
def test_variations_keep_valid_phrases(compose, seed, phrases, marked_every):
    entry = compose(seed, phrases)
    generator = np.random.default_rng(seed)
    boundaries = reference_notes(entry)[marked_every - 1 :: marked_every]
    for song in songs_of(entry.piece, boundaries, FORMAT_1):
        melody, source, starts = vary(song, generator)
        assert len(source) == len(melody)
        assert (starts[0], starts[-1]) == (0, len(melody))
        assert np.diff(starts).min() > 0
        assert melody.gap[starts[1:] - 1].min() >= 2 * 96  # each still closes on its long note


@given(st.integers(1, 200), st.sampled_from([FORMAT_1, LINE]))
def test_windows_decide_about_each_note_once(compose, phrases, design):
    piece = compose(0, phrases).piece
    notes = np.arange(len(piece))
    kept = [window.keep(notes[window.heard]) for window in windows(pauses_before(piece), design)]
    np.testing.assert_array_equal(np.concatenate(kept), notes)


def test_a_phrases_twin_is_the_one_of_equal_duration_before_it(compose):
    spans = find_spans(hear(compose(0, 2, rhythms=[[1, 1, 1, 1, 1, 1, 2]]).piece).elapsed, 48)
    assert spans.bars[7, 6] == 2
    assert spans.twin[7, :7].tolist() == [0, 1, 2, 3, 4, 5, 7]


def test_shipped_models_see_each_training_tune_once(compose):
    test, kept = replace(compose(0), split="test"), compose(1)
    transposed = replace(compose(0), piece=replace(test.piece, pitch=test.piece.pitch + 2))
    assert list(distinct_songs([test, transposed, compose(0), kept])) == [test, transposed, kept]


def test_muon_steps_as_far_along_a_faint_direction_as_along_a_strong_one():
    matrix = torch.zeros(3, 2)
    matrix.grad = torch.tensor([[50.0, 0], [0, -1], [0, 0]])
    Muon([matrix], weight_decay=0).step(rate=1)
    assert matrix[0, 0] < 0 < matrix[1, 1]
    assert float(-matrix[0, 0] / matrix[1, 1]) == pytest.approx(1, abs=0.7)


def test_a_marked_phrase_may_be_longer_than_any_that_the_decoder_weighs(compose):
    song = compose(0, 30)
    assert len(song.piece) > LINE.longest
    model = learn_from_labels([replace(song, reference=song.reference[:1])], steps=30)
    (found,) = model.segment([song.piece])
    assert found.quarters[0] == song.reference[0] and len(found.quarters) < 4

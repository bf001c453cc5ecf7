from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symseg.corpora.prepared import as_seen
from symseg.methods import Options, build_segmenter
from symseg.phrases.learned.listener import Opinion
from symseg.phrases.learned.model_file import SHIPPED, load_model
from symseg.phrases.methods import supervised
from symseg.piece import Meter, Piece, Track
from symseg.prepare.melody.style import Style
from symseg.prepare.tasks import view_for


@pytest.fixture(scope="module")
def segment():
    return build_segmenter("phrases", "supervised")


def found_in(segment, piece, wanted=Style.TEXTURE, played=False):
    view = view_for("phrases", piece, wanted, played, "file")
    (result,) = segment([view.piece])
    return view.to_file(result.quarters), result.confidence


@pytest.mark.parametrize("phrases", [6, 80])
def test_phrases_follow_the_cadences(segment, movement, phrases):
    entry = movement(0, phrases)
    quarters, _ = found_in(segment, entry.piece)
    assert np.isin(quarters, entry.reference).all()
    assert len(quarters) >= 0.8 * len(entry.reference)


@given(st.integers(0, 1000), st.integers(-12, 12))
def test_the_key_the_dynamics_and_the_staves_change_nothing(segment, movement, seed, semitones):
    piece = movement(seed, 3).piece
    other = replace(
        piece, pitch=piece.pitch + semitones, track=0 * piece.track, velocity=piece.pitch
    )
    for first, second in zip(found_in(segment, piece), found_in(segment, other), strict=True):
        np.testing.assert_allclose(first, second, atol=1e-4)


def test_a_played_phrase_starts_with_the_first_note_of_its_chord(segment, movement):
    entry = movement(1)
    piece = entry.piece
    onset = piece.onset + np.random.default_rng(0).uniform(0, 0.05, len(piece))
    played = replace(piece, onset=onset).only(np.argsort(onset))
    quarters, _ = found_in(segment, played, played=True)
    np.testing.assert_array_equal(quarters, played.onset[played.note_at(entry.reference)])


def test_a_stretch_of_many_faint_starts_is_cut_at_the_likeliest(movement, monkeypatch):
    piece = view_for("phrases", movement(0).piece, Style.TEXTURE).piece
    starts = np.zeros(len(piece))
    starts[10:140:10], starts[70] = 0.2, 0.3
    monkeypatch.setattr(Opinion, "starts", lambda *_: starts)
    (result,) = build_segmenter("phrases", "supervised")([piece])
    assert result.quarters.tolist() == [piece.onset[70]] and result.confidence[0] < 0.5


def test_granularity_moves_a_textures_boundaries(movement):
    piece = movement(2, 6, bars=8).piece
    coarse, usual, fine = (
        len(found_in(build_segmenter("phrases", "supervised", Options(granularity=g)), piece)[0])
        for g in (-8, 0, 2)
    )
    assert coarse < usual < fine < 4 * usual


@pytest.mark.filterwarnings("error")
@given(
    st.lists(
        st.tuples(
            st.sampled_from([0, 0, 0.001, 1 / 3, 0.5, 1, 7, 5000]),
            st.sampled_from([0.001, 0.5, 4, 9000]),
            st.integers(0, 127),
            st.integers(0, 2),
        ),
        max_size=60,
    ),
    st.sampled_from([0, 0.25, 3, 64]),
    st.sampled_from([(), (Meter(0.0, 3, 4),), (Meter(0.0, 12, 8), Meter(3.0))]),
    st.sampled_from([Style.TEXTURE, 1]),
    st.booleans(),
)
def test_any_parts_get_a_valid_segmentation(segment, notes, bar, meters, wanted, played):
    gaps, duration, pitch, track = np.array([(0, 1, 60, 0), *notes], float).T
    onset, pitch, track = np.cumsum(gaps), pitch.astype(np.int64), track.astype(np.int64)
    end = float(np.max(onset + duration))
    lines = np.arange(0, min(end, 2000), bar) if bar else np.zeros(0)
    parts = (Track(), Track(), Track(is_drum=True))
    piece = Piece(onset, duration, pitch, pitch, track, end, lines, meters, tracks=parts)
    quarters, confidence = found_in(segment, piece, wanted, played)
    assert np.isin(quarters, onset).all()
    assert (np.diff(quarters, prepend=0) > 0).all()
    assert ((confidence > 0) & (confidence <= 1)).all()


def test_labelled_movements_adapt_only_the_network_for_textures(tmp_path, movement):
    entries = [movement(seed, 8) for seed in range(5)]
    entries = [replace(entry, reference=entry.reference[1::2]) for entry in entries]
    supervised.train(
        [as_seen(e, "phrases", textures=True) for e in entries[1:]], tmp_path / "model"
    )
    adapted = build_segmenter("phrases", "supervised", Options(tmp_path / "model"))
    np.testing.assert_array_equal(found_in(adapted, entries[0].piece)[0], entries[0].reference)
    shipped = load_model(SHIPPED / "phrases-supervised.safetensors", "supervised")
    np.testing.assert_equal(adapted.model.line.weights, shipped.line.weights)


def test_unbroken_figuration_is_not_one_endless_phrase(movement, monkeypatch):
    piece = view_for("phrases", movement(0, 10, bars=8).piece, Style.TEXTURE).piece
    monkeypatch.setattr(Opinion, "starts", lambda *_: np.full(len(piece), 1e-4))
    (result,) = build_segmenter("phrases", "supervised")([piece])
    lengths = np.diff(piece.bar_at(np.array([0, *result.quarters, piece.end])))
    assert 3 <= lengths.min() <= lengths.max() <= 24

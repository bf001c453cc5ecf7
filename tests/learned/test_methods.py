import subprocess
import sys
from dataclasses import replace
from itertools import zip_longest

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symseg.api.segmenters import ChosenMethod
from symseg.core.errors import SymsegError
from symseg.evaluation.metrics import count_songs, strict
from symseg.methods import Options, build_segmenter
from symseg.phrases.learned.design import LINE
from symseg.phrases.learned.melody import without_bars
from symseg.phrases.learned.model import PhraseModel
from symseg.phrases.learned.model_file import SHIPPED, load_model, save_model
from symseg.piece import Key, Meter, Piece


@pytest.fixture(scope="module", params=["supervised", "unsupervised"])
def method(request):
    return request.param


@pytest.fixture(scope="module")
def segment(method):
    return build_segmenter("phrases", method)


def f_score(segment, songs, change=lambda piece: piece):
    results = segment([change(song.piece) for song in songs])
    found = [result.quarters for result in results]
    return strict(count_songs(found, [song.reference for song in songs])).f_score


def assert_same(first, second, shift=0.0):
    np.testing.assert_allclose(first.quarters + shift, second.quarters)
    np.testing.assert_allclose(first.confidence, second.confidence, atol=1e-5)


@pytest.mark.parametrize(
    "change",
    [
        lambda piece: piece,
        without_bars,
        lambda piece: replace(piece, meters=()),
        lambda piece: replace(piece, bar_starts=np.zeros(0)),
        lambda piece: replace(piece, bar_starts=np.arange(0, piece.end, 4)),
    ],
    ids=["notated", "bare", "no meter", "no bar lines", "bar lines out of phase"],
)
def test_plain_phrases_are_found(segment, compose, change):
    assert f_score(segment, [compose(seed) for seed in range(20)], change) > 90


def test_a_melody_of_many_windows_is_segmented_throughout(segment, compose):
    assert f_score(segment, [compose(0, phrases=300)]) > 90


@given(st.integers(0, 1000), st.integers(-24, 24))
def test_key_transposition_and_closing_silence_change_nothing(segment, compose, seed, semitones):
    piece = compose(seed).piece
    moved = replace(piece, pitch=piece.pitch + semitones, key=Key(3, True), end=piece.end + 9)
    assert_same(*segment([piece, moved]))


@pytest.mark.parametrize("silence", [3.0, 11.0])
def test_an_upbeat_may_be_padded_with_silence(segment, compose, silence):
    piece = compose(1).piece
    end = piece.end + silence
    padded = replace(piece, onset=piece.onset + silence, end=end, bar_starts=np.arange(0, end, 4))
    assert_same(*segment([piece, padded]), shift=silence)


def test_a_bar_split_at_a_repeat_sign_changes_nothing(segment, compose):
    piece = compose(1).piece
    split = replace(piece, bar_starts=np.sort(np.append(piece.bar_starts, 16.0)))
    assert_same(*segment([piece, split]))


def test_notes_released_early_are_not_rests(segment, compose):
    piece = compose(1).piece
    results = segment([piece, replace(piece, duration=0.8 * piece.duration)])
    np.testing.assert_array_equal(results[0].quarters, results[1].quarters)


def test_batching_and_order_change_nothing(segment, compose):
    pieces = [compose(seed, phrases=3 + seed % 2).piece for seed in range(12)]
    for piece, batched in zip(pieces, segment(pieces[::-1])[::-1], strict=True):
        (alone,) = segment([piece])
        np.testing.assert_array_equal(alone.quarters, batched.quarters)
        np.testing.assert_array_equal(alone.confidence, batched.confidence)


@pytest.mark.filterwarnings("error")
@given(
    st.lists(
        st.tuples(st.sampled_from([0.001, 0.1, 1 / 3, 0.5, 1, 7, 5000]), st.integers(0, 127)),
        max_size=70,
    ),
    st.sampled_from([0, 0.25, 3, 64]),
    st.booleans(),
)
def test_any_melody_gets_a_valid_segmentation(segment, notes, bar, has_meter):
    gaps, pitch = np.array(notes).reshape(-1, 2).T
    onset, zeros = np.cumsum(gaps) - gaps, np.zeros(len(notes), np.int64)
    end = float(gaps.sum())
    lines = np.arange(0, min(end, 2000), bar) if bar else np.zeros(0)
    meters = (Meter(0.0, 3, 4),) * has_meter
    piece = Piece(onset, gaps / 2, pitch.astype(np.int64), zeros, zeros, end, lines, meters)
    (result,) = segment([piece])
    assert np.isin(result.quarters, onset[1:]).all()
    assert (np.diff(result.quarters) > 0).all()
    assert len(result.confidence) == len(result.quarters)
    assert ((result.confidence > 0) & (result.confidence <= 1)).all()


def test_granularity_moves_boundaries_but_not_confidence(method, compose):
    piece = compose(2, phrases=8).piece
    coarse, usual, fine = (
        build_segmenter("phrases", method, Options(granularity=value))([piece])[0]
        for value in (-6, 0, 6)
    )
    assert len(coarse.quarters) < len(usual.quarters) < len(fine.quarters)
    assert_same(
        usual, replace(usual, confidence=fine.confidence[np.isin(fine.quarters, usual.quarters)])
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [(Options(granularity=float("nan")), "granularity"), (Options(settings={"k": 1}), "'k'")],
)
def test_bad_options_are_refused(method, options, cause):
    with pytest.raises(SymsegError, match=cause):
        build_segmenter("phrases", method, options)


def test_the_other_methods_model_is_refused():
    options = Options(SHIPPED / "phrases-unsupervised.safetensors")
    with pytest.raises(SymsegError, match="not for 'supervised phrases'"):
        build_segmenter("phrases", "supervised", options)


@pytest.mark.parametrize("damage", [lambda array: array[1:], lambda array: array * np.nan])
def test_damaged_weights_are_refused(tmp_path, damage):
    line = load_model(SHIPPED / "phrases-supervised.safetensors", "supervised").line
    line = replace(line, weights=line.weights | {"input": damage(line.weights["input"])})
    save_model(PhraseModel(line), tmp_path / "model", "supervised")
    with pytest.raises(SymsegError, match="damaged"):
        build_segmenter("phrases", "supervised", Options(tmp_path / "model"))


@pytest.mark.parametrize(
    "change",
    [
        {"window_steps": 0},
        {"window_steps": 1000},
        {"heard_whole": 10**9},
        {"heard_whole": "all"},
        {"usual_phrase": -1},
        {"judge": LINE.judge._replace(reaches=(-1,))},
        {"judge": LINE.judge._replace(reaches=(1.5,))},
        {"scout": LINE.judge},
        {"knots": (1,) * 16},
        {"knots": (*range(1, 16), 10**12)},
    ],
    ids=str,
)
def test_a_nonsensical_design_is_refused(tmp_path, change):
    line = load_model(SHIPPED / "phrases-supervised.safetensors", "supervised").line
    line = replace(line, design=line.design._replace(**change))
    save_model(PhraseModel(line), tmp_path / "model", "supervised")
    with pytest.raises(SymsegError, match="damaged"):
        build_segmenter("phrases", "supervised", Options(tmp_path / "model"))


def test_pieces_that_take_turns_get_the_phrases_that_each_gets_alone(compose):
    method, pieces = ChosenMethod("phrases", "supervised"), [compose(n).piece for n in range(5)]
    found = {}

    def work(index):
        found[index] = yield from method.steps(pieces[index])

    assert len([*zip_longest(*map(work, range(len(pieces))))]) > 1
    for index, alone in enumerate(method(pieces)):
        np.testing.assert_array_equal(found[index].quarters, alone.quarters)
        np.testing.assert_array_equal(found[index].confidence, alone.confidence)


def test_the_default_method_needs_no_heavy_library():
    script = """
import sys
import numpy as np
from symseg.methods import build_segmenter
from symseg.piece import Piece
notes = np.arange(30)
piece = Piece(notes * 1.0, np.ones(30), notes, notes, notes * 0, 30.0, np.zeros(0))
build_segmenter("phrases", "supervised")([piece])
print(sorted({"torch", "sklearn", "pyarrow", "music21"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_finer_granularity_splits_phrases_without_shattering_them(method, compose):
    piece = compose(2, phrases=8).piece
    (result,) = build_segmenter("phrases", method, Options(granularity=6))([piece])
    assert 2.5 < len(piece) / (len(result.quarters) + 1) < 6

import numpy as np
import pytest
from band import band_piece
from hypothesis import given
from hypothesis import strategies as st
from miditok import Structured, TokenizerConfig
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
from symusic import ControlChange, Note, Score, TextMeta, Track

from symseg.core.errors import SymsegError
from symseg.core.tables import write_table
from symseg.corpora.entry import Entry
from symseg.corpora.store import write_corpus
from symseg.formats.midi.reader import read_midi
from symseg.formats.midi.symusic_score import piece_from_symusic
from symseg.methods import Options, build_segmenter
from symseg.sections.thesis.change_points import COSTS, SEARCHES, change_points
from symseg.sections.thesis.detector import DEFAULT_PENALTIES
from symseg.sections.thesis.novelty import novelty_curve, project
from symseg.sections.thesis.tokenizers import build_tokenizer
from symseg.sections.thesis.tokens import tokenize
from symseg.studies.thesis.penalty import configured_detector, sweep_penalties
from symseg.studies.thesis.token_files import read_tokenized, write_tokens

TOKENIZER = Structured(TokenizerConfig(use_programs=True))
REFERENCE = build_tokenizer({}, "ruptures")
ticks = st.integers(0, 60) | st.integers(0, 4000)
notes = st.lists(st.tuples(ticks, ticks, st.integers(10, 120), st.integers(1, 127)), max_size=25)
tracks = st.lists(st.tuples(st.sampled_from([0, 5, 127]), st.booleans(), notes), max_size=5)


@given(st.sampled_from([8, 24, 96, 100, 120]), tracks)
def test_ids_equal_miditoks(resolution, parts):
    score = Score(resolution)
    for program, is_drum, events in [*parts, (5, False, [(30, 30, 60, 64)])]:
        track = Track("", program, is_drum)
        # Five overlapping notes of one pitch can look like a hanging note, which we repair.
        pitches = [event[2] for event in events]
        track.notes.extend([Note(*e) for n, e in enumerate(events) if pitches[:n].count(e[2]) < 4])
        track.lyrics.extend([TextMeta(0, "la")] * (len(events) % 2))
        track.controls.append(ControlChange(0, 7, 100))
        score.tracks.append(track)
    data = score.dumps_midi()
    assert tokenize(read_midi(data)).ids.ravel().tolist() == TOKENIZER(Score.from_midi(data)).ids
    np.testing.assert_equal(*(tuple(run(read_midi(data))) for run in (tokenize, REFERENCE)))


def test_the_curve_follows_the_thesiss_features():
    ids = tokenize(band_piece()).ids
    pca = PCA(3)
    components = pca.fit_transform(StandardScaler().fit_transform(ids[:, [2, 3, 4, 0]]))
    assert project(ids).loadings == pytest.approx(pca.components_)
    assert project(ids).explained == pytest.approx(pca.explained_variance_ratio_)
    assert novelty_curve(ids) == pytest.approx(np.abs(np.diff(components, axis=0)).sum(axis=1))


@pytest.mark.parametrize("search", SEARCHES)
@given(st.integers(0, 10**6), st.integers(4, 90), st.sampled_from([0.1, 1, 4, 20]))
def test_change_points_equal_ruptures(search, seed, length, penalty):
    ruptures = pytest.importorskip("ruptures")
    generator = np.random.default_rng(seed)
    steps = generator.normal(0, 3, length) * (generator.random(length) < 0.1)
    signal = steps.cumsum() + generator.normal(size=length)
    detector = {"pelt": ruptures.Pelt, "binseg": ruptures.Binseg}[search]("l2", jump=1)
    wanted = detector.fit(signal).predict(pen=penalty)[:-1]
    assert change_points(signal, search, penalty).tolist() == wanted
    assert change_points(signal, search, penalty, engine="ruptures").tolist() == wanted


@pytest.mark.parametrize("cost", COSTS)
@pytest.mark.parametrize("search", SEARCHES)
def test_every_cost_finds_a_step_and_leaves_a_short_signal_whole(search, cost):
    if cost != "l2":
        pytest.importorskip("ruptures")
    signal = np.repeat([0.0, 9.0], 23) + np.random.default_rng(0).normal(0, 0.3, 46)
    assert np.abs(change_points(signal, search, 5, cost) - 23).min() <= 2
    for length in range(5):
        assert len(change_points(signal[:length], search, 1000, cost)) == 0


def test_a_boundary_is_the_first_note_of_the_new_passage_even_after_a_long_rest():
    score, track = Score(4), Track()
    calm = [Note(4 * beat, 4, 60, 64) for beat in range(40)]
    leaps = [Note(4 * beat, 4, 90 - 50 * (beat % 2), 64) for beat in range(100, 140)]
    track.notes.extend(calm + leaps)
    score.tracks.append(track)
    for search in SEARCHES:
        segment = build_segmenter("sections", search, Options(settings={"penalty": 70}))
        assert segment([piece_from_symusic(score)])[0].quarters[0] == 100


@pytest.mark.parametrize(
    "settings", [{"penalty": 0}, {"penalty": np.nan}, {"cost": "l3"}, {"pen": 1}]
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(SymsegError):
        build_segmenter("sections", "pelt", Options(settings=settings))


def test_stored_tokens_come_back(tmp_path):
    pieces = [band_piece(form=form) for form in ("A", "BC")]
    write_corpus(tmp_path / "pieces", [Entry(str(len(piece)), piece) for piece in pieces])
    write_tokens(tmp_path / "tokens", tmp_path / "pieces", tokenize)
    stored = read_tokenized(tmp_path / "pieces", tmp_path / "tokens")
    for piece, (_, tokens) in zip(pieces, stored, strict=True):
        np.testing.assert_equal(tuple(tokens), tuple(tokenize(piece)))


def test_only_validation_pieces_choose_the_penalty(tmp_path):
    piece = band_piece()
    fine = build_segmenter("sections", "pelt", Options(settings={"penalty": 4}))([piece])[0]
    entries = [Entry("a", piece, fine.quarters, "validation")]
    entries += [Entry("b", piece, np.array([64.0]), "test")] * 3
    rows = sweep_penalties([(entry, tokenize(piece)) for entry in entries], 0, "l2", "fast")
    assert {row["files"] for row in rows} == {1}
    write_table(tmp_path / "sweep.csv", rows)
    settings = {"penalty": "validation", "cost": "l2", "engine": "fast"}
    assert configured_detector("pelt", settings, [tmp_path / "sweep.csv"]).penalty <= 4
    assert configured_detector("pelt", settings, []).penalty == DEFAULT_PENALTIES["pelt"]
    assert configured_detector("pelt", settings | {"penalty": 7}, []).penalty == 7

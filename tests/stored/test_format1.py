"""Files that release 0.1.0 wrote must open, and give the answers that it gave.

format1/ has one small file of each kind. The larger models' weights were rounded so that they
compress, and answers.json has that release's boundaries for tune.abc. long_melody.json has them
for the melody below.
"""

import json
import lzma
from pathlib import Path

import numpy as np
import pytest
from tunes import read

import symseg
from symseg.corpora.store import read_corpus
from symseg.methods import Options, build_segmenter
from symseg.phrases.paper.frames import tokenize
from symseg.phrases.paper.model_files import build_predictor, read_model
from symseg.piece import Meter, Piece
from symseg.sections.bars.teacher import load_settings
from symseg.sections.thesis.tokenizers import build_tokenizer
from symseg.studies.thesis.token_files import read_tokenized

FOLDER = Path(__file__).parent / "format1"
TUNE = FOLDER / "tune.abc"
PIECE = read("tune.abc", TUNE.read_bytes()).piece
ANSWERS = json.loads((FOLDER / "answers.json").read_text())
# Models of format 1 hear this in several windows.
_INDEX = np.arange(600)
_GAP = np.array([1, 0.5, 0.5, 1, 1, 2, 1.5, 0.5, 3])[_INDEX**2 // 7 % 9]
LONG_MELODY = Piece(
    onset=np.cumsum(_GAP) - _GAP,
    duration=np.minimum(_GAP, 2),
    pitch=60 + _INDEX**2 // 11 % 13,
    velocity=np.full(600, 80),
    track=np.zeros(600, np.int64),
    end=float(_GAP.sum()),
    bar_starts=np.arange(0, _GAP.sum(), 4),
    meters=(Meter(0.0, 4, 4),),
)


@pytest.mark.parametrize("task", ["phrases", "sections"])
def test_a_trained_model(tmp_path, task):
    model = tmp_path / "model.safetensors"
    model.write_bytes(lzma.decompress((FOLDER / f"{task}.safetensors.xz").read_bytes()))
    found = getattr(symseg, f"find_{task}")(TUNE, model=model).boundaries
    assert np.array([(b.quarter, b.confidence) for b in found]) == pytest.approx(
        np.array(ANSWERS[task]), abs=1e-3
    )


@pytest.mark.parametrize("granularity", [0, 1])
def test_a_phrase_model_on_a_long_melody(tmp_path, granularity):
    model = tmp_path / "model.safetensors"
    model.write_bytes(lzma.decompress((FOLDER / "phrases.safetensors.xz").read_bytes()))
    segment = build_segmenter("phrases", "supervised", Options(model, granularity))
    answers = json.loads((FOLDER / "long_melody.json").read_text())
    notes = LONG_MELODY.note_at(segment([LONG_MELODY])[0].quarters)
    assert notes.tolist() == answers[str(granularity)] and not segment.hears_textures


def test_the_ensemble_and_one_of_its_models():
    result = symseg.find_phrases(TUNE, method="ensemble", model=FOLDER / "ensemble.safetensors")
    assert [[b.quarter, None] for b in result.boundaries] == ANSWERS["ensemble"]
    (curve,) = build_predictor(*read_model(FOLDER / "lstm.safetensors")).curves(
        [tokenize(PIECE, 16)]
    )
    assert np.isfinite(curve[0]).all() and len(curve[1]) == len(PIECE)


def test_the_teacher():
    assert load_settings(FOLDER / "teacher.safetensors")._asdict() == ANSWERS["teacher"]


def test_a_corpus_and_its_tokens():
    (entry,) = read_corpus(FOLDER / "corpus.parquet")
    assert (entry.id, entry.split, entry.group) == ("stored", "test", "own")
    assert (entry.reference.tolist(), entry.reference_labels) == (
        [16, 32, 48, 64, 80],
        (*"ABACDB",),
    )
    for name, value in vars(PIECE).items():
        stored = getattr(entry.piece, name)
        assert np.array_equal(stored, value) if isinstance(value, np.ndarray) else stored == value
    ((_, tokens),) = read_tokenized(FOLDER / "corpus.parquet", FOLDER / "tokens.parquet")
    assert np.array_equal(tokens.ids, build_tokenizer({}, "fast")(PIECE).ids)


def test_a_table_of_results_serves_as_labels():
    scores = symseg.evaluate("phrases", TUNE, methods=["rests"], labels=FOLDER / "result.parquet")
    assert [score.f_score for score in scores.scores] == [100, 100]

"""What holds for every method in the table, from a file's bytes to its boundaries."""

import random
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from symusic import KeySignature, Note, Score, TimeSignature, Track
from tunes import document

from symseg.api.segmenters import ChosenMethod
from symseg.core.choices import TASKS
from symseg.methods import load_method, method_table
from symseg.prepare.music import from_document

METHODS = [(task, name) for task in TASKS for name in method_table(task)]
SEEDS = st.integers(0, 10**6)
RHYTHMS = [[1], [1], [0.5, 0.5], [2], [0.75, 0.25], [1.5, 0.5], [1 / 3] * 3]
few = settings(max_examples=12)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """For the methods that ship without one. These properties don't depend on training."""

    @cache
    def ensemble():
        import torch

        from symseg.phrases.meters import METER_GROUPS
        from symseg.phrases.paper.ensemble import bundle
        from symseg.phrases.paper.lstm import Architecture, NextFrameModel
        from symseg.phrases.paper.model_files import save_model
        from symseg.phrases.paper.peaks import PeakSettings

        torch.manual_seed(0)
        folder, small = tmp_path_factory.mktemp("models"), Architecture(4, 8, 0.0)
        save_model(folder / "lstm", NextFrameModel(small), small, "one_key")
        peaks = PeakSettings(a=0, b=0, skip=1, pause_distance=1, peak_distance=1, min_prominence=0)
        members = {group: [folder / "lstm"] for group in METER_GROUPS}
        bundle(folder / "all", members, dict.fromkeys(METER_GROUPS, peaks._asdict()), grid=16)
        return folder / "all"

    return {"ensemble": ensemble}


@pytest.fixture(scope="module", params=METHODS, ids="-".join)
def method(request, models):
    task, name = request.param
    model = models[name]() if hasattr(load_method(task, name), "NEEDS_MODEL") else None
    # These random songs are too short and too plain to have many sections by default.
    return task, ChosenMethod(task, name, model, granularity=float(task == "sections"))


def song(task, seed, transpose=0, resolution=480):
    """From one note to about fifty bars, in which passages return, perhaps over a bass."""
    dice = random.Random(seed)
    score, time = Score(resolution), dice.choice([0, 0, 3, 9])
    for meter in dice.choice([[], [(4, 4)], [(3, 4)], [(6, 8)], [(5, 4)]]):
        score.time_signatures.append(TimeSignature(0, *meter))
    score.key_signatures.append(KeySignature(0, (7 * transpose + 5) % 12 - 5, 0))
    tune, bass = Track(), Track(program=33)
    cells = dice.choice([1, 2, 20, 24])
    for _ in range(dice.randint(1, 8)):
        passage = random.Random(f"{seed} {dice.randrange(3)}")
        centre, has_bass = passage.choice([62, 74]) + transpose, passage.random() < 0.4
        for length in (length for _ in range(cells) for length in passage.choice(RHYTHMS)):
            ticks = round(time * resolution), round(length * resolution)
            if passage.random() < 0.93 or not tune.notes:
                tune.notes.append(Note(*ticks, centre + passage.randint(-5, 5), 80))
            if has_bass and length >= 1:
                bass.notes.append(Note(*ticks, 40 + transpose, 60))
            time += length
    score.tracks.extend([tune, bass])
    return from_document(document("song.mid", score.dumps_midi())).for_task(task).subject


def assert_same(one, other):
    assert one.quarters == pytest.approx(other.quarters) and one.labels == other.labels
    assert one.confidence == pytest.approx(other.confidence, abs=1e-3)


def test_the_songs_give_each_method_something_to_find(method):
    task, segment = method
    results = segment([song(task, seed) for seed in range(12)])
    assert sum(len(found.quarters) > 0 for found in results) >= 3


@few
@given(seed=SEEDS)
def test_boundaries_are_sorted_unique_and_inside_the_piece(method, seed):
    task, segment = method
    piece = song(task, seed)
    (found,) = segment([piece])
    assert np.all(np.diff([piece.onset[0], *found.quarters, piece.end]) > 0)
    assert task == "sections" or np.isin(found.quarters, piece.onset).all()
    assert found.labels is None or len(found.labels) == len(found.quarters) + 1
    if found.confidence is not None:
        assert len(found.confidence) == len(found.quarters)
        assert np.all((found.confidence >= 0) & (found.confidence <= 1))


@few
@given(seed=SEEDS, semitones=st.integers(-12, 12).filter(bool))
def test_transposing_changes_nothing(method, seed, semitones):
    task, segment = method
    assert_same(*segment([song(task, seed), song(task, seed, transpose=semitones)]))


@few
@given(seed=SEEDS, resolution=st.sampled_from([24, 96, 120, 384, 960, 15360]))
def test_the_files_resolution_changes_nothing(method, seed, resolution):
    task, segment = method
    assert_same(*segment([song(task, seed), song(task, seed, resolution=resolution)]))


@settings(max_examples=5)
@given(seeds=st.lists(SEEDS, min_size=3, max_size=4, unique=True))
def test_order_and_batching_change_nothing(method, seeds):
    task, segment = method
    pieces = [song(task, seed) for seed in seeds]
    for piece, found in zip(pieces[::-1], segment(pieces[::-1]), strict=True):
        assert_same(found, *segment([piece]))

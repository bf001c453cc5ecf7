import tracemalloc
from dataclasses import replace
from weakref import WeakSet

import numpy as np
import pytest
from band import band_piece, true_boundaries

from symseg.core.errors import SymsegError
from symseg.core.weights import save_weights
from symseg.corpora.corpus import Protocol
from symseg.corpora.entry import Entry
from symseg.methods import Options, build_segmenter
from symseg.sections.bars import teacher
from symseg.sections.bars.examples import count_groups, prepare_lessons, versions_for
from symseg.sections.bars.naming import Vocabulary
from symseg.sections.bars.network import build_predictor
from symseg.sections.bars.training import SectionRecipe, train_model, untrained_model
from symseg.sections.methods import supervised, unsupervised
from symseg.studies.sections import experiments

FORM = "ABC"
TRUE = true_boundaries(FORM)
HALVES = [16.0, 32.0, 48.0, 64.0, 80.0]
QUICK = SectionRecipe(networks=1, warm_up_passes=0, rounds=40)


def songs(reference, count=4, split="train"):
    pieces = {f"{split}{seed}": band_piece(form=FORM, seed=seed) for seed in range(count)}
    return [Entry(name, piece, np.array(reference), split) for name, piece in pieces.items()]


def on_a_new_song(segment):
    return segment([band_piece(form=FORM, seed=99)])[0].quarters.tolist()


def test_a_network_learns_from_scratch():
    lessons = prepare_lessons(songs(TRUE), versions_for(count_groups(songs(TRUE))))
    model = train_model(lessons, QUICK)
    assert on_a_new_song(build_predictor(model, Options())) == TRUE


def test_cues_are_normalized_without_holding_them_all():
    few = prepare_lessons(songs(TRUE), {"": 1})
    lessons = few * 25
    cues = np.concatenate([x.versions[0][0].load().cues.values for x in lessons], dtype="f4")
    tracemalloc.start()
    model = untrained_model(lessons, replace(QUICK, networks=0), Vocabulary(), 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < cues.nbytes / 10
    assert model.centre == pytest.approx(cues.mean(axis=0))
    assert model.scale == pytest.approx(1 / (cues.std(axis=0) + 0.05))


@pytest.mark.parametrize("experiment", [experiments.cross_validate, experiments.ablate])
def test_an_experiment_holds_no_piece_while_it_trains(experiment, monkeypatch):
    entries, alive, held = songs(TRUE, 1) + songs(TRUE, 2, "test"), WeakSet(), []

    def read_entries():
        for entry in entries:
            alive.add(piece := replace(entry.piece))
            yield replace(entry, piece=piece)

    def spy(lessons, recipe, held_out, start=None):
        held.append(len(alive))
        return {}

    monkeypatch.setattr(experiments, "_train_and_predict", spy)
    list(experiment(read_entries, Protocol(("exact",))))
    assert max(held) <= 1  # the last one that was prepared


def test_a_few_songs_teach_another_convention_and_the_test_split_teaches_nothing(tmp_path):
    supervised.train(songs(HALVES), tmp_path / "one")
    supervised.train(songs(HALVES) + songs([8.0], split="test"), tmp_path / "other")
    assert (tmp_path / "one").read_bytes() == (tmp_path / "other").read_bytes()
    assert on_a_new_song(build_segmenter("sections", "supervised")) == TRUE
    assert on_a_new_song(supervised.build(Options(tmp_path / "one"))) == HALVES


def test_unsupervised_training_reads_no_label(tmp_path):
    unsupervised.train(songs(HALVES, 2), tmp_path / "one")
    unsupervised.train([replace(e, reference=None) for e in songs([], 2)], tmp_path / "other")
    assert (tmp_path / "one").read_bytes() == (tmp_path / "other").read_bytes()
    assert on_a_new_song(unsupervised.build(Options(tmp_path / "one"))) == TRUE


def test_the_teacher_has_ten_settings_and_tuning_follows_the_labels():
    settings = teacher.tune(songs(HALVES, 2))
    assert len(settings) == 10
    (guess,) = teacher.with_guesses(songs([], 1), settings)
    assert guess.reference.tolist() == HALVES


def test_training_without_boundaries_is_refused(tmp_path):
    with pytest.raises(SymsegError, match="no piece has section boundaries"):
        supervised.train(songs([], 1), tmp_path / "model")


def test_a_wrong_model_is_refused(tmp_path):
    with pytest.raises(SymsegError, match="not for"):
        unsupervised.build(Options(supervised.SHIPPED))
    save_weights(tmp_path / "model", "sections/supervised", 1, {"centre": np.zeros(3)})
    with pytest.raises(SymsegError, match="damaged"):
        supervised.build(Options(tmp_path / "model"))


def test_cross_validation_predicts_each_piece_once_without_training_on_its_tune(monkeypatch):
    def retuned(entry, seed):
        pitch = np.random.default_rng(seed).integers(60, 80, len(entry.piece))
        return replace(entry, piece=replace(entry.piece, pitch=pitch))

    # Each tune is there twice, once in each split.
    entries = [retuned(e, int(e.id[-1])) for e in songs(TRUE, 6) + songs(TRUE, 6, "test")]
    predicted = []

    def spy(lessons, recipe, held_out, start):
        held_out = {entry.id for entry in held_out}
        assert {lesson.id for lesson in lessons} == {
            e.id for e in entries if e.id[-1] not in {name[-1] for name in held_out}
        }
        predicted.extend(held_out)
        return {}

    monkeypatch.setattr(experiments, "_train_and_predict", spy)
    experiments.cross_validate(lambda: entries, Protocol(("exact",)))
    assert sorted(predicted) == sorted(entry.id for entry in entries)

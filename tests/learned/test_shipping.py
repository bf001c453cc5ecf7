import tracemalloc
from dataclasses import replace

import pytest

from symseg.phrases.learned import shipping
from symseg.phrases.learned.model import PhraseModel
from symseg.phrases.learned.model_file import load_model, save_model
from symseg.phrases.learned.training import Schedule
from symseg.studies.phrases import left_out
from symseg.studies.phrases.across_corpora import scores_of

BRIEF = shipping.PhraseRecipe(*[Schedule(12)] * 3)


@pytest.fixture(scope="module")
def traditions(compose, movement):
    def corpus(make, first, group=""):
        splits = ["train", "train", "validation"]
        return [replace(make(first + n), split=s, group=group) for n, s in enumerate(splits)]

    corpora = {
        "essen_kern": corpus(compose, 0, "essen") + corpus(compose, 10, "chinese"),
        "essen_abc": corpus(compose, 20, "essen") + corpus(compose, 30, "irish"),
        "lakh_lines": corpus(compose, 40),
        "weimar": corpus(compose, 50),
        "classical": corpus(movement, 60),
    }
    return shipping.gather_traditions(corpora)


def test_the_second_edition_adds_only_its_own_traditions(traditions):
    names = [song.id for song in traditions["european"].train]
    assert names == ["song0", "song1", "song30", "song31"]
    assert [bool(own.train[0].piece.texture) for own in traditions.values()] == [0, 0, 0, 0, 1]


def test_the_recipe_learns_both_styles(tmp_path, traditions, compose, movement):
    model = shipping.train_supervised(shipping.labelled_courses(traditions), BRIEF)
    save_model(model, tmp_path / "model", "supervised")
    tests = {"weimar": [compose(99)], "classical": [movement(99)]}
    rows = list(scores_of(load_model(tmp_path / "model", "supervised"), tests))
    assert [row["f_score"] > 80 for row in rows] == [True, True]


def test_the_recipe_without_labels_needs_none(traditions, compose):
    unlabelled = {
        name: shipping.Tradition([replace(entry, reference=None) for entry in own.train])
        for name, own in traditions.items()
    }
    model = shipping.train_unsupervised(shipping.taught_courses(unlabelled), BRIEF)
    (row,) = scores_of(model, {"weimar": [compose(99)]})
    assert model.texture is None and row["f_score"] > 80


@pytest.mark.parametrize("courses_of", [shipping.labelled_courses, shipping.taught_courses])
def test_memory_does_not_grow_with_the_corpus(compose, courses_of):
    def peak_bytes(count):
        splits = ["train", "validation"] * count
        songs = (replace(compose(seed, 40), split=split) for seed, split in enumerate(splits))
        tracemalloc.start()
        try:
            (course,) = courses_of(shipping.gather_traditions({"lakh_lines": songs})).values()
            assert len(course.lessons) == len(course.trials) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    courses_of(shipping.gather_traditions({"weimar": [compose(0, 40)]}))  # loads the kernels
    notes_of_one_song = 5 * compose(0, 40).piece.onset.nbytes
    assert peak_bytes(42) - peak_bytes(2) < 20 * notes_of_one_song


def test_each_tradition_is_left_out_in_turn(traditions, monkeypatch):
    def names_as_model(courses, _):
        return PhraseModel(courses.keys() - {"classical"}, "classical" in courses)

    monkeypatch.setattr(left_out, "train_supervised", names_as_model)
    models = left_out.left_out_models(traditions)
    assert list(models) == ["nothing", "classical", "european", "chinese", "pop", "jazz"]
    for name, model in models.items():
        assert model.line == traditions.keys() - {name, "classical"}
        assert bool(model.texture) == (name != "classical")

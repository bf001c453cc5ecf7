from dataclasses import replace

import pytest

from symseg.phrases.learned import shipping
from symseg.phrases.learned.model_file import load_model, save_model
from symseg.phrases.learned.training import Schedule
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

"""What the shipped model learns from: weak labels, varied pieces, and each corpus's targets."""

import random
import re
from dataclasses import replace

import numpy as np
import pytest
from band import band_midi, band_piece, true_boundaries
from hypothesis import given
from hypothesis import strategies as st

from symseg.corpora.corpus import Protocol, load_corpus
from symseg.corpora.entry import Entry
from symseg.corpora.lyric_sections import sectioned_entry
from symseg.piece import Track
from symseg.sections.bars import shipping
from symseg.sections.bars.grid import bar_grid
from symseg.sections.bars.mixture import INGREDIENTS, NAMES, SCARCE
from symseg.sections.bars.model_files import load_model
from symseg.sections.bars.network import NetworkSize
from symseg.sections.bars.similarity import bar_vectors, block_novelty, similarities
from symseg.sections.bars.sonata_plan import sonata_plan
from symseg.sections.bars.targets import COARSE, FINE, Annotation, bar_targets
from symseg.sections.bars.variation import varied
from symseg.studies.sections import experiments

PIECE = band_piece()
LINES = np.array(true_boundaries())
SONATA = ("", "exposition", "exposition", "development", "recapitulation", "coda")
MARKS = ("Verse 1", "Chorus", "Verse 2", "Chorus", "Bridge", "Chorus")


def sung(*stanzas):
    """A word on each beat of each eight bars; a stanza's seed decides its words."""
    words = []
    for place, seed in enumerate(stanzas):
        dice = random.Random(seed)
        for beat in range(31 * bool(seed)):
            word = "".join(dice.choices("abcdefghij", k=4))
            words.append((32 * place + beat, "\\" * (not beat) + f"{word} "))
    return band_midi(words).replace(b"\xff\x06", b"\xff\x07")  # lyrics, and no markers


def test_returning_words_are_a_chorus_and_no_words_an_intro():
    entry = sectioned_entry("Band/Song.mid", sung(None, "one", "hook", None, "two", "hook"))
    words = entry.other_levels["words"]
    assert (entry.group, entry.reference) == ("lyrics", None)
    assert words.quarters.tolist() == LINES.tolist()
    assert words.labels == (
        *("intro", "verse|bridge", "chorus"),
        *("instrumental", "verse|bridge", "chorus"),
    )
    assert entry.other_levels["paragraphs"].quarters.tolist() == [32, 64, 128, 160]


def test_named_markers_are_a_reference_unless_some_are_missing():
    marks = list(zip([0, *map(int, LINES)], MARKS, strict=True))
    entry = sectioned_entry("song.mid", band_midi(marks))
    assert (entry.group, entry.reference_labels) == ("markers", MARKS)
    assert sectioned_entry("song.mid", band_midi(marks, form="ABC" * 4)).outcome == "no words"


def test_only_corpora_whose_terms_allow_it_are_learnt_from():
    assert all(load_corpus(group.split("/")[0]).may_train for group in INGREDIENTS)


def test_a_coarse_reference_leaves_open_where_fine_sections_may_start():
    known = INGREDIENTS[SCARCE].annotate(Entry("song", PIECE, LINES, reference_labels=MARKS))
    is_line, trust, may_be = bar_targets(bar_grid(PIECE), known, NAMES)
    assert np.flatnonzero(is_line[:, COARSE]).tolist() == [8, 16, 24, 32, 40]
    assert np.flatnonzero(trust[:, FINE] == 0).tolist() == [0, 4, 12, 20, 28, 36, 44]
    assert [NAMES.classes[name] for name in may_be[7:9].argmax(axis=1)] == ["verse", "chorus"]


@given(st.integers(0, 10_000), st.booleans())
def test_a_varied_piece_keeps_its_sections_on_bar_lines(seed, is_sonata):
    names = SONATA if is_sonata else ("verse",) * 6
    known = Annotation(LINES, name_starts=LINES, names=tuple((name,) for name in names))
    piano = replace(PIECE, track=PIECE.track % 2, tracks=(Track(), Track()))
    piece, moved = varied(piano if is_sonata else PIECE, known, np.random.default_rng(seed))
    assert (np.diff(piece.onset) >= 0).all() and (np.diff(piece.bar_starts) > 0).all()
    lengths = np.diff(np.unique([0, *moved.coarse, piece.end]))
    assert len(lengths) == len(moved.names)
    plan = "".join(name[:1] for (name,) in moved.names)
    assert re.fullmatch("e{1,2}(dr){1,2}c?" if is_sonata else "v{5,}", plan)
    assert lengths == pytest.approx(lengths[0])


@pytest.mark.parametrize(
    ("form", "starts"),
    [
        ("ABC ABC c ABC", [48, 56]),
        ("ABC ABC c ABC c ABC", [48, 56, 80, 88]),
        ("ABC ABC c BBC", None),
        ("ABC c ABC", None),
    ],
)
def test_a_repeated_first_part_whose_theme_returns_is_a_sonata_form(form, starts):
    parts = form.replace(" ", "")
    piece = band_piece(form=parts.upper())
    is_new = np.array([part.islower() for part in parts])[(piece.onset // 32).astype(int)]
    plan = sonata_plan(replace(piece, pitch=piece.pitch + is_new))
    assert (plan and (plan.name_starts / 4).tolist()) == starts
    assert not plan or plan.names[:3] == (("exposition",), ("development",), ("recapitulation",))


@given(st.integers(0, 20), st.integers(1, 23), st.sampled_from([1, 4, 16]))
def test_novelty_is_the_distance_between_mean_bars(seed, line, width):
    vectors = bar_vectors(bar_grid(band_piece(form="ABC", seed=seed)))
    gaps = [
        v[max(line - width, 0) : line].mean(0) - v[line : line + width].mean(0) for v in vectors
    ]
    found = block_novelty(similarities(vectors), (width,))[:, 0, line]
    assert found == pytest.approx([gap @ gap for gap in gaps], abs=1e-5)


def test_the_shipped_recipe_runs_and_its_first_stage_never_meets_a_fold(tmp_path, monkeypatch):
    def song(name, group, seed):
        piece = band_piece(form="ABA")
        piece = replace(piece, pitch=np.random.default_rng(seed).integers(60, 80, len(piece)))
        return Entry(name, piece, LINES[:2], "train", group, MARKS[:3])

    scarce = [song(f"pop{seed}", SCARCE, seed) for seed in range(2)]
    entries = [*scarce, song("twin", "slms/tubb", 0), song("other", "slms/tubb", 7)]
    quick = replace(shipping.EARLY, networks=1, size=NetworkSize(8, 4, 1), rounds=1, draws={})
    met, train = [], shipping.train_model

    def spy(lessons, _, start):
        met.append({lesson.id for lesson in lessons})
        return train(lessons, quick, start)

    monkeypatch.setattr(shipping, "EARLY", quick)
    for module in (shipping, experiments):
        monkeypatch.setattr(module, "train_model", spy)
    shipping.train_shipped(lambda: entries, scarce, tmp_path / "model", tmp_path / "early")
    assert load_model(tmp_path / "model", "supervised").names.families == NAMES.families
    assert met == [{"other"}, {"pop0", "pop1", "twin", "other"}]
    early = load_model(tmp_path / "early", "supervised")
    rows = experiments.cross_validate_shipped(lambda: entries, scarce, early, Protocol(("exact",)))
    assert rows[0]["pieces"] == 2
    assert all(("twin" in each) == ("pop0" in each) for each in met[2:])
    assert sum("pop0" in each for each in met[2:]) == experiments.FOLDS - 1

import mir_eval
import numpy as np
import pytest
from band import band_piece
from hypothesis import given
from hypothesis import strategies as st

from symseg.corpora.corpus import Protocol, load_corpus
from symseg.corpora.entry import Entry
from symseg.evaluation.conventions import CONVENTIONS, Comparison
from symseg.evaluation.form_scoring import form_scores, pairwise_f, section_name
from symseg.evaluation.tally import Tally
from symseg.segmentation import Segmentation
from symseg.studies.sections.leaderboard import leaderboard_rows

PIECE = band_piece()  # pitched notes start from quarter 0 to quarter 191


def counts(predicted, reference, margin=0):
    found, wanted = Segmentation(np.array(predicted)), Segmentation(np.array(reference))
    comparison = Comparison(PIECE, found, wanted, margin=margin)
    return [CONVENTIONS[name].counts(comparison) for name in ("exact", "one_bar")]


def test_one_decision_for_each_bar_line():
    assert counts([31, 32.5, 68], [32, 64, 96]) == [[1, 2, 3], [2, 2, 3]]


def test_the_tolerance_matches_one_to_one():
    assert counts([28, 36], [32]) == [[0, 2, 1], [1, 2, 1]]


def test_the_opening_and_the_margins_are_ignored():
    lines = [0, 60, 64, 124, 128]
    assert counts(lines, lines)[0] == [4, 4, 4]
    assert counts(lines, lines, load_corpus("slms").tasks["sections"].margin)[0] == [2, 2, 2]


def test_the_leaderboard_pools_counts_and_scores_trained_methods_on_the_test_split_only():
    references = {"a": [32.0], "b": [32.0, 64, 96], "c": [8.0]}
    entries = [
        Entry(name, PIECE, np.array(quarters), "train" if name == "c" else "test", "pop")
        for name, quarters in references.items()
    ]
    run = dict.fromkeys(references, Segmentation(np.array([32.0])))
    tally = Tally(entries, {"taught": run, "rule": run}, Protocol(("exact",)))
    rows = leaderboard_rows(tally, {"taught": "training", "rule": "none"}, "test")
    assert [(row["method"], row["split"], row["files"], round(row["f_exact"])) for row in rows] == [
        ("taught", "test", 2, 67),
        ("rule", "test", 2, 67),
        ("rule", "all", 3, 50),
    ]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Verse 2:", "verse"),
        ("[Refrain 1]", "chorus"),
        ("CHORUS 2b", "chorus b"),
        ("Pre-Chorus", "pre-chorus"),
        ("Prelude/Andante", "intro"),
        ("A2", "a"),
        ("made by a fan", None),
        ("", None),
    ],
)
def test_section_names(text, name):
    assert section_name(text) == name


@given(st.lists(st.tuples(st.sampled_from("AB"), st.sampled_from("xyz")), min_size=7, max_size=20))
def test_pairwise_f_equals_mir_evals(bars):
    found, wanted = zip(*bars, strict=True)
    spans = np.array([(bar, bar + 1.0) for bar in range(len(bars))]) - 0.5
    spans[0, 0], spans[-1, 1] = 0, len(bars)
    *_, f = mir_eval.segment.pairwise(spans, list(wanted), spans, list(found), frame_size=1)
    assert pairwise_f(found, wanted) == pytest.approx(100 * f)


def test_form_is_scored_only_where_the_markers_name_it():
    quarters = np.array([32.0, 64])
    found = Segmentation(quarters, labels=("A", "B", "A"))
    named = Entry("a", PIECE, quarters, reference_labels=("Verse 1", "Chorus", "Verse 2"))
    scores = form_scores(named, found)
    assert scores.pop("letters") == 100 > max(scores.values())
    assert form_scores(Entry("a", PIECE, quarters, reference_labels=("1", "2", "3")), found) is None

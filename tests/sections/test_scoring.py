import numpy as np
from band import band_piece

from symseg.corpora.corpus import Protocol, load_corpus
from symseg.corpora.entry import Entry
from symseg.evaluation.conventions import CONVENTIONS, Comparison
from symseg.evaluation.tally import Tally
from symseg.segmentation import Segmentation
from symseg.studies.sections.leaderboard import form_rows, leaderboard_rows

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


def test_a_fine_reference_is_compared_with_the_fine_level():
    fine = Segmentation(np.array([16.0, 32]))
    entries = [
        Entry("both", PIECE, np.array([32.0]), level="coarse", other_levels={"fine": fine}),
        Entry("fine", PIECE, fine.quarters, level="fine"),
    ]
    run = dict.fromkeys(["both", "fine"], Segmentation(np.array([32.0]), finer=fine))
    tally = Tally(entries, {"run": run}, Protocol(("exact",)))
    assert tally.counts("run", "exact", level="coarse").tolist() == [[1, 1, 1]]
    assert tally.counts("run", "exact", level="fine").tolist() == [[2, 2, 2]] * 2


def test_letters_stand_beside_two_baselines():
    quarters = np.array([64.0, 128])
    entry = Entry("a", PIECE, quarters, "test", "pop", ("Verse 1", "Chorus", "Verse 2"))
    runs = {"mine": {"a": Segmentation(quarters, labels=("A", "B", "A'"))}}
    rows = form_rows([entry], runs, load_corpus("slms").tasks["sections"])
    assert {row["labelling"]: round(row["pairwise_f"]) for row in rows} == {
        "letters": 100,
        "one letter for all": 71,
        "a new letter for each section": 75,
    }

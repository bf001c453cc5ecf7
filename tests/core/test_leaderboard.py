"""From stored pieces, through stored predictions, to the leaderboard."""

import json
from dataclasses import replace

import mir_eval
import numpy as np
import pandas as pd
import pytest
from band import band_piece
from hypothesis import given
from hypothesis import strategies as st
from projects import ROOT
from snakemake.exceptions import WorkflowError
from tunes import abc, midi, put, read

import symseg
from symseg.api.segmenters import ChosenMethod
from symseg.core.errors import SymsegError
from symseg.corpora.census import Census
from symseg.corpora.corpus import Protocol
from symseg.corpora.entry import Entry
from symseg.corpora.prepared import as_seen, view_of
from symseg.corpora.store import Shard, read_corpus, write_corpus
from symseg.evaluation.conventions import CONVENTIONS, Comparison
from symseg.evaluation.leaderboard import compact, corpus_scores
from symseg.evaluation.predictions import predict_with, write_predictions
from symseg.methods import build_segmenter
from symseg.segmentation import Segmentation
from symseg.workflow.config import resolve_config
from symseg.workflow.plan import Plan

PIECE = band_piece()
FINE = {"fine": Segmentation(np.array([16.0, 32, 48, 64]), labels=(*"abcde",))}


def entry(name, split="test", **changes):
    return replace(Entry(name, PIECE, np.array([32.0, 64]), split, level="coarse"), **changes)


@given(st.integers(0, 12), st.integers(1, 15))
def test_shards_cover_a_corpus_in_order(tmp_path_factory, size, total):
    path = tmp_path_factory.mktemp("shards") / "corpus"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("symseg.corpora.store._ROWS_IN_MEMORY", 5)
        write_corpus(path, (Entry(str(n), band_piece(form="A")) for n in range(size)))
    shards = [[e.id for e in read_corpus(Shard(path, n, total))] for n in range(total)]
    assert [name for shard in shards for name in shard] == list(map(str, range(size)))
    assert max(map(len, shards)) - min(map(len, shards)) <= 1


def scores(tmp_path, entries, model="shipped"):
    def segment(pieces):
        if pieces[0].title == "bad":
            raise SymsegError("no luck")
        return [Segmentation(np.array([32.0, 64]))]

    write_corpus(tmp_path / "corpus", entries)
    write_predictions(tmp_path / "run", predict_with("sections", entries, segment))
    splits = {item.split: 1 for item in entries}
    census = Census("slms", "SLMS", "", None, {}, splits, Protocol(("exact", "one_bar")), None)
    runs = {("supervised", model): tmp_path / "run"}
    return pd.DataFrame(corpus_scores("sections", census, tmp_path / "corpus", runs))


def test_each_level_is_scored_on_the_test_split_and_a_failure_counts_against_the_method(tmp_path):
    bad = entry("b", piece=replace(PIECE, title="bad"), other_levels=FINE)
    table = scores(tmp_path, [entry("a", other_levels=FINE), bad, entry("c", "train")])
    exact = table[table["convention"] == "exact"]
    assert exact[["level", "recall", "pieces", "failed", "model"]].to_numpy().tolist() == [
        ["coarse", 50, 2, 1, "shipped"],
        ["fine", 25, 2, 1, "shipped"],
    ]
    stored = (tmp_path / "run").read_text().splitlines()
    assert json.loads(stored[1]) == {"source": "b", "error": "no luck"}


def test_the_compact_table_tells_models_apart_and_quotes_the_best_published_figure(tmp_path):
    entries = [entry("a", group="tubb"), entry("b", group="non_tubb")]
    table = compact(pd.concat([scores(tmp_path, entries), scores(tmp_path, entries, "demo")]))
    columns = ["group", "convention", "supervised", "supervised, trained on demo", "published"]
    assert table[columns].to_numpy().tolist() == [
        ["non_tubb", "exact", 100, 100, 71.6],
        ["tubb", "exact", 100, 100, 85.6],
    ]


def test_without_a_test_split_only_models_from_elsewhere_are_scored(tmp_path):
    assert set(scores(tmp_path, [entry("a", "train")])["split"]) == {"all"}
    assert scores(tmp_path, [entry("a", "train")], model="slms").empty


def test_the_command_treats_a_failure_in_the_same_way_even_inside_a_batch(tmp_path):
    def moody(piece):
        assert piece.title != "bad"
        return piece.onset[piece.rest_before > 0]

    put(tmp_path, {"a.abc": abc(), "b.abc": abc("bad"), "c.abc": abc()})
    result = symseg.evaluate("phrases", tmp_path, methods=[moody, "rests"])
    _, failing, _, sound = result.scores
    assert (failing.pieces, failing.recall) == (3, pytest.approx(sound.recall * 2 / 3))
    assert [source[-5:] for source, _ in result.skipped] == ["b.abc"]


def test_a_played_melody_is_predicted_and_learnt_through_the_users_preparation(tmp_path):
    path = put(tmp_path, {"t.mid": midi(played=3)}) / "t.mid"
    wanted = symseg.find_phrases(path, method="rests").boundaries
    song = Entry("t", read("t.mid", path.read_bytes()).piece, played=True)
    (prediction,) = predict_with("phrases", [song], build_segmenter("phrases", "rests"))
    assert prediction.found.quarters.tolist() == [boundary.quarter for boundary in wanted]
    seen = as_seen(replace(song, reference=prediction.found.quarters), "phrases")
    assert seen.piece.note_at(seen.reference).tolist() == [boundary.note for boundary in wanted]
    view = view_of(song, "phrases")
    assert np.array_equal(view.from_file(view.to_file(view.piece.onset)), view.piece.onset)


TIMES = st.lists(st.integers(1, 300), min_size=1, max_size=20, unique=True).map(sorted)


@given(TIMES, TIMES)
def test_beats_are_scored_as_in_mir_eval(found, wanted):
    def beats(ticks):
        return Segmentation(np.array(ticks) / 16, labels=("", *"2" * len(ticks)))

    counts = CONVENTIONS["beat"].counts(
        Comparison(replace(PIECE, tempos=()), *map(beats, (found, wanted)))
    )
    expected = mir_eval.beat.f_measure(np.array(wanted) / 32, np.array(found) / 32)
    assert CONVENTIONS["beat"].average(np.array([counts])).f_score == pytest.approx(100 * expected)


def plan(**config):
    resolve_config(config, ROOT)
    return Plan(config)


def test_the_default_run_needs_no_archive_and_scores_the_models_that_it_trains():
    default = plan()
    assert default.scored() == [("phrases", "essen_abc"), ("sections", "demo")]
    assert default.data_digests(["essen_abc", "demo"]) == {}
    assert {("supervised", "shipped"), ("supervised", "demo")} < set(
        default.runs("sections", "demo")
    )


def test_a_model_is_kept_from_the_test_pieces_of_every_listed_corpus():
    listed = plan(leaderboard={"corpora": ["cocopops", "lakh_lines"]})
    assert [name for _, name in listed.held_out("sections", "slms")] == [
        "slms",
        "cocopops",
        "lakh_lines",
    ]


def test_an_unknown_corpus_is_named_with_the_choices():
    with pytest.raises(WorkflowError, match=r"leaderboard.corpora: 'pop' is not one of .*pop909"):
        plan(leaderboard={"corpora": ["pop"]})


def test_the_files_own_grid_is_the_baseline_for_beats():
    beats = np.arange(1.0, PIECE.end)
    song = Entry("a", PIECE, beats, reference_labels=("1", *(str(int(b) % 4 + 1) for b in beats)))
    (prediction,) = predict_with("beats", [song], ChosenMethod("beats", "file_grid"))
    comparison = Comparison(PIECE, prediction.found, song.levels[""])
    assert CONVENTIONS["beat"].counts(comparison) == [192] * 3
    assert CONVENTIONS["downbeat"].counts(comparison) == [48] * 3

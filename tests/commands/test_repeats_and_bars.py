import csv
import json
from dataclasses import replace

import numpy as np
import pytest
import symusic
from hypothesis import given, settings
from hypothesis import strategies as st

import symseg
from symseg.corpora.entry import Entry
from symseg.corpora.prepared import as_seen
from symseg.corpora.store import read_corpus, write_corpus
from symseg.formats.abc.reader import read_abc
from symseg.formats.midi.writer import to_midi
from symseg.formats.split_bars import join_split_bars
from symseg.piece import Meter, Tempo
from symseg.prepare.music import from_document, only_document
from symseg.prepare.unfolding import unfold
from symseg.prepare.view import View
from symseg.results.pages.levels import level_data
from symseg.results.streams import write_csv, write_jsonl, write_text
from symseg.segmentation import Segmentation

HEAD = "X:1\nM:4/4\nL:1/4\nK:G\n"
ENDINGS = "D|:GABc|dedB|cAFA|1 G3D:|2 G3d||\n|:gfed|efge|dBAF|1 G3d:|2 G4|]\n"
UPBEATS = "P:A\nD|GABc|dedB|cAFA|G3:|\nP:B\nd|gfed|efge|dBAF|G3:|\n"


@pytest.fixture
def tune(tmp_path):
    def write(music, head=HEAD):
        (path := tmp_path / "tune.abc").write_text(head + music)
        return path

    return write


def says(*quarters, labels=None):
    return lambda piece: Segmentation(np.array(quarters, float), labels=labels and tuple(labels))


def unfolded(music):
    reading = read_abc(HEAD + music)
    return unfold(
        View.whole(join_split_bars(reading.piece)), reading.playing_order, reading.signs
    ).piece


def written(writer, result, tmp_path, name="out"):
    with (tmp_path / name).open("wb") as file:
        writer([result.outline()], file)
    return (tmp_path / name).read_text()


def test_an_upbeat_completes_the_bar_that_a_repeat_leaves_open():
    piece = unfolded(UPBEATS)
    assert piece.bar_starts.tolist() == [0, *range(1, 64, 4)]
    assert piece.strain_starts.tolist() == [16, 32, 48]


def test_a_jump_restores_the_meter_and_the_tempo():
    piece = unfolded("|:GABc|[M:3/4][Q:1/4=60]dBG:|")
    assert piece.meters == (Meter(0, 4), Meter(4, 3), Meter(7, 4), Meter(11, 3))
    assert piece.tempos == (Tempo(4, 60), Tempo(7, 120), Tempo(11, 60))


def test_sections_stay_where_they_are_written_and_the_form_is_as_played(tune, tmp_path):
    result = symseg.find_sections(tune(ENDINGS), method=says(17, 33, 49, labels="AABB"))
    assert [(b.quarter, b.bar, b.label) for b in result.boundaries] == [(21, 6, "B")]
    assert json.loads(written(write_jsonl, result, tmp_path))["form"] == "AABB"
    assert "2 sections: A B, played AABB" in written(write_text, result, tmp_path)


def test_a_second_ending_closes_the_phrase_that_it_completes(tune):
    result = symseg.find_phrases(tune(ENDINGS), method=says(16, 32, 48))
    assert [(b.bar, b.beat) for b in result.boundaries] == [(5, 4)]


def test_a_second_ending_stands_apart_only_as_surely_as_a_phrase_starts_in_the_first(tune):
    def method(piece):
        return Segmentation(np.array([4.0, 12.0, 20.0]), np.array([0.9, 0.6, 0.9]))

    result = symseg.find_phrases(tune("|:GABc|dedB|1 cAFA|G4:|2 cAFD|G4|]"), method=method)
    assert [(b.bar, b.confidence) for b in result.boundaries] == [(2, 0.9), (4, 0.6), (5, 0.6)]


@pytest.mark.parametrize("file_format", ["kern", "musicxml", "midi"])
def test_the_file_of_a_phrase_plays_it_with_each_ending(tune, tmp_path, file_format):
    path, folder = tune("|:GABc|dedB|1 A4:|2 G4|]"), tmp_path / "cut"
    options = {"formats": [file_format], "split": True, "output": folder, "jobs": 1}
    list(symseg.segment_files("phrases", path, method=says(4, 12, 16), **options))
    _, second = (from_document(only_document(p, "")) for p in sorted(folder.iterdir()))
    played = second.unfolded().piece
    assert played.pitch.tolist() == [74, 76, 74, 71, 69, 74, 76, 74, 71, 67]
    assert played.onset.tolist() == [0, 1, 2, 3, 4, 8, 9, 10, 11, 12]


@pytest.mark.parametrize(
    ("order", "music", "starts", "form"),
    [
        ("BAB", "P:A\nG4|A4|\nP:B\nc4|d4|", (8, 16), "ABA"),
        ("ABAC", "P:A\nG4|A4|\nP:B\nc4|d3\nP:C\nG|", (8, 15), "ABA"),
        ("", "|:G4:|A4|B4|c4|d4|", (), "A"),
    ],
    ids=["starting at a later part", "a closing note", "a repeated figure"],
)
def test_the_form_is_the_one_that_was_heard(tune, order, music, starts, form):
    path = tune(music, HEAD.replace("K:", f"P:{order}\nK:"))
    assert symseg.find_sections(path, method=says(*starts, labels=form)).form == form


@pytest.mark.parametrize("suffix", ["krn", "musicxml"])
def test_a_conversion_keeps_the_order_of_parts(tune, tmp_path, suffix):
    path = tune(UPBEATS.replace(":|", "|"), HEAD.replace("K:", "P:AABA\nK:"))
    symseg.find_sections(path).save(copy := tmp_path / f"copy.{suffix}")
    order = from_document(only_document(copy, "")).reading.playing_order
    assert order == ((0, 16), (0, 32), (0, 16))


@pytest.mark.parametrize(("heard", "kept"), [([8], [8]), ([24], []), ([8, 24], [8])])
def test_a_tie_between_two_passes_goes_to_the_first(tune, heard, kept):
    result = symseg.find_sections(tune("|:GABc|dedB|cAFA|G4:|"), method=says(*heard))
    assert [b.quarter for b in result.boundaries] == kept


def test_the_pass_that_leads_on_decides_at_the_end_of_a_repeat(tune):
    result = symseg.find_phrases(tune("|:GABc|dedB|cAFA|G3d:|gfed|G4|"), method=says(16, 31))
    assert [b.quarter for b in result.boundaries] == [15]


def test_unfold_reports_and_writes_the_piece_as_played(tune, tmp_path):
    path, method = tune(ENDINGS), says(17, 33, 49, labels="AABB")
    result = symseg.find_sections(path, method=method, unfold=True)
    assert [(b.bar, b.measure) for b in result.boundaries] == [(5, 1), (9, 6), (13, 6)]
    assert (result.form, result.segments[-1].end_seconds) == ("AABB", 32.5)
    options = {"formats": ["annotated"], "output": tmp_path / "out", "unfold": True}
    (outline,) = symseg.segment_files("sections", path, method="eight_bars", **options)
    (copy,) = (tmp_path / "out").glob("*.musicxml")
    reading = from_document(only_document(copy, "")).reading
    assert np.array_equal(reading.piece.pitch, unfolded(ENDINGS).pitch)
    assert not reading.playing_order and outline.boundaries[0].bar == 9
    with pytest.raises(symseg.SymsegError, match="unfolded"):
        result.save(tmp_path / "copy.abc")


def test_a_corpus_entry_is_heard_as_its_file_is(tmp_path):
    reading = read_abc(HEAD + UPBEATS)
    entry = Entry("a", reading.piece, np.array([16.0]), signs=reading.signs)
    write_corpus(tmp_path / "c", [replace(entry, playing_order=reading.playing_order)])
    (stored,) = read_corpus(tmp_path / "c")
    assert stored.signs == reading.signs
    assert as_seen(stored, "phrases").reference.tolist() == [16, 32, 48]


@pytest.mark.parametrize("method", ["eight_bars", "supervised"])
def test_a_pickup_is_neither_a_bar_nor_a_section(tune, method):
    path = tune("D|" + "GABc|dedB|cAFA|G4|" * 2 + "g4|e4|d4|B4|" * 2)
    bars = [b.bar for b in symseg.find_sections(path, method=method).boundaries]
    assert 9 in bars and 1 not in bars
    assert symseg.find_sections(path, method=method, granularity=9).boundaries[0].bar > 1


@pytest.mark.parametrize(
    ("music", "downbeat"),
    [
        ("D|GABc|dedB|cAFA|G3||\nP:B\nd|gfed|efge|G3|]", 17),
        ("DEF|GABc|dedB|cAFA|G\\\nP:B\ndef|gfed|efge|G|]", 19),
        ("GABc|dedB|cAFA|G4||\nP:B\nd|gfed|efge|dBAF|G4|]", 17),
    ],
)
def test_an_upbeat_and_its_downbeat_are_one_boundary(tune, music, downbeat):
    evaluation = symseg.evaluate("sections", tune(music), methods=[says(downbeat)])
    assert evaluation.scores[0].f_score == 100


def test_a_chord_played_early_opens_its_section(tmp_path):
    piece = read_abc(HEAD + "[GB]4|" * 7 + "G3 z7/8 A/8|" + "[ce]4|" * 8).piece
    early = np.where(piece.onset == 32, 31.92, piece.onset)
    (path := tmp_path / "live.mid").write_bytes(to_midi(replace(piece, onset=early)))
    options = {"formats": ["midi"], "split": True, "output": tmp_path / "cut"}
    list(symseg.segment_files("sections", path, method="eight_bars", **options))
    first, second = (
        symusic.Score(p).tracks[0].notes for p in sorted(options["output"].glob("*mid"))
    )
    assert (len(first), len(second), second[0].time) == (16, 16, 0)
    result = symseg.find_sections(path, method="eight_bars")
    assert level_data("sections", result)["segments"][1]["lead"] == pytest.approx(31.92, abs=0.01)


@pytest.mark.parametrize("columns", [("measure", "beat"), ("bar", "beat"), ("quarter", "measure")])
@pytest.mark.parametrize("task", ["phrases", "sections"])
def test_our_own_measures_and_beats_serve_as_labels(tune, tmp_path, task, columns):
    path = tune("DE|GAB c2d|e3 dBG|A3 FED|G3 G:|", HEAD.replace("4/4", "6/8").replace("1/4", "1/8"))
    method = says(0.5, 3.5, 7) if task == "phrases" else says(7)
    result = getattr(symseg, f"find_{task}")(path, method=method)
    assert result.segments[0].start.beat == pytest.approx(2.3333)
    rows = csv.DictReader(written(write_csv, result, tmp_path).splitlines())
    with (labels := tmp_path / "labels.csv").open("w", newline="") as file:
        table = csv.DictWriter(file, ["source", *columns], extrasaction="ignore")
        table.writeheader()
        table.writerows(rows)
    evaluation = symseg.evaluate(task, path, methods=[method], labels=labels)
    assert [score.f_score for score in evaluation.scores] == [100, 100]


def test_a_table_that_counted_a_split_bar_twice_still_serves_as_labels(tune, tmp_path):
    import pandas as pd

    row = {"source": "tune.abc", "note": 15, "quarter": 17.0, "bar": 6, "seconds": 8.5}
    pd.DataFrame([row]).to_parquet(labels := tmp_path / "old.parquet")
    evaluation = symseg.evaluate("sections", tune(UPBEATS), methods=[says(33)], labels=labels)
    assert evaluation.scores[0].f_score == 100


TOKENS = ["GABc|", "d4|", "e|", "z2B2|", "A3", "|:", ":|", "::", "[1", "[2", "||", "c2-|c2"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(TOKENS), max_size=14), st.sets(st.integers(1, 60)), st.booleans())
def test_any_answer_folds_into_ordered_segments(tmp_path_factory, tokens, heard, is_phrases):
    path = tmp_path_factory.getbasetemp() / "any.abc"
    path.write_text(HEAD + "G " + " ".join(tokens) + " D|")

    def method(piece):
        quarters = piece.onset[[note for note in sorted(heard) if note < len(piece)]]
        return Segmentation(quarters, quarters * 0 + 0.5, tuple("ABC" * 30)[: len(quarters) + 1])

    result = (symseg.find_phrases if is_phrases else symseg.find_sections)(path, method=method)
    assert all(segment.start.quarter < segment.end_quarter for segment in result.segments)
    assert set(result.form) <= {segment.start.label for segment in result.segments}

"""The tables of an analysis: for segments, for notes and for tokens."""

import json
import re
import tarfile

import miditok
import numpy as np
import pandas as pd
import pytest
from band import band_midi, band_score
from layers import phrases_at, song, waltz
from projects import Project
from symusic import Note
from tunes import abc, kern, put, run

import symseg
from symseg.api import shards


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    files = {"in/a.krn": kern("=1+1"), "in/b.abc": abc() + "\n" + abc(number=2), "in/c.mid": b"no"}
    monkeypatch.chdir(put(tmp_path, files | {"in/d.mid": band_midi(form="AB")}))
    return tmp_path


def test_the_commands_tables_agree_with_the_api(capfd):
    done = run(capfd, "analyze", "in", "-f", "jsonl", "-j", "1")
    answers = [symseg.analyze(f"in/{name}") for name in ("a.krn", "b.abc#1", "b.abc#2", "d.mid")]
    records = [json.loads(line) for line in done.out.splitlines()]
    assert done.code == 1 and "c.mid" in done.err
    assert records == [answer.to_dict() for answer in answers]
    place = {"quarter", "end_quarter", "seconds", "end_seconds"}
    section = records[0]["sections"][0]
    assert {"source", "form"} < set(records[0]) and place | {"label", "name"} < set(section)
    assert place < set(section["subsections"][0]) & set(section["phrases"][0])
    for option, method in (([], "to_dataframe"), (["--notes"], "note_table")):
        wanted = pd.concat([getattr(answer, method)() for answer in answers], ignore_index=True)
        for name in (f"{method}.parquet", f"{method}.csv"):
            run(capfd, "analyze", "in", "-o", name, "-j", "1", *option)
        pd.testing.assert_frame_equal(
            pd.read_parquet(f"{method}.parquet").astype(wanted.dtypes), wanted
        )
        from_csv = pd.read_csv(f"{method}.csv", dtype=wanted.dtypes.to_dict())
        pd.testing.assert_frame_equal(from_csv.replace("'=1+1", "=1+1"), wanted)
    assert "'=1+1" in set(pd.read_csv("to_dataframe.csv").title)


def test_each_row_has_its_level_and_its_parent():
    table = symseg.analyze("in/a.krn", **waltz()).to_dataframe()
    assert table.level.tolist() == ["sections"] * 2 + ["subsections"] * 4 + ["phrases"] * 4
    assert table.segment.tolist() == [1, 2, *[1, 2, 3, 4] * 2]
    assert table.parent.fillna(0).tolist() == [0, 0, *[1, 1, 2, 2] * 2]
    assert table.name.dropna().tolist() == ["verse", "chorus"] and set(table.form) == {"AB"}


def test_the_command_prints_a_tree_and_writes_files(capfd, here):
    done = run(
        capfd, "analyze", "in/b.abc", "in/d.mid", "-f", "annotated,lab", "-o", "out", "-j", "1"
    )
    assert re.search(r"\d+ subsections?\b.*\n  Section 1 .*\n    Phrase 1 ", done.out, re.DOTALL)
    assert {"b.analysis.abc", "d.analysis.mid", "b-2.subsections.lab"} < {
        path.name for path in (here / "out").iterdir()
    }
    assert run(capfd, "analyze", "in/d.mid", "-o", "one.html").code == 0
    assert (here / "one.html").read_text().lower().startswith("<!doctype html")
    refused = run(capfd, "analyze", "in", "--notes", "-f", "jsonl")
    assert refused.code == 2 and "csv, parquet" in refused.err


def test_every_result_is_a_dataframe_and_labels_may_be_one():
    phrases = symseg.find_phrases("in/a.krn", method=phrases_at([12, 23]))
    table = phrases.to_dataframe()
    assert table.note.tolist() == [0, 12, 23] and table.equals(phrases.outline().to_dataframe())
    beats = symseg.find_beats("in/d.mid").to_dataframe()
    assert beats.is_downbeat.tolist()[:5] == [True, False, False, False, True]
    labels = pd.DataFrame(
        {"file": ["a.krn", None, None], "note": [12, None, 35], "quarter": [None, 24, None]}
    )
    for given in (labels, labels.set_index("file")):
        scored = symseg.evaluate("phrases", "in/a.krn", labels=given, predictions=table)
        scores = scored.to_dataframe().set_index("convention")
        assert scores.loc["strict", ["method", "f_score"]].tolist() == ["the DataFrame", 80]
    with pytest.raises(symseg.SymsegError, match="the DataFrame: row 2: note is 'x'"):
        symseg.train("phrases", "in", "m.safetensors", labels=labels.assign(note=[1, "x", 2]))


@pytest.fixture(scope="module")
def with_upbeat():
    """A song whose tune leads into the chorus over the verse's last beat, where the bass is too."""
    score = band_score()
    tune = next(track for track in score.tracks if track.program == 73)
    bass = next(track for track in score.tracks if track.program == 33)
    for track in (tune, bass):
        track.notes.append(Note(31 * 480 + 7, 460, 67, 90))
        track.sort()
    return score, symseg.analyze(score, **song(), phrase_method=lambda _: [31, 64], track=4)


def test_a_melodys_upbeat_is_in_the_next_section_and_its_accompaniment_is_not(with_upbeat):
    notes = with_upbeat[1].note_table()
    both = notes[(notes.pitch == 67) & notes.quarter.between(31, 31.5)].set_index("program")
    assert both.loc[73, ["is_melody", "section_name", "phrase"]].tolist() == [True, "chorus", 2]
    assert both.loc[33, "section_name"] == "verse" and both.loc[33, "phrase"] is pd.NA
    assert set(notes.phrase[notes.quarter.between(32, 60)]) == {2}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("REMI", {}),
        ("REMI", {"use_programs": True, "use_pitch_intervals": True}),
        ("TSD", {"use_programs": True, "program_changes": True}),
        ("MIDILike", {"use_programs": True}),
        ("Structured", {}),
        ("CPWord", {"use_programs": True}),
        ("Octuple", {"use_programs": True}),
        ("MMM", {"base_tokenizer": "REMI"}),
    ],
)
def test_each_token_of_a_note_has_that_notes_segments(with_upbeat, kind, settings):
    score, analysis = with_upbeat
    tokenizer = getattr(miditok, kind)(miditok.TokenizerConfig(**settings))
    table, notes = analysis.token_table(tokenizer, score), analysis.note_table()
    encoded = tokenizer.encode(score)
    streams = encoded if isinstance(encoded, list) else [encoded]
    tokens = [" ".join(t) if isinstance(t, list) else t for own in streams for t in own.tokens]
    assert table.token.tolist() == tokens and table.section.notna().all()
    assert table.note[table.token.str.contains("Pitch|Velocity|Duration|NoteO")].notna().all()
    traced = table.dropna(subset="note")
    own = notes.loc[traced.note]
    for column in ("section", "subsection", "phrase"):
        assert traced[column].fillna(0).tolist() == own[column].fillna(0).tolist()
    pitches = traced.token.str.extract(r"(?:Pitch|PitchDrum|NoteOn|NoteOff)_(\d+)")[0].dropna()
    assert pitches.astype(int).tolist() == notes.pitch[traced.note[pitches.index]].tolist()
    assert set(notes.note[notes.is_melody]) <= set(traced.note)
    upbeats = table[(table.quarter == 31) & table.note.isin(notes.note[notes.pitch == 67])]
    assert sorted(set(upbeats.section)) == [1, 2]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_trained_tokenizers_ids_lead_to_their_tokens(here):
    tokenizer = miditok.REMI(miditok.TokenizerConfig(use_programs=True))
    tokenizer.train(len(tokenizer) + 40, files_paths=[here / "in/d.mid"])
    table = symseg.analyze("in/d.mid").token_table(tokenizer)
    ids = tokenizer.encode("in/d.mid").ids
    assert table.id_position.unique().tolist() == list(range(len(ids))) and len(ids) < len(table)
    with pytest.raises(symseg.SymsegError, match="don't hold the notes"):
        symseg.analyze("in/a.krn").token_table(tokenizer, band_score(transpose=1))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_tokens_of_whole_beats_go_by_their_time(with_upbeat):
    table = with_upbeat[1].token_table(miditok.BEAT(miditok.TokenizerConfig()))
    assert table.note.isna().all()
    assert table.section.tolist() == np.minimum(table.quarter // 32 + 1, 6).tolist()


def test_a_score_is_tokenized_as_midi():
    table = symseg.analyze("in/a.krn", **waltz()).token_table(miditok.TSD())
    assert table[table.token.str.startswith("Pitch")].groupby("phrase").size().tolist() == [
        12,
        11,
        12,
        11,
    ]


def pack_as_lakh(folder):
    put(folder, {"clean_midi/Band/One.mid": band_midi(), "clean_midi/Band/Bad.mid": b"MThd"})
    with tarfile.open(folder / "clean_midi.tar.gz", "w:gz") as archive:
        archive.add(folder / "clean_midi", "clean_midi")


@pytest.mark.parametrize("total", [1, 3, 9])
def test_the_shards_cover_a_corpus_once_and_in_order(here, total):
    pack_as_lakh(here / "more")
    (here / "more" / "clean_midi.tar.gz").rename("in/bb.tar.gz")
    inner = ["clean_midi/Band/Bad.mid", "clean_midi/Band/One.mid"]
    whole = ["a.krn", "b.abc#1", "b.abc#2", *(f"bb.tar.gz/{n}" for n in inner), "c.mid", "d.mid"]
    for music, names in (("in", whole), ("in/bb.tar.gz", inner), ("in/a.krn", ["a.krn"])):
        shards.count_pieces(music, "count.json")
        parts = [shards.shard_documents(music, "count.json", n, total) for n in range(total)]
        assert [document.name for part in parts for document in part] == names


def test_the_workflow_joins_its_shards(here):
    project = Project(here / "project")
    project.configure(analysis={"music": str(here / "in"), "notes": True})
    project.run("analysis")
    results = project.folder / "results" / "analysis" / "own"
    records = [json.loads(line) for line in (results / "analysis.jsonl").read_text().splitlines()]
    sources = ["a.krn", "b.abc#1", "b.abc#2", "d.mid"]
    assert records == [symseg.analyze(f"in/{s}").to_dict() | {"source": s} for s in sources]
    for name in ("segments.parquet", "notes.parquet"):
        assert pd.read_parquet(results / name).source.unique().tolist() == sources
    assert [row["source"] for row in project.table("analysis/own/skipped.csv")] == ["c.mid"]

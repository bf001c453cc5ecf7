import io
import json
import tarfile

import numpy as np
from band import band_midi, band_piece
from symusic import Note, Score, Track

from symseg.core.errors import SymsegError
from symseg.corpora.demo import read_demo_annotations, render_demo
from symseg.corpora.entry import Entry
from symseg.corpora.lakh import Annotation, judge_files, midi_sources
from symseg.corpora.shards import merge_lines, shard_writer
from symseg.corpora.slms import read_slms
from symseg.corpora.store import read_corpus
from symseg.evaluation.predictions import read_predictions, write_predictions
from symseg.segmentation import Segmentation


def write_archive(path, members):
    with tarfile.open(path, "w:gz") as archive:
        for name, data in members.items():
            header = tarfile.TarInfo(name)
            header.size = len(data)
            archive.addfile(header, io.BytesIO(data))
    return path


def one_note(quarters):
    score, track = Score(4), Track()
    track.notes.append(Note(0, int(4 * quarters), 60, 64))
    score.tracks.append(track)
    return score.dumps_midi()


def test_every_file_gets_its_verdict(tmp_path):
    song = band_midi(form="A")
    files = {"a": song, "b": song, "c": band_midi(form="A", beats=3), "d": one_note(9.75)}
    files |= {"e": one_note(10), "f": song[:200]}
    path = write_archive(tmp_path / "x.tar.gz", {f"x/{k}.mid": data for k, data in files.items()})
    verdicts = list(judge_files(midi_sources(path), ["4/4"], 60))
    assert [verdict[:3] for verdict in verdicts[:5]] == [
        ("x/a.mid", "kept", ""),
        ("x/b.mid", "duplicate", "same as x/a.mid"),
        ("x/c.mid", "meter", "in 3/4"),
        ("x/d.mid", "too short", "9.75 quarter notes"),
        ("x/e.mid", "kept", ""),
    ]
    assert verdicts[5].outcome == "unreadable"
    assert "truncated" in verdicts[5].detail
    assert list(judge_files(midi_sources(path), None, 60))[2].outcome == "kept"


def test_slms_markers_become_inner_boundaries(tmp_path):
    markers = [[0, "Intro"], [3.9999999999999996, "Verse"], [4, "Verse"], [32, "End of Music"]]
    members = {
        "top/v1.0.0/markers_qn - 7802 files.json": {"abc": markers, "other": []},
        "top/v1.0.0/SLMS loose (train val test split) - 6134 files.json": {"non_tubb_val": ["abc"]},
    }
    members = {name: json.dumps(value).encode() for name, value in members.items()}
    annotations = read_slms(write_archive(tmp_path / "slms.tar.gz", members))
    assert annotations == {"abc": Annotation("validation", "non_tubb", markers)}
    for name in ("abc", "other"):
        (tmp_path / f"{name}.mid").write_bytes(band_midi(form="A"))
    (verdict,) = judge_files(midi_sources(tmp_path, annotations), None, 60, annotations)
    assert verdict.entry.reference.tolist() == [4]
    assert verdict.entry.reference_labels == ("Intro", "Verse")


def test_the_demo_plays_its_repeats(tmp_path):
    render_demo(3, tmp_path / "demo.zip", tmp_path / "demo.json")
    annotations = read_demo_annotations(tmp_path / "demo.json")
    verdicts = list(judge_files(midi_sources(tmp_path / "demo.zip"), None, 60, annotations))
    assert len(verdicts) == 3
    for name, _, _, entry in verdicts:
        assert name.startswith("demo_")
        assert entry.reference_labels[:3] == ("A", "A", "B")
        second, third = entry.piece.note_at(entry.reference[:2])
        assert entry.piece.pitch[:second].tolist() == entry.piece.pitch[second:third].tolist()


def test_results_keep_the_corpus_order_and_name_a_failure(tmp_path):
    shards = [tmp_path / f"{number}.parquet" for number in range(3)]
    with shard_writer(shards) as add:
        for name in "abcde":
            add(Entry(name, band_piece(form="A")))

    def segment(piece, name):
        if name == "d":
            raise SymsegError("no luck")
        return Segmentation(np.array([8.0]), labels=("A", "B"))

    results = [shard.with_suffix(".jsonl") for shard in shards]
    for shard, result in zip(shards, results, strict=True):
        write_predictions(result, ((entry, entry.id) for entry in read_corpus(shard)), segment, 60)
    merge_lines(results, tmp_path / "all")
    records = [json.loads(line) for line in (tmp_path / "all").read_text().splitlines()]
    assert [record["source"] for record in records] == list("abcde")
    assert records[3] == {"source": "d", "error": "no luck"}
    assert records[0]["boundaries"][0].items() >= {"quarter": 8, "bar": 3, "seconds": 4}.items()
    found = read_predictions(tmp_path / "all")
    assert (found["a"].labels, len(found["d"].quarters)) == (("A", "B"), 0)

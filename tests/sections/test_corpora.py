import json

from band import band_midi
from folk_songs import tar_gz
from symusic import Note, Score, Track

from symseg.corpora.census import build_corpus
from symseg.corpora.corpus import Request, load_corpus
from symseg.corpora.entry import Entry
from symseg.corpora.lakh import judge_files, midi_sources


def write_archive(path, members):
    path.write_bytes(tar_gz(members))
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
    assert [item.id for item in verdicts if isinstance(item, Entry)] == ["x/a.mid", "x/e.mid"]
    assert [verdict[:3] for verdict in verdicts[1:4]] == [
        ("x/b.mid", "duplicate", "same as x/a.mid"),
        ("x/c.mid", "meter", "in 3/4"),
        ("x/d.mid", "too short", "9.75 quarter notes"),
    ]
    assert verdicts[5].outcome == "unreadable"
    assert "truncated" in verdicts[5].detail
    assert isinstance(list(judge_files(midi_sources(path), None, 60))[2], Entry)


def test_several_workers_store_the_same_bytes(tmp_path):
    files = {f"{number}.mid": one_note(5 + number % 140) for number in range(150)}
    settings = {"own_midi": write_archive(tmp_path / "x.tar.gz", files | {"bad.mid": b"no"})}
    built = []
    for workers in (1, 3):
        paths = [tmp_path / f"{name}{workers}" for name in ("corpus", "report")]
        census = build_corpus("own", Request("sections", {}, settings, workers), *paths)
        built.append([census, *(path.read_bytes() for path in paths)])
    assert built[0] == built[1]
    assert [*census.outcomes.values()] == [135, 10, 0, 5, 1]


def test_slms_markers_become_inner_boundaries(tmp_path):
    markers = [[0, "Intro"], [3.9999999999999996, "Verse"], [4, "Verse"], [32, "End of Music"]]
    members = {
        "top/v1.0.0/markers_qn - 7802 files.json": {"abc": markers, "other": []},
        "top/v1.0.0/SLMS loose (train val test split) - 6134 files.json": {"non_tubb_val": ["abc"]},
    }
    members = {name: json.dumps(value).encode() for name, value in members.items()}
    files = {f"lmd_full/{name}.mid": band_midi(form="A") for name in ("abc", "other")}
    archives = {
        "slms": write_archive(tmp_path / "slms.tar.gz", members),
        "lmd_full": write_archive(tmp_path / "lmd_full.tar.gz", files),
    }
    (entry,) = load_corpus("slms").read(Request("sections", archives))
    assert (entry.split, entry.group, entry.reference.tolist()) == ("validation", "non_tubb", [4])
    assert entry.reference_labels == ("Intro", "Verse")

import json

import numpy as np
import pytest
import symusic
from pianist import midi, notes, rubato

import symseg
from symseg.cli.main import main
from symseg.corpora.positions import resolve
from symseg.formats.labels.beat_files import BeatFile
from symseg.formats.labels.cells import Position
from symseg.formats.midi.reader import read_midi
from symseg.methods import build_segmenter
from symseg.segmentation import Segmentation


@pytest.fixture
def live(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "live.mid").write_bytes(midi(notes(3, bars=40), clock=rubato))
    return tmp_path / "live.mid"


def test_jsonl_has_the_beats_and_a_bad_file_costs_only_itself(live, capfd):
    live.with_name("bad.mid").write_bytes(b"no")
    assert main(["beats", "bad.mid", "live.mid", "--format", "jsonl", "-j1"]) == 1
    printed = capfd.readouterr()
    record = json.loads(printed.out)
    assert (record["source"], record["grid"], record["meter"]) == ("live.mid", "tracked", "3/4")
    assert record["beats"] == pytest.approx(rubato(np.arange(120)), abs=0.02)
    assert record["downbeats"] == record["beats"][::3]
    assert "bad.mid: not a MIDI file" in printed.err


def test_the_copy_sounds_the_same_and_its_own_grid_fits(live):
    assert main(["beats", ".", "--format", "midi", "-j1"]) == 0
    before, after = (symusic.Score(path).to("second") for path in (live, "live.beats.mid"))
    for old, new in zip(before.tracks, after.tracks, strict=True):
        assert new.name == old.name
        for kind in ("notes", "controls"):
            wanted, found = (getattr(track, kind).numpy() for track in (old, new))
            assert all(found[key] == pytest.approx(wanted[key], abs=0.002) for key in wanted)
    copy = symseg.find_beats("live.beats.mid")
    assert copy.grid == "file"
    assert copy.downbeats[1:41] == pytest.approx(symseg.find_beats(live).downbeats, abs=0.002)


def test_nothing_is_overwritten_and_copies_are_not_read_again(live):
    original = live.read_bytes()
    assert main(["beats", "live.mid", "-o", "live.mid", "--overwrite"]) == 2
    assert [main(["beats", ".", "-f", "midi", "-j1"]) for _ in range(2)] == [0, 1]
    assert main(["beats", ".", "-f", "midi", "-j1", "--overwrite"]) == 0
    assert sorted(path.name for path in live.parent.glob("*.mid")) == ["live.beats.mid", "live.mid"]
    assert live.read_bytes() == original


def test_given_beats_are_the_grid(live, capfd):
    times = rubato(np.arange(120))
    lines = [f"{time}\t{(index + 4) % 5 + 1}\n" for index, time in enumerate(times)]
    live.with_name("five.txt").write_text("".join(lines))
    result = symseg.find_sections(live, method="eight_bars", beats="five.txt")
    assert result.grid == "given"
    assert result.boundaries
    assert all(np.abs(times[1::5] - start.seconds).min() < 1e-3 for start in result.boundaries)

    assert main(["beats", "live.mid", "-o", "beats.jsonl", "-j1"]) == 0
    assert main(["phrases", str(live), "--beats", "beats.jsonl", "-f", "jsonl", "-j1"]) == 0
    assert json.loads(capfd.readouterr().out)["grid"] == "given"
    assert symseg.find_sections(live, beats="file").grid == "file"


def test_beats_without_numbers_get_their_bars_from_the_notes(live):
    np.savetxt("times.txt", rubato(np.arange(120)))
    assert symseg.find_sections(live, beats="times.txt").music.subject.meters == ((0, 3, 4),)


def test_the_beats_of_one_piece_are_never_laid_over_another(live):
    live.with_name("other.mid").write_bytes(live.read_bytes())
    live.with_name("a.txt").write_text("2\n3\n4\n")
    live.with_name("a.jsonl").write_text('{"source": "old/live.mid", "beats": [2, 3, 4]}')
    with pytest.raises(symseg.SymsegError, match="the beats of one piece"):
        symseg.segment_files("sections", ".", beats="a.txt")
    found, skipped = symseg.segment_files("sections", ".", beats="a.jsonl")
    assert (found.grid, skipped.reason) == ("given", "a.jsonl has no beats for this piece")


@pytest.mark.parametrize(
    "text",
    [
        "0.5 3\n1 1\n1.5 2",
        "time,beat\r\n0.5,3\r\n1,1\r\n1.5,2\r\n",
        "\ufeff0,5;3\n1,0;1\n\n1,5;2",
        "# tapped\n0.5\t0.5\tb\n1.0\t1.0\tdb,3/4,2\n1.5\t1.5\tb",
        '0.5,"1.3"\n1.0,"2.1"\n1.5,"2.2"',
        '{"beats": [1.5, 0.5], "downbeats": [1]}',
    ],
)
def test_beat_files_as_people_save_them(text, tmp_path):
    (tmp_path / "beats").write_bytes(text.encode())
    seconds, downbeats = BeatFile(tmp_path / "beats").beats_of("a.mid")
    assert (seconds.tolist(), downbeats.tolist()) == ([0.5, 1, 1.5], [1])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1\n0:02", "line 2: '0:02' is not a time"),
        ("1 0\n2 1", "line 1: '0' is not a beat's number"),
        ("1\nnan\n3", "not a number"),
        ('{"source": "a.mid"}', "line 1: expected JSON"),
        ("", "fewer than two"),
        ("130000\n130625", "should be in seconds"),
    ],
)
def test_a_bad_beat_file_is_named_with_its_fault(text, cause, live):
    live.with_name("beats.txt").write_text(text)
    with pytest.raises(symseg.SymsegError, match=cause):
        symseg.find_sections(live, beats="beats.txt")


def test_the_thesis_methods_see_the_files_own_ticks(live):
    result = symseg.find_sections(live, method="binseg", granularity=3)
    (direct,) = build_segmenter("sections", "binseg", symseg.methods.Options(granularity=3))(
        [read_midi(live.read_bytes())]
    )
    assert result.grid == "file"
    assert [start.quarter for start in result.boundaries] == pytest.approx(direct.quarters)


@pytest.mark.parametrize("count", [3, 6, 9])
def test_a_boundarys_beat_is_the_one_that_was_given_and_serves_as_a_label(live, count):
    seconds = rubato(np.arange(120))
    live.with_name("a.txt").write_text(
        "".join(f"{time} {beat % count + 1}\n" for beat, time in enumerate(seconds))
    )

    def method(piece):
        return Segmentation(piece.bar_starts[2:3] + 2)

    result = symseg.find_phrases(live, method=method, beats="a.txt")
    (start,) = result.boundaries
    assert start.seconds == pytest.approx(seconds[count * (start.bar - 1) + 2], abs=0.02)
    assert start.beat == 3
    label = resolve(result.music, [Position(bar=start.bar, beat=3)])
    assert label.quarters.tolist() == method(result.music.subject).quarters.tolist()

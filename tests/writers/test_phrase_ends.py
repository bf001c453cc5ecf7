"""A phrase ends with its last note, and leads to its notes in symusic."""

import xml.etree.ElementTree as ET

import pytest
from hypothesis import given
from hypothesis import strategies as st
from symusic import Score
from tunes import document, meta, meter, midi_file, midi_track, read

import symseg
from symseg.prepare.music import from_document
from symseg.results.analysis import Analysis
from symseg.results.copies import segment_copies
from symseg.results.pictures import to_svg
from symseg.results.result import describe
from symseg.segmentation import Segmentation

# An introduction, two phrases with a breath between them, an interlude, a phrase and a postlude.
SONG = """X:1
M:4/4
L:1/4
K:C
V:1 name=Voice
z4|z3 c|d e f z|g f e2|z4|z4|z e d2|c4|z4|]
V:2
C,4|D,4|E,4|F,4|G,4|A,4|B,4|C4|D4|]
"""
TUNE = [(7, 1, 72), (8, 1, 74), (9, 1, 76), (10, 1, 77), (12, 1, 79), (13, 1, 77), (14, 2, 76)]
TUNE += [(25, 1, 76), (26, 2, 74), (28, 4, 72)]
BASS = [(4 * bar, 4, pitch) for bar, pitch in enumerate([48, 50, 52, 53, 55, 57, 59, 60, 62])]
MIDI = midi_file(
    midi_track(TUNE, [(0, meter(4)), (0, meta(3, b"Voice"))]), midi_track(BASS, channel=1)
)
FILES = {"t.abc": SONG, "t.mid": MIDI}


def phrases(name, content, notes=(4, 7), track=None):
    music = from_document(document(name, content)).for_task("phrases", track, "file")
    return describe(music, "phrases", Segmentation(music.subject.onset[list(notes)]))


@pytest.mark.parametrize("name", FILES)
def test_a_phrase_ends_with_its_last_note_and_its_segment_with_the_next(name):
    found = [segment[2:8] for segment in phrases(name, FILES[name]).segments]
    assert found == [
        (12, 6, 3, 11, 5.5, None),
        (25, 12.5, 6, 16, 8, None),
        (32, 16, 9, 32, 16, None),
    ]


def test_a_note_that_is_held_on_never_reaches_into_the_next_phrase():
    legato = midi_file(midi_track([(beat, 1.1, 60 + beat) for beat in range(8)]))
    assert phrases("t.mid", legato, [4]).segments[0].last_note_end_quarter == 4


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    ("kind", "suffix"), [("midi", "mid"), ("musicxml", "xml"), ("kern", "krn")]
)
def test_a_split_leaves_out_the_interludes(name, kind, suffix):
    parts = [
        read(f"p.{suffix}", data).piece for data in segment_copies(phrases(name, FILES[name]), kind)
    ]
    sung = [part.pitch[part.pitch > 70].tolist() for part in parts]
    assert sung == [[72, 74, 76, 77], [79, 77, 76], [76, 74, 72]]
    is_whole = name == "t.abc" or kind == "midi"
    played = [part.pitch[part.pitch < 70].tolist() for part in parts]
    assert played == ([[52], [53], [60]] if is_whole else [[], [], []])
    assert max(part.end for part in parts) <= 8


def test_a_split_score_leaves_out_the_interludes_in_its_own_format(tmp_path):
    phrases("t.abc", SONG).save(tmp_path / "t.musicxml")
    result = phrases("t.musicxml", (tmp_path / "t.musicxml").read_bytes())
    parts = [read("p.xml", data).piece for data in segment_copies(result, "musicxml")]
    assert [part.pitch[part.pitch < 70].tolist() for part in parts] == [[52], [53], [60]]


def test_a_band_in_the_piano_roll_ends_with_its_phrase():
    result = phrases("t.mid", MIDI)
    levels = {"phrases": result, "sections": result}  # with more than phrases, MIDI is a roll
    picture = ET.fromstring(to_svg(Analysis("", "", None, levels, result.music)))
    bands = picture.iterfind(".//{*}g[@data-level='phrases']")
    widths = [float(band[0].get("width")) for band in bands]
    assert [round(4 * width / widths[0]) for width in widths] == [4, 4, 7]


@given(
    programs=st.lists(st.integers(0, 3), min_size=3, max_size=3),
    unit=st.sampled_from(["tick", "quarter", "second"]),
    is_first=st.booleans(),
)
def test_each_phrase_leads_to_its_own_notes_in_symusic(programs, unit, is_first):
    """symusic cuts the voice at its changes of program, and a chord track doubles every note."""
    changes = [(time, bytes([0xC0, n])) for time, n in zip((0, 9, 20), programs, strict=True)]
    voice = midi_track(TUNE, [(0, meta(3, b"Voice")), *changes])
    chords = midi_track([(t, d, p - step) for t, d, p in TUNE for step in (0, 12)], channel=1)
    data = midi_file(voice, chords) if is_first else midi_file(chords, voice)
    score = Score.from_midi(data, unit)
    found = phrases("t.mid", data, track="Voice").symusic_notes(score)
    assert [[note.pitch for note in notes] for notes in found] == [
        [72, 74, 76, 77],
        [79, 77, 76],
        [76, 74, 72],
    ]
    for note in found[1]:
        note.velocity = 1
    changed = [(t.name, n.pitch) for t in score.tracks for n in t.notes if n.velocity == 1]
    assert sorted(changed) == [("Voice", 76), ("Voice", 77), ("Voice", 79)]


def test_another_score_is_refused():
    with pytest.raises(symseg.SymsegError, match="doesn't hold the notes"):
        phrases("t.mid", MIDI).symusic_notes(Score.from_midi(midi_file(midi_track(BASS))))

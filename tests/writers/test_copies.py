"""Marked copies keep the original, and read back with the same notes and our boundaries."""

import io
import re
import struct
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import symusic
from hypothesis import given
from hypothesis import strategies as st
from music21 import converter
from tunes import (
    NOTES,
    PHRASE_NOTES,
    abc,
    document,
    every_format,
    kern,
    meta,
    midi,
    midi_file,
    midi_track,
    musicxml,
    mxl,
    notes_of,
    read,
)

from symseg.corpora.labelled import read_labelled
from symseg.formats.kern.writer import to_kern
from symseg.formats.music21_stream import read_stream
from symseg.formats.musicxml.writer import to_musicxml
from symseg.prepare.melody.style import Style
from symseg.prepare.music import from_document
from symseg.results.files import render_files
from symseg.results.result import describe
from symseg.segmentation import Segmentation

DUET = (
    "X:1\nM:2/4\nL:1/4\nK:Bb\nV:1\n"
    + "B(3c/d/e/|f2-|f[dg]|b2|" * 4
    + "\nV:2\n"
    + "B,,2|F,2|D,2|B,,2|" * 4
)


def result(name, content, task="phrases", notes=PHRASE_NOTES):
    music = from_document(document(name, content)).for_task(task)
    if task == "phrases":
        return describe(music, task, Segmentation(music.subject.onset[notes]))
    return describe(
        music, task, Segmentation(music.piece.bar_starts[[5, 9]], labels=("A", "B", "A"))
    )


def copy(found, file_format="annotated"):
    ((ending, data),) = render_files(found, file_format, split=False)
    return "t" + ending, data


def marks(name, data, task="phrases"):
    music, (reference, *_) = read_labelled(document(name, data), task, None, None)
    return (music.subject.note_at if task == "phrases" else music.piece.bar_at)(reference).tolist()


@pytest.mark.parametrize("source", every_format())
@pytest.mark.parametrize("target", ["annotated", "midi", "musicxml", "kern"])
@pytest.mark.parametrize("task", ["phrases", "sections"])
def test_a_copy_reads_back_with_the_same_notes_and_our_boundaries(source, target, task):
    name, data = copy(result(source, every_format()[source], task), target)
    piece = read(name, data).piece
    assert notes_of(replace(piece, onset=piece.onset - piece.onset[0])) == NOTES
    assert marks(name, data, task) == (PHRASE_NOTES if task == "phrases" else [5, 9])


@pytest.mark.parametrize("target", ["annotated", "midi", "musicxml", "kern"])
def test_a_polyphonic_score_keeps_every_voice(target):
    name, data = copy(result("t.abc", DUET, notes=[7, 14]), target)
    assert sorted(notes_of(read(name, data).piece)) == sorted(notes_of(read("t.abc", DUET).piece))
    assert marks(name, data) == [7, 14]


@pytest.mark.parametrize(("target", "parser"), [("kern", "humdrum"), ("musicxml", "musicxml")])
@pytest.mark.parametrize("source", [abc(), DUET], ids=["tune", "duet"])
def test_music21_reads_our_notation_alike(source, target, parser):
    _, data = copy(result("t.abc", source, notes=[7, 14]), target)
    theirs = read_stream(converter.parseData(data.decode(), format=parser)).piece
    assert sorted(notes_of(theirs)) == sorted(notes_of(read("t.abc", source).piece))


@given(
    st.lists(
        st.tuples(st.integers(20, 100), st.integers(1, 40), st.sampled_from([1, 2, 3, 4, 5, 8])),
        min_size=1,
        max_size=8,
    )
)
def test_any_rhythm_survives_notation(cells):
    tune = read("t.krn", kern()).piece
    duration = np.array([count / unit for _, count, unit in cells])
    end, size = duration.sum(), len(cells)
    piece = replace(
        tune,
        onset=duration.cumsum() - duration,
        duration=duration,
        pitch=np.array([pitch for pitch, _, _ in cells]),
        track=np.zeros(size, int),
        end=end,
        bar_starts=np.arange(0, end - 1e-6, 3),
    )
    for name, write in (("t.krn", to_kern), ("t.xml", to_musicxml)):
        assert np.allclose(notes_of(read(name, write(piece)).piece), notes_of(piece), atol=1e-3)


def test_kern_and_abc_gain_nothing_but_marks():
    saved = b"\xef\xbb\xbf" + kern("Müller").replace("\n", "\r\n").encode("latin-1")
    assert re.sub(rb"[{}]", b"", copy(result("t.krn", saved))[1]) == saved
    assert copy(result("t.abc", abc()))[1].decode().replace("!longphrase!", "") == abc()


def test_earlier_kern_marks_stay_as_comments():
    name, data = copy(result("t.krn", kern(marked=True), notes=[5]))
    assert marks(name, data) == [5]
    assert (data.count(b"!was: {"), data.count(b"!was: }")) == (4, 4)


def test_musicxml_gains_nothing_but_marks():
    name, data = copy(result("t.mxl", mxl(musicxml())))
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        assert (name, archive.read("cover.png")) == ("t.phrases.mxl", b"pixels")
        score = archive.read("a/s.xml").decode()
    assert score.count("<slur") == 8
    assert re.sub("<notations>.*?</notations>", "", score) == musicxml()


def test_replacing_our_slurs_keeps_what_an_editor_put_beside_them():
    name, data = copy(result("t.xml", musicxml().replace("typed in", "<note>")))
    edited = data.replace(b"</notations>", b"<fermata/></notations>")
    name, data = copy(result(name, edited, notes=[5]))
    assert (marks(name, data), data.count(b"<slur"), data.count(b"<fermata/>")) == ([5], 4, 8)


@pytest.mark.parametrize("source", every_format())
def test_marking_a_copy_again_replaces_our_marks(source):
    name, data = copy(result(*copy(result(source, every_format()[source])), notes=[5]))
    assert marks(name, data) == [5]


EXTRAS = [
    (0, b"\xc0\x28"),
    (0, b"\xf0\x05\x7e\x7f\x09\x01\xf7"),
    (4, b"\xb0\x07\x10"),
    (5, b"\xb0\x07\x50"),
    (6, meta(0x51, (400_000).to_bytes(3))),
    (8, meta(6, b"Verse")),
    (9, meta(5, b"la")),
]


def test_midi_keeps_its_events_chunks_and_wrapper():
    other = midi_track([(2, 4, 43)], channel=1) + b"XFKM\0\0\0\1x"
    inner = midi(extra=EXTRAS, more_tracks=[other])
    body = (
        b"RMIDdata"
        + struct.pack("<I", len(inner))
        + inner
        + b"\0" * (len(inner) % 2)
        + b"LIST\0\0\0\0"
    )
    name, data = copy(result("t.rmi", b"RIFF" + struct.pack("<I", len(body)) + body, "sections"))
    assert name == "t.sections.rmi" and data.endswith(b"LIST\0\0\0\0") and other in data
    assert all(message in data for _, message in EXTRAS)
    assert struct.unpack_from("<I", data, 4)[0] == len(data) - 8
    markers = symusic.Score.from_midi(data[20 : data.index(b"XFKM")]).markers
    expected = [(0, "Section 1 (A)"), (8, "Verse"), (15, "Section 2 (B)"), (27, "Section 3 (A)")]
    assert [(marker.time / 480, marker.text) for marker in markers] == expected


def test_markers_follow_the_patterns_of_format_2():
    patterns = midi_file(midi_track(NOTES[:12]), midi_track(NOTES[:20]), file_format=2)
    assert marks(*copy(result("t.mid", patterns, notes=[5, 12, 20]))) == [5, 12, 20]


def test_a_marker_stays_with_its_note_behind_a_very_short_one():
    notes = [(0, 1, 60), (1.95, 0.04, 61), (2, 1, 62), (3, 1, 64)]
    assert marks(*copy(result("t.mid", midi_file(midi_track(notes)), notes=[2]))) == [2]


def test_markers_sit_on_the_played_notes():
    found = result("t.mid", midi(played=1))
    score = symusic.Score.from_midi(copy(found)[1])
    assert [m.time for m in score.markers] == [
        score.tracks[0].notes[n].time for n in [0, *PHRASE_NOTES]
    ]
    assert [boundary.bar for boundary in found.boundaries] == [5, 9, 13]


@pytest.mark.parametrize("target", ["midi", "kern", "musicxml"])
@pytest.mark.parametrize("source", ["t.mid", "t.krn"])
def test_split_files_share_out_every_note(source, target):
    files = list(render_files(result(source, every_format()[source]), target, split=True))
    pieces = [read("t" + ending, data).piece for ending, data in files]
    assert files[1][0].startswith(".phrase-02.")
    assert np.cumsum([len(piece) for piece in pieces]).tolist() == [*PHRASE_NOTES, len(NOTES)]
    assert [note[1:] for piece in pieces for note in notes_of(piece)] == [
        note[1:] for note in NOTES
    ]


def test_a_cut_opens_with_the_sound_that_held_there():
    _, (ending, data), _ = render_files(
        result("t.mid", midi(extra=EXTRAS), "sections"), "midi", True
    )
    score = symusic.Score.from_midi(data)
    (track,) = score.tracks
    assert ending == ".section-02-B.mid"
    assert (track.program, [(c.time, c.value) for c in track.controls]) == (0x28, [(0, 0x50)])
    assert (score.tempos[0].qpm, score.time_signatures[0].numerator) == (150, 3)
    assert (track.notes[0].time, len(score.markers)) == (0, 0)


def test_notation_from_polyphonic_midi_says_that_it_is_the_melody():
    found = result("t.mid", midi(more_tracks=[midi_track([(2, 4, 43)], channel=1)]))
    assert copy(found, "kern")[0] == "t.phrases.melody.krn"


@pytest.mark.parametrize("file_format", ["musicxml", "kern"])
def test_a_textures_slur_opens_on_the_rest_with_which_its_phrase_starts(file_format):
    voices = "V:1\n" + "zcde|g4|" * 3 + "\nV:2\n" + "C,G,E,G,|C,4|" * 3
    music = from_document(document("t.abc", f"X:1\nM:4/4\nL:1/4\nK:C\n{voices}\n"))
    music = music.for_task("phrases", Style.TEXTURE)
    name, data = copy(describe(music, "phrases", Segmentation(np.array([8.0, 18.0]))), file_format)
    assert dict(read(name, data).phrase_marks) == {0: [0, 8, 18]}

"""Conversions keep every note whole, and segments in a score's own format keep all of it."""

import re
import xml.etree.ElementTree as ET

import numpy as np
import pytest
import verovio
from hypothesis import given
from hypothesis import strategies as st
from music21 import converter
from tunes import document, notes_of, read, xml_note, xml_score

from symseg.corpora.labelled import read_labelled
from symseg.formats.kern.writer import to_kern
from symseg.formats.musicxml.writer import to_musicxml
from symseg.piece import Meter, Piece, Track
from symseg.prepare.music import from_document, from_object
from symseg.results.files import render_files
from symseg.results.result import describe
from symseg.segmentation import Segmentation

WRITERS = {"t.krn": to_kern, "t.xml": to_musicxml}

KERN_SONG = """!!!COM: Anon.
**kern	**dynam	**kern	**text
*clefF4	*	*clefG2	*
*>[A,A]	*>[A,A]	*>[A,A]	*>[A,A]
*k[f#]	*	*k[f#]	*
*M2/4	*	*M2/4	*
*MM72	*	*MM72	*
=11	=11	=11	=11
*^	*	*	*
4D	[2GG	p	(8gL	Still
.	.	.	8a-J	the
*clefC3	*	*	*	*
4E	.	.	8bL	night
.	.	f	8ccJ)	and
=12	=12	=12	=12	=12
4F#	4GG]	.	4dd	long
*v	*v	*	*	*
4G	.	4g	day
==	==	==	==
*-	*-	*-	*-
!!!ENC: Someone
"""


def sung(step, duration, word, inside="", alter=0):
    return xml_note(step, 4, duration, f"{inside}<lyric><text>{word}</text></lyric>", alter)


def direction(sign, after=""):
    return f"<direction><direction-type>{sign}</direction-type>{after}</direction>"


def xml_song():
    def beamed(kind, slur=""):
        return f'<beam number="1">{kind}</beam>' + (
            slur and f'<notations><slur type="{slur}"/></notations>'
        )

    def opening(divisions, more):
        return (
            f"<attributes><divisions>{divisions}</divisions><key><fifths>1</fifths></key>"
            f"<time><beats>2</beats><beat-type>4</beat-type></time>{more}</attributes>"
        )

    voice = [
        opening(2, "<clef><sign>G</sign><line>2</line></clef>")
        + direction("<words>Adagio</words>", '<sound tempo="72"/>')
        + direction('<wedge type="crescendo"/>')
        + sung("G", 1, "Still", beamed("begin", "start"))
        + sung("A", 1, "the", "<accidental>flat</accidental>" + beamed("continue"), -1)
        + sung("B", 1, "night", beamed("continue"))
        + direction("<dynamics><f/></dynamics>")
        + sung("A", 1, "and", beamed("end", "stop"), -1),
        sung("D", 2, "long") + direction('<wedge type="stop"/>') + sung("G", 2, "day"),
    ]
    bass = [
        opening(1, "<transpose><chromatic>-2</chromatic></transpose>")
        + xml_note("D", 3, 1)
        + "<attributes><clef><sign>C</sign><line>3</line></clef></attributes>"
        + xml_note("E", 3, 1, '<tie type="start"/>'),
        xml_note("E", 3, 1, '<tie type="stop"/>') + xml_note("G", 3, 1),
    ]
    numbers = iter([11, 12] * 2)
    score = xml_score(("Voice", voice), ("Clarinet", bass))
    return re.sub("<measure>", lambda _: f'<measure number="{next(numbers)}">', score)


def cut(name, text, starts):
    music = from_document(document(name, text))
    found = describe(music, "sections", Segmentation(np.array(starts, float)))
    return [data.decode() for _, data in render_files(found, "annotated", split=True)]


def rounded(piece, shift=0.0):
    rows = np.column_stack([piece.onset + shift, piece.duration, piece.pitch])
    return sorted(map(tuple, (rows + 1e-6).round(3).tolist()))


def test_kern_segments_keep_what_is_written_and_open_with_what_holds():
    first, second = cut("t.krn", KERN_SONG, [1.5])
    assert second.splitlines() == [
        "!!!COM: Anon.",
        "**kern\t**dynam\t**kern\t**text",
        "*clefC3\t*\t*clefG2\t*",
        "*k[f#]\t*\t*k[f#]\t*",
        "*M2/4\t*\t*M2/4\t*",
        "*MM72\t*\t*MM72\t*",
        "=11-\t=11-\t=11-\t=11-",
        "*^\t*\t*\t*",
        "8r\t8r\tf\t8cc\tand",
        *["\t".join(["=12"] * 5), "4F#\t4r\t.\t4dd\tlong", "*v\t*v\t*\t*\t*", "4G\t.\t4g\tday"],
        *["==\t==\t==\t==", "*-\t*-\t*-\t*-", "!!!ENC: Someone"],
    ]
    assert "4D\t[2GG\tp\t8gL\tStill\n.\t.\t.\t8a-J\tthe\n" in first
    assert "4E\t.\t.\t8b\tnight\n.\t.\t.\t8r\t.\n" in first
    assert "4r\t4GG]\t.\t4r\t.\n" in first and "*>[" not in first


def test_musicxml_segments_keep_what_is_written_and_open_with_what_holds():
    first, second = map(ET.fromstring, cut("t.xml", xml_song(), [1.5]))

    def texts(score, path):
        return [element.text for element in score.iterfind(f".//{path}")]

    assert texts(first, "text") == ["Still", "the", "night"]
    assert texts(second, "text") == ["and", "long", "day"]
    assert texts(first, "beam") == ["begin", "continue", "end"] and not texts(second, "beam")
    assert texts(second, "part-name") == ["Voice", "Clarinet"]
    assert texts(second, "sign") == ["G", "C"] and texts(second, "chromatic") == ["-2"]
    assert texts(second, "fifths") == ["1", "1"] and texts(second, "beats") == ["2", "2"]
    assert texts(second, "words") == ["Adagio"] and texts(second, "accidental") == ["flat"]
    assert [bar.attrib for bar in second.find("part")] == [
        {"number": "11", "implicit": "yes"},
        {"number": "12"},
    ]
    assert [len(texts(score, "tie")) for score in (first, second)] == [2, 0]
    assert [len(texts(score, "f")) for score in (first, second)] == [0, 1]
    for score in (first, second):
        assert not texts(score, "slur")
        assert [wedge.get("type") for wedge in score.iter("wedge")] == ["crescendo", "stop"]


@pytest.mark.parametrize(
    ("name", "text"), [("t.krn", KERN_SONG), ("t.xml", xml_song())], ids=["k", "x"]
)
def test_other_programs_load_the_segments(name, text):
    for segment in cut(name, text, [0.5, 1.5, 3]):
        count = len(read(name, segment).piece)
        theirs = converter.parseData(segment, format="humdrum" if "k" in name else "musicxml")
        assert len(theirs.parts) == 2
        assert sum(not n.tie or n.tie.type == "start" for n in theirs.recurse().notes) == count
        toolkit = verovio.toolkit()
        assert toolkit.loadData(segment)
        assert toolkit.getMEI().count("<note ") == len(theirs.recurse().notes)


def test_a_timewise_score_is_cut_like_a_partwise_one():
    root = ET.fromstring(xml_song())
    timewise = ET.Element("score-timewise", root.attrib)
    timewise.extend(root[:2])
    for column in zip(*root.findall("part"), strict=True):
        bar = ET.SubElement(timewise, "measure", column[0].attrib)
        for number, measure in enumerate(column):
            ET.SubElement(bar, "part", id=f"P{number}").extend(measure)
    expected = [re.sub("\n", "", segment) for segment in cut("t.xml", xml_song(), [1.5])]
    segments = cut("t.xml", ET.tostring(timewise, "unicode"), [1.5])
    assert [re.sub("\n", "", segment) for segment in segments] == expected


def test_a_cut_through_a_triplet_closes_its_bracket_and_fits_the_other_part():
    def triplet(step, kind=""):
        counts = "<actual-notes>3</actual-notes><normal-notes>2</normal-notes>"
        bracket = kind and f'<notations><tuplet type="{kind}"/></notations>'
        return xml_note(step, 5, 1, f"<time-modification>{counts}</time-modification>{bracket}")

    thirds = "<attributes><divisions>3</divisions></attributes>"
    upper = thirds + triplet("C", "start") + triplet("D") + triplet("E", "stop")
    score = xml_score(("Flute", [upper]), ("Bass", [xml_note("", 0, 1)]))
    segments = cut("t.xml", score, [1 / 3])
    for segment, end in zip(segments, [1 / 3, 2 / 3], strict=True):
        assert re.findall('tuplet type="(\\w+)"', segment) == ["start", "stop"]
        assert read("t.xml", segment).piece.end == pytest.approx(end)


@st.composite
def pieces(draw):
    """Two tracks of overlapping notes, in sixths of a beat, whose ties cross the bar lines."""
    cells = st.tuples(st.integers(0, 60), st.integers(1, 30), st.integers(0, 1))
    rows = np.array(sorted(draw(st.lists(cells, min_size=2, max_size=12))))
    pitch = np.array(draw(st.permutations(range(55, 67))))[: len(rows)]
    onset, duration = (rows[:, :2].T / 6).round(9)
    end = float((onset + duration).max())
    return Piece(
        *(onset, duration, pitch, np.full(len(rows), 80), rows[:, 2], end),
        bar_starts=np.arange(0, end - 1e-6, 3),
        meters=(Meter(0.0, 3, 4),),
        tracks=(Track("Right"), Track("Left")),
    )


@pytest.mark.parametrize("name", WRITERS)
@given(piece=pieces(), data=st.data())
def test_the_segments_notes_together_are_the_pieces(name, piece, data):
    later = np.unique(piece.onset)[1:].tolist()
    starts = sorted(data.draw(st.sets(st.sampled_from(later)))) if later else []
    segments = cut(name, WRITERS[name](piece), starts)
    for segment, start, end in zip(segments, [0, *starts], [*starts, np.inf], strict=True):
        expected = [note for note in rounded(piece) if start - 1e-3 < note[0] < end - 1e-3]
        assert rounded(read(name, segment).piece, start) == expected
        assert segment.count('<tie type="start"') == segment.count('<tie type="stop"')
        assert segment.count("[") == segment.count("]")


@pytest.mark.parametrize("target", ["kern", "musicxml"])
@given(piece=pieces(), data=st.data())
def test_a_conversion_keeps_notes_tracks_and_phrases(target, piece, data):
    music = from_object(piece).for_task("phrases")
    chosen = [note for note in range(1, len(music.subject)) if data.draw(st.booleans())]
    found = describe(music, "phrases", Segmentation(music.subject.onset[chosen]))
    ((ending, text),) = render_files(found, target, split=False)
    copy, (reference, *_) = read_labelled(document("t" + ending, text), "phrases", None, None)
    assert rounded(copy.piece) == rounded(piece)
    assert len(copy.piece.tracks) == len(set(piece.track))
    assert copy.subject.note_at(reference).tolist() == chosen


def test_a_note_that_is_held_under_the_melody_keeps_its_length():
    held = "**kern\n*M3/4\n*^\n2.a\t4r\n.\t4cc\n.\t4r\n*v\t*v\n=2\n2.a\n==\n*-\n"
    music = from_document(document("t.krn", held)).for_task("phrases")
    found = describe(music, "phrases", Segmentation(np.array([3.0])))
    ((_, text),) = render_files(found, "musicxml", split=False)
    assert notes_of(read("t.xml", text).piece) == [(0, 3, 69), (1, 1, 72), (3, 3, 69)]
    assert text.count(b"<part ") == 1


@pytest.mark.parametrize("target", ["kern", "musicxml"])
def test_a_name_in_a_mark_stays_text(target):
    music = from_document(document("t.krn", KERN_SONG))
    found = describe(music, "sections", Segmentation(np.array([2.0]), labels=("A", "<b> &\n4c")))
    ((ending, text),) = render_files(found, target, split=False)
    assert read("t" + ending, text).section_marks[2] == "Section 2 (<b> & 4c)"


def test_converted_musicxml_prints_the_accidentals_that_a_player_needs():
    tune = "**kern\n*k[f#]\n*G:\n*M4/4\n4f#\n4f\n4f\n4f#\n=2\n2c#\n[2c#\n=3\n2c#]\n2c#\n==\n*-\n"
    notes = ET.fromstring(to_musicxml(read("t.krn", tune).piece)).iter("note")
    expected = [None, "natural", None, "sharp", "sharp", None, None, "sharp"]
    assert [note.findtext("accidental") for note in notes] == expected


def test_surplus_rests_dont_lengthen_a_bar_that_is_cut():
    meter = "<attributes><time><beats>2</beats><beat-type>4</beat-type></time></attributes>"
    tune = [meter + xml_note("C", 5, 1) + xml_note("D", 5, 1), xml_note("E", 5, 2)]
    score = xml_score(("Flute", tune), ("Bass", [xml_note("", 0, 2) * 2, xml_note("", 0, 2)]))
    assert notes_of(read("t.xml", cut("t.xml", score, [1])[1]).piece) == [(0, 1, 74), (1, 2, 76)]


@pytest.mark.parametrize(
    "text",
    [
        "**kern\n[4c\n4e\n4g\n4c] 4e\n4d\n*-\n",
        "**kern\t**kern\n[4c\t4e\n4r\t4c]\n4r\t4g\n4G\t4e\n*-\t*-\n",
        "**recip\t**kern\t**kern\n4\tC\te\n4\t.\tg\n4\t.\t.\n4\tG\td\n*-\t*-\t*-\n",
    ],
    ids=["tie over a gap", "tie to another staff", "rhythm spine"],
)
def test_a_note_stays_whole_however_its_length_is_written(text):
    first, second = (read("t.krn", segment).piece for segment in cut("t.krn", text, [1]))
    assert sorted(rounded(first) + rounded(second, 1)) == rounded(read("t.krn", text).piece)


def test_a_cut_finds_the_notes_of_a_triplet_whose_durations_are_rounded():
    counts = "<actual-notes>3</actual-notes><normal-notes>2</normal-notes>"
    value = f"<type>eighth</type><time-modification>{counts}</time-modification>"
    notes = "".join(xml_note(step, 5, 85, value) for step in "CDEFGA")
    score = xml_score(("Flute", [f"<attributes><divisions>256</divisions></attributes>{notes}"]))
    first, second = (read("t.xml", segment).piece for segment in cut("t.xml", score, [4 / 3]))
    assert rounded(first) + rounded(second, 4 / 3) == rounded(read("t.xml", score).piece)
    assert (len(first), len(second)) == (4, 2)

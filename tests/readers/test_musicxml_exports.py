"""What MusicXML's schema allows, and how notation programs and scanners bend it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tunes import notes_of, read, xml_note, xml_score, zipped

from symseg.formats.musicxml import format as musicxml


def opening(beats=4, unit=4, divisions=1, more=""):
    time = f"<time><beats>{beats}</beats><beat-type>{unit}</beat-type></time>"
    return f"<attributes><divisions>{divisions}</divisions>{time}{more}</attributes>"


def c(duration, inside=""):
    return xml_note("C", 4, duration, inside)


def rest(duration, inside=""):
    return xml_note("", 0, duration, inside)


def backup(duration):
    return f"<backup><duration>{duration}</duration></backup>"


def direction(kind, after=""):
    return f"<direction><direction-type>{kind}</direction-type>{after}</direction>"


def reading_of(*parts):
    return read("t.xml", xml_score(*(("Part", bars) for bars in parts)))


def piece_of(*parts):
    return reading_of(*parts).piece


@pytest.mark.parametrize(("beats", "unit"), [(3, 8), (3, 4), (3, 2), (4, 2)])
@pytest.mark.parametrize("silence", [rest(8), rest(8, "<type>whole</type>")])
def test_a_whole_rest_fills_any_bar(beats, unit, silence):
    length = 4 * beats / unit
    bars = [opening(beats, unit, 2) + c(2 * length), silence, c(1)]
    assert piece_of(bars).onset.tolist() == [0, 2 * length]


def test_a_voice_after_a_whole_rest_starts_on_the_bar_line():
    assert piece_of([opening(3) + rest(4) + backup(3) + c(3), c(3)]).onset.tolist() == [0, 3]


def test_a_full_bar_rest_doesnt_lengthen_a_pickup():
    parts = [(name, [opening(3) + first, c(3)]) for name, first in (("A", c(1)), ("B", rest(3)))]
    text = xml_score(*parts).replace("<measure><attr", '<measure implicit="yes"><attr')
    assert read("t.xml", text).piece.bar_starts.tolist() == [0, 1]


def test_surplus_rests_in_a_second_voice_dont_stretch_the_bar():
    bars = [opening(2) + c(2) + backup(2) + rest(2) + rest(1), c(2)]
    assert piece_of(bars).onset.tolist() == [0, 2]


@settings(max_examples=40, derandomize=True)
@given(count=st.integers(5, 7), divisions=st.sampled_from([256, 480, 1024]), summed=st.booleans())
def test_rounded_tuplets_dont_drift(count, divisions, summed):
    ratio = f"<actual-notes>{count}</actual-notes><normal-notes>4</normal-notes>"
    each = round(divisions / count)
    note = c(each, f"<type>16th</type><time-modification>{ratio}</time-modification>")
    back = backup(each * count if summed else divisions)
    piece = piece_of([opening(1, 4, divisions) + note * count + back + c(divisions), c(divisions)])
    assert piece.onset.tolist() == pytest.approx([0, *(n / count for n in range(count + 1))])


def test_divisions_that_cant_hold_a_plain_note_dont_make_it_drift():
    bars = [opening(1, 4, 13) + c(3, "<type>16th</type>") * 4, c(13)]
    assert piece_of(bars).onset.tolist() == [0, 0.25, 0.5, 0.75, 1]


def test_a_note_without_a_duration_has_its_printed_value():
    dotted = c("", "<type>quarter</type><dot/>").replace("<duration></duration>", "")
    assert notes_of(piece_of([opening() + dotted + c(1)])) == [(0, 1.5, 60), (1.5, 1, 60)]


def test_each_staff_has_its_own_transposition():
    down = '<staves>2</staves><transpose number="2"><chromatic>-2</chromatic></transpose>'
    both = c(4, "<staff>1</staff>") + backup(4) + c(4, "<staff>2</staff>")
    up = "<attributes><transpose><chromatic>3</chromatic></transpose></attributes>"
    assert piece_of([opening(more=down) + both, up + both]).pitch.tolist() == [60, 58, 63, 63]


@pytest.mark.parametrize(
    ("unit", "number", "tempo"),
    [
        ("quarter", "52.5", 52.5),
        ("quarter", "52,5", 52.5),
        ("quarter", "c. 60", 60),
        ("half", "60-66", 120),
        ("breve", "10", 80),
    ],
)
def test_metronome_marks(unit, number, tempo):
    mark = f"<metronome><beat-unit>{unit}</beat-unit><per-minute>{number}</per-minute></metronome>"
    assert piece_of([opening() + direction(mark) + c(4)]).tempos == ((0, tempo),)


@pytest.mark.parametrize(
    ("after", "time"),
    [
        ('<offset sound="yes">4</offset><sound tempo="60"/>', 2),
        ('<offset>4</offset><sound tempo="60"/>', 0),
        ('<offset sound="yes">4</offset><sound tempo="60"><offset>2</offset></sound>', 1),
    ],
)
def test_a_tempos_offset_counts_where_it_is_heard(after, time):
    bar = opening(divisions=2) + direction("<words>slower</words>", after) + c(8)
    assert piece_of([bar]).tempos == ((time, 60),)


@pytest.mark.parametrize(("offset", "time"), [(-32, 0), (-16, 2), (-31, 0), (-1, 4)])
def test_a_rehearsal_mark_moves_by_its_offset_to_a_note(offset, time):
    mark = direction("<rehearsal>B</rehearsal>", f"<offset>{offset}</offset>")
    bars = [opening(divisions=8) + c(16) * 2 + mark, c(32)]
    assert reading_of(bars).section_marks == {time: "B"}


def test_a_played_tempo_outranks_a_printed_one():
    mark = "<metronome><beat-unit>half</beat-unit><per-minute>99</per-minute></metronome>"
    assert piece_of([opening() + '<sound tempo="60"/>' + direction(mark) + c(4)]).tempos == (
        (0, 60),
    )


def test_a_part_with_one_drum_neednt_name_it():
    drum = '<midi-instrument id="I"><midi-unpitched>50</midi-unpitched></midi-instrument>'
    text = xml_score(("Cymbal", [opening() + "<note><unpitched/><duration>4</duration></note>"]))
    assert read("t.xml", text.replace("</score-part>", drum + "</score-part>")).piece.pitch == 49


def test_pitches_under_a_percussion_clef_are_drums():
    piece = piece_of([opening(more="<clef><sign>percussion</sign></clef>") + c(4)])
    assert piece.tracks[piece.track[0]].is_drum


def test_slashes_are_no_notes():
    slash = c(1, "<stem>none</stem><notehead>slash</notehead>")
    assert notes_of(piece_of([opening() + slash * 4, c(4)])) == [(4, 4, 60)]


def test_a_tie_crosses_staves():
    first, last = '<tie type="start"/><staff>1</staff>', '<tie type="stop"/><staff>2</staff>'
    assert notes_of(piece_of([opening() + c(2, first) + c(2, last)])) == [(0, 4, 60)]


def test_another_voice_in_unison_doesnt_take_over_a_tie():
    bars = [opening() + c(4, '<tie type="start"/>'), c(1) + backup(1) + c(4, '<tie type="stop"/>')]
    assert notes_of(piece_of(bars)) == [(0, 8, 60), (4, 1, 60)]


def slurred(*kinds):
    return c(1, "<notations>" + "".join(f'<slur type="{k}"/>' for k in kinds) + "</notations>")


def test_a_slur_that_never_stops_is_no_phrase():
    assert not reading_of([opening() + slurred("start") + c(1) * 3]).phrase_marks


def test_a_slur_may_start_before_the_last_one_stops():
    bar = opening() + slurred("start") + c(1) + slurred("start", "stop") + slurred("stop")
    assert reading_of([bar]).phrase_marks == {0: [0, 2]}


SCORE = xml_score(("Voice", [opening() + c(4)]))
CONTAINER = '<container><rootfiles><rootfile full-path="Mühle.xml"/></rootfiles></container>'


@pytest.mark.parametrize(
    "content",
    [
        SCORE.replace("Small waltz", "Small\x0b waltz"),
        SCORE.replace("<score-partwise", '<score-partwise xmlns="urn:scores"'),
        zipped({"META-INF/container.xml": CONTAINER, "M├╝hle.xml": SCORE}),
        zipped({"__MACOSX/._s.xml": "fork", "s.xml": SCORE}),
    ],
    ids=["control character", "namespace", "member's name", "packed on a Mac"],
)
def test_files_as_programs_save_them(content):
    assert notes_of(read("t.mxl", content).piece) == [(0, 4, 60)]


QUARTER, DOTTED = "<type>quarter</type>", "<type>quarter</type><dot/>"


def onsets_by_track(piece):
    return [piece.onset[piece.track == track].tolist() for track in range(len(piece.tracks))]


@pytest.mark.parametrize("stated", [3, 2, 5], ids=["its own time", "the top staff's", "garbled"])
@pytest.mark.parametrize("back", [9, 6])
def test_a_staff_in_another_meter_is_fitted_into_the_bars_of_the_top_staff(stated, back):
    voice = [opening(3, 4, 2) + c(2, QUARTER) * 3, c(6)]
    beats = c(stated, DOTTED) * 3
    piece = piece_of(voice, [opening(9, 8, 2) + beats + backup(back) + beats, beats])
    assert onsets_by_track(piece) == [[0, 1, 2, 3], [0, 0, 1, 1, 2, 2, 3, 4, 5]]
    assert (piece.bar_starts.tolist(), piece.end, piece.meters) == ([0, 3], 6, ((0, 3, 4),))


def test_the_staves_of_one_part_may_differ_in_meter_from_the_pickup_on():
    lower = '<staves>2</staves><time number="2"><beats>2</beats><beat-type>4</beat-type></time>'
    upper, under = c(3, DOTTED), c(2, QUARTER + "<staff>2</staff>")
    bars = [opening(6, 8, 2, lower) + upper + backup(3) + under, upper * 2 + backup(6) + under * 2]
    piece = piece_of(bars)
    assert onsets_by_track(piece) == [[0, 1.5, 3]] * 2 and set(piece.duration) == {1.5}


def test_a_part_that_only_missed_a_change_of_meter_keeps_its_durations():
    piece = piece_of([opening(3) + c(3), c(2) * 2], [opening(3) + c(3), opening(4) + c(2) * 2])
    assert onsets_by_track(piece) == [[0, 3, 5]] * 2 and piece.meters[-1] == (3, 4, 4)


def test_a_cut_through_staves_in_different_meters_keeps_them_together():
    parts = [opening(3, 4, 2) + c(2, QUARTER) * 3], [opening(9, 8, 2) + c(3, DOTTED) * 3]
    data = xml_score(*(("Part", bars) for bars in parts)).encode()
    segments = musicxml.cut(data, musicxml.read(data), np.array([0.0, 1.0]))
    assert [onsets_by_track(musicxml.read(s).piece) for s in segments] == [[[0]] * 2, [[0, 1]] * 2]

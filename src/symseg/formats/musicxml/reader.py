"""MusicXML, at sounding pitch. Each staff is a track.

A place counts the document's <note> elements, so that marks can go into its text.
"""

import math
import re
import xml.etree.ElementTree as ET
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count, zip_longest

from symseg.core.errors import UnreadableError
from symseg.formats.lyrics import Syllable, with_hyphens
from symseg.formats.musicxml import form, timing
from symseg.formats.musicxml.mark_reader import MarkCollector
from symseg.formats.musicxml.polymeter import Polymeter
from symseg.formats.musicxml.timing import number_in
from symseg.formats.reading import DEFAULT_DRUM, PITCH_CLASSES, Reading, ReadingBuilder
from symseg.piece import Key, Track

_VERSE = re.compile(r"\d{1,3}$")  # as in "2" or "part1verse2"
# The semitones from a signature's major tonic up to each mode's, and whether its third is minor.
_MODES = {
    **dict.fromkeys(("major", "ionian"), (0, False)),
    **dict.fromkeys(("minor", "aeolian"), (9, True)),
    "dorian": (2, True),
    "phrygian": (4, True),
    "lydian": (5, False),
    "mixolydian": (7, False),
    "locrian": (11, True),
}


@dataclass
class _Part:
    name: str
    program: int
    drums: dict[str, int]  # the MIDI key of each unpitched instrument
    divisions: float = 1.0
    transpositions: dict[str, int] = field(default_factory=dict)  # by staff; "" is for all
    drum_staves: set[str] = field(default_factory=set)  # those with a percussion clef
    staves: int = 1
    tracks: dict[tuple[str, bool], int] = field(default_factory=dict)
    home_staff: dict[str, str] = field(default_factory=dict)
    backups: int = 0
    first_pass: dict[str, int] = field(default_factory=dict)  # `backups` as a voice enters a bar

    def transposition(self, staff: str) -> int:
        return self.transpositions.get(staff, self.transpositions.get("", 0))

    def drum_key(self, note: ET.Element) -> int:
        instrument = note.find("instrument")  # a part with only one needn't name it
        name = next(iter(self.drums), "") if instrument is None else instrument.get("id", "")
        return self.drums.get(name, DEFAULT_DRUM)


def read_musicxml(root: ET.Element) -> Reading:
    if root.tag not in ("score-partwise", "score-timewise"):
        raise UnreadableError(f"not a MusicXML score: its root element is <{root.tag[:40]}>")
    reader = _PartReader(dict(zip(root.iter("note"), count())))
    title = root.findtext("movement-title") or root.findtext("work/work-title") or ""
    reader.reading.title = title.strip()
    listed = {entry.get("id"): entry for entry in root.iterfind("part-list/score-part")}
    measures = _measures_by_part(root)
    parts = [_describe_part(listed.get(name, ET.Element("score-part"))) for name, _ in measures]
    polymeter = Polymeter(len(parts))
    for number, column in enumerate(zip_longest(*(bars for _, bars in measures)), 1):
        try:
            shares = [(p, m) for p, m in zip(parts, column, strict=True) if m is not None]
            reader.read_bar(shares, polymeter.align(column))
        except (ValueError, KeyError, ArithmeticError) as error:
            raise UnreadableError(f"measure {number}: impossible value ({error})") from None
    reader.marks.copy_to(reader.reading)
    return reader.reading.finish()


def _measures_by_part(root: ET.Element) -> list[tuple[str | None, list[ET.Element]]]:
    if root.tag == "score-partwise":
        return [(part.get("id"), part.findall("measure")) for part in root.iterfind("part")]
    parts = defaultdict(list)
    for measure in root.iterfind("measure"):
        for part in measure.iterfind("part"):
            part.attrib = measure.attrib | part.attrib
            parts[part.get("id")].append(part)
    return list(parts.items())


def _describe_part(entry: ET.Element) -> _Part:
    def midi_number(text: str | None, default: int) -> int:
        text = (text or "").strip()
        return (
            int(text) - 1
            if text.isdecimal() and len(text) < 4 and 0 < int(text) <= 128
            else default
        )

    return _Part(
        name=(entry.findtext("part-name") or "").strip()
        or (entry.findtext("score-instrument/instrument-name") or "").strip(),
        program=midi_number(entry.findtext("midi-instrument/midi-program"), 0),
        drums={
            item.get("id", ""): midi_number(item.findtext("midi-unpitched"), DEFAULT_DRUM)
            for item in entry.iterfind("midi-instrument")
        },
    )


class _PartReader:
    def __init__(self, places: dict[ET.Element, int]) -> None:
        self._places = places
        self.reading = ReadingBuilder()
        self.marks = MarkCollector()
        self._bar_start = 0.0
        self._bar_length = 4.0
        self._common_meter: str | None = None
        self._sounds_until = 0.0
        self._played_tempos: set[float] = set()  # their times; they outrank printed marks
        self._moved_rehearsals: list[tuple[ET.Element, float, timing.BarCursor]] = []
        self._bar_lines: list[tuple[ET.Element, float]] = []  # this bar's, with their times

    def read_bar(self, measures: list[tuple[_Part, ET.Element]], meter: str | None) -> None:
        """`meter` outranks the signatures of staves that disagree."""
        self._common_meter = meter
        if meter:
            self._set_meter(self._bar_start, meter)
        cursors = [self._read_measure(*measure) for measure in measures]
        first = measures[0][1]
        is_pickup = first.get("implicit") == "yes" or first.get("number") == "0"
        length = timing.bar_length(cursors, self._sounds_until - self._bar_start, is_pickup)
        for direction, position, cursor in self._moved_rehearsals:
            self.marks.read_direction(direction, self._bar_start + cursor.nearest(position, length))
        self._moved_rehearsals.clear()
        start = self._bar_start
        form.read_number(self.reading.form, first, start)
        for line, time in self._bar_lines:
            form.read_bar_line(self.reading.form, line, start, time, start + length)
        self._bar_lines.clear()
        self.reading.rest(self._bar_start, length)
        self._bar_start += length
        self.reading.bar_line(self._bar_start)

    def _read_measure(self, part: _Part, measure: ET.Element) -> timing.BarCursor:
        """Read one part's share of a bar."""
        cursor = timing.BarCursor(self._bar_length)
        part.first_pass.clear()
        for element in measure:
            if element.tag == "note":
                duration = cursor.advance(element, part.divisions)
                self._read_note(part, element, self._bar_start + cursor.chord_position, duration)
            elif element.tag == "backup":
                part.backups += 1
                cursor.backup(timing.stated_duration(element, part.divisions))
            elif element.tag == "forward":
                cursor.forward(timing.stated_duration(element, part.divisions))
            elif element.tag == "attributes":
                self._read_attributes(part, element, self._bar_start + cursor.position)
                cursor.meter_length = self._bar_length
            elif element.tag in ("direction", "sound"):
                self._read_direction(part, element, cursor)
            elif element.tag == "barline":
                self._bar_lines.append((element, self._bar_start + cursor.position))
        cursor.end_pass()
        return cursor

    def _read_note(self, part: _Part, note: ET.Element, time: float, duration: float) -> None:
        written, staff = note.find("pitch"), (note.findtext("staff") or "1").strip()
        is_rest, is_drum = note.find("rest") is not None, staff in part.drum_staves
        if written is None:
            if note.find("unpitched") is not None:
                is_drum = True
            elif not is_rest:
                raise ValueError("a <note> is neither pitched, unpitched nor a rest")
        track = self._track(part, note, staff, is_drum)
        sounds = duration > 0 and not is_rest and _is_played(note)
        signs: list[ET.Element] = []
        for notations in note.findall("notations"):
            signs += notations.iter()
        self.marks.read_note(signs, track, time, duration, sounds)
        place = self._places[note]
        for lyric in note.findall("lyric"):
            self.reading.syllables.append(_syllable(lyric, time, track))
        if not sounds:
            self.reading.rest(time, 0.0, place if duration else None)  # the bar gives the length
            return
        if time + duration > self._sounds_until:
            self._sounds_until = time + duration
        if is_drum or written is None:
            pitch = part.drum_key(note)
        else:
            text = written.findtext
            pitch = _written_pitch(text("step"), text("octave"), text("alter"))
            if part.transpositions:
                pitch += part.transposition(staff)
        signs += note.findall("tie")
        ties = [sign.get("type") for sign in signs if sign.tag in ("tie", "tied")] if signs else ()
        index = self.reading.note(track, time, duration, pitch, place, "stop" in ties)
        if "start" in ties:
            self.reading.tie(index)

    def _track(self, part: _Part, note: ET.Element, staff: str, is_drum: bool) -> int:
        """A voice that crosses to the other staff stays in the track where it began."""
        if voice := note.findtext("voice"):
            home = part.home_staff.setdefault(voice, staff)
            # Some programs number each staff's voices from 1, so a number recurs after a backup.
            if part.first_pass.setdefault(voice, part.backups) == part.backups:
                staff = home
        if (track := part.tracks.get((staff, is_drum))) is None:
            name = f"{part.name} staff {staff}".strip() if part.staves > 1 else part.name
            track = self.reading.add_track(Track(name, part.program, is_drum))
            part.tracks[staff, is_drum] = track
        return track

    def _read_attributes(self, part: _Part, attributes: ET.Element, time: float) -> None:
        part.divisions = number_in(attributes, "divisions", str(part.divisions))
        part.staves = int(number_in(attributes, "staves", str(part.staves)))
        for transpose in attributes.findall("transpose"):
            octaves = number_in(transpose, "octave-change", "0")
            if not (staff := transpose.get("number", "")):
                part.transpositions.clear()
            part.transpositions[staff] = int(number_in(transpose, "chromatic", "0") + 12 * octaves)
        for clef in attributes.findall("clef"):
            part.drum_staves.discard(staff := clef.get("number", "1"))
            if clef.findtext("sign") == "percussion":
                part.drum_staves.add(staff)
        if (signature := attributes.find("time")) is not None:
            self._set_meter(time, self._common_meter or timing.meter_text(signature))
        if (
            self.reading.sharps is None
            and attributes.findtext("key/fifths")
            and not part.drum_staves
        ):
            # Seven fifths make one semitone, so this is the signature at sounding pitch.
            sharps = self.reading.sharps = int(
                number_in(attributes, "key/fifths")
            ) + 7 * part.transposition("1")
            if mode := _MODES.get((attributes.findtext("key/mode") or "").strip()):
                self.reading.key = Key((7 * sharps + mode[0]) % 12, mode[1])

    def _set_meter(self, time: float, text: str) -> None:
        meter = self.reading.meter(time, text)
        self._bar_length = meter.bar_length if meter else 0.0

    def _read_direction(self, part: _Part, element: ET.Element, cursor: timing.BarCursor) -> None:
        for shift, tempo, is_played in timing.tempos(element, part.divisions):
            time = max(self._bar_start + cursor.position + shift, 0.0)
            if is_played or time not in self._played_tempos:
                self.reading.tempo(time, tempo)
            if is_played:
                self._played_tempos.add(time)
        for meaning in form.meanings(element):
            time = self._bar_start + cursor.position
            self.reading.form.direction(time, meaning, opens_bar=not cursor.position)
        if next(element.iter("rehearsal"), None) is None:
            return
        if offset := timing.offset(element, part.divisions):
            self._moved_rehearsals.append((element, cursor.position + offset, cursor))
        else:
            self.marks.read_direction(element, self._bar_start + cursor.position)


def _syllable(lyric: ET.Element, time: float, track: int) -> Syllable:
    """Several texts on one note are words that are elided."""
    text = " ".join(part.text or "" for part in lyric.findall("text"))
    places = [part.text for part in lyric.findall("syllabic")] or [None]
    verse = _VERSE.search(lyric.get("number", ""))
    text = with_hyphens(text, places[0], places[-1])
    return Syllable(time, text, track=track, verse=int(verse[0]) if verse else 1)


@lru_cache(maxsize=1024)
def _written_pitch(step: str | None, octave: str | None, alter: str | None) -> int:
    if not octave:
        raise ValueError("<pitch> has no number in <octave>")
    height = 12 * (float(octave) + 1) + PITCH_CLASSES[(step or "").strip()] + float(alter or 0)
    return math.floor(height + 0.5)  # quarter tones round up


def _is_played(note: ET.Element) -> bool:
    """Cue notes are another player's, and slashes without stems only count the beats."""
    is_slash = note.findtext("notehead") == "slash" and note.findtext("stem") == "none"
    return note.find("cue") is None and not is_slash

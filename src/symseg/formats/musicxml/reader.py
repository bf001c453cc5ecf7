"""MusicXML, at sounding pitch, with repeats as written. Each staff is a track.

A place counts the document's <note> elements, so that marks can go into its text.
"""

import math
import xml.etree.ElementTree as ET
from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import zip_longest

from symseg.core.errors import UnreadableError
from symseg.formats.musicxml.mark_reader import MarkCollector
from symseg.formats.reading import PITCH_CLASSES, Reading, ReadingBuilder
from symseg.piece import EPSILON, Key, Track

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
_BEAT_UNITS = {"whole": 4.0, "half": 2.0, "quarter": 1.0, "eighth": 0.5, "16th": 0.25}
_SNARE_DRUM = 38


@dataclass
class _Part:
    name: str
    program: int
    drums: dict[str, int]  # the MIDI key of each unpitched instrument
    divisions: float = 1.0
    transposition: int = 0
    staves: int = 1
    tracks: dict[tuple[str, bool], int] = field(default_factory=dict)
    home_staff: dict[str, str] = field(default_factory=dict)
    backups: int = 0
    first_pass: dict[str, int] = field(default_factory=dict)  # `backups` as a voice enters a bar


def read_musicxml(root: ET.Element) -> Reading:
    if root.tag not in ("score-partwise", "score-timewise"):
        raise UnreadableError(f"not a MusicXML score: its root element is <{root.tag[:40]}>")
    reader = _Reader({note: place for place, note in enumerate(root.iter("note"))})
    title = root.findtext("movement-title") or root.findtext("work/work-title") or ""
    reader.reading.title = title.strip()
    listed = {entry.get("id"): entry for entry in root.iterfind("part-list/score-part")}
    measures = _measures_by_part(root)
    parts = [_describe_part(listed.get(name, ET.Element("score-part"))) for name, _ in measures]
    for number, column in enumerate(zip_longest(*(bars for _, bars in measures)), 1):
        try:
            reader.read_bar([(p, m) for p, m in zip(parts, column, strict=True) if m is not None])
        except (ValueError, KeyError, ArithmeticError) as error:
            raise UnreadableError(f"measure {number}: impossible value ({error})") from None
    reader.marks.copy_to(reader.reading)
    return reader.reading.finish()


def _measures_by_part(root: ET.Element) -> list[tuple[str | None, list[ET.Element]]]:
    if root.tag == "score-partwise":
        return [(part.get("id"), part.findall("measure")) for part in root.iterfind("part")]
    parts = defaultdict(list)
    for part in root.iterfind("measure/part"):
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
        name=(entry.findtext("part-name") or "").strip(),
        program=midi_number(entry.findtext("midi-instrument/midi-program"), 0),
        drums={
            item.get("id", ""): midi_number(item.findtext("midi-unpitched"), _SNARE_DRUM)
            for item in entry.iterfind("midi-instrument")
        },
    )


def _number(element: ET.Element, name: str, default: str = "") -> float:
    value = float(element.findtext(name) or default or "nan")
    if not math.isfinite(value):
        raise ValueError(f"<{element.tag}> has no number in <{name}>")
    return value


class _Reader:
    def __init__(self, places: dict[ET.Element, int]) -> None:
        self._places = places
        self.reading = ReadingBuilder()
        self.marks = MarkCollector()
        self._bar_start = 0.0
        self._bar_length = 4.0
        self._sounds_until = 0.0

    def read_bar(self, measures: list[tuple[_Part, ET.Element]]) -> None:
        lengths = [self._read_measure(*measure) for measure in measures]
        length = max(lengths) or self._bar_length or 4.0
        # Where one part fills the bar exactly, surplus rests in another are a slip of the export.
        is_filled = any(own and abs(own - self._bar_length) < EPSILON for own in lengths)
        if is_filled and self._sounds_until < self._bar_start + self._bar_length + EPSILON:
            length = self._bar_length
        self.reading.rest(self._bar_start, length)
        self._bar_start += length
        self.reading.bar_line(self._bar_start)

    def _read_measure(self, part: _Part, measure: ET.Element) -> float:
        """Read one part's share of a bar, and return its length."""
        position = chord_position = length = 0.0
        part.first_pass.clear()
        for element in measure:
            time = self._bar_start + position
            if element.tag == "note":
                duration = 0.0 if element.find("grace") is not None else _duration(element, part)
                if element.find("chord") is None:
                    chord_position, position = position, position + duration
                self._read_note(part, element, self._bar_start + chord_position, duration)
            elif element.tag == "backup":
                part.backups += 1
                position = max(position - _duration(element, part), 0.0)
            elif element.tag == "forward":
                position += _duration(element, part)
            elif element.tag == "attributes":
                self._read_attributes(part, element, time)
            elif element.tag in ("direction", "sound"):
                self._read_tempo(element, time)
                self.marks.read_direction(element, time)
            length = max(length, position)
        return length

    def _read_note(self, part: _Part, note: ET.Element, time: float, duration: float) -> None:
        written = note.find("pitch")
        is_drum = note.find("unpitched") is not None
        if written is None and not is_drum and note.find("rest") is None:
            raise ValueError("a <note> is neither pitched, unpitched nor a rest")
        track = self._track(part, note, is_drum)
        sounds = duration and (is_drum or written is not None) and note.find("cue") is None
        self.marks.read_note(note, track, time, duration, bool(sounds))
        place = self._places[note]
        if not sounds:
            self.reading.rest(time, 0.0, place if duration else None)  # the bar gives the length
            return
        self._sounds_until = max(self._sounds_until, time + duration)
        if written is None:
            instrument = note.find("instrument")
            pitch = part.drums.get(
                "" if instrument is None else instrument.get("id", ""), _SNARE_DRUM
            )
        else:
            step = PITCH_CLASSES[(written.findtext("step") or "").strip()]
            height = 12 * (_number(written, "octave") + 1) + step + _number(written, "alter", "0")
            pitch = math.floor(height + 0.5) + part.transposition  # quarter tones round up
        index = self.reading.note(track, time, duration, pitch, place)
        if any(tie.get("type") == "start" for tie in (*note.findall("tie"), *note.iter("tied"))):
            self.reading.tie(index)

    def _track(self, part: _Part, note: ET.Element, is_drum: bool) -> int:
        """A voice that crosses to the other staff stays in the track where it began."""
        staff = (note.findtext("staff") or "1").strip()
        if voice := note.findtext("voice"):
            home = part.home_staff.setdefault(voice, staff)
            # Some programs number each staff's voices from 1, so a number recurs after a backup.
            if part.first_pass.setdefault(voice, part.backups) == part.backups:
                staff = home
        if (staff, is_drum) not in part.tracks:
            name = f"{part.name} staff {staff}".strip() if part.staves > 1 else part.name
            part.tracks[staff, is_drum] = self.reading.add_track(Track(name, part.program, is_drum))
        return part.tracks[staff, is_drum]

    def _read_attributes(self, part: _Part, attributes: ET.Element, time: float) -> None:
        part.divisions = _number(attributes, "divisions", str(part.divisions))
        part.staves = int(_number(attributes, "staves", str(part.staves)))
        if (transpose := attributes.find("transpose")) is not None:
            octaves = _number(transpose, "octave-change", "0")
            part.transposition = int(_number(transpose, "chromatic", "0") + 12 * octaves)
        if (signature := attributes.find("time")) is not None:
            meter = self.reading.meter(time, _meter_text(signature))
            self._bar_length = meter.bar_length if meter else 0.0
        if self.reading.sharps is None and attributes.findtext("key/fifths"):
            # Seven fifths make one semitone, so this is the signature at sounding pitch.
            sharps = self.reading.sharps = (
                int(_number(attributes, "key/fifths")) + 7 * part.transposition
            )
            if mode := _MODES.get((attributes.findtext("key/mode") or "").strip()):
                self.reading.key = Key((7 * sharps + mode[0]) % 12, mode[1])

    def _read_tempo(self, element: ET.Element, time: float) -> None:
        for metronome in element.iter("metronome"):
            per_minute = (metronome.findtext("per-minute") or "").strip()
            if per_minute.isdecimal():
                dotted = 1.5 if metronome.find("beat-unit-dot") is not None else 1.0
                unit = _BEAT_UNITS.get(metronome.findtext("beat-unit", ""), 0.0)
                self.reading.tempo(time, float(per_minute) * unit * dotted)
        for sound in element.iter("sound"):
            self.reading.tempo(time, float(sound.get("tempo") or 0))


def _duration(element: ET.Element, part: _Part) -> float:
    duration = _number(element, "duration") / part.divisions
    if duration < 0:
        raise ValueError("a negative duration")
    return duration


def _meter_text(signature: ET.Element) -> str:
    """One fraction, even for 3/8 + 2/4. Music without a meter gives ""."""
    terms = [
        (sum(map(int, (beats.text or "").split("+"))), int(unit.text or ""))
        for beats, unit in zip(
            signature.findall("beats"), signature.findall("beat-type"), strict=True
        )
    ]
    if not terms:
        return ""
    unit = math.lcm(*(unit for _, unit in terms))
    return f"{sum(Fraction(*term) for term in terms) * unit}/{unit}"

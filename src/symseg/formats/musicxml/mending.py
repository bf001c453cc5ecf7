"""Mend the signs that join MusicXML notes, where a cut runs through them."""

import xml.etree.ElementTree as ET
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from symseg.formats.cuts import WrittenNote
from symseg.formats.musicxml.elements import add_to_note
from symseg.formats.musicxml.timeline import TimedMeasure

NOTE_LINES = {"slur", "glissando", "slide", "wavy-line", "ending"}
STAFF_LINES = {"wedge", "dashes", "bracket", "pedal", "octave-shift"}
_OPENING = {"start", "crescendo", "diminuendo", "up", "down", "sostenuto"}
_CLOSING = {"stop", "discontinue"}
_BEAMS = {(False, True): "begin", (True, True): "continue", (True, False): "end"}


class LineEnd(NamedTuple):
    """Where a slur, a hairpin or the like starts, goes on or stops."""

    sign: ET.Element
    holder: ET.Element  # the note, direction or bar line
    bar: int
    time: float
    owner: int


def whole_lines(ends: Iterable[LineEnd]) -> Iterator[list[LineEnd]]:
    """The ends grouped by line, from its start to its stop. A stray end comes alone."""
    unclosed: dict[tuple[str, str], list[LineEnd]] = {}
    early_stops: dict[tuple[str, str], LineEnd] = {}  # written first, but on another staff
    for end in ends:
        name, kind = (end.sign.tag, end.sign.get("number", "1")), end.sign.get("type")
        if kind in _OPENING:
            yield from ([stray] for stray in unclosed.pop(name, ()))
            stop = early_stops.get(name)
            if stop and stop.bar == end.bar and stop.time > end.time:
                yield [end, early_stops.pop(name)]
            else:
                unclosed[name] = [end]
        elif name in unclosed:
            unclosed[name].append(end)
            if kind in _CLOSING:
                yield unclosed.pop(name)
        elif kind in _CLOSING and name not in early_stops:
            early_stops[name] = end
        else:
            yield [end]
    yield from ([stray] for line in unclosed.values() for stray in line)
    yield from ([stray] for stray in early_stops.values())


def restate_accidentals(measure: TimedMeasure, written: Mapping[ET.Element, WrittenNote]) -> None:
    """An accidental holds to the bar line, but not into another segment."""
    shown: dict[tuple[str | None, ...], tuple[int, ET.Element]] = {}
    for timed in sorted(measure.content, key=lambda timed: timed.position):
        for note in timed.elements:
            if (pitch := note.find("pitch")) is None:
                continue
            line = note.findtext("staff"), pitch.findtext("step"), pitch.findtext("octave")
            own = written[note]
            if (accidental := note.find("accidental")) is not None:
                shown[line] = own.owner, accidental
            elif line in shown and shown[line][0] != own.owner and not own.tied_from:
                add_to_note(note, shown[line][1])
                shown[line] = own.owner, shown[line][1]


def mend_groups(notes: Iterable[ET.Element]) -> None:
    """Close the beams and tuplets in one part of a segment."""
    voices = defaultdict(list)
    for note in notes:
        if note.find("chord") is None:
            voices[note.findtext("voice"), note.find("grace") is None].append(note)
    for voice in voices.values():
        _mend_beams([note for note in voice if note.find("beam") is not None])
        for is_tuplet, run in groupby(voice, lambda n: n.find("time-modification") is not None):
            if is_tuplet:
                _mend_tuplets(list(run))


def _mend_beams(notes: list[ET.Element]) -> None:
    beams = [{beam.get("number", "1"): beam for beam in note.findall("beam")} for note in notes]
    was = [{level: beam.text for level, beam in own.items()} for own in beams] + [{}]

    def joined(index: int, level: str) -> bool:
        left, right = was[index].get(level), was[index + 1].get(level)
        return left in ("begin", "continue") and right in ("continue", "end")

    for index, (note, own) in enumerate(zip(notes, beams, strict=True)):
        for level, beam in own.items():
            if not (joined(index - 1, "1") or joined(index, "1")):
                note.remove(beam)
            elif beam.text in _BEAMS.values():
                hook = "forward hook" if joined(index, "1") else "backward hook"
                beam.text = _BEAMS.get((joined(index - 1, level), joined(index, level)), hook)


def _mend_tuplets(notes: list[ET.Element]) -> None:
    unclosed, missing, after_stop = set(), [], 0
    for index, note in enumerate(notes):
        for tuplet in note.iterfind("notations/tuplet"):
            number = tuplet.get("number", "1")
            if tuplet.get("type") == "start":
                unclosed.add(number)
                continue
            if number not in unclosed:
                missing.append((notes[min(after_stop, index)], "start", number))
            unclosed.discard(number)
            after_stop = index + 1
    missing += [(notes[-1], "stop", number) for number in sorted(unclosed)]
    for note, kind, number in missing:
        if note.find("notations") is None:
            add_to_note(note, ET.Element("notations"))
        groups = note.findall("notations")
        group, place = (groups[0], 0) if kind == "start" else (groups[-1], len(groups[-1]))
        group.insert(place, ET.Element("tuplet", type=kind, number=number))

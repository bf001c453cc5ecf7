"""Cut a MusicXML score into scores of their own, which keep all that is written in them."""

import xml.etree.ElementTree as ET
from collections import defaultdict
from collections.abc import Iterator, Sequence

from symseg.formats.cuts import Cuts, WrittenNote, known_times
from symseg.formats.musicxml.container import parse_xml
from symseg.formats.musicxml.cut_signs import keep_repeats, mend_endings, remove_jumps
from symseg.formats.musicxml.elements import add_to_note, remove_sign
from symseg.formats.musicxml.mending import (
    NOTE_LINES,
    STAFF_LINES,
    LineEnd,
    mend_groups,
    restate_accidentals,
    whole_lines,
)
from symseg.formats.musicxml.openings import openings
from symseg.formats.musicxml.timeline import Timed, TimedMeasure, Timeline, duration_of, lay_out
from symseg.formats.musicxml.writer import XML_DECLARATION, rests
from symseg.formats.reading import Reading
from symseg.piece import EPSILON

_LINES = NOTE_LINES | STAFF_LINES
_RHYTHM = ("duration", "voice", "type", "dot", "time-modification", "staff")


def cut_musicxml(text: str, reading: Reading, starts: Sequence[float]) -> list[str | None]:
    """One score for each start; None where no note starts."""
    root = parse_xml(text)
    notes = list(root.iter("note"))
    timeline = lay_out(root, {notes[place]: time for place, time in known_times(reading).items()})
    cuts = Cuts(reading, starts)
    places = {note: place for place, note in enumerate(notes)}
    parts = [
        _PartCutter(*part, timeline, cuts).cut(places, opened)
        for part, opened in zip(timeline.parts, openings(timeline, cuts.starts), strict=True)
    ]
    # The original's line and page breaks don't fit an excerpt.
    for encoding in root.iterfind("identification/encoding"):
        encoding[:] = [entry for entry in encoding if entry.get("element") != "print"]
    header = [element for element in root if element.tag not in ("part", "measure")]
    scores: list[str | None] = []
    for has_notes, *own in zip(cuts.has_notes, *parts, strict=True):
        score = ET.Element("score-partwise", root.attrib)
        score.extend([*header, *own])
        scores.append(XML_DECLARATION + ET.tostring(score, "unicode") if has_notes else None)
    return scores


class _PartCutter:
    def __init__(
        self, name: str, measures: list[TimedMeasure], timeline: Timeline, cuts: Cuts
    ) -> None:
        self._name, self._measures, self._cuts = name, measures, cuts
        self._bar_lines, self._divisions = timeline.bar_lines, timeline.divisions
        self._written: dict[ET.Element, WrittenNote] = {}
        self._tied_graces: set[float] = set()  # their times
        self._line_ends: list[LineEnd] = []

    def _time(self, bar: int, position: int) -> float:
        return (self._bar_lines[bar] + position) / self._divisions

    def _position(self, bar: int, time: float) -> int:
        return round(time * self._divisions) - self._bar_lines[bar]

    def _assign_notes(self, places: dict[ET.Element, int]) -> None:
        for bar, measure in enumerate(self._measures):
            last_owner = self._cuts.before(self._time(bar + 1, 0))
            for position, _, elements in measure.content:
                time = self._time(bar, position)
                for element in elements:
                    end = self._time(bar, position + duration_of(element) * (element.tag == "note"))
                    own = self._cuts.claim(places.get(element), time, end)
                    if not own.sounds:  # what stands at the bar's end stays with the bar
                        own = own._replace(owner=min(own.owner, last_owner))
                    self._written[element] = own
                    if element.find("grace") is not None and _ties(element):
                        self._tied_graces.add(time)
                    self._line_ends += [
                        LineEnd(sign, element, bar, time, own.owner)
                        for sign in element.iter()
                        if sign.tag in _LINES
                    ]

    def cut(
        self, places: dict[ET.Element, int], opened: list[list[ET.Element]]
    ) -> list[ET.Element]:
        """This part in each segment."""
        self._assign_notes(places)
        reopened, closed = self._cut_lines()
        parts = [ET.Element("part", id=self._name) for _ in opened]
        for bar, measure in enumerate(self._measures):
            restate_accidentals(measure, self._written)
            content = defaultdict(list)
            for timed in measure.content:
                for segment, share in self._shares(bar, timed):
                    content[segment].append(share)
            for segment, *span in self._cuts.during(self._time(bar, 0), self._time(bar + 1, 0)):
                start, end = (self._position(bar, time) for time in span)
                own = ET.SubElement(parts[segment], "measure", measure.attributes)
                own.attrib.pop("width", None)
                if start:
                    own.set("implicit", "yes")
                if len(parts[segment]) == 1:
                    own.extend(opened[segment] + reopened[segment])
                if segment != self._cuts.at(span[1]) and closed[segment]:
                    position = self._position(bar, self._cuts.starts[segment + 1])
                    content[segment].append(Timed(position, 0, closed.pop(segment)))
                _fill(own, content[segment], start, min(end, measure.length))
                keep_repeats(own, *(self._cuts.signs(segment, time) for time in span))
        for part in parts:
            mend_groups(part.iter("note"))
            mend_endings(part)
        return parts

    def _cut_lines(self) -> tuple[dict[int, list[ET.Element]], dict[int, list[ET.Element]]]:
        """Drop the slurs that a cut runs through. Hairpins, pedals and octave lines are cut in
        two instead, by the directions that are returned for each segment's start and end."""
        reopened, closed = defaultdict(list), defaultdict(list)
        for line in whole_lines(self._line_ends):
            first, last = line[0], line[-1]
            if first.sign.tag in NOTE_LINES:
                if first is last or first.owner != last.owner:
                    for end in line:
                        remove_sign(end.holder, end.sign)
                continue
            for segment in range(first.owner, last.owner):
                closed[segment].append(_direction_of(last))
                if last.time > self._cuts.starts[segment + 1] + EPSILON:
                    reopened[segment + 1].append(_direction_of(first))
                elif segment + 1 == last.owner:
                    remove_sign(last.holder, last.sign)
        return reopened, closed

    def _shares(self, bar: int, timed: Timed) -> Iterator[tuple[int, Timed]]:
        """What each segment gets of an element. Another segment's notes leave rests."""
        first = timed.elements[0]
        own = self._written[first]
        if first.tag in ("direction", "sound", "barline") and not self._cuts.has_jumps[own.owner]:
            remove_jumps(first)
        if first.tag == "attributes":
            first[:] = [sign for sign in first if sign.find("multiple-rest") is None]
            for segment, *_ in self._cuts.during(own.time, own.time):
                if own.time > self._cuts.starts[segment] + EPSILON:
                    yield segment, timed
        elif first.tag == "note" and timed.length:
            yield from self._chord_shares(bar, timed)
        elif first.tag == "note":
            yield own.owner, timed._replace(elements=self._chord(timed.elements))
        elif first.tag != "print" and (
            first.tag != "direction" or first.find("direction-type/*") is not None
        ):
            yield own.owner, timed
        else:
            yield own.owner, timed._replace(elements=first.findall("sound"))

    def _chord_shares(self, bar: int, timed: Timed) -> Iterator[tuple[int, Timed]]:
        first = timed.elements[0]
        own = self._written[first]
        heads = defaultdict(list)
        for note in timed.elements:
            heads[self._written[note].owner].append(note)
        is_rest = not any(self._written[note].sounds for note in timed.elements)
        # Some exports leave surplus rests, which the reader doesn't let lengthen the bar.
        until = min(own.end, self._time(bar + 1, 0)) if is_rest else own.end
        for segment, *span in self._cuts.during(own.time, until):
            start, end = (self._position(bar, time) for time in span)
            is_whole = end - start == timed.length
            if segment in heads and (is_whole or not is_rest):
                chord = self._chord(heads[segment])
                yield segment, Timed(start, duration_of(chord[0]), chord)
            elif end > start:
                yield segment, Timed(start, end - start, self._rests(first, end - start, is_whole))

    def _chord(self, notes: list[ET.Element]) -> list[ET.Element]:
        notes[0][:] = [child for child in notes[0] if child.tag != "chord"]
        for note in notes:
            note.attrib.pop("default-x", None)  # it counts from the original's bar line
            own = self._written[note]
            kept = {"start": own.tied_on, "stop": own.tied_from or own.time in self._tied_graces}
            for tie in _ties(note) if own.sounds else ():
                if not kept.get(tie.get("type", ""), True):
                    remove_sign(note, tie)
        return notes

    def _rests(self, note: ET.Element, length: int, is_whole: bool) -> list[ET.Element]:
        if is_whole:
            rest = ET.Element("note")
            rest.extend([ET.Element("rest"), *(child for child in note if child.tag in _RHYTHM)])
            if tuplets := note.findall("notations/tuplet"):
                ET.SubElement(rest, "notations").extend(tuplets)
            silence = [rest]
        else:
            silence = [ET.fromstring(rest) for rest in rests(length, self._divisions)]
            for rest in silence:
                for child in (*note.findall("voice"), *note.findall("staff")):
                    add_to_note(rest, child)
        if note.get("print-object") == "no":
            for rest in silence:
                rest.set("print-object", "no")
        return silence


def _ties(note: ET.Element) -> list[ET.Element]:
    return [*note.iter("tie"), *note.iter("tied")]


def _direction_of(end: LineEnd) -> ET.Element:
    direction = ET.Element("direction", end.holder.attrib)
    ET.SubElement(direction, "direction-type").append(end.sign)
    direction.extend(end.holder.findall("staff"))
    return direction


def _fill(measure: ET.Element, content: list[Timed], start: int, end: int) -> None:
    """Add the content, with the moves in time that lead from each element to the next."""

    def move(distance: int) -> None:
        if distance:
            step = ET.SubElement(measure, "forward" if distance > 0 else "backup")
            ET.SubElement(step, "duration").text = str(abs(distance))

    cursor = reached = start
    for position, length, elements in content:
        position = position if length else min(position, end)
        move(position - cursor)
        measure.extend(elements)
        cursor = position + length
        reached = max(reached, cursor)
    if reached < end:
        move(end - cursor)

"""A MusicXML tree as parts, bars and elements in time, with one unit for all its durations."""

import math
import re
import xml.etree.ElementTree as ET
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from symseg.core.limits import check_limit
from symseg.formats.musicxml.elements import add_to_note
from symseg.formats.musicxml.polymeter import Polymeter
from symseg.formats.musicxml.timing import BarCursor, meter_text, number_in, stated_duration
from symseg.formats.reading import parse_meter

_MOST_DIVISIONS = 2**31 - 1  # notation programs hold durations in 32 bits
_FINEST = 2**20  # the largest denominator of one length
_NUMBER = re.compile(r"-?\d{1,12}(?:\.\d+)?")
_Placed = list[tuple[Fraction, ET.Element]]


class Timed(NamedTuple):
    """A chord's notes, or any other single element of a measure."""

    position: int  # in divisions from the bar line, like the length
    length: int
    elements: list[ET.Element]


class TimedMeasure(NamedTuple):
    attributes: dict[str, str]
    content: list[Timed]
    length: int


class Timeline(NamedTuple):
    parts: list[tuple[str, list[TimedMeasure]]]  # each with its id
    bar_lines: list[int]  # the last one ends the score
    divisions: int


def duration_of(element: ET.Element) -> int:
    return int(element.findtext("duration") or 0)


def lay_out(root: ET.Element, times: Mapping[ET.Element, float]) -> Timeline:
    """`times` gives some notes' times, from which the bar lines follow as the reader saw them."""
    parts = _parts(root)
    polymeter = Polymeter(len(parts))
    for bar in zip_longest(*(part.findall("measure") for part in parts)):
        polymeter.align(bar)
    rewritten: list[tuple[ET.Element, Fraction]] = []
    read = [list(_read_part(part, rewritten)) for part in parts]
    lengths = {length for _, length in rewritten}
    lengths.update(time for bars in read for _, placed in bars for time, _ in placed)
    divisions = 1
    for length in lengths:
        divisions = math.lcm(divisions, length.denominator)
        check_limit(divisions, _MOST_DIVISIONS, "divisions of a quarter note")
    for element, length in rewritten:
        element.text = str(_in_divisions(length, divisions))
    timed = [
        (part.get("id", ""), [_timed(*bar, divisions) for bar in bars])
        for part, bars in zip(parts, read, strict=True)
    ]
    lines = [0]
    for column in zip_longest(*(measures for _, measures in timed)):
        measures = [measure for measure in column if measure]
        starts = (
            round(times[note] * divisions) - position
            for measure in measures
            for position, _, elements in measure.content
            for note in elements
            if note in times
        )
        lines[-1] = next(starts, lines[-1])
        lines.append(lines[-1] + max(measure.length for measure in measures))
    return Timeline(timed, lines, divisions)


def _parts(root: ET.Element) -> list[ET.Element]:
    """Partwise, whichever way the score is written."""
    parts: dict[str, ET.Element] = {}
    for measure in root.iterfind("measure"):
        for share in measure.iterfind("part"):
            part = parts.setdefault(share.get("id", ""), ET.Element("part", share.attrib))
            ET.SubElement(part, "measure", measure.attrib).extend(share)
    return root.findall("part") or list(parts.values())


@lru_cache(maxsize=1024)
def _fraction(quarters: float) -> Fraction:
    return Fraction(quarters).limit_denominator(_FINEST)


def _in_divisions(quarters: Fraction, divisions: int) -> int:
    return quarters.numerator * divisions // quarters.denominator


def _read_part(
    part: ET.Element, rewritten: list[tuple[ET.Element, Fraction]]
) -> Iterator[tuple[ET.Element, _Placed]]:
    """Each measure with its elements' positions. `rewritten` gains each element whose text is a
    length, since a cut on a triplet in one part must be a whole number in all the others."""
    divisions, bar_length = 1.0, 4.0
    for measure in part.iterfind("measure"):
        cursor, placed = BarCursor(bar_length), []
        for element in measure:
            if element.tag == "note":
                length = _fraction(cursor.advance(element, divisions))
                if length and element.find("duration") is None:
                    add_to_note(element, ET.Element("duration"))
                rewritten += [(own, length) for own in element.findall("duration")]
                placed.append((_fraction(cursor.chord_position), element))
                continue
            if element.tag in ("backup", "forward"):
                move = cursor.backup if element.tag == "backup" else cursor.forward
                move(stated_duration(element, divisions))
            elif element.tag == "attributes":
                divisions = number_in(element, "divisions", str(divisions))
                rewritten += [(own, Fraction(1)) for own in element.findall("divisions")]
                if (signature := element.find("time")) is not None:
                    meter = parse_meter(0.0, meter_text(signature))
                    bar_length = cursor.meter_length = meter.bar_length
            else:
                for own in (*element.iter("offset"), *element.iter("duration")):
                    count = _NUMBER.search(own.text or "")
                    rewritten.append((own, _fraction(float(count[0]) / divisions if count else 0)))
            placed.append((_fraction(cursor.position), element))
        yield measure, placed


def _timed(measure: ET.Element, placed: _Placed, divisions: int) -> TimedMeasure:
    content: list[Timed] = []
    chord: list[ET.Element] = []
    reached = 0
    for quarters, element in placed:
        position, length = _in_divisions(quarters, divisions), 0
        if element.tag != "note":
            content += [Timed(position, 0, [element])] * (element.tag not in ("backup", "forward"))
        elif chord and element.find("chord") is not None:
            chord.append(element)
        else:
            chord, length = [element], duration_of(element)
            content.append(Timed(position, length, chord))
        reached = max(reached, position + length)
    return TimedMeasure(measure.attrib, content, reached)

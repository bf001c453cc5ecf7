"""A MusicXML tree as parts, bars and elements in time, with one unit for all its durations."""

import math
import xml.etree.ElementTree as ET
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from symseg.core.limits import check_limit

_MOST_DIVISIONS = 2**31 - 1  # notation programs hold durations in 32 bits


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
    return 0 if element.find("grace") is not None else int(element.findtext("duration") or 0)


def lay_out(root: ET.Element, times: Mapping[ET.Element, float]) -> Timeline:
    """`times` gives some notes' times, from which the bar lines follow as the reader saw them."""
    parts = _parts(root)
    divisions = _unify_divisions(parts)
    timed = [(part.get("id", ""), [*map(_timed, part.iterfind("measure"))]) for part in parts]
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
def _quarters(count: str | None, divisions: str | None) -> Fraction:
    try:
        return Fraction(float(count or 0) / float(divisions or 1)).limit_denominator(2**20)
    except (ValueError, ArithmeticError):  # in an element that the reader has no use for
        return Fraction(0)


def _unify_divisions(parts: list[ET.Element]) -> int:
    """A cut that falls on a triplet in one part must be a whole number in all the others."""
    lengths: list[tuple[ET.Element, Fraction]] = []
    for part in parts:
        own = None
        for element in part.iter():
            if element.tag == "divisions":
                own = element.text
                lengths.append((element, Fraction(1)))
            elif element.tag in ("duration", "offset"):
                lengths.append((element, _quarters(element.text, own)))
    divisions = 1
    for denominator in {length.denominator for _, length in lengths}:
        divisions = math.lcm(divisions, denominator)
        check_limit(divisions, _MOST_DIVISIONS, "divisions of a quarter note")
    for element, length in lengths:
        element.text = str(length.numerator * divisions // length.denominator)
    return divisions


def _timed(measure: ET.Element) -> TimedMeasure:
    content: list[Timed] = []
    chord: list[ET.Element] = []
    position = reached = 0
    for element in measure:
        if element.tag == "backup":
            position = max(position - duration_of(element), 0)
        elif element.tag == "forward":
            position += duration_of(element)
        elif element.tag != "note":
            content.append(Timed(position, 0, [element]))
        elif chord and element.find("chord") is not None:
            chord.append(element)
        else:
            chord = [element]
            content.append(Timed(position, duration_of(element), chord))
            position += content[-1].length
        reached = max(reached, position)
    return TimedMeasure(measure.attrib, content, reached)

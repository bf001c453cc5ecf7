"""The signatures, clefs and tempo that hold where each segment of a MusicXML score starts."""

import xml.etree.ElementTree as ET
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from symseg.formats.musicxml.timeline import Timeline
from symseg.piece import EPSILON

# The attributes that hold until they are changed, in the schema's order.
_LASTING = (
    *("key", "time", "staves", "part-symbol", "instruments"),
    *("clef", "staff-details", "transpose", "for-part"),
)


def openings(timeline: Timeline, starts: Sequence[float]) -> list[list[list[ET.Element]]]:
    """For each part and segment, the elements that its first measure begins with."""
    changes: list[list[tuple[float, ET.Element]]] = [[] for _ in timeline.parts]
    tempos = []
    for part, (_, measures) in enumerate(timeline.parts):
        for line, measure in zip(timeline.bar_lines, measures, strict=False):
            for position, _, (element, *_) in measure.content:
                time = (line + position) / timeline.divisions
                if element.tag == "attributes":
                    changes[part] += [(time, child) for child in element if child.tag in _LASTING]
                elif element.tag in ("direction", "sound") and (tempo := _tempo(element)):
                    tempos.append((time, part, tempo))
    opened = [[[held] for held in _attributes(own, starts, timeline.divisions)] for own in changes]
    tempos.sort(key=lambda tempo: tempo[0])
    for segment, start in enumerate(starts):
        if count := bisect_right(tempos, start + EPSILON, key=lambda tempo: tempo[0]):
            time, part, tempo = tempos[count - 1]
            opened[part][segment] += tempo if time < start - EPSILON else []
    return opened


def _attributes(
    changes: list[tuple[float, ET.Element]], starts: Sequence[float], divisions: int
) -> Iterator[ET.Element]:
    pending = sorted(changes, key=lambda change: change[0])[::-1]
    held: dict[str, dict[str, ET.Element]] = {tag: {} for tag in _LASTING}
    for start in starts:
        while pending and pending[-1][0] < start + EPSILON:
            _, sign = pending.pop()
            staff = sign.get("number", "1" if sign.tag in ("clef", "staff-details") else "")
            if not staff:  # it is for all staves
                held[sign.tag].clear()
            held[sign.tag][staff] = sign
        attributes = ET.Element("attributes")
        ET.SubElement(attributes, "divisions").text = str(divisions)
        attributes.extend([sign for signs in held.values() for sign in signs.values()])
        yield attributes


def _tempo(element: ET.Element) -> list[ET.Element]:
    """A direction's tempo, with its words but without jumps or other signs."""
    sounds = [
        ET.Element("sound", tempo=tempo)
        for sound in element.iter("sound")
        if (tempo := sound.get("tempo"))
    ]
    if not sounds and element.find("*/metronome/per-minute") is None:
        return []
    direction = ET.Element("direction", placement="above")
    for kind in element.iterfind("direction-type"):
        if kind.find("words") is not None or kind.find("metronome") is not None:
            direction.append(kind)
    if not len(direction):
        return sounds
    direction.extend(sounds)
    return [direction]

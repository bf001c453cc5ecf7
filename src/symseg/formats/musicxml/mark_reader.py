"""Phrase and section marks in MusicXML.

Symseg's own marks, known by their ids, come first. Otherwise a breath mark or caesura ends a
phrase. Failing those, slurs are phrases if they cover nearly the whole track; fewer slurs than
that are bowings or melismas. Rehearsal marks start sections.
"""

import xml.etree.ElementTree as ET
from collections import defaultdict
from dataclasses import dataclass, field

from symseg.formats.reading import ReadingBuilder
from symseg.piece import EPSILON

OWN_ID = "symseg-"
_SLURRED_SHARE = 0.9


@dataclass
class _TrackMarks:
    own: list[float] = field(default_factory=list)
    breaths: list[float] = field(default_factory=list)
    outer_slurs: list[float] = field(default_factory=list)
    open_slurs: set[str] = field(default_factory=set)
    slurred_until: float = 0.0
    notes: int = 0
    slurred_notes: int = 0

    def phrase_starts(self) -> list[float]:
        covered = self.slurred_notes >= _SLURRED_SHARE * self.notes
        return self.own or self.breaths or (self.outer_slurs if covered else [])


class MarkCollector:
    def __init__(self) -> None:
        self._tracks: dict[int, _TrackMarks] = defaultdict(_TrackMarks)
        self._sections: dict[bool, dict[float, str]] = {True: {}, False: {}}

    def read_direction(self, direction: ET.Element, time: float) -> None:
        for mark in direction.iter("rehearsal"):
            self._sections[_is_own(mark)][time] = (mark.text or "").strip()

    def read_note(
        self, note: ET.Element, track: int, time: float, duration: float, sounds: bool
    ) -> None:
        marks = self._tracks[track]
        for element in (item for group in note.findall("notations") for item in group.iter()):
            kind, number = element.get("type"), element.get("number", "1")
            if element.tag in ("breath-mark", "caesura"):
                marks.breaths.append(time + duration)
            elif element.tag == "slur" and kind == "start":
                if _is_own(element):
                    marks.own.append(time)
                if not marks.open_slurs:
                    marks.outer_slurs.append(time)
                marks.open_slurs.add(number)
            elif element.tag == "slur" and kind == "stop":
                marks.open_slurs.discard(number)
                marks.slurred_until = time + duration
        if sounds:
            marks.notes += 1
            marks.slurred_notes += bool(marks.open_slurs) or time < marks.slurred_until - EPSILON

    def copy_to(self, reading: ReadingBuilder) -> None:
        # Our own marks are on one track, and they outrank whatever the other tracks have.
        own = {track: marks.own for track, marks in self._tracks.items() if marks.own}
        starts = {track: marks.phrase_starts() for track, marks in self._tracks.items()}
        reading.phrase_marks = own or {track: times for track, times in starts.items() if times}
        reading.section_marks = self._sections[True] or self._sections[False]


def _is_own(element: ET.Element) -> bool:
    return element.get("id", "").startswith(OWN_ID)

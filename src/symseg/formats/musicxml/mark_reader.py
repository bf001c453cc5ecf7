"""Phrase and section marks in MusicXML.

Symseg's own marks, known by their ids, come first. Otherwise a breath mark or caesura ends a
phrase. Failing those, slurs are phrases if they cover nearly the whole track; fewer slurs than
that are bowings or melismas. Rehearsal marks start sections.
"""

import xml.etree.ElementTree as ET
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from symseg.formats.reading import ReadingBuilder
from symseg.piece import EPSILON

OWN_ID = "symseg-"
_SLURRED_SHARE = 0.9


@dataclass
class _TrackMarks:
    own: list[float] = field(default_factory=list)
    breaths: list[float] = field(default_factory=list)
    slurs: list[tuple[float, float]] = field(default_factory=list)  # their first and last onsets
    open_slurs: dict[str, float] = field(default_factory=dict)
    onsets: list[float] = field(default_factory=list)

    def phrase_starts(self) -> list[float]:
        return self.own or self.breaths or self._outer_slurs()

    def _outer_slurs(self) -> list[float]:
        """A slur that never stops, as scanners leave them, covers nothing."""
        onsets, starts = sorted(self.onsets), []
        reached, counted, covered = -1.0, 0, 0
        for first, last in sorted(self.slurs, key=lambda slur: (slur[0], -slur[1])):
            if last > reached and last >= first:
                if first > reached - EPSILON:
                    starts.append(first)
                end = bisect_left(onsets, last + EPSILON)
                covered += end - max(bisect_left(onsets, first - EPSILON), counted)
                reached, counted = last, end
        return starts if covered >= _SLURRED_SHARE * len(onsets) else []


class MarkCollector:
    def __init__(self) -> None:
        self._tracks: dict[int, _TrackMarks] = defaultdict(_TrackMarks)
        self._sections: dict[bool, dict[float, str]] = {True: {}, False: {}}

    def read_direction(self, direction: ET.Element, time: float) -> None:
        for mark in direction.iter("rehearsal"):
            self._sections[is_own(mark)][time] = (mark.text or "").strip()

    def read_note(
        self, signs: Sequence[ET.Element], track: int, time: float, duration: float, sounds: bool
    ) -> None:
        """`signs` is all that the note's <notations> hold."""
        marks = self._tracks[track]
        if sounds:
            marks.onsets.append(time)
        if not signs:
            return
        starts, stops = [], []
        for element in signs:
            if element.tag in ("breath-mark", "caesura"):
                marks.breaths.append(time + duration)
            elif element.tag == "slur" and element.get("type") == "start":
                starts.append(element.get("number", "1"))
                if is_own(element):
                    marks.own.append(time)
            elif element.tag == "slur" and element.get("type") == "stop":
                stops.append(element.get("number", "1"))
        # One slur may stop where the next starts, with the same number and in either order.
        for number in stops:
            if number in marks.open_slurs:
                marks.slurs.append((marks.open_slurs.pop(number), time))
            elif number in starts:
                starts.remove(number)
                marks.slurs.append((time, time))
        for number in starts:
            marks.open_slurs[number] = time

    def copy_to(self, reading: ReadingBuilder) -> None:
        # Our own marks are on one track, and they outrank whatever the other tracks have.
        own = {track: marks.own for track, marks in self._tracks.items() if marks.own}
        starts = {track: marks.phrase_starts() for track, marks in self._tracks.items()}
        reading.phrase_marks = own or {track: times for track, times in starts.items() if times}
        reading.section_marks = self._sections[True] or self._sections[False]


def is_own(element: ET.Element) -> bool:
    return element.get("id", "").startswith(OWN_ID)

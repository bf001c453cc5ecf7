"""Staves that are in different meters at once, such as 9/8 against 3/4, and share their bars."""

import xml.etree.ElementTree as ET
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from symseg.formats.musicxml.elements import add_to_note
from symseg.formats.musicxml.timing import (
    is_bar_rest,
    meter_text,
    number_in,
    printed_duration,
    stated_duration,
)
from symseg.formats.reading import parse_meter
from symseg.piece import EPSILON


@dataclass
class _Pass:
    """A measure's notes and moves from one <backup> to the next."""

    meter: str
    divisions: float
    elements: list[ET.Element]

    @cached_property
    def bar_length(self) -> float:
        return parse_meter(0.0, self.meter).bar_length

    @cached_property
    def _steps(self) -> list[ET.Element]:
        return [e for e in self.elements if e.tag != "backup" and e.find("chord") is None]

    @property
    def stated(self) -> float:
        return sum(stated_duration(element, self.divisions) for element in self._steps)

    def printed(self, element: ET.Element) -> float:
        if len(self._steps) == 1 and is_bar_rest(element):
            return self.bar_length
        return printed_duration(element) or stated_duration(element, self.divisions)

    @property
    def share(self) -> float:
        """How much of its own bar it fills. In such a staff, only the print is reliable."""
        return sum(map(self.printed, self._steps)) / self.bar_length


@dataclass
class _PartMeters:
    divisions: float = 1.0
    meters: dict[str, str] = field(default_factory=dict)  # by staff; "" is for all

    def read(self, measure: ET.Element) -> None:
        for attributes in measure.findall("attributes"):
            self.divisions = number_in(attributes, "divisions", str(self.divisions))
            for signature in attributes.findall("time"):
                if not (staff := signature.get("number", "")):
                    self.meters.clear()
                self.meters[staff] = meter_text(signature)

    def passes(self, measure: ET.Element) -> Iterator[_Pass]:
        groups: list[list[ET.Element]] = [[]]
        for element in measure:
            if element.tag in ("note", "forward", "backup") and element.find("grace") is None:
                groups[-1].append(element)
                groups += [[]] * (element.tag == "backup")
        for group in filter(None, groups):
            staff = (group[0].findtext("staff") or "1").strip()
            yield _Pass(self.meters.get(staff, self.meters.get("", "")), self.divisions, group)


class Polymeter:
    """Takes a score's bars in order."""

    def __init__(self, parts: int) -> None:
        self._parts = [_PartMeters() for _ in range(parts)]
        self._is_mixed = False

    def align(self, column: Sequence[ET.Element | None]) -> str | None:
        """Rewrite the durations of a bar in several meters so that all staves last as long as
        the top one, whose meter is returned. Any other bar is left alone."""
        measures = [(p, m) for p, m in zip(self._parts, column, strict=True) if m is not None]
        if changed := [(part, m) for part, m in measures if m.find("attributes") is not None]:
            for part, measure in changed:
                part.read(measure)
            texts = {text for part in self._parts for text in part.meters.values()}
            self._is_mixed = len({parse_meter(0.0, text).bar_length for text in texts}) > 1
        if not self._is_mixed:
            return None
        parts = [list(part.passes(measure)) for part, measure in measures]
        passes = [own for part in parts for own in part]
        if not passes or not all(own.bar_length for own in passes):
            return None
        length = passes[0].bar_length
        share = max(own.share for own in passes if own.bar_length == length)
        # A staff that only missed a change of meter fills its bar differently from the others.
        if not any(p.bar_length != length and abs(p.share - share) < EPSILON for p in passes):
            return None
        for voices in parts:
            _stretch(voices, length, share * length)
        return passes[0].meter


def _stretch(passes: list[_Pass], bar_length: float, end: float) -> None:
    position = 0.0
    for own in passes:
        stated = own.stated
        is_aligned, scale = abs(stated - end) < EPSILON, bar_length / own.bar_length
        for element in own.elements:
            duration = stated_duration(element, own.divisions)
            if element.tag == "backup":
                # Programs differ in which staff's time they count a move.
                to_start = duration > min(stated, end, own.bar_length) - EPSILON
                duration = position if to_start else min(duration * scale, position)
                position -= duration
            else:
                duration = duration if is_aligned else own.printed(element) * scale
                if element.tag == "forward" or is_bar_rest(element):
                    duration = min(duration, max(end - position, 0.0))
                position += duration * (element.find("chord") is None)
            if (written := element.find("duration")) is None:
                add_to_note(element, written := ET.Element("duration"))
            written.text = repr(duration * own.divisions)

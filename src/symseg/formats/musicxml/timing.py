"""Durations, bar lengths and tempos in MusicXML, as notation programs really write them."""

import math
import re
import xml.etree.ElementTree as ET
from bisect import bisect_left, insort
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from symseg.piece import EPSILON

_NAMES = "maxima long breve whole half quarter eighth 16th 32nd 64th 128th 256th 512th 1024th"
_NOTE_VALUES = {name: math.ldexp(32, -index) for index, name in enumerate(_NAMES.split())}
_FIRST_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_WHOLE_NOTE = 4.0
_SHORTEST_PARTS = 256  # of a quarter note: the 1024th
_ROUNDED_SHARE = 0.1  # the last note of a tuplet may take up the rounding of all the others


def number_in(element: ET.Element, name: str, default: str = "") -> float:
    value = float(element.findtext(name) or default or "nan")
    if not math.isfinite(value):
        raise ValueError(f"<{element.tag}> has no number in <{name}>")
    return value


def stated_duration(element: ET.Element, divisions: float) -> float:
    """The <duration> in quarter notes or, where that is left out, the printed value."""
    if not (text := element.findtext("duration")):
        return printed_duration(element) or number_in(element, "duration")
    duration = float(text) / divisions
    if not 0 <= duration < math.inf:
        raise ValueError("a negative or endless duration")
    return duration


def _exact_duration(note: ET.Element, stated: float, divisions: float, is_tuplet: bool) -> float:
    """Programs round a duration that their divisions can't hold. Its printed value is exact."""
    printed = printed_duration(note)
    fits = abs(printed * divisions - round(printed * divisions)) < EPSILON
    is_near = abs(printed - stated) < max(is_tuplet / divisions, _ROUNDED_SHARE * printed)
    return printed if is_near and not fits else stated


def printed_duration(note: ET.Element) -> float:
    value = _dotted(note, "type", "dot")
    if (tuplet := note.find("time-modification")) is None:
        return value
    actual = number_in(tuplet, "actual-notes", "1")
    return value * number_in(tuplet, "normal-notes", "1") / actual if actual > 0 else 0.0


def is_bar_rest(note: ET.Element) -> bool:
    """If it stands alone in its voice."""
    rest = note.find("rest")
    return rest is not None and (
        rest.get("measure") == "yes" or note.findtext("type", "whole") == "whole"
    )


def _dotted(element: ET.Element, value: str, dot: str) -> float:
    plain = _NOTE_VALUES.get((element.findtext(value) or "").strip(), 0.0)
    return plain * (2 - 0.5 ** len(element.findall(dot)))


def _first_number(text: str | None) -> float:
    """The 60 of "c. 60" or "60-66", or 0."""
    found = _FIRST_NUMBER.search(text or "")
    return float(found[0].replace(",", ".")) if found else 0.0


def _metronome_tempo(metronome: ET.Element) -> float:
    """In quarter notes a minute; 0 if it gives no number."""
    units = [metronome, *metronome.findall("beat-unit-tied")]
    beat = sum(_dotted(unit, "beat-unit", "beat-unit-dot") for unit in units)
    return beat * _first_number(metronome.findtext("per-minute"))


def offset(element: ET.Element, divisions: float) -> float:
    return number_in(element, "offset", "0") / divisions


def tempos(direction: ET.Element, divisions: float) -> Iterator[tuple[float, float, bool]]:
    """Each one's distance from the direction, its speed, and whether it is meant for playback."""

    def shift() -> float:
        is_heard = direction.find("offset[@sound='yes']") is not None
        return offset(direction, divisions) if is_heard else 0.0

    for sound in direction.iter("sound"):
        if tempo := _first_number(sound.get("tempo")):
            yield shift() if sound.find("offset") is None else offset(sound, divisions), tempo, True
    for mark in direction.iter("metronome"):
        yield shift(), _metronome_tempo(mark), False


def meter_text(signature: ET.Element) -> str:
    """Such as 3+2/8 or 3/8+2/4. Music without a meter gives ""."""
    terms = zip(signature.findall("beats"), signature.findall("beat-type"), strict=True)
    return "".join("+".join(f"{beats.text}/{unit.text}" for beats, unit in terms).split())


@dataclass(slots=True)
class BarCursor:
    """The position in one part's measure, and how far each pass through it reaches."""

    meter_length: float  # 0 in free meter
    position: float = 0.0
    chord_position: float = 0.0
    onsets: list[float] = field(default_factory=lambda: [0.0])
    reaches: list[float] = field(default_factory=list)
    bar_rests: list[float] = field(default_factory=list)  # the stated length of each
    _rounding: float = 0.0  # what the stated durations are ahead of the exact ones
    _after_bar_rest: bool = False

    def advance(self, note: ET.Element, divisions: float) -> float:
        """Move past a note, unless it joins a chord, and return its duration."""
        stated = 0.0 if note.find("grace") is not None else stated_duration(note, divisions)
        exact, is_tuplet = stated, note.find("time-modification") is not None
        if stated and (is_tuplet or not (stated * _SHORTEST_PARTS).is_integer()):
            exact = _exact_duration(note, stated, divisions, is_tuplet)
        if note.find("chord") is None:
            self._after_bar_rest = not self.position and is_bar_rest(note)
            self.chord_position = self.position
            insort(self.onsets, self.position)
            self.position += exact
            self._rounding += stated - exact
        return exact

    def nearest(self, position: float, bar_length: float) -> float:
        """The nearest note, rest or bar line, since an offset may only nudge a mark in print."""
        after = bisect_left(self.onsets, position)
        near = [*self.onsets[max(after - 1, 0) : after + 1], bar_length]
        return min(near, key=lambda onset: abs(onset - position))

    def forward(self, duration: float) -> None:
        self._after_bar_rest = False
        self._move(duration)

    def backup(self, duration: float) -> None:
        to_start = self._after_bar_rest and abs(duration - self.meter_length) < EPSILON
        self.end_pass()
        self._move(-self.position if to_start else -duration)

    def end_pass(self) -> None:
        (self.bar_rests if self._after_bar_rest else self.reaches).append(self.position)
        self._after_bar_rest = False

    def _move(self, duration: float) -> None:
        """Some programs count the rounding into a move and some don't: take the simpler time."""
        goal = self.position + duration
        if abs(self._rounding) > EPSILON:
            goal = min(goal, goal + self._rounding, key=_denominator)
        self.position, self._rounding = goal if goal > EPSILON else 0.0, 0.0


def _denominator(time: float) -> int:
    return Fraction(time).limit_denominator(100_000).denominator


def bar_length(cursors: list[BarCursor], sounds_until: float, is_pickup: bool) -> float:
    """The length of a bar, from all parts' shares of it."""
    full = cursors[-1].meter_length
    reaches = [reach for cursor in cursors for reach in cursor.reaches if reach]
    rests = [rest for cursor in cursors for rest in cursor.bar_rests]
    if not full:
        return max(reaches + rests, default=0.0) or _WHOLE_NOTE
    # Some programs give every full-bar rest four quarters, or a whole bar even in a pickup.
    if not (is_pickup and reaches):
        reaches += [rest for rest in rests if rest != _WHOLE_NOTE or rest == full]
    # Where one voice fills the bar exactly, surplus rests in another are a slip of the export.
    if sounds_until < full + EPSILON and any(abs(reach - full) < EPSILON for reach in reaches):
        return full
    return max(reaches, default=0.0) or full

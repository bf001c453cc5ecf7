"""How MusicXML writes a score's form: in bar lines, in directions, and for playback in <sound>."""

import re
import xml.etree.ElementTree as ET
from collections.abc import Iterator

from symseg.formats.directions import Meaning, meaning_of
from symseg.formats.form import WrittenForm
from symseg.formats.signs import MOST_PASSES, Sign, SignKind, ending_numbers

SOUND_ATTRIBUTES: dict[SignKind, str] = {
    "da capo": "dacapo",
    "dal segno": "dalsegno",
    "to coda": "tocoda",
    "fine": "fine",
    "segno": "segno",
    "coda": "coda",
}
_DOUBLE_BARS = ("light-light", "light-heavy", "heavy-light", "heavy-heavy")
_NUMBER = re.compile(r"\s*(\d{1,9})")


def read_number(form: WrittenForm, measure: ET.Element, time: float) -> None:
    """Programs call a measure that isn't counted "X1", or give it the last one's number."""
    if number := _NUMBER.match(measure.get("number", "")):
        form.bar_numbers[time] = int(number[1])


def read_bar_line(form: WrittenForm, line: ET.Element, start: float, at: float, end: float) -> None:
    """`start` and `end` are its measure's. A sign that opens never stands at the measure's end."""
    time = {"left": start, "middle": at}.get(line.get("location", ""), end)
    opening = start if line.get("location") is None and at == start else time
    repeat, style = line.find("repeat"), (line.findtext("bar-style") or "").strip()
    if repeat is not None and repeat.get("direction") == "forward":
        form.sign(opening, "repeat start")
    elif repeat is not None:
        stated = _NUMBER.match(repeat.get("times", ""))
        times = min(max(int(stated[1]), 2), MOST_PASSES) if stated else 2
        form.add([Sign(time, "repeat end", times=times)])
    elif style in _DOUBLE_BARS:
        form.sign(time, "double bar")
        if style == "light-heavy":
            form.direction(time, "final bar")
    for ending in line.iterfind("ending[@type='start']"):
        numbers = ending_numbers(ending.get("number", "")) or ending_numbers(ending.text or "")
        form.add([Sign(opening, "ending", numbers)])
    for meaning in meanings(line):
        form.direction(time, meaning)


def meanings(element: ET.Element) -> Iterator[Meaning]:
    """What a direction says about the order. Its playback outranks what is printed."""
    played = [
        kind
        for sound in element.iter("sound")
        for kind, name in SOUND_ATTRIBUTES.items()
        if sound.get(name, "no") != "no"
    ]
    words = [own.text or "" for tag in ("words", "rehearsal") for own in element.iter(tag)]
    if played:
        yield from played
    elif words and (meaning := meaning_of(" ".join(words))):
        yield meaning
    else:
        symbols: tuple[Meaning, ...] = ("segno", "coda")
        yield from (tag for tag in symbols if next(element.iter(tag), None) is not None)

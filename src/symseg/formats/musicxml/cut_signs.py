"""Take the repeats, endings and jumps that a cut leaves dangling out of a MusicXML segment."""

import xml.etree.ElementTree as ET
from collections.abc import Container, Set

from symseg.formats.cuts import NEEDS_JUMP
from symseg.formats.musicxml.elements import remove_sign
from symseg.formats.musicxml.form import SOUND_ATTRIBUTES, meanings
from symseg.formats.signs import SignKind


def remove_jumps(element: ET.Element) -> None:
    """From a direction, a sound or a bar line."""
    if NEEDS_JUMP.isdisjoint(meanings(element)):
        return
    for sign in [own for own in element.iter() if own.tag in ("words", "segno", "coda")]:
        remove_sign(element, sign)
    for sound in element.iter("sound"):
        for name in SOUND_ATTRIBUTES.values():
            sound.attrib.pop(name, None)


def keep_repeats(measure: ET.Element, opening: Set[SignKind], closing: Container[SignKind]) -> None:
    """Leave a measure only the given signs. A repeat's start is added where it was implied."""
    for line in measure.findall("barline"):
        if "ending" not in opening:
            line[:] = [own for own in line if (own.tag, own.get("type")) != ("ending", "start")]
        if (repeat := line.find("repeat")) is None:
            continue
        is_start = repeat.get("direction") == "forward"
        if not ("repeat start" in opening if is_start else "repeat end" in closing):
            line[:] = [own for own in line if own.tag not in ("repeat", "bar-style")]
    if "repeat start" in opening and measure.find("*/repeat[@direction='forward']") is None:
        measure.insert(0, line := ET.Element("barline", location="left"))
        ET.SubElement(line, "repeat", direction="forward")


def mend_endings(part: ET.Element) -> None:
    """Each bracket that is left gets both of its ends."""
    number: str | None = None
    for line in part.findall("measure/barline"):
        for ending in line.findall("ending"):
            if ending.get("type") != "start" and number is None:
                line.remove(ending)
            number = ending.get("number", "") if ending.get("type") == "start" else None
    if number is not None:
        line = ET.SubElement(part[-1], "barline", location="right")
        ET.SubElement(line, "ending", number=number, type="discontinue")

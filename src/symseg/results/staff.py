"""A melody in staff notation, engraved by Verovio."""

import re
import xml.etree.ElementTree as ET
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files
from typing import NamedTuple

import numpy as np
import verovio

from symseg.formats.excerpts import signs_by_span
from symseg.formats.kern.reader import read_kern
from symseg.formats.kern.writer import to_kern
from symseg.formats.signs import Sign
from symseg.piece import Floats, Piece

SVG = "http://www.w3.org/2000/svg"
STAFF_HEIGHT = 720
_OPTIONS = {
    "pageHeight": 60000,
    "adjustPageHeight": True,
    "header": "none",
    "footer": "none",
    "svgViewBox": True,
    "spacingSystem": 10,
    "pageMarginTop": 70,
    "xmlIdSeed": 1,
}
_LONGEST_UNBROKEN = 12  # notes between two places where a line may break
_ROOM_FOR_FLAG = 560
_TRANSLATION = re.compile(r"translate\((-?[\d.]+), *(-?[\d.]+)\)")
_KERN_LINE = re.compile(r"note-L(\d+)")

ET.register_namespace("", SVG)
ET.register_namespace("xlink", "http://www.w3.org/1999/xlink")


class NoteHead(NamedTuple):
    """A drawn note. A tied note has several."""

    note: int
    element: ET.Element
    staff: ET.Element
    x: float  # of its left edge, with any accidental
    y: float
    top: float  # of its staff


def engrave_melody(
    melody: Piece, signs: Sequence[Sign] = (), width: int = 2400
) -> tuple[ET.Element, list[NoteHead]]:
    """The SVG's root, and its notes in order, for the caller to colour or mark."""
    is_barred = len(melody.bar_starts) > 1
    breaks: Floats = melody.bar_starts if is_barred else melody.onset[::_LONGEST_UNBROKEN]
    plain = replace(melody, title="", tempos=(), bar_starts=np.union1d([0.0], breaks))
    # No numbers, since the melody's bars aren't the file's. `=-` is an invisible bar line.
    kern = re.sub(r"(?m)^=\d+", "=", to_kern(plain, signs))
    kern = kern if is_barred else re.sub(r"(?m)^=$", "=-", kern)
    first_lines = [first[0] + 1 for first, _ in read_kern(kern).places]
    verovio.enableLog(verovio.LOG_OFF)
    # Verovio knows where its fonts are only in the thread that imported it.
    toolkit = verovio.toolkit(False)
    toolkit.setResourcePath(str(files("verovio") / "data"))
    toolkit.setOptions(_OPTIONS | {"pageWidth": width})
    toolkit.loadData(kern + "!!!filter: autobeam\n" * bool(melody.meters))
    root = ET.fromstring(toolkit.renderToSVG(1))
    _number_endings(root, signs_by_span(signs, [0.0, melody.end])[0])
    heads = []
    for staff in root.iterfind(".//{*}g[@class='staff']"):
        top = min(float(line.attrib["d"].split()[1]) for line in staff.iterfind("{*}path"))
        for element in staff.iter(f"{{{SVG}}}g"):
            line = _KERN_LINE.match(element.get("id", ""))
            glyphs = [
                *element.iterfind("{*}g[@class='notehead']/{*}use"),
                *element.iterfind("{*}g[@class='accid']/{*}use"),
            ]
            if line and glyphs:
                x, y = np.array(
                    [_TRANSLATION.findall(g.attrib["transform"])[0] for g in glyphs], float
                ).min(axis=0)
                note = bisect_right(first_lines, int(line[1])) - 1
                heads.append(NoteHead(note, element, staff, x, y, top))
    return root, heads


def _number_endings(root: ET.Element, signs: Sequence[Sign]) -> None:
    """Kern gives an ending only its first number. A flag may stand at the bracket's start."""
    endings = (sign.numbers for sign in signs if sign.numbers)
    for text in root.iterfind(".//{*}g[@class='voltaBracket']/{*}text"):
        text.set("x", str(float(text.attrib["x"]) + _ROOM_FOR_FLAG))
        for span in text.iter():
            if (span.text or "").isdigit():  # in parentheses, it goes on from the line above
                span.text = " ".join(f"{number}." for number in next(endings, ()))


def draw_flag(head: NoteHead, text: str, attributes: dict[str, str]) -> None:
    """A pole just before the note, with the text on a flag above it."""
    flag = ET.SubElement(head.staff, f"{{{SVG}}}g", attributes)
    x, y, width = head.x - 110, min(head.top - 760, head.y - 520), 190 + 190 * len(text)
    foot = head.top + STAFF_HEIGHT + 140
    ET.SubElement(flag, f"{{{SVG}}}path", d=f"M{x} {y}h{width}v360H{x + 40}V{foot}H{x}z")
    style = "font: bold 280px 'DejaVu Sans', sans-serif; fill: white"
    ET.SubElement(flag, f"{{{SVG}}}text", x=str(x + 90), y=str(y + 285), style=style).text = text

"""Verovio, which engraves staff notation, and a bare melody engraved by it."""

import os
import re
import threading
import xml.etree.ElementTree as ET
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
import verovio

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
    "xmlIdSeed": 1,
}
_LONGEST_UNBROKEN = 12  # notes between two places where a line may break
_STANDARD_ERROR = threading.Lock()
_TRANSLATION = re.compile(r"translate\((-?[\d.]+)")
_KERN_LINE = re.compile(r"note-L(\d+)")


class NoteHead(NamedTuple):
    """A drawn note. A tied note has several."""

    note: int
    x: float  # of its left edge, with any accidental
    top: float  # of its staff


def new_toolkit() -> Any:
    verovio.enableLog(verovio.LOG_OFF)
    # Verovio knows where its fonts are only in the thread that imported it.
    toolkit = verovio.toolkit(False)
    toolkit.setResourcePath(str(files("verovio") / "data"))
    toolkit.setOptions(_OPTIONS)
    return toolkit


def load_quietly(toolkit: Any, text: str) -> bool:
    """Verovio's reader of kern complains on standard error, even of what it goes on to draw."""
    with _STANDARD_ERROR, open(os.devnull, "wb") as nowhere:
        kept = os.dup(2)
        try:
            os.dup2(nowhere.fileno(), 2)
            return bool(toolkit.loadData(text))
        finally:
            os.dup2(kept, 2)
            os.close(kept)


def breakable_kern(melody: Piece, signs: Sequence[Sign] = ()) -> str:
    """A melody without bars gets invisible ones, at which its lines can break."""
    is_barred = len(melody.bar_starts) > 1
    breaks: Floats = melody.bar_starts if is_barred else melody.onset[::_LONGEST_UNBROKEN]
    plain = replace(melody, title="", tempos=(), bar_starts=np.union1d([0.0], breaks))
    kern = to_kern(plain, signs)
    return kern if is_barred else re.sub(r"(?m)^=\d+$", "=-", kern)


def left_edge(event: ET.Element) -> float | None:
    """Of a rest, or of a note's head and its accidental."""
    edges = [
        float(match[1])
        for child in event
        for glyph in (child if child.get("class") in ("notehead", "accid") else [child])
        if (match := _TRANSLATION.match(glyph.get("transform", "")))
    ]
    return min(edges, default=None)


def engrave_melody(melody: Piece, width: int = 2400) -> tuple[ET.Element, list[NoteHead]]:
    """The SVG's root, and its notes in order, for the caller to mark."""
    # No numbers, since the melody's bars aren't the file's.
    kern = re.sub(r"(?m)^=\d+", "=", breakable_kern(melody))
    first_lines = [first[0] + 1 for first, _ in read_kern(kern).places]
    toolkit = new_toolkit()
    toolkit.setOptions({"pageWidth": width, "spacingSystem": 10, "pageMarginTop": 70})
    toolkit.loadData(kern + "!!!filter: autobeam\n" * bool(melody.meters))
    root = ET.fromstring(toolkit.renderToSVG(1))
    heads = []
    for staff in root.iterfind(".//{*}g[@class='staff']"):
        top = min(float(line.attrib["d"].split()[1]) for line in staff.iterfind("{*}path"))
        for element in staff.iter(f"{{{SVG}}}g"):
            line = _KERN_LINE.match(element.get("id", ""))
            if line and (x := left_edge(element)) is not None:
                heads.append(NoteHead(bisect_right(first_lines, int(line[1])) - 1, x, top))
    return root, heads

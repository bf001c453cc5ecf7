"""A score's systems as strips, with the time at each note."""

import re
import threading
import xml.etree.ElementTree as ET
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from symseg.core.garbage import collection_paused
from symseg.results.drawing.notation import Notation
from symseg.results.drawing.plain_svg import glyphs_of, plain
from symseg.results.drawing.strips import MARGIN, Drawing, Strip
from symseg.results.staff import SVG, left_edge, load_quietly, new_toolkit

_OPTIONS = {
    **dict.fromkeys(("pageMarginLeft", "pageMarginRight", "pageMarginBottom", "pageMarginTop"), 0),
    "systemMaxPerPage": 1,
    "svgFormatRaw": True,
    "smuflTextFont": "none",
    "minLastJustification": 0.6,
    "spacingStaff": 7,
    "lyricSize": 4.0,
    "lyricWordSpace": 2.2,
}
_UNITS = 10  # in the SVG, for each of the page's width
_BRACE = 250  # room left of the staff
_LEAD = 70  # between a boundary and its note
_LEAST_DRAWN = 0.9  # of the notes; with fewer, Verovio didn't understand the file
_FONTS = "'Times New Roman', Times, 'Liberation Serif', STIXGeneral, serif"
_KERN_ID = re.compile(r"[a-zA-Z]+-(L\d+F\d+)")
_EVENTS = {"note", "rest", "mRest", "multiRest", "mRpt", "space", "mSpace"}
_GROUP, _PATH = f"{{{SVG}}}g", f"{{{SVG}}}path"
_kept = threading.local()  # a toolkit, since a new one loads its fonts again


class _System(NamedTuple):
    art: str
    height: float
    edges: dict[float, float]  # the x at which each time begins
    left: float
    right: float
    staves: list[tuple[float, float, bool]]  # top and bottom, and whether the melody is there


@collection_paused()
def engrave(notation: Notation, widths: Sequence[int]) -> list[Drawing] | None:
    """One drawing for each width, or None if the notation can't be engraved."""
    drawings: list[Drawing] = []
    toolkit = _kept.toolkit = getattr(_kept, "toolkit", None) or new_toolkit()
    toolkit.setInputFrom(notation.language)
    for width in widths:
        scale = (0.5 if width > 600 else 0.36) / _UNITS
        page = round(((width - 2 * MARGIN) / scale - _BRACE) / _UNITS)
        toolkit.setOptions(_OPTIONS | {"pageWidth": page})
        if drawings:
            toolkit.redoLayout()
        elif not load_quietly(toolkit, notation.text):
            return None
        try:
            drawing = _drawing(toolkit, notation, width, scale)
        except ET.ParseError:  # a control character in the score's text
            return None
        if drawing is None:
            return None
        drawings.append(drawing)
    return drawings


def _drawing(toolkit: Any, notation: Notation, width: int, scale: float) -> Drawing | None:
    glyphs: dict[str, str] = {}
    systems: list[_System] = []
    drawn: set[str] = set()
    for page in range(1, toolkit.getPageCount() + 1):
        root = ET.fromstring(toolkit.renderToSVG(page))
        glyphs |= glyphs_of(root)
        height = _UNITS * float(root.attrib["viewBox"].split()[3])
        for element in root.iterfind("{*}svg/{*}g/{*}g[@class='system']"):
            if system := _system(element, height, notation, drawn):
                systems.append(system)
    if len(drawn & notation.notes) < _LEAST_DRAWN * len(notation.notes):
        return None
    # A system without a known time has only rests, and takes none.
    starts = [min(system.edges, default=np.inf) for system in systems]
    edges = np.minimum.accumulate([notation.end, *starts[::-1]])[::-1].tolist()
    strips = [
        _strip(system, edges[index], edges[index + 1], width, scale)
        for index, system in enumerate(systems)
    ]
    return Drawing(width, strips, glyphs, notation.has_words)


def _system(
    element: ET.Element, height: float, notation: Notation, drawn: set[str]
) -> _System | None:
    edges: dict[float, float] = {}
    spans: list[tuple[float, float]] = []
    staves: dict[tuple[float, float], bool] = {}
    for measure in _groups(element, "measure"):
        own: dict[float, float] = {}
        for staff in _groups(measure, "staff"):
            lines = [line.attrib["d"] for line in staff if line.tag == _PATH]
            events = dict(_events(staff, notation))
            for name, x in events.items():
                own[notation.times[name]] = min(x, own.get(notation.times[name], x))
            drawn.update(events)
            if lines:
                (left, top, right, _), (_, bottom, _, _) = _ends(lines[0]), _ends(lines[-1])
                spans.append((left, right))
                key = top, bottom
                staves[key] = staves.get(key, False) or not notation.melody.isdisjoint(events)
        if own and spans and (edges or own[min(own)] == np.inf):
            own[min(own)] = spans[-1][0]  # a bar begins at its line, except behind a clef
        edges = {time: x for time, x in own.items() if x < np.inf} | edges
    if not spans:
        return None
    rows = [(*staff, has_melody) for staff, has_melody in staves.items()]
    return _System(plain(element), height, edges, spans[0][0], spans[-1][1], rows)


def _ends(line: str) -> Iterator[float]:
    return map(float, re.findall(r"-?\d+", line)[:4])


def _groups(parent: ET.Element, kind: str) -> Iterator[ET.Element]:
    return (child for child in parent if child.get("class", "").partition(" ")[0] == kind)


def _events(staff: ET.Element, notation: Notation) -> Iterator[tuple[str, float]]:
    """Each known note or rest, with the x of a boundary before it if it is drawn at its time."""
    for element in staff.iter(_GROUP):
        if (kind := element.get("class", "").partition(" ")[0]) in _EVENTS:
            name = element.get("id", "")
            name = match[1] if (match := _KERN_ID.match(name)) else name
            if name in notation.times:
                edge = left_edge(element) if kind in ("note", "rest") else None
                yield name, np.inf if edge is None else edge - _LEAD


def _strip(system: _System, start: float, end: float, width: int, scale: float) -> Strip:
    # A bar that is too wide for the page makes its whole row smaller.
    scale = min(scale, (width - 2 * MARGIN) / (system.right + _BRACE))
    offset, pad = MARGIN + _BRACE * scale, 3.0
    inner = sorted(time for time in system.edges if start < time < end)
    first = system.edges.get(start, system.left)
    xs = np.maximum.accumulate([first, *(system.edges[time] for time in inner), system.right])

    def reach(staves: list[tuple[float, float, bool]]) -> tuple[float, float]:
        top, bottom = min(staff[0] for staff in staves), max(staff[1] for staff in staves)
        return round(top * scale + pad - 6, 1), round(bottom * scale + pad + 6, 1)

    art = (
        f'<g transform="translate({offset:.2f} {pad}) scale({scale:.5f})" stroke="black" '
        f'stroke-width="0" font-family="{_FONTS}">{system.art}</g>'
    )
    return Strip(
        art,
        round(system.height * scale + pad + 10),
        [round(time, 6) for time in (start, *inner, end)],
        (xs * scale + offset).round(1).tolist(),
        reach(system.staves),
        reach([staff for staff in system.staves if staff[2]] or system.staves),
    )

"""An SVG <text> element, set letter by letter."""

import re
import xml.etree.ElementTree as ET
from collections.abc import Iterator, Mapping
from itertools import accumulate, zip_longest
from typing import NamedTuple

from symseg.piece import Floats
from symseg.results.painting import letters

Style = Mapping[str, str]

_SPACES = re.compile("[ \t\r\n]+")
_BEFORE_ANCHOR = {"middle": 0.5, "end": 1.0}


class Letter(NamedTuple):
    edges: Floats
    x: float
    y: float
    size: float
    fill: str


class _Run(NamedTuple):
    text: str
    style: Style

    @property
    def face(self) -> letters.Face:
        get = self.style.get
        family = letters.SERIF if letters.SERIF in get("font-family", "") else letters.SANS
        return family, get("font-weight") == "bold", get("font-style") in ("italic", "oblique")

    @property
    def size(self) -> float:
        return float(self.style["font-size"].removesuffix("px"))


def set_text(element: ET.Element, style: Style) -> list[Letter] | None:
    """None if it needs other fonts, or letters that join. `style` includes the element's own."""
    lines: list[list[_Run]] = [[]]
    _add_runs(element, style, lines)
    if not all(letters.can_set(run.face, run.text) for line in lines for run in line):
        return None
    return [letter for line in lines if line for letter in _set_line(line)]


def _add_runs(element: ET.Element, style: Style, lines: list[list[_Run]]) -> None:
    def add(text: str | None) -> None:
        text = _SPACES.sub(" ", text or "")
        if not lines[-1] or lines[-1][-1].text.endswith(" "):
            text = text.lstrip(" ")
        if text:
            lines[-1].append(_Run(text, style))

    if "x" in element.attrib or "y" in element.attrib:
        lines.append([])
    add(element.text)
    for child in element:
        _add_runs(child, {**style, **child.attrib}, lines)
        add(child.tail)


def _set_line(runs: list[_Run]) -> Iterator[Letter]:
    runs[-1] = runs[-1]._replace(text=runs[-1].text.rstrip(" "))
    shapes, widths = [], []
    for run in runs:
        face, size, fill = run.face, run.size, run.style["fill"]
        for letter, following in zip_longest(run.text, run.text[1:], fillvalue=""):
            shapes.append((letters.outline(face, letter), size, fill))
            widths.append(size * letters.advance(face, letter, following))
    get = runs[0].style.get
    left = float(get("x", 0)) - sum(widths) * _BEFORE_ANCHOR.get(get("text-anchor", ""), 0)
    y = float(get("y", 0))
    for (edges, size, fill), x in zip(shapes, accumulate(widths, initial=left), strict=False):
        yield Letter(edges, x, y, size, fill)

"""Paint the few kinds of shape that pictures consist of.

What is rare and hard, such as dashes and text in other scripts, is left to resvg,
which takes several times as long. All of that lies on top of the rest.
"""

import cmath
import io
import math
import re
import xml.etree.ElementTree as ET
from functools import cache, lru_cache

import numpy as np

from symseg.core.garbage import collection_paused
from symseg.piece import Floats
from symseg.results.painting import letters, outlines
from symseg.results.painting.canvas import Canvas, Placement
from symseg.results.painting.text import Style, set_text

_TRANSFORM = re.compile(r"(\w+)\(([^)]*)\)")
_DEFAULTS = {"fill": "black", "stroke": "none", "stroke-width": "1", "font-size": "16"}
_COLOURS = {"black": "#000000", "white": "#ffffff"}


@collection_paused()
def paint(svg: str) -> bytes:
    """A PNG file, with a pixel for each unit of the view box."""
    root = ET.fromstring(svg)
    width, height = map(int, root.attrib["viewBox"].split()[2:])
    canvas = Canvas(width, height)
    glyphs = {f"#{glyph.get('id')}": glyph for glyph in root.iterfind("{*}defs/*")}
    _Painter(canvas, glyphs).paint(root, _DEFAULTS, Placement())
    if any(not element.tag.endswith("defs") for element in root):
        _paint_with_resvg(canvas, ET.tostring(root, "unicode"), width)
    return canvas.to_png()


class _Painter:
    def __init__(self, canvas: Canvas, glyphs: dict[str, ET.Element]) -> None:
        self._canvas, self._glyphs = canvas, glyphs

    def paint(self, element: ET.Element, inherited: Style, at: Placement) -> bool:
        """Whether all of it is painted. A group keeps only the children that aren't."""
        tag, own = element.tag.rpartition("}")[2], element.attrib
        if "stroke-dasharray" in own:
            return False
        if "transform" in own:
            if not (transform := _transform(own["transform"])):
                return False
            at = at.then(*transform)
        style = {**inherited, **own}
        match tag:
            case "use":
                glyph = self._glyphs.get(own["href"])
                return glyph is None or self.paint(glyph, style, at)
            case "svg" | "g":
                element[:] = [child for child in element if not self.paint(child, style, at)]
                return not len(element)
            case "path":
                self._draw(outlines.path(own.get("d", "")), style, at)
            case "polygon" | "polyline":
                self._draw(outlines.polygon(own["points"], tag == "polygon"), style, at)
            case "rect" if "rx" not in own:
                self._stretch(outlines.SQUARE, own, ("x", "y", "width", "height"), style, at)
            case "ellipse":
                self._stretch(outlines.CIRCLE, own, ("cx", "cy", "rx", "ry"), style, at)
            case "text":
                return self._write(element, style, at)
            case _:
                return False
        return True

    def _stretch(
        self, unit: Floats, own: Style, names: tuple[str, ...], style: Style, at: Placement
    ) -> None:
        x, y, across, down = (float(own.get(name, 0)) for name in names)
        edges = unit * (across, down, across, down) + (x, y, x, y)
        self._draw(outlines.Contour(edges, edges), style, at)

    def _draw(self, outline: outlines.Contour, style: Style, at: Placement) -> None:
        if style["fill"] != "none" and float(style.get("fill-opacity", 1)):
            self._canvas.fill(outline.filled, at, _colour(style["fill"]))
        if style["stroke"] != "none" and (width := float(style["stroke-width"])):
            edges = outlines.widened(outline.stroked, width)
            self._canvas.fill(edges, at, _colour(style["stroke"]))

    def _write(self, element: ET.Element, style: Style, at: Placement) -> bool:
        if (text := set_text(element, style)) is None:
            return False
        for edges, x, y, size, fill in text:
            self._canvas.fill(edges, at.then(complex(x, y), size, 1j * size), _colour(fill))
        return True


@lru_cache(maxsize=256)
def _transform(text: str) -> Placement | None:
    """None if it does more than to move, scale and turn."""
    whole = Placement()
    for kind, numbers in _TRANSFORM.findall(text):
        match kind, [float(number) for number in numbers.replace(",", " ").split()]:
            case "translate", [x, y]:
                whole = whole.then(complex(x, y), 1, 1j)
            case "scale", [_, *_] as factors:
                whole = whole.then(0, factors[0], 1j * factors[-1])
            case "rotate", [degrees, *centre]:
                turn, pivot = cmath.rect(1, math.radians(degrees)), complex(*centre)
                whole = whole.then(pivot - turn * pivot, turn, 1j * turn)
            case _:
                return None
    return whole


@cache
def _colour(name: str) -> int:
    return int(_COLOURS.get(name, name).removeprefix("#"), 16)


def _paint_with_resvg(canvas: Canvas, svg: str, width: int) -> None:
    import resvg_py
    from PIL.PngImagePlugin import PngImageFile

    png = resvg_py.svg_to_bytes(
        svg,
        width=width,
        font_files=list(letters.font_files().values()),
        skip_system_fonts=not letters.OTHER_SCRIPTS.search(svg),
    )
    canvas.cover_with(np.asarray(PngImageFile(io.BytesIO(png))))

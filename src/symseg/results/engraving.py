"""A melody in staff notation with its boundaries, as vector shapes for the workflow's figures."""

import re
import xml.etree.ElementTree as ET
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from fontTools.pens.recordingPen import RecordingPen
from fontTools.svgLib.path import parse_path
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox

from symseg.piece import Floats, Piece
from symseg.results.figure_style import FOUND, REFERENCE, WIDTH
from symseg.results.staff import STAFF_HEIGHT, NoteHead, engrave_melody

LARGE_STAFF, SMALL_STAFF = 1750, 2300  # Verovio's page widths for staves of about 7 and 5 mm
_LEAD, _OVERHANG, _MARGIN = 95, 400, 150  # in the units of STAFF_HEIGHT
_PEN_CODES = {"moveTo": Path.MOVETO, "lineTo": Path.LINETO, "curveTo": Path.CURVE4}
_TRANSFORM = re.compile(r"(translate|scale)\(([^)]*)\)")
_NUMBER = re.compile(r"-?[\d.]+")
# A reference is marked from above and a found boundary from below, so grey print tells them apart.
_SIDES = {REFERENCE: (-1, "v"), FOUND: (1, "^")}


class Shape(NamedTuple):
    path: Path
    stroke: float
    is_filled: bool


class Engraving:
    """A melody laid out for the whole width of a figure."""

    def __init__(self, piece: Piece, page_width: int = LARGE_STAFF) -> None:
        picture, heads = engrave_melody(piece, width=page_width)
        if _ends_in_a_stub(heads):
            page_width = round(1.15 * page_width)
            picture, heads = engrave_melody(piece, width=page_width)
        self._piece = piece
        self._struck = {head.note: head for head in reversed(heads)}
        glyphs = {
            f"#{glyph.get('id')}": Path.make_compound_path(*(s.path for s in _shapes(glyph, {})))
            for glyph in picture.iterfind("{*}defs/{*}g")
        }
        systems = picture.iterfind(".//{*}g[@class='system']")
        self._shapes = [shape for system in systems for shape in _shapes(system, glyphs)]
        points = np.concatenate([shape.path.vertices for shape in self._shapes])
        tops = [head.top for head in heads]
        left, right = -_MARGIN, max(points[:, 0].max(), 10 * page_width - 1000) + _MARGIN
        top = min(points[:, 1].min(), min(tops) - _OVERHANG) - _MARGIN
        bottom = max(points[:, 1].max(), max(tops) + STAFF_HEIGHT + _OVERHANG) + _MARGIN
        self._box = Bbox.from_extents(left, top, right, bottom)

    @property
    def height(self) -> float:
        """In inches."""
        return WIDTH * self._box.height / self._box.width

    def draw(self, axes: Axes, reference: Floats, found: Floats) -> None:
        """The boundaries are in quarter notes."""
        points_per_unit = 72 * WIDTH / self._box.width
        notation = PathCollection(
            [shape.path for shape in self._shapes],
            facecolors=["black" if shape.is_filled else "none" for shape in self._shapes],
            edgecolors="black",
            linewidths=[shape.stroke * points_per_unit for shape in self._shapes],
        )
        axes.add_collection(notation, autolim=False)
        self._mark(axes, reference, REFERENCE)
        self._mark(axes, found, FOUND)
        axes.set(xlim=self._box.intervalx, ylim=self._box.intervaly[::-1], aspect="equal")
        axes.set_axis_off()

    def _mark(self, axes: Axes, quarters: Floats, colour: str) -> None:
        heads = list(filter(None, map(self._struck.get, self._piece.note_at(quarters).tolist())))
        side, marker = _SIDES[colour]
        x = [head.x - _LEAD for head in heads]
        middles = np.array([head.top + STAFF_HEIGHT / 2 for head in heads])
        ends = middles + side * (STAFF_HEIGHT / 2 + _OVERHANG)
        axes.vlines(x, middles, ends, colour, linewidth=1.2, zorder=0)
        axes.plot(x, ends, marker, color=colour, markersize=5)


def add_legend(figure: Figure, reference: str, found: str) -> None:
    """Name the two kinds of boundary below the figure."""
    handles = [
        Line2D([], [], color=colour, marker=_SIDES[colour][1], linestyle="", label=label)
        for colour, label in ((REFERENCE, reference), (FOUND, found))
    ]
    figure.legend(handles=handles, loc="outside lower center", ncols=2, markerscale=1.3)


def _ends_in_a_stub(heads: Sequence[NoteHead]) -> bool:
    """Whether a bar or so is left alone on the last line."""
    return heads[-1].top > heads[0].top and heads[-1].x < max(head.x for head in heads) / 5


def _shapes(element: ET.Element, glyphs: dict[str, Path]) -> Iterator[Shape]:
    """As much of SVG as Verovio uses for a melody without words."""
    if "placeholder" in element.get("class", ""):
        return
    if (path := _outline(element, glyphs)) is None:
        for child in element:
            yield from _shapes(child, glyphs)
        return
    for kind, numbers in reversed(_TRANSFORM.findall(element.get("transform", ""))):
        path = path.transformed(getattr(Affine2D(), kind)(*map(float, _NUMBER.findall(numbers))))
    is_filled = len(path) > 2 and not element.tag.endswith("polyline")
    yield Shape(path, float(element.get("stroke-width", 0)), is_filled)


def _outline(element: ET.Element, glyphs: dict[str, Path]) -> Path | None:
    def numbers(*names: str) -> list[float]:
        return [float(text) for name in names for text in _NUMBER.findall(element.attrib[name])]

    match element.tag.rpartition("}")[2]:
        case "use":
            return glyphs[element.attrib["{http://www.w3.org/1999/xlink}href"]]
        case "path":
            return _path(element.attrib["d"])
        case "polygon" | "polyline":
            return Path(np.reshape(numbers("points"), (-1, 2)))
        case "ellipse":
            place = Affine2D().scale(*numbers("rx", "ry")).translate(*numbers("cx", "cy"))
            return Path.unit_circle().transformed(place)
        case "rect":
            place = Affine2D().scale(*numbers("width", "height")).translate(*numbers("x", "y"))
            return Path.unit_rectangle().transformed(place)
    return None


def _path(commands: str) -> Path:
    pen = RecordingPen()
    parse_path(commands, pen)
    steps = [(point, _PEN_CODES[move]) for move, points in pen.value for point in points]
    return Path(*zip(*steps, strict=True))

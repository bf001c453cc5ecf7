"""A melody in staff notation, with lines at its boundaries, for the workflow's figures."""

import io
import xml.etree.ElementTree as ET
from collections.abc import Mapping

import numpy as np
import resvg_py
from matplotlib.image import imread
from numpy.typing import NDArray

from symseg.piece import Floats, Piece
from symseg.results.staff import STAFF_HEIGHT, SVG, engrave_melody

_LINE_WIDTH, _LINE_GAP, _OVERHANG = 45, 70, 220  # in the units of STAFF_HEIGHT


def engrave(piece: Piece, marks: Mapping[str, Floats]) -> str:
    """SVG of the melody. `marks` maps a colour to the quarters at which to draw a line."""
    picture, heads = engrave_melody(piece)
    struck = {head.note: head for head in reversed(heads)}
    for place, (colour, quarters) in enumerate(marks.items(), 1):
        for head in filter(None, map(struck.get, piece.note_at(quarters).tolist())):
            ET.SubElement(
                head.staff,
                f"{{{SVG}}}rect",
                x=str(head.x - place * _LINE_GAP - _LINE_WIDTH),
                y=str(head.top - _OVERHANG),
                width=str(_LINE_WIDTH),
                height=str(STAFF_HEIGHT + 2 * _OVERHANG),
                style=f"fill: {colour}; stroke: none",
            )
    return ET.tostring(picture, encoding="unicode")


def engrave_image(piece: Piece, marks: Mapping[str, Floats]) -> NDArray[np.float32]:
    """The same picture as pixels, for Matplotlib's `imshow`."""
    png = resvg_py.svg_to_bytes(engrave(piece, marks), background="white", width=1800)
    return imread(io.BytesIO(bytes(png)))

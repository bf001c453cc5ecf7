"""SVG's shapes as straight edges, each a row of x and y, and x and y again."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from symseg.piece import Floats, Ints

_CURVE_STEPS = np.linspace(0, 1, 17)[1:, None]
_BEZIER = (1, 3, 3, 1) * _CURVE_STEPS ** np.arange(4) * (1 - _CURVE_STEPS) ** np.arange(3, -1, -1)
_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_NO_EDGES = np.empty((0, 4))
_WITHOUT_NUMBERS = str.maketrans("", "", "0123456789-., ")
_WITHOUT_COMMANDS = str.maketrans("MLhv,", "     ")
_LONE_LINES = re.compile(r"(?:ML)++|(?:Mh)++|(?:Mv)++")


class Contour(NamedTuple):
    filled: Floats  # closed
    stroked: Floats


def rings(corners: Floats) -> Floats:
    """The edges around a polygon, or around each of several that have as many corners."""
    return corners.take(_corners_of_edges(corners.shape[-2]), axis=-2).reshape(-1, 4)


@lru_cache(maxsize=256)
def _corners_of_edges(count: int) -> Ints:
    return np.roll(np.arange(count).repeat(2), -1)


SQUARE = rings(np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]]))
CIRCLE = rings(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]))


def widened(lines: Floats, width: float) -> Floats:
    """The edges around what a pen of that width draws."""
    starts, ends = lines[:, :2], lines[:, 2:]
    along = ends - starts
    aside = along[:, ::-1] * (-width / 2, width / 2) / np.hypot(*along.T).clip(1e-9)[:, None]
    return rings(np.stack([starts + aside, ends + aside, ends - aside, starts - aside], axis=1))


def polygon(points: str, is_closed: bool) -> Contour:
    edges = rings(_numbers(points).reshape(-1, 2))
    return Contour(edges, edges if is_closed else edges[:-1])


def path(commands: str) -> Contour:
    """Staves and piano rolls are thousands of lone lines, which are read all at once."""
    letters = commands.translate(_WITHOUT_NUMBERS)
    if _LONE_LINES.fullmatch(letters):
        numbers, kind = _numbers(commands), letters[1]
        if kind == "L" and len(numbers) == 2 * len(letters):
            return Contour(_NO_EDGES, numbers.reshape(-1, 4))
        if kind != "L" and 2 * len(numbers) == 3 * len(letters):
            x, y, length = numbers.reshape(-1, 3).T
            ends = (x + length, y) if kind == "h" else (x, y + length)
            return Contour(_NO_EDGES, np.column_stack([x, y, *ends]))
    return _curved_path(commands)


def _numbers(text: str) -> Floats:
    return np.array(text.translate(_WITHOUT_COMMANDS).split(), float)


@lru_cache(maxsize=512)  # the signs of notation recur
def _curved_path(commands: str) -> Contour:
    from fontTools.pens.recordingPen import RecordingPen
    from fontTools.svgLib.path import parse_path

    pen = RecordingPen()
    parse_path(commands, pen)
    filled, stroked = [_NO_EDGES], [_NO_EDGES]
    corners: list[list[float]] = []
    for move, points in pen.value:
        if move in ("closePath", "endPath"):
            filled.append(rings(np.array(corners).reshape(-1, 2)))
            stroked.append(filled[-1] if move == "closePath" else filled[-1][:-1])
            corners = []
        elif move == "curveTo":
            corners += (_BEZIER @ [corners[-1], *points]).tolist()
        elif move == "qCurveTo":
            start, middle, end = np.array([corners[-1], *points])
            cubic = start, (start + 2 * middle) / 3, (end + 2 * middle) / 3, end
            corners += (_BEZIER @ cubic).tolist()
        else:
            corners += points
    return Contour(np.concatenate(filled), np.concatenate(stroked))

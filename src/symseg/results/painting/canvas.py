"""Pixels, on which outlines are filled with smooth edges."""

import math
import struct
import zlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.core.compiled import compiled
from symseg.piece import Floats

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_DEPTH, _RGB = 8, 2
_FAINTEST = 1 / 512  # a smaller share of a pixel can't change it


class Placement(NamedTuple):
    """From an outline's own units to pixels: x + iy goes to origin + x * across + y * down."""

    origin: complex = 0j
    across: complex = 1 + 0j
    down: complex = 1j

    def then(self, origin: complex, across: complex, down: complex) -> "Placement":
        """Another placement, which is given in the units of this one."""
        start, x, y = self
        return Placement(
            start + x * origin.real + y * origin.imag,
            x * across.real + y * across.imag,
            x * down.real + y * down.imag,
        )


class Canvas:
    """It starts white."""

    def __init__(self, width: int, height: int) -> None:
        # As a PNG file holds them: each row is a byte for "not filtered", and then its pixels.
        self._rows = np.full((height, 1 + 3 * width), 255, np.uint8)
        self._rows[:, 0] = 0
        self._width = width

    def fill(self, edges: Floats, placement: Placement, colour: int) -> None:
        """Each edge is x and y, and x and y again. A hole winds the other way round."""
        _fill(self._rows, edges, *placement, colour)

    def cover_with(self, layer: NDArray[np.uint8]) -> None:
        """`layer` has the canvas's size, with red, green, blue and opacity."""
        shown = layer[..., 3].nonzero()
        pixels, above = self._rows[:, 1:].reshape(-1, self._width, 3), layer[shown]
        opacity = above[:, 3:] / 255
        pixels[shown] = (opacity * above[:, :3] + (1 - opacity) * pixels[shown]).round()

    def to_png(self) -> bytes:
        """Pillow would try filters on each row, which takes longer than painting the picture."""
        header = struct.pack(">IIBB3x", self._width, len(self._rows), _DEPTH, _RGB)
        chunks = b"IHDR" + header, b"IDAT" + zlib.compress(self._rows.data, 2), b"IEND"
        return _SIGNATURE + b"".join(
            (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks
        )


@compiled
def _fill(
    rows: NDArray[np.uint8],
    edges: Floats,
    origin: complex,
    across: complex,
    down: complex,
    colour: int,
) -> None:
    left, right, top, bottom = math.inf, -math.inf, math.inf, -math.inf
    for edge in range(len(edges)):
        for end in range(0, 4, 2):
            point = origin + across * edges[edge, end] + down * edges[edge, end + 1]
            if not math.isfinite(point.real + point.imag):
                return
            left, right = min(left, point.real), max(right, point.real)
            top, bottom = min(top, point.imag), max(bottom, point.imag)
    left, right = max(left, 0.0), min(right + 1, float(rows.shape[1] // 3))
    top, bottom = max(top, 0.0), min(bottom + 1, float(rows.shape[0]))
    if left >= right or top >= bottom:
        return
    column, row = int(left), int(top)
    steps = np.zeros((int(bottom) - row, int(right) - column + 2), np.float32)
    corner = origin - complex(column, row)
    for edge in range(len(edges)):
        first = corner + across * edges[edge, 0] + down * edges[edge, 1]
        last = corner + across * edges[edge, 2] + down * edges[edge, 3]
        _add_edge(steps, first.real, first.imag, last.real, last.imag)
    red, green, blue = colour >> 16, colour >> 8 & 255, colour & 255
    for line in range(steps.shape[0]):
        pixels, winding = rows[row + line], 0.0
        for place in range(steps.shape[1] - 2):
            winding += steps[line, place]
            share, at = abs(winding), 1 + 3 * (column + place)
            if share > 1 - _FAINTEST:
                pixels[at], pixels[at + 1], pixels[at + 2] = red, green, blue
            elif share > _FAINTEST:
                pixels[at] += share * (red - pixels[at]) + 0.5
                pixels[at + 1] += share * (green - pixels[at + 1]) + 0.5
                pixels[at + 2] += share * (blue - pixels[at + 2]) + 0.5


@compiled
def _add_edge(steps: NDArray[Any], x0: float, y0: float, x1: float, y1: float) -> None:
    """`steps` says how much more of each pixel is covered than of the one on its left."""
    height, width = float(steps.shape[0]), steps.shape[1] - 2.0
    top, bottom = max(min(y0, y1), 0.0), min(max(y0, y1), height)
    if top >= bottom:
        return
    slope, turn = (x1 - x0) / (y1 - y0), 1.0 if y1 > y0 else -1.0
    if not math.isfinite(slope):
        return
    for row in range(int(top), math.ceil(bottom)):
        upper, lower = max(top, float(row)), min(bottom, row + 1.0)
        enters, leaves = x0 + slope * (upper - y0), x0 + slope * (lower - y0)
        left = min(max(min(enters, leaves), 0.0), width)
        right = min(max(max(enters, leaves), 0.0), width)
        for column in range(int(left), int(right) + 1):
            start, end = max(left, float(column)), min(right, column + 1.0)
            part = (
                turn * (lower - upper) * ((end - start) / (right - left) if right > left else 1.0)
            )
            beyond = (start + end) / 2 - column
            steps[row, column] += part * (1 - beyond)
            steps[row, column + 1] += part * beyond

"""Drawn music, without its segments. All lengths are in pixels."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

MARGIN = 12


class Strip(NamedTuple):
    """One row of music."""

    art: str  # SVG elements
    height: float
    quarters: list[float]  # rising, from its start to its end, in the file's time
    xs: list[float]  # where each of those times is
    staves: tuple[float, float]  # their top and bottom
    melody: tuple[float, float]  # the same, for those in which phrases are sought

    def x_at(self, quarter: float) -> float:
        return float(np.interp(quarter, self.quarters, self.xs))


class Drawing(NamedTuple):
    width: int
    strips: list[Strip]
    glyphs: Mapping[str, str] = {}  # what the strips refer to, by id
    shows_words: bool = False

"""A reference from the named starts of a piece's sections."""

from collections.abc import Iterable, Mapping

import numpy as np

from symseg.piece import EPSILON, Piece
from symseg.segmentation import Segmentation


def inner_sections(piece: Piece, starts: Iterable[tuple[float, str]]) -> Segmentation:
    """The first section takes in whatever precedes it, and none lies outside the notes."""
    (_, opening), *later = sorted(starts)
    inner = {}
    for quarter, name in later:
        if quarter <= piece.onset[0] + EPSILON:
            opening = name
        elif quarter < piece.end - EPSILON:
            inner[quarter] = name
    return Segmentation(np.array(list(inner), np.float64), labels=(opening, *inner.values()))


def marked_sections(piece: Piece, marks: Mapping[float, str]) -> Segmentation:
    """The same, where the first section has no name unless a mark opens the music."""
    return inner_sections(piece, [(-np.inf, ""), *marks.items()])

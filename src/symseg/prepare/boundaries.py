"""A segmentation's boundaries in the units that people use."""

from typing import Any, NamedTuple

import numpy as np

from symseg.piece import EPSILON, Floats, Ints, Piece
from symseg.prepare.view import View
from symseg.segmentation import Segmentation


class Boundary(NamedTuple):
    """The start of a segment."""

    note: int  # the first note at or after it, counted from 0
    quarter: float  # quarter notes from the start of the file
    bar: int  # counted from 1; a pickup is bar 0
    seconds: float
    confidence: float | None = None
    label: str | None = None  # of the segment that starts here


def bar_numbers(piece: Piece, quarters: Floats) -> Ints:
    return piece.bar_at(quarters) + (0 if piece.pickup else 1)


def nearest_lines(lines: Floats, quarters: Floats) -> Ints:
    """The index of the bar line nearest to each time; halfway goes to the later one."""
    return np.searchsorted((lines[:-1] + lines[1:]) / 2, quarters + EPSILON)


def locate(view: View, segmentation: Segmentation) -> list[Boundary]:
    """From the view's time to the file's. Notes are counted as the method saw them."""
    own, confidence = segmentation.quarters, segmentation.confidence
    quarters, unknown = view.to_file(own), [None] * len(own)
    columns = zip(
        view.piece.note_at(own).tolist(),
        quarters.round(6).tolist(),
        bar_numbers(view.barred.piece, view.to_barred(own)).tolist(),
        view.file.seconds_at(quarters).round(6).tolist(),
        unknown if confidence is None else confidence.astype(float).round(4).tolist(),
        segmentation.labels[1:] if segmentation.labels else unknown,
        strict=True,
    )
    return [Boundary(*row) for row in columns]


def as_record(boundary: Boundary) -> dict[str, Any]:
    """For JSON, without what the method doesn't give."""
    return {name: value for name, value in boundary._asdict().items() if value is not None}

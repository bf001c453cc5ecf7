"""A segmentation's boundaries in the units that people use."""

from math import isnan
from typing import Any, NamedTuple

import numpy as np

from symseg.piece import Floats
from symseg.prepare.bars import places_in_bars
from symseg.prepare.grid.laying import laid_beat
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
    measure: int | None = None  # the number that is printed over its bar
    beat: float | None = None  # in its bar, from 1
    name: str | None = None  # of the section that starts here, such as "chorus"
    name_confidence: float | None = None


def locate(view: View, found: Segmentation) -> list[Boundary]:
    """From the view's time to the file's. Notes are counted as the method saw them."""
    return locate_starts(view, found)[1:]


def locate_starts(view: View, found: Segmentation) -> list[Boundary]:
    """The same, after the start of the first segment."""
    own = np.concatenate(([0.0], found.quarters))
    quarters, unknown = view.to_file(own), [None] * len(own)
    barred, on_bars = view.barred.piece, view.to_barred(own)
    bars, measures, beats = places_in_bars(barred, on_bars, laid_beat(view))
    columns = zip(
        view.piece.note_at(own).tolist(),
        quarters.round(6).tolist(),
        bars.tolist(),
        view.file.seconds_at(quarters).round(6).tolist(),
        unknown if found.confidence is None else [None, *_known(found.confidence)],
        [label or None for label in found.labels] if found.labels else unknown,
        measures.tolist(),
        beats.round(4).tolist(),
        found.names or unknown,
        _name_confidences(found) or unknown,
        strict=True,
    )
    return list(map(Boundary._make, columns))


def _known(confidence: Floats) -> list[float | None]:
    return [None if isnan(value) else value for value in confidence.astype(float).round(4).tolist()]


def _name_confidences(found: Segmentation) -> list[float | None]:
    if not found.names or found.name_confidence is None:
        return []
    pairs = zip(found.names, found.name_confidence.tolist(), strict=True)
    return [None if name is None else round(sure, 4) for name, sure in pairs]


def as_record(boundary: Boundary, always: str = "") -> dict[str, Any]:
    """For JSON, without what the method doesn't give, except for the field `always`."""
    return {
        name: value
        for name, value in zip(Boundary._fields, boundary, strict=True)
        if value is not None or name == always
    }

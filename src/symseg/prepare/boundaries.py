"""A segmentation's boundaries in the units that people use."""

from math import isnan
from typing import Any, NamedTuple

from symseg.piece import Floats
from symseg.prepare.bars import bar_numbers, beat_numbers, printed_numbers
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


def locate(view: View, segmentation: Segmentation) -> list[Boundary]:
    """From the view's time to the file's. Notes are counted as the method saw them."""
    own, confidence = segmentation.quarters, segmentation.confidence
    quarters, unknown = view.to_file(own), [None] * len(own)
    barred, on_bars = view.barred.piece, view.to_barred(own)
    columns = zip(
        view.piece.note_at(own).tolist(),
        quarters.round(6).tolist(),
        bar_numbers(barred, on_bars).tolist(),
        view.file.seconds_at(quarters).round(6).tolist(),
        unknown if confidence is None else _known(confidence),
        unknown,
        printed_numbers(barred)[barred.bar_at(on_bars)].tolist(),
        beat_numbers(barred, on_bars, laid_beat(view)).round(4).tolist(),
        strict=True,
    )
    return [
        labelled(Boundary(*row), segmentation, segment) for segment, row in enumerate(columns, 1)
    ]


def _known(confidence: Floats) -> list[float | None]:
    return [None if isnan(value) else value for value in confidence.astype(float).round(4).tolist()]


def labelled(start: Boundary, found: Segmentation, segment: int) -> Boundary:
    """With the letter and the name of that segment."""
    name, sure = found.names[segment] if found.names else None, found.name_confidence
    return start._replace(
        label=(found.labels[segment] or None) if found.labels else None,
        name=name,
        name_confidence=None if name is None or sure is None else round(float(sure[segment]), 4),
    )


def as_record(boundary: Boundary, always: str = "") -> dict[str, Any]:
    """For JSON, without what the method doesn't give, except for the field `always`."""
    return {
        name: value
        for name, value in boundary._asdict().items()
        if value is not None or name == always
    }

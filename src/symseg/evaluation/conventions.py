"""The ways of scoring boundaries, by name. All times are those of the file.

A convention counts each piece's hits, predictions and references, and then averages the counts.

| Name | A hit is | Average |
|---|---|---|
| `paper` | The same note, and the first note is one too | Mean over pieces |
| `strict` | The same note | Counts pooled |
| `one_quarter` | Within a quarter note | Counts pooled |
| `exact`, `one_bar` | The same bar line, or its neighbour | Counts pooled |
| `half_second` | Within half a second | Counts pooled |
| `beat`, `downbeat` | Within 70 ms | Mean over pieces, as in mir_eval |
| `letters` | Two moments that are alike on both sides | Mean over pieces, as in mir_eval |
| `names` | A moment with the right name | Counts pooled |
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from symseg.evaluation import metrics
from symseg.evaluation.bar_scoring import scored_lines
from symseg.evaluation.form_scoring import letter_counts, name_counts
from symseg.piece import Floats, Piece
from symseg.segmentation import Segmentation

_BEAT_WINDOW = 0.07  # seconds


class Comparison(NamedTuple):
    piece: Piece
    found: Segmentation
    wanted: Segmentation
    spans: Floats | None = None  # in place of the wanted times, where those are inexact
    margin: float = 0.0


Pair = tuple[Floats, Floats]


class Convention(NamedTuple):
    positions: Callable[[Comparison], Pair]  # found and wanted, in the unit of the tolerance
    tolerance: float
    average: metrics.Average

    def counts(self, comparison: Comparison) -> list[int]:
        found, wanted = self.positions(comparison)
        return list(metrics.count_songs([found], [wanted], self.tolerance)[0])


def _quarters(given: Comparison) -> Pair:
    return given.found.quarters, given.wanted.quarters if given.spans is None else given.spans


def _bar_lines(given: Comparison) -> Pair:
    lines = partial(scored_lines, given.piece, margin=given.margin)
    return lines(given.found.quarters), lines(given.wanted.quarters)


def _seconds(given: Comparison) -> Pair:
    seconds = given.piece.seconds_at
    return seconds(given.found.quarters), seconds(given.wanted.quarters)


def _beats(given: Comparison, wanted: Callable[[str], bool]) -> Pair:
    """A label is a beat's number. The first segment has one if time 0 is a beat."""

    def seconds(beats: Segmentation) -> Floats:
        labels = beats.labels or ("", *["?"] * len(beats.quarters))
        times = np.append(0.0, beats.quarters)[[wanted(label) for label in labels]]
        return given.piece.seconds_at(times)

    return seconds(given.found), seconds(given.wanted)


class FormConvention(NamedTuple):
    counts: Callable[[Piece, Segmentation, Segmentation, bool], list[int] | None]
    average: metrics.Average


FORM_CONVENTIONS = {
    "letters": FormConvention(letter_counts, metrics.by_piece),
    "names": FormConvention(name_counts, metrics.strict),
}
CONVENTIONS = {
    "paper": Convention(_quarters, 0, metrics.paper),
    "strict": Convention(_quarters, 0, metrics.strict),
    "one_quarter": Convention(_quarters, 1, metrics.strict),
    "exact": Convention(_bar_lines, 0, metrics.strict),
    "one_bar": Convention(_bar_lines, 1, metrics.strict),
    "half_second": Convention(_seconds, 0.5, metrics.strict),
    "beat": Convention(partial(_beats, wanted=bool), _BEAT_WINDOW, metrics.by_piece),
    "downbeat": Convention(partial(_beats, wanted="1".__eq__), _BEAT_WINDOW, metrics.by_piece),
}

"""A piano roll in SVG, with a coloured band for each segment."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from symseg.core.markup import escaped
from symseg.piece import Floats
from symseg.results.outline import Segment, Segmented
from symseg.results.style import WIDTH, clock, place, segment_colours, short_name

_MARGIN, _BAND, _NOTES, _AXIS = 16, 26, 190, 34
_ROW = _BAND + _NOTES + _AXIS
_ROW_QUARTERS = {"phrases": 128, "sections": 512}
_MOST_ROWS = 20
_DRUM_ROWS = 4


@dataclass(frozen=True)
class _Layout:
    row_quarters: float

    @property
    def scale(self) -> float:
        return (WIDTH - 2 * _MARGIN) / self.row_quarters

    def place(self, quarters: Floats) -> tuple[Floats, Floats]:
        """The x of each time, and the top of its row."""
        row, within = np.divmod(quarters + 1e-9, self.row_quarters)
        return _MARGIN + within * self.scale, row * _ROW


def piano_roll(result: Segmented) -> tuple[str, float]:
    """The drawing, `WIDTH` wide, and its height."""
    piece = result.music.piece
    rows = min(math.ceil(piece.end / _ROW_QUARTERS[result.task]), _MOST_ROWS)
    layout = _Layout(piece.end / rows)
    bands = [
        f'<g data-segment="{index}">{"".join(_band(layout, segment, index, colour))}</g>'
        for index, (segment, colour) in enumerate(
            zip(result.segments, segment_colours(result), strict=True)
        )
    ]
    return "".join([*bands, *_notes(layout, result), *_axis(layout, result)]), rows * _ROW


def _band(layout: _Layout, segment: Segment, index: int, colour: str) -> Iterator[str]:
    start, name = segment.start.quarter, short_name(segment, index)
    yield f"<title>{escaped(segment.name)}, from {place(segment.start)}</title>"
    end = segment.last_note_end_quarter or segment.end_quarter
    while start < end - 1e-6:
        (x,), (y,) = layout.place(np.array([start]))
        width = min((end - start) * layout.scale, WIDTH - _MARGIN - x)
        box = f'x="{x:.1f}" y="{y:.0f}" width="{width:.1f}" fill="{colour}" stroke="white"'
        yield f'<rect {box} height="{_BAND + _NOTES}" fill-opacity="0.13" stroke-width="2"/>'
        yield f'<rect {box} height="{_BAND - 4}" stroke-width="2"/>'
        if width > 9 * len(name) + 6:
            yield (
                f'<text x="{x + 5:.1f}" y="{y + 16:.0f}" fill="white" font-size="13" '
                f'font-weight="bold">{escaped(name)}</text>'
            )
        start += max(width / layout.scale, 1e-6)


def _notes(layout: _Layout, result: Segmented) -> Iterator[str]:
    """Drums lie in a few rows at the bottom. For phrases, the melody is black."""
    piece, view = result.music.piece, result.music.view
    is_drum = piece.is_drum
    pitched = piece.pitch[~is_drum]
    low, high = (pitched.min() - 2, pitched.max() + 2) if len(pitched) else (0, 1)
    level = np.where(is_drum, low - 1 - piece.pitch % _DRUM_ROWS, piece.pitch)
    step = (_NOTES - 4) / (high - min(level.min() - 1, low))
    x, top = layout.place(piece.onset)
    y = top + _BAND + (high - level) * step
    width = np.where(
        is_drum, 0, np.minimum(piece.duration * layout.scale - 0.6, WIDTH - _MARGIN - x)
    )
    in_front = np.isin(np.arange(len(piece)), view.members) if view.is_melody else ~is_drum
    for chosen, colour in ((~in_front, "#9aa3ad"), (in_front, "#1c2430")):
        strokes = zip(x[chosen].tolist(), y[chosen].tolist(), width[chosen].tolist(), strict=True)
        path = "".join(f"M{x:.1f} {y:.1f}h{max(width, 0.8):.1f}" for x, y, width in strokes)
        yield (
            f'<path d="{path}" stroke="{colour}" stroke-width="{min(max(step, 1.5), 7):.1f}" '
            'pointer-events="none"/>'
        )


def _axis(layout: _Layout, result: Segmented) -> Iterator[str]:
    """The bar and the time at which each segment starts, where there is room."""
    starts = [segment.start for segment in result.segments]
    xs, tops = layout.place(np.array([start.quarter for start in starts]))
    has_bars = len(result.music.piece.bar_starts) > 1
    free = (0.0, 0.0)
    for start, x, top in zip(starts, xs.tolist(), tops.tolist(), strict=True):
        if (top, x) >= free and x < WIDTH - 50:
            free = (top, x + 50)
            texts = [f"bar {start.measure}"] * has_bars + [clock(start.seconds)]
            for line, text in enumerate(texts):
                y = top + _BAND + _NOTES + 12 + 12 * line
                yield f'<text x="{x:.1f}" y="{y:.0f}" font-size="11" fill="#4a5560">{text}</text>'

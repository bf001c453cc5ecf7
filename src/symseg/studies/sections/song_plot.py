"""One song: its piano roll, the similarity of its bars, and sections against the reference."""

from collections.abc import Mapping

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from symseg.core.markup import printable
from symseg.piece import Floats, Piece
from symseg.results.figure_style import (
    FOUND,
    INK,
    MOST_VECTOR_MARKS,
    REFERENCE,
    WIDTH,
    mark_bars,
    mark_pitches,
    styled,
)
from symseg.sections.bars.grid import bar_grid
from symseg.sections.bars.similarity import bar_vectors, similarities
from symseg.segmentation import Segmentation

_DRUMS = "#bbbbbb"
_TINTS = colormaps["Pastel2"]([0, 5, 3, 6, 4, 1, 2, 7])
_LETTERS_ACROSS = 85


@styled
def plot_song(piece: Piece, reference: Segmentation, found: Mapping[str, Segmentation]) -> Figure:
    """A long piece is shown as far as its first stretch of bars."""
    grid, _ = next(bar_grid(piece).windows())
    lines = np.append(grid.starts, grid.starts[-1] + grid.lengths[-1])
    figure = Figure((WIDTH, 7.8))
    roll, sections, matrix = figure.subplots(3, sharex=True, height_ratios=[1.3, 0.7, 4.8])

    onsets, pitches = grid.starts[grid.bar] + grid.offset, grid.pitch
    lowest, highest = (int(pitches.min()), int(pitches.max())) if len(pitches) else (60, 72)
    notes = roll.hlines(
        pitches,
        onsets,
        onsets + 0.85 * grid.duration,  # the gap shows where a note is repeated
        np.where(grid.is_drum, _DRUMS, INK).tolist(),
        linewidth=min(3, 70 / (highest - lowest + 1)),
    )
    notes.set_rasterized(len(onsets) > MOST_VECTOR_MARKS)
    mark_pitches(roll.yaxis, lowest, highest)
    roll.set_title("(a) Piano roll" + ", with drums in grey" * bool(grid.is_drum.any()))

    rows = [(reference, REFERENCE), *((answer, FOUND) for answer in found.values())]
    for height, (answer, colour) in enumerate(rows):
        _draw_sections(sections, height, answer, lines, colour)
    sections.set_yticks(range(len(rows)), ["reference", *found])
    sections.set_title("(b) Sections")
    sections.invert_yaxis()

    alike = similarities(bar_vectors(grid)).mean(axis=0)
    # As pixels, since a PDF viewer would draw seams between the cells.
    mesh = matrix.pcolormesh(lines, lines, alike, cmap="Greys", rasterized=True)
    mark_bars(matrix.xaxis, piece, grid.starts)
    mark_bars(matrix.yaxis, piece, grid.starts)
    matrix.set(title="(c) Similarity of bars", xlim=lines[[0, -1]], ylim=lines[[-1, 0]])
    figure.colorbar(mesh, label="Similarity", shrink=0.4, pad=0.02)
    return figure


def _draw_sections(
    axes: Axes, height: int, answer: Segmentation, lines: Floats, colour: str
) -> None:
    """Sections with the same name in a row share a tint."""
    first, last = lines[0], lines[-1]
    edges = np.clip([first, *answer.quarters, last], first, last)
    labels = answer.labels or ("",) * (len(edges) - 1)
    distinct = list(dict.fromkeys(labels))
    for start, end, label in zip(edges[:-1], edges[1:], labels, strict=True):
        if end > start:
            tint = _TINTS[distinct.index(label) % len(_TINTS)]
            axes.barh(height, end - start, 0.8, start, color=tint)
            room = int(_LETTERS_ACROSS * (end - start) / (last - first))
            name = _shortened(printable(label), room)
            axes.text((start + end) / 2, height, name, ha="center", va="center", size=7)
    inner = edges[(first < edges) & (edges < last)]
    axes.vlines(inner, height - 0.4, height + 0.4, colour, linewidth=1.5)


def _shortened(name: str, room: int) -> str:
    return name[: room - 1] + "…" if len(name) > room > 1 else name[:room]

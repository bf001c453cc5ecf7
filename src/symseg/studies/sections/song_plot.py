"""One song: its piano roll, the similarity of its bars, and sections against the reference."""

from collections.abc import Mapping

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from symseg.piece import Piece
from symseg.sections.bars.grid import bar_grid
from symseg.sections.bars.similarity import bar_vectors, similarities
from symseg.segmentation import Segmentation


def plot_song(piece: Piece, rows: Mapping[str, Segmentation], title: str) -> Figure:
    """A long piece is shown as far as its first stretch of bars."""
    grid, _ = next(bar_grid(piece).windows())
    lines = np.append(grid.starts, grid.starts[-1] + grid.lengths[-1])
    figure = Figure((10, 12), layout="constrained")
    roll, sections, matrix = figure.subplots(3, sharex=True, height_ratios=[3, 1.5, 8])

    onsets = grid.starts[grid.bar] + grid.offset
    colours = colormaps["tab10"](grid.track % 10)
    colours[grid.is_drum] = (0.7, 0.7, 0.7, 1)
    roll.hlines(grid.pitch, onsets, onsets + grid.duration, colours, linewidth=1.5)
    roll.set_ylabel("Pitch (drums in grey)")

    for height, found in enumerate(rows.values()):
        _draw_sections(sections, height, found, lines[0], lines[-1])
    sections.set_yticks(range(len(rows)), list(rows))
    sections.invert_yaxis()

    mesh = matrix.pcolormesh(
        lines, lines, similarities(bar_vectors(grid)).mean(axis=0), cmap="magma"
    )
    matrix.set(xlabel="Quarter notes", ylabel="Quarter notes", xlim=(lines[0], lines[-1]))
    matrix.invert_yaxis()
    figure.colorbar(mesh, location="bottom", label="Similarity of two bars", shrink=0.4)
    figure.suptitle(title, parse_math=False, wrap=True)
    return figure


def _draw_sections(axes: Axes, height: int, found: Segmentation, first: float, last: float) -> None:
    edges = np.clip([first, *found.quarters, last], first, last)
    labels = found.labels or ("",) * (len(edges) - 1)
    distinct = list(dict.fromkeys(labels))
    for start, end, label in zip(edges[:-1], edges[1:], labels, strict=True):
        if end > start:
            colour = colormaps["Set3"](distinct.index(label) % 12)
            axes.barh(height, end - start, 0.8, start, color=colour, edgecolor="black")
            room = int(130 * (end - start) / (last - first))
            middle = (start + end) / 2
            axes.text(
                middle, height, label[:room], ha="center", va="center", size=7, parse_math=False
            )

"""The thesis's figures, which describe one piece."""

from collections.abc import Mapping
from string import ascii_lowercase
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from symseg.piece import Floats, Ints, Piece
from symseg.results.figure_style import (
    FOUND,
    INK,
    MOST_VECTOR_MARKS,
    SHADE,
    WIDTH,
    mark_bars,
    styled,
)
from symseg.sections.thesis.novelty import Projection

_NAMES = {"pelt": "PELT", "binseg": "Binary Segmentation"}


@styled
def plot_components(projection: Projection) -> Figure:
    figure = Figure((4.8, 3.8))
    axes: Any = figure.add_subplot(projection="3d")
    points = np.unique(np.round(projection.components, 9), axis=1)  # many notes are alike
    is_dense = points.shape[1] > MOST_VECTOR_MARKS / 10  # each has its own colour and outline
    dots = axes.scatter(*points, c=points[2], s=10, lw=0, depthshade=False, rasterized=is_dense)
    axes.set(xlabel="Component 1", ylabel="Component 2", zlabel="Component 3")
    axes.set_box_aspect(None, zoom=0.92)
    axes.locator_params(nbins=5)
    figure.colorbar(dots, label="Component 3", shrink=0.5, pad=0.1)
    return figure


@styled
def plot_change_points(curve: Floats, points: Ints) -> Figure:
    figure = Figure((WIDTH, 1.9))
    axes = figure.subplots()
    _draw_segments(axes, curve, points)
    axes.set_xlabel("Note")
    return figure


@styled
def plot_noise_levels(found: Mapping[float, tuple[Floats, Ints]]) -> Figure:
    """One panel for the curve and the change points of each level."""
    figure = Figure((WIDTH, 0.4 + len(found)))
    panels = figure.subplots(len(found), sharex=True, sharey=True, squeeze=False)[:, 0]
    for axes, letter, level in zip(panels, ascii_lowercase, found, strict=False):
        curve, points = found[level]
        _draw_segments(axes, curve, points)
        counted = f"{len(points)} change point{'s' * (len(points) != 1)}"
        axes.set_title(f"({letter}) Noise {level:g}: {counted}")
    panels[-1].set_xlabel("Note")
    return figure


def _draw_segments(axes: Axes, curve: Floats, points: Ints) -> None:
    edges = [0, *points, len(curve)]
    spans = [(start, end - start) for start, end in zip(edges[1::2], edges[2::2], strict=False)]
    whole_height = axes.get_xaxis_transform()
    axes.broken_barh(spans, (0, 1), transform=whole_height, color=SHADE, linewidth=0)
    axes.vlines(points, 0, 1, FOUND, transform=whole_height, linewidth=0.7)
    axes.plot(curve, color=INK, linewidth=0.6 if len(curve) < 1000 else 0.25)
    axes.set(xlim=(0, max(len(curve), 1)), ylabel="Novelty")


@styled
def plot_scales(piece: Piece, onsets: Mapping[str, Mapping[float, Floats]]) -> Figure:
    """For each search, the boundaries in quarter notes at each penalty."""
    figure = Figure((WIDTH, 4.4))
    panels = figure.subplots(len(onsets), sharex=True, squeeze=False)[:, 0]
    for axes, letter, search in zip(panels, ascii_lowercase, onsets, strict=False):
        by_penalty = onsets[search]
        for row, quarters in enumerate(by_penalty.values()):
            axes.plot(quarters, [row] * len(quarters), "|", color=FOUND, markersize=5, mew=0.7)
        axes.set_yticks(range(len(by_penalty)), [f"{p:g}" for p in by_penalty], fontsize=7)
        axes.grid(axis="y", color=SHADE, linewidth=0.5)
        axes.set(ylabel="Penalty", ylim=(-0.7, len(by_penalty) - 0.3), xlim=(0, piece.end))
        axes.set_title(f"({letter}) {_NAMES[search]}")
    panels[-1].set_xlabel("Quarter notes")
    if len(piece.bar_starts) > 1:
        mark_bars(panels[-1].xaxis, piece, piece.bar_starts)
    return figure

"""The thesis's tables and figures that describe one piece."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from symseg.core.errors import SymsegError
from symseg.core.tables import csv_cell
from symseg.piece import Floats, Ints
from symseg.sections.thesis.novelty import FEATURES, Projection

NOISE_LEVELS = (0.0, 0.05, 0.1, 0.2, 0.5)
NAMES = {"pelt": "PELT", "binseg": "Binary Segmentation"}


def choose_example(file_report: str | Path, wanted: str | None) -> str:
    """The kept file that is named, or else the one at the 90th percentile of length."""
    # Names stay text, even those such as "NA" or "007".
    report = pd.read_csv(file_report, dtype=str, keep_default_na=False)
    rows = report[report["outcome"] == "kept"].astype({"notes": int})
    kept: list[str] = rows.sort_values(["notes", "file"])["file"].tolist()
    if not kept:
        raise SymsegError(f"no file was kept to show; see {file_report} and sections.meters")
    if wanted is None:
        return kept[len(kept) * 9 // 10]
    if csv_cell(wanted) not in kept:
        raise SymsegError(f"sections.examples: '{wanted}' is no kept file of {file_report}")
    return str(csv_cell(wanted))


def loading_rows(projection: Projection) -> Iterator[dict[str, Any]]:
    values = [*projection.loadings.T, projection.explained]
    for name, row in zip((*FEATURES, "explained variance ratio"), values, strict=True):
        yield {"feature": name} | {f"PC{n}": float(value) for n, value in enumerate(row, 1)}


def noisy_curves(curve: Floats, seed: int) -> dict[float, Floats]:
    """Gaussian noise on the novelty curve; each level is its standard deviation."""
    generator = np.random.default_rng(seed)
    return {level: curve + generator.normal(0, level, len(curve)) for level in NOISE_LEVELS}


def plot_components(projection: Projection, title: str) -> Figure:
    figure = Figure((7, 6), layout="constrained")
    axes: Any = figure.add_subplot(projection="3d")
    points = axes.scatter(*projection.components, c=projection.components[2], s=8)
    axes.set(xlabel="Component 1", ylabel="Component 2", zlabel="Component 3")
    figure.colorbar(points, label="Component 3", shrink=0.6, pad=0.1)
    figure.suptitle(title, parse_math=False, wrap=True)
    return figure


def plot_change_points(panels: Mapping[str, tuple[Floats, Ints]], title: str) -> Figure:
    """One panel for each named curve with its change points."""
    figure = Figure((10, 1.5 + 1.6 * len(panels)), layout="constrained")
    grid = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
    for axes, (name, (curve, points)) in zip(grid, panels.items(), strict=True):
        _draw_segments(axes, curve, points)
        axes.set_title(f"{name}: {len(points)} change points", loc="left", fontsize="medium")
    grid[-1].set_xlabel("Note")
    figure.suptitle(title, parse_math=False, wrap=True)
    return figure


def _draw_segments(axes: Axes, curve: Floats, points: Ints) -> None:
    edges = [0, *points, len(curve)]
    for start, end in zip(edges[1::2], edges[2::2], strict=False):
        axes.axvspan(start, end, color="mistyrose", linewidth=0)
    axes.plot(curve, linewidth=0.5)
    axes.vlines(points, 0, 1, "tab:red", transform=axes.get_xaxis_transform(), linewidth=1)
    axes.set(xlim=(0, max(len(curve), 1)), ylabel="Novelty")


def plot_scales(onsets: Mapping[str, Mapping[float, Sequence[float]]], title: str) -> Figure:
    """For each search, the boundaries in quarter notes at each penalty."""
    figure = Figure((10, 6), layout="constrained")
    grid = figure.subplots(len(onsets), sharex=True, squeeze=False)[:, 0]
    for axes, (search, by_penalty) in zip(grid, onsets.items(), strict=True):
        for penalty, quarters in by_penalty.items():
            axes.plot(quarters, [penalty] * len(quarters), "|", color="tab:red")
        axes.set_yscale("log", base=2)
        axes.set(ylabel="Penalty", title=NAMES[search], ylim=(1.5, 1.3 * max(by_penalty)))
    grid[-1].set_xlabel("Quarter notes")
    figure.suptitle(title, parse_math=False, wrap=True)
    return figure

"""The compact leaderboard as a picture: one panel for each task, methods against corpora."""

from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from symseg.core.markup import printable
from symseg.results.figure_style import WIDTH, styled

_ROW_INCHES, _HEADING_INCHES = 0.3, 1.15
_NAME_LETTERS = 22  # in a line of a column's heading


@styled
def plot_leaderboard(table: pd.DataFrame) -> Figure:
    tasks = dict(list(table.groupby("task", sort=False)))
    heights = [_ROW_INCHES * len(rows) for rows in tasks.values()]
    figure = Figure((WIDTH, sum(heights) + _HEADING_INCHES * len(tasks)))
    panels = figure.subplots(len(tasks), squeeze=False, height_ratios=heights)[:, 0]
    for axes, (task, rows) in zip(panels, tasks.items(), strict=True):
        _panel(axes, str(task), rows)
    return figure


def _panel(axes: Axes, task: str, rows: pd.DataFrame) -> None:
    scores = rows.loc[:, "pieces":"published"].iloc[:, 1:].dropna(axis=1, how="all").astype(float)
    best = scores.drop(columns="published", errors="ignore").max(axis=1).to_numpy()
    values = scores.to_numpy()
    axes.pcolormesh(values, cmap="Greens", vmin=0, vmax=170, edgecolor="white", linewidth=0.5)
    for row, column in np.argwhere(~np.isnan(values)):
        value = values[row, column]
        weight = "bold" if value == best[row] else None
        place = column + 0.5, row + 0.5
        axes.text(*place, f"{value:.1f}", ha="center", va="center", weight=weight, size=7)
    axes.tick_params(length=0, labeltop=True, labelbottom=False, labelsize=7)
    names = [_column_name(name) for name in scores]
    middles = np.arange(len(names)) + 0.5
    axes.set_xticks(middles, names, rotation=55, ha="left", va="center", rotation_mode="anchor")
    axes.tick_params("x", pad=7)
    axes.set_yticks(np.arange(len(rows)) + 0.5, [_row_name(row) for _, row in rows.iterrows()])
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    axes.annotate(task.capitalize(), (0, 0), (-4, 6), "data", "offset points", ha="right", size=9)


def _column_name(name: str) -> str:
    if name == "published":
        return "published\n(quoted)"
    parts = printable(name).replace(", trained", ",\ntrained").split("\n")
    return "\n".join(fill(part, _NAME_LETTERS) for part in parts)


def _row_name(row: "pd.Series[str]") -> str:
    name = printable(", ".join(filter(None, row[["music", "group", "level"]])))
    return f"{name}\n{row['split']}: {row['pieces']} pieces, {row['convention']} convention"

"""The compact leaderboard as a picture: one panel for each task, methods against corpora."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

_ROW_INCHES, _HEADING_INCHES = 0.3, 1.0


def plot_leaderboard(table: pd.DataFrame) -> Figure:
    tasks = dict(list(table.groupby("task", sort=False)))
    heights = [_ROW_INCHES * len(rows) for rows in tasks.values()]
    figure = Figure((13, sum(heights) + _HEADING_INCHES * len(tasks) + 0.4), layout="constrained")
    panels = figure.subplots(len(tasks), squeeze=False, height_ratios=heights)[:, 0]
    for axes, (task, rows) in zip(panels, tasks.items(), strict=True):
        _panel(axes, str(task), rows)
    figure.supxlabel("F in percent. The best measured score of each row is bold.", fontsize=9)
    return figure


def _panel(axes: Axes, task: str, rows: pd.DataFrame) -> None:
    scores = rows.loc[:, "pieces":"published"].iloc[:, 1:].dropna(axis=1, how="all").astype(float)
    best = scores.drop(columns="published", errors="ignore").max(axis=1).to_numpy()
    values = scores.to_numpy()
    axes.imshow(values, cmap="Blues", vmin=0, vmax=100, aspect="auto")
    for row, column in np.argwhere(~np.isnan(values)):
        value = values[row, column]
        colour, weight = "white" if value > 60 else "black", "bold" if value == best[row] else None
        axes.text(column, row, f"{value:.1f}", ha="center", va="center", c=colour, weight=weight)
    names = [name.replace(", ", ",\n").replace(" on ", " on\n") for name in scores]
    names = [name.replace("published", "published\n(quoted)") for name in names]
    axes.set_xticks(range(len(names)), names, fontsize=9, parse_math=False)
    axes.set_yticks(range(len(rows)), [_row_name(row) for _, row in rows.iterrows()], fontsize=9)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    axes.set_title(task.capitalize(), loc="left", weight="bold")


def _row_name(row: "pd.Series[str]") -> str:
    name = ", ".join(filter(None, row[["music", "group", "level"]]))
    return f"{name} ({row['convention']}; {row['split']}, {row['pieces']} pieces)"

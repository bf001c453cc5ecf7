"""What the workflow's figures share: one size, one colour for one thing, and no title."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import numpy as np
from matplotlib import rc_context
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from symseg.core.markup import printable
from symseg.piece import Floats, Piece

WIDTH = 6.5  # inches: a page's text, so that the type needs no scaling
# Blue and red mean these two and nothing else. Music and curves are in ink and grey.
REFERENCE, FOUND = "#1f5fbf", "#d62728"
INK, GREY, SHADE = "#222222", "#808080", "#e4e4e4"
MOST_VECTOR_MARKS = 20_000  # a PDF with more is slow to write and to open, so they become pixels

_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.titlelocation": "left",
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.constrained_layout.use": True,
    "legend.frameon": False,
    "lines.linewidth": 1,
    "lines.markersize": 4,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "savefig.dpi": 200,
    "text.parse_math": False,  # a name may hold dollar signs
}
_NOTE_NAMES = ("C", "C♯", "D", "E♭", "E", "F", "F♯", "G", "A♭", "A", "B♭", "B")
_Arguments = ParamSpec("_Arguments")
_Returned = TypeVar("_Returned")


def styled(draw: Callable[_Arguments, _Returned]) -> Callable[_Arguments, _Returned]:
    @wraps(draw)
    def in_style(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Returned:
        with rc_context(_STYLE):
            return draw(*args, **kwargs)

    return in_style


@styled
def save_figure(figure: Figure, png: str | Path, note: str) -> None:
    """Write the PNG and a PDF beside it. The note says what is shown, for a caption to repeat."""
    note = printable(note)
    figure.savefig(png, metadata={"Description": note})
    figure.set_layout_engine(None)  # the layout is done, and takes longer than the drawing
    figure.savefig(Path(png).with_suffix(".pdf"), metadata={"Subject": note, "CreationDate": None})


def mark_bars(axis: Axis, piece: Piece, places: Floats) -> None:
    """Number the bars, whose starts lie at these places of the axis. A pickup isn't counted."""
    first = int(piece.pickup > 0)
    count = len(places) - first
    step = next((step for step in (1, 2, 4) if count <= 16 * step), 8 * -(-count // 128))
    numbers = np.arange(1, count + 1, step)
    axis.set_ticks(places[first::step], [str(number) for number in numbers])
    axis.set_label_text("Bar")


def mark_pitches(axis: Axis, lowest: int, highest: int) -> None:
    """By name, with middle C as C4."""
    if highest - lowest > 24:
        pitches = list(range(lowest + -lowest % 12, highest + 1, 12))
    else:
        pitches = [pitch for pitch in range(lowest - 1, highest + 2) if pitch % 12 in (0, 4, 7)]
    pitches = pitches or [lowest]
    axis.set_ticks(pitches, [f"{_NOTE_NAMES[pitch % 12]}{pitch // 12 - 1}" for pitch in pitches])
    axis.set_label_text("Pitch")

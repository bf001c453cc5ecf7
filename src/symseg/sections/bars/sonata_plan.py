"""Weak labels for movements that nobody analysed: the sonata form that their repeats spell out."""

import numpy as np

from symseg.piece import Piece
from symseg.sections.bars.grid import bar_grid
from symseg.sections.bars.naming import RETURN_LIKENESS, THEME_BARS
from symseg.sections.bars.sectioning import whole_bars
from symseg.sections.bars.similarity import VIEWS, bar_vectors
from symseg.sections.bars.targets import Annotation

_SHORTEST_EXPOSITION, _SHORTEST_DEVELOPMENT = 24, 6  # bars
_SHORTEST_RECAPITULATION, _LONGEST_RECAPITULATION = 0.6, 1.5  # expositions
_COPY = 0.9  # a likeness


def sonata_plan(piece: Piece) -> Annotation | None:
    """If a long first part is played twice, and its theme comes back at the same pitch, about as
    far from the end of the second part."""
    grid = bar_grid(piece)
    bars = whole_bars(piece, grid)
    notes = bar_vectors(grid)[VIEWS.index("notes")][bars]
    likeness = notes @ notes.T

    def is_repeated(start: int, length: int) -> bool:
        return bool(likeness.diagonal(length)[start : start + length].mean() > _COPY)

    lengths = range(len(bars) // 3, _SHORTEST_EXPOSITION - 1, -1)
    exposition = next((length for length in lengths if is_repeated(0, length)), None)
    if exposition is None:
        return None
    middle, rest = 2 * exposition, len(bars) - 2 * exposition
    second = next((n for n in range(rest // 2, rest // 3, -1) if is_repeated(middle, n)), rest)
    returns = range(
        middle + max(_SHORTEST_DEVELOPMENT, int(second - _LONGEST_RECAPITULATION * exposition)),
        middle + int(second - _SHORTEST_RECAPITULATION * exposition),
    )
    themes = [likeness.diagonal(bar)[:THEME_BARS].mean() for bar in returns]
    if max(themes, default=0) < RETURN_LIKENESS:
        return None
    second_part = np.array([middle, returns[int(np.argmax(themes))]])
    passes = 1 if second == rest else 2
    starts = np.concatenate([second_part + second * each for each in range(passes)])
    names = (("exposition",), *passes * (("development",), ("recapitulation",)))
    return Annotation(name_starts=grid.starts[bars[starts]], names=names)

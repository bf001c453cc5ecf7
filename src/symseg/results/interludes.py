"""The bars in which a melody is silent, which belong to no phrase."""

import numpy as np

from symseg.piece import Floats
from symseg.results.lead_ins import segment_starts
from symseg.results.outline import Segmented

_SLACK = 1 / 8  # quarter notes by which a played note may miss a bar line


def interlude_starts(result: Segmented) -> Floats:
    """The bar line that opens each introduction, interlude or postlude of a whole bar or more."""
    view = result.music.view
    if not view.is_melody or len(view.barred.piece.bar_starts) < 2:
        return np.empty(0)
    lines = np.append(view.barred.grid_to_file(view.barred.piece.bar_starts), view.file.end)
    ends = np.array([0.0, *(segment.last_note_end_quarter for segment in result.segments)])
    first = lines.searchsorted(ends - _SLACK)
    resumed = np.append(segment_starts(result), view.file.end)
    is_whole = np.append(lines, [np.inf] * 2)[first + 1] <= resumed + _SLACK
    opened = lines[first[is_whole]]
    is_inner = opened > np.append(-np.inf, resumed[:-1])[is_whole]
    return np.asarray(opened[is_inner & (opened < resumed[is_whole])])

"""Exact repeats, however far apart they lie. Sorting finds them without comparing every pair."""

import numpy as np

from symseg.core.compiled import compiled
from symseg.phrases.learned.repeats import Singles
from symseg.piece import Floats, Ints

_FIGURES = (4, 8, 20)  # their lengths, in units
_CUES_FOR_EACH = 8
_HASH_BASE = 1_000_003


def find_echoes(views: Ints, pauses: Floats) -> Singles:
    """Rows of cues for the place before each unit.

    A view has a number for each unit, which is equal where the music is. `pauses` says how much
    each place looks like a boundary: places that open or close the same figure share it.
    """
    echoes = np.zeros((len(views), len(_FIGURES), _CUES_FOR_EACH, len(pauses)), np.float32)
    for view, cues in zip(views, echoes, strict=True):
        for length, rows in zip(_FIGURES, cues, strict=True):
            if length < len(view):
                _listen(view, length, pauses, rows)
    return echoes.reshape(-1, len(pauses))


@compiled
def _listen(view: Ints, length: int, pauses: Floats, rows: Singles) -> None:
    count = len(view)
    figures = np.zeros(count - length + 1, np.int64)
    for offset in range(length):
        figures = figures * _HASH_BASE + view[offset : offset + len(figures)]
    order = np.argsort(figures, kind="mergesort")
    first = 0
    for end in range(1, len(order) + 1):
        if end < len(order) and figures[order[end]] == figures[order[first]]:
            continue
        starts, first = order[first:end], end
        others = len(starts) - 1
        if not others:
            continue
        opening = closing = led = followed = 0.0
        for index, start in enumerate(starts):
            stop, earlier = start + length, starts[index - 1]
            opening += pauses[start] if start else pauses.max()
            closing += pauses[stop] if stop < count else pauses.max()
            led += min(start, earlier) > 0 and view[start - 1] == view[earlier - 1]
            followed += max(stop, earlier + length) < count and view[stop] == view[earlier + length]
        often = 1 + np.log(others) / 2
        for index, start in enumerate(starts):
            rows[0, start] = often
            rows[1, start] = 2 - 2 * led / len(starts)  # it is reached in different ways
            rows[2, start] = opening / len(starts) - pauses[start]
            rows[3, start] = index > 0
            rows[4, start + length // 2] = often
            if start + length < count:
                rows[5, start + length] = often
                rows[6, start + length] = 2 - 2 * followed / len(starts)
                rows[7, start + length] = closing / len(starts) - pauses[start + length]

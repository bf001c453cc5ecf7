"""Time and memory are quadratic in the units heard at once, so long pieces go in windows."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from symseg.phrases.learned.design import Design
from symseg.phrases.learned.melody import pauses_before
from symseg.piece import Floats, Ints, Piece

_STEP = 48


class Window(NamedTuple):
    """The units `heard` together, to decide about those `kept`."""

    heard: slice
    kept: slice

    def keep(self, values: Floats) -> Floats:
        """From a value for each unit heard, those of the units kept."""
        return values[self.kept.start - self.heard.start : self.kept.stop - self.heard.start]


def line_windows(piece: Piece, design: Design) -> Iterable[Window]:
    if 0 < len(piece) <= design.heard_whole:
        return [Window(slice(0, len(piece)), slice(0, len(piece)))]
    return windows(pauses_before(piece), design)


def windows(pauses: Floats | Ints, design: Design) -> Iterator[Window]:
    """Each window starts and ends where `pauses` is high, which makes it the more like a piece."""
    count = len(pauses)
    cuts = [0]
    if count > design.heard_whole:
        while (low := cuts[-1] + _STEP // 2) + 3 * _STEP // 2 < count:
            cuts.append(low + int(np.argmax(pauses[low : low + _STEP])))
    cuts.append(count)
    last = len(cuts) - 1 if count else 0
    parts = -(-last // design.window_steps)
    for part in range(parts):
        first, end = last * part // parts, last * (part + 1) // parts
        heard = slice(cuts[max(first - 1, 0)], cuts[min(end + 1, last)])
        yield Window(heard, slice(cuts[first], cuts[end]))

"""What each pitched part does in each bar, and what kind of part it is.

The networks learn which parts to listen to, such as the one that stands for the singer.
"""

from typing import NamedTuple

import numpy as np

from symseg.piece import Floats, Ints
from symseg.sections.bars.grid import STEPS, Grid
from symseg.sections.bars.similarity import Singles

PART_CUES, PART_TRAITS = 13, 15
_MOST_PARTS = 16  # the largest ones
_GOLDEN = 0.6180339887  # its multiples are spread evenly, which makes a hash of small numbers


class Parts(NamedTuple):
    cues: Singles  # (parts, bars, PART_CUES)
    traits: Singles  # (parts, PART_TRAITS); the first is 1, and so tells a part from padding


def describe_parts(pitched: Grid) -> Parts:
    used = np.flatnonzero(np.bincount(pitched.track))[:_MOST_PARTS]
    bars, count = len(pitched), len(used)
    if not count:
        return Parts(
            np.zeros((1, bars, PART_CUES), np.float32), np.zeros((1, PART_TRAITS), np.float32)
        )
    notes = pitched.with_notes(pitched.track <= used[-1])
    part = np.searchsorted(used, notes.track)
    chords = np.bincount(part * bars + notes.bar, minlength=count * bars).reshape(count, bars)
    # Each part's top line, in order of time.
    moment = (part * bars + notes.bar) * STEPS + notes.step
    order = np.argsort((moment * 128 + notes.pitch) * 128 + notes.velocity, kind="stable")
    top = order[np.append(np.diff(moment[order]) > 0, True)]
    line, part = notes.with_notes(top), part[top]
    cell = part * bars + line.bar

    def by_bar(values: Floats | Ints | None = None) -> Floats:
        return np.bincount(cell, values, count * bars).reshape(count, bars).astype(np.float64)

    struck = by_bar()
    active, total = struck > 0, struck.sum(axis=1)
    active_bars, divisor = active.sum(axis=1), np.maximum(struck, 1)

    def by_part(values: Floats | Ints) -> Floats:
        return np.asarray(np.bincount(part, values, count) / total)

    def against_habit(values: Floats) -> Floats:
        return np.asarray(
            active * (values - ((active * values).sum(axis=1) / active_bars)[:, None])
        )

    height = (line.pitch - by_part(line.pitch)[part]) / 4
    leap = np.diff(line.pitch, prepend=0) * (np.diff(part, prepend=-1) == 0)
    place = np.clip(line.offset / line.lengths[line.bar], 0, 1)
    held = np.log2(np.clip(line.duration, 0.1, 4))
    is_first = np.diff(cell, prepend=-1) > 0
    is_last = np.append(is_first[1:], True)
    heard = np.cumsum(struck, axis=1) / total[:, None]
    tune = by_bar((leap * ~is_first * STEPS + line.step + 1) ** 2 * _GOLDEN % 1).round(5)
    _, same, times = np.unique(tune + 100 * np.arange(count)[:, None], False, True, True)
    copies = active * times[same].reshape(count, bars)
    cues = [
        active,
        against_habit(np.log1p(struck)),
        by_bar(height) / divisor,
        np.sqrt(by_bar(height**2) / divisor),
        by_bar(place * is_first),
        by_bar(np.minimum(place + line.duration / line.lengths[line.bar], 2) * is_last),
        against_habit(by_bar(held) / divisor),
        against_habit(by_bar(line.velocity) / divisor) / 8,
        against_habit(np.log1p(chords / divisor)) * 3,
        np.log1p(copies) / 2,
        heard,
        heard == 0,
        heard == 1,
    ]
    size = np.abs(leap)
    traits = [
        np.ones(count),
        2 * active_bars / bars - 1,
        np.log(total / active_bars / 4),
        np.log(chords.sum(axis=1) / total) * 2,
        (by_part(line.pitch) - notes.pitch.mean()) / 12,
        np.sqrt(by_part(height**2)) - 1,
        *(3 * by_part(kind) - 1 for kind in (size == 0, (size > 0) & (size < 3), size > 5)),
        by_part(held) / 2,
        (by_part(line.velocity) - notes.velocity.mean()) / 16,
        *(3 * (heard == edge).mean(axis=1) for edge in (0, 1)),
        3 * (active / np.maximum(copies, 1)).sum(axis=1) / active_bars - 1,
        4 * by_part(place * is_first) * total / active_bars,
    ]
    return Parts(
        np.clip(np.stack(cues, axis=2, dtype=np.float32), -4, 4),
        np.clip(np.stack(traits, axis=1, dtype=np.float32), -4, 4),
    )

"""What each pitched part does in each bar, and what kind of part it is.

The networks learn which parts to listen to, such as the one that stands for the singer.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.core.compiled import compiled
from symseg.piece import Floats, Ints
from symseg.sections.bars.grid import STEPS, Grid
from symseg.sections.bars.similarity import Singles

PART_CUES, PART_TRAITS = 13, 15
_MOST_PARTS = 16  # the largest ones
_GOLDEN = 0.6180339887  # its multiples are spread evenly, which makes a hash of small numbers
# What is summed over a part's top line in a bar. The first alone counts the notes under it too.
_SUMS = range(12)
_NOTES, _STRUCK, _PITCH, _PITCH_SQUARED, _VELOCITY, _HELD = _SUMS[:6]
_START, _END, _REPEATS, _STEPWISE, _LEAPS, _TUNE = _SUMS[6:]


class Parts(NamedTuple):
    cues: Singles  # (parts, bars, PART_CUES)
    traits: Singles  # (parts, PART_TRAITS); the first is 1, and so tells a part from padding


def describe_parts(pitched: Grid) -> Parts:
    """The notes are those of `Grid.pitched`, in its order."""
    used = np.flatnonzero(np.bincount(pitched.track))[:_MOST_PARTS]
    bars, count = len(pitched), len(used)
    if not count:
        return Parts(
            np.zeros((1, bars, PART_CUES), np.float32), np.zeros((1, PART_TRAITS), np.float32)
        )
    notes = pitched.with_notes(slice(pitched.track.searchsorted(used[-1], "right")))
    sums = np.zeros((len(_SUMS), count, bars))
    held = np.log2(notes.duration.clip(0.1, 4))
    _sum_top_lines(
        *(notes.track, notes.bar, notes.step, notes.pitch, notes.velocity),
        *(notes.offset, notes.duration, held, notes.lengths),
        STEPS,
        sums,
    )
    active, totals = sums[_STRUCK] > 0, sums.sum(axis=2)
    active_bars, struck = active.sum(axis=1), totals[_STRUCK]
    by_bar, by_part = sums / np.maximum(sums[_STRUCK], 1), totals / struck
    height = active * (by_bar[_PITCH] - by_part[_PITCH, :, None])
    # The root mean square distance from the part's mean pitch.
    spread = np.sqrt(np.abs(by_bar[_PITCH_SQUARED] - by_bar[_PITCH] ** 2 + height**2))
    levels = np.array(
        [
            np.log1p(sums[_STRUCK]),
            by_bar[_HELD],
            by_bar[_VELOCITY] / 8,
            np.log1p(by_bar[_NOTES]) * 3,
        ]
    )
    against_habit = active * (levels - (levels.sum(axis=2) / active_bars)[..., None])
    heard = sums[_STRUCK].cumsum(axis=1) / struck[:, None]
    is_outside = np.array([heard == 0, heard == 1])
    copies = np.zeros((count, bars))
    _count_copies(np.rint(sums[_TUNE] * 1e5).astype(np.int32), active, copies)
    cues = [
        *(active, against_habit[0], height / 4, spread / 4, sums[_START], sums[_END]),
        *(*against_habit[1:], np.log1p(copies) / 2, heard, *is_outside),
    ]
    traits = [
        np.ones(count),
        2 * active_bars / bars - 1,
        np.log(struck / active_bars / 4),
        np.log(by_part[_NOTES]) * 2,
        (by_part[_PITCH] - notes.pitch.sum() / len(held)) / 12,
        np.sqrt(np.abs(by_part[_PITCH_SQUARED] - by_part[_PITCH] ** 2)) / 4 - 1,
        *3 * by_part[_REPEATS : _LEAPS + 1] - 1,
        by_part[_HELD] / 2,
        (by_part[_VELOCITY] - notes.velocity.sum() / len(held)) / 16,
        *is_outside.sum(axis=2) * (3 / bars),
        3 * (active / np.maximum(copies, 1)).sum(axis=1) / active_bars - 1,
        4 * totals[_START] / active_bars,
    ]
    return Parts(
        np.array(cues, np.float32).clip(-4, 4).transpose(1, 2, 0).copy(),
        np.array(traits, np.float32).clip(-4, 4).T.copy(),
    )


@compiled
def _sum_top_lines(
    track: Ints,
    bars: Ints,
    step: Ints,
    pitch: Ints,
    velocity: Ints,
    offset: Floats,
    duration: Floats,
    held: Floats,
    lengths: Floats,
    steps: int,
    sums: Floats,
) -> None:
    """The notes come track by track in order of time, and a chord's top note is its last."""
    part, previous = 0, -1
    for note in range(len(track)):
        if note and track[note] != track[note - 1]:
            part, previous = part + 1, -1
        bar, later = bars[note], note + 1
        sums[_NOTES, part, bar] += 1
        bar_goes_on = later < len(track) and track[later] == track[note] and bars[later] == bar
        if bar_goes_on and step[later] == step[note]:
            continue
        leap = pitch[note] - pitch[previous] if previous >= 0 else 0
        previous = note
        place = min(max(offset[note] / lengths[bar], 0.0), 1.0)
        is_first = sums[_STRUCK, part, bar] == 0
        if is_first:
            sums[_START, part, bar] = place
        if not bar_goes_on:
            sums[_END, part, bar] = min(place + duration[note] / lengths[bar], 2.0)
        sums[_STRUCK, part, bar] += 1
        sums[_PITCH, part, bar] += pitch[note]
        sums[_PITCH_SQUARED, part, bar] += pitch[note] * pitch[note]
        sums[_VELOCITY, part, bar] += velocity[note]
        sums[_HELD, part, bar] += held[note]
        sums[_REPEATS, part, bar] += leap == 0
        sums[_STEPWISE, part, bar] += (leap != 0) & (abs(leap) < 3)
        sums[_LEAPS, part, bar] += abs(leap) > 5
        figure = leap * (not is_first) * steps + step[note] + 1
        hashed = figure * figure * _GOLDEN
        sums[_TUNE, part, bar] += hashed - math.floor(hashed)


@compiled
def _count_copies(tunes: NDArray[np.int32], active: NDArray[np.bool_], copies: Floats) -> None:
    """For each bar in which a part plays, how many of its bars have the same tune."""
    parts, bars = tunes.shape
    for part in range(parts):
        for bar in range(bars):
            if active[part, bar]:
                same = 0
                for other in range(bars):
                    same += tunes[part, other] == tunes[part, bar]
                copies[part, bar] = same

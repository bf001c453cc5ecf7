"""What each pitched part does in each bar, and what kind of part it is.

The networks learn which parts to listen to, such as the one that stands for the singer.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.core.compiled import compiled
from symseg.piece import Floats, Ints, Singles
from symseg.sections.bars.grid import STEPS, Grid

PART_CUES, PART_TRAITS = 13, 15
_MOST_PARTS = 16  # the largest ones
_GOLDEN = 0.6180339887  # its multiples are spread evenly, which makes a hash of small numbers
# What is summed over a part's top line in a bar. The first alone counts the notes under it too.
_SUMS = range(12)
_NOTES, _STRUCK, _PITCH, _PITCH_SQUARED, _VELOCITY, _HELD = _SUMS[:6]
_START, _END, _REPEATS, _STEPWISE, _LEAPS, _TUNE = _SUMS[6:]
_AGAINST_HABIT = (1, 6, 7, 8)  # the cues that are taken less the part's mean
_HEARD, _NOT_YET, _NO_MORE = 10, 11, 12  # the cues that a bar of rest has too


class Parts(NamedTuple):
    cues: Singles  # (parts, bars, PART_CUES)
    traits: Singles  # (parts, PART_TRAITS); the first is 1, and so tells a part from padding


def describe_parts(pitched: Grid) -> Parts:
    """The notes are those of `Grid.pitched`, in its order."""
    edges = pitched.track_edges[: _MOST_PARTS + 1]
    bars, count, notes = len(pitched), len(edges) - 1, edges[-1]
    cues = np.zeros((max(count, 1), bars, PART_CUES), np.float32)
    traits = np.zeros((max(count, 1), PART_TRAITS), np.float32)
    if not count:
        return Parts(cues, traits)
    sums = np.zeros((count, len(_SUMS), bars))
    held = np.log(pitched.duration.clip(0.1, 4), dtype=np.float32) / math.log(2)
    _sum_top_lines(
        *(pitched.track[:notes], pitched.bar, pitched.step, pitched.pitch, pitched.velocity),
        *(pitched.offset, pitched.duration, held, pitched.lengths),
        STEPS,
        sums,
    )
    tunes = np.rint(sums[:, _TUNE] * 1e5).astype(np.int32)
    pitch, velocity = (int(own[:notes].sum()) / notes for own in (pitched.pitch, pitched.velocity))
    _describe(sums, sums.sum(axis=2), tunes, pitch, velocity, cues, traits)
    return Parts(cues, traits)


@compiled
def _sum_top_lines(
    track: Ints,
    bars: Ints,
    step: Ints,
    pitch: Ints,
    velocity: Ints,
    offset: Floats,
    duration: Floats,
    held: Singles,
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
        sums[part, _NOTES, bar] += 1
        bar_goes_on = later < len(track) and track[later] == track[note] and bars[later] == bar
        if bar_goes_on and step[later] == step[note]:
            continue
        leap = pitch[note] - pitch[previous] if previous >= 0 else 0
        previous = note
        place = min(max(offset[note] / lengths[bar], 0.0), 1.0)
        is_first = sums[part, _STRUCK, bar] == 0
        if is_first:
            sums[part, _START, bar] = place
        if not bar_goes_on:
            sums[part, _END, bar] = min(place + duration[note] / lengths[bar], 2.0)
        sums[part, _STRUCK, bar] += 1
        sums[part, _PITCH, bar] += pitch[note]
        sums[part, _PITCH_SQUARED, bar] += pitch[note] * pitch[note]
        sums[part, _VELOCITY, bar] += velocity[note]
        sums[part, _HELD, bar] += held[note]
        sums[part, _REPEATS, bar] += leap == 0
        sums[part, _STEPWISE, bar] += (leap != 0) & (abs(leap) < 3)
        sums[part, _LEAPS, bar] += abs(leap) > 5
        figure = leap * (not is_first) * steps + step[note] + 1
        hashed = figure * figure * _GOLDEN
        sums[part, _TUNE, bar] += hashed - math.floor(hashed)


@compiled
def _describe(
    sums: Floats,
    totals: Floats,
    tunes: NDArray[np.int32],
    usual_pitch: float,
    usual_velocity: float,
    cues: Singles,
    traits: Singles,
) -> None:
    """`totals` are the `sums` over all bars. Bars with the same tune have the same number."""
    parts, bars = tunes.shape
    for part in range(parts):
        own, total, out = sums[part], totals[part], cues[part]
        all_struck, so_far, active, before, after, variety = total[_STRUCK], 0.0, 0, 0, 0, 0.0
        pitch = total[_PITCH] / all_struck
        for bar in range(bars):
            struck = own[_STRUCK, bar]
            so_far += struck
            before += so_far == 0
            after += so_far == all_struck
            out[bar, _HEARD] = so_far / all_struck
            out[bar, _NOT_YET], out[bar, _NO_MORE] = so_far == 0, so_far == all_struck
            if struck == 0:
                continue
            copies = 0
            for other in range(bars):
                copies += tunes[part, other] == tunes[part, bar]
            active += 1
            variety += 1 / copies
            mean = own[_PITCH, bar] / struck
            height = mean - pitch
            variance = own[_PITCH_SQUARED, bar] / struck - mean * mean
            playing = (
                1.0,
                math.log(1 + struck),
                height / 4,
                math.sqrt(abs(variance + height * height)) / 4,  # around the part's mean pitch
                own[_START, bar],
                own[_END, bar],
                own[_HELD, bar] / struck,
                own[_VELOCITY, bar] / struck / 8,
                math.log(1 + own[_NOTES, bar] / struck) * 3,
                math.log(1.0 + copies) / 2,
            )
            for cue in range(len(playing)):
                out[bar, cue] = playing[cue]
        for cue in range(_HEARD):
            habit = 0.0
            for bar in range(bars if cue in _AGAINST_HABIT else 0):
                habit += out[bar, cue]
            habit /= active
            for bar in range(bars):
                out[bar, cue] = min(max(out[bar, cue] - habit * out[bar, 0], -4.0), 4.0)
        kind = (
            1.0,
            2 * active / bars - 1,
            math.log(all_struck / active / 4),
            math.log(total[_NOTES] / all_struck) * 2,
            (pitch - usual_pitch) / 12,
            math.sqrt(abs(total[_PITCH_SQUARED] / all_struck - pitch * pitch)) / 4 - 1,
            3 * total[_REPEATS] / all_struck - 1,
            3 * total[_STEPWISE] / all_struck - 1,
            3 * total[_LEAPS] / all_struck - 1,
            total[_HELD] / all_struck / 2,
            (total[_VELOCITY] / all_struck - usual_velocity) / 16,
            3 * before / bars,
            3 * after / bars,
            3 * variety / active - 1,
            4 * total[_START] / active,
        )
        for trait in range(len(kind)):
            traits[part, trait] = min(max(kind[trait], -4.0), 4.0)

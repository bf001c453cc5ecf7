"""Cues from the part that is most like a singer: where it breathes, and which bars share a tune."""

from typing import NamedTuple

import numpy as np

from symseg.core.compiled import compiled
from symseg.piece import Floats, Ints, Singles
from symseg.sections.bars.grid import Grid

# For a part's traits, then for their squares; benchmarks/choose_lead_settings.py prints them.
_APPEAL = np.array(
    [
        [4.13, 1.09, -2.76, 1.82, -1.48, 1.28, 0.95],
        [-1.21, 0.21, 0.5, 1.17, 1.88, 1.54, 0.49],
        [-1.73, -1.24, 0.16, -0.75, 0.17, -0.61, -0.9],
        [0.54, -1.22, 0.16, -1.79, -0.79, -0.9, -0.18],
    ]
).ravel()
_CLEAR_LEAD = 8  # in appeal, over any other part
_SLOTS = 16  # equal parts of a bar
_BREATH, _LONGEST_GAP = 4, 64  # slots between two notes
_PITCH_UNIT = 5  # semitones
# For each interval of up to five semitones down or up: a leap, a third, a step or the same note.
_INTERVAL_KINDS = np.array([0, 1, 1, 2, 2, 3, 4, 4, 5, 5, 6])
_REGISTER_SPANS = ((0, 1), (0, 4), (-4, 0), (0, 8), (-8, 0))  # bars
# The rows that `_follow` fills. For each fourth of the bar: its notes, its sounding slots, and the
# longest gap before a note. For the bar: the slots since a note and until one, the longest note,
# three heights, the leaps after a breath, and the mean height over each of the spans around its
# line. The last three rows have the bar's sums of heights, of notes and of sounding slots.
_STRUCK, _SOUNDING, _GAP = 0, 4, 8
_ROWS = range(27)
_SINCE, _UNTIL, _HELD, _HIGHEST, _LOWEST, _LAST, _LEAP, _REGISTER = _ROWS[12:20]
_HEIGHT, _ALL_STRUCK, _ALL_SOUNDING = _ROWS[24:]


class Lead(NamedTuple):
    phrasing: Floats  # a row for each cue
    tune: Singles  # a unit vector for each bar, or zeros where the part rests
    shape: Singles  # likewise of its rhythm and intervals, which a new key keeps


def trait_terms(traits: Singles) -> Floats:
    """A row for each part. The first trait is the same for all."""
    return np.concatenate([traits[:, 1:], np.square(traits[:, 1:])], axis=1, dtype=np.float64)


def describe_lead(pitched: Grid, traits: Singles) -> Lead:
    """The notes are those of `Grid.pitched`, and the traits those of its parts."""
    bars = len(pitched)
    appeal: list[float] = (trait_terms(traits) @ _APPEAL).tolist()
    best = max(appeal)
    runner_up = sorted([best - _CLEAR_LEAD, *appeal])[-2]
    part, edges = appeal.index(best), [*pitched.track_edges, 0]  # there may be no pitched note
    notes = pitched.with_notes(slice(edges[part], edges[part + 1]))
    slot = notes.bar * _SLOTS + notes.part_of_bar(_SLOTS)
    pitch, held = np.zeros(bars * _SLOTS, np.int64), np.zeros(bars * _SLOTS)
    np.maximum.at(pitch, slot, notes.pitch)
    np.maximum.at(held, slot, notes.duration / notes.lengths[notes.bar] * _SLOTS)
    rows = np.zeros((len(_ROWS), bars))
    tune, shape = np.zeros((bars, 96), np.float32), np.zeros((bars, _SLOTS + 28), np.float32)
    mean = pitch.sum() / max(np.count_nonzero(pitch), 1)
    _follow(pitch, held, mean, rows, tune, shape)
    phrasing = [
        np.sqrt(rows[_STRUCK:_SOUNDING]),
        rows[_SOUNDING:_GAP] / 4,
        np.log2(1 + rows[_GAP : _HELD + 1]) / 3,
        rows[_HIGHEST:_HEIGHT] / _PITCH_UNIT,
        np.array([[best / 4], [(best - runner_up) / 4]]).repeat(bars, axis=1),
        shape[None, :, 0],
    ]
    # What each bar's row of `tune` adds up to, and either half of its row of `shape`.
    struck, sounding = rows[_ALL_STRUCK:, :, None].astype(np.float32)
    shares = tune / (struck + sounding + 1e-6), shape / (2 * (struck + 1e-6))
    return Lead(np.concatenate(phrasing).clip(-4, 4), *map(np.sqrt, shares))


@compiled
def _follow(
    pitch: Ints, held: Floats, mean: float, rows: Floats, tune: Singles, shape: Singles
) -> None:
    """`pitch` has the top note that starts in each slot, or 0, and `held` its length in slots."""
    last = -1
    for slot in range(len(pitch)):
        bar, place = slot // _SLOTS, slot % _SLOTS
        fourth, is_struck = place // 4, pitch[slot] > 0
        gap = min(slot - last, _LONGEST_GAP) if last >= 0 else _LONGEST_GAP
        if is_struck:
            leap = pitch[slot] - pitch[last] if last >= 0 else 0
            last = slot
            rows[_STRUCK + fourth, bar] += 1
            rows[_GAP + fourth, bar] = max(rows[_GAP + fourth, bar], gap - 1)
            rows[_HELD, bar] = max(rows[_HELD, bar], held[slot])
            rows[_LEAP, bar] += leap * (gap > _BREATH)
            rows[_ALL_STRUCK, bar] += 1
            shape[bar, place] = 1
            shape[bar, _SLOTS + 7 * fourth + _INTERVAL_KINDS[min(max(leap, -5), 5) + 5]] += 1
        elif place == 0:
            rows[_SINCE, bar] = gap
        if last < 0:
            continue
        height = rows[_LAST, bar] = pitch[last] - mean
        if slot - last < max(held[last] + 0.5, 2):
            rows[_SOUNDING + fourth, bar] += 1
            rows[_ALL_SOUNDING, bar] += 1
            rows[_HEIGHT, bar] += height
            rows[_HIGHEST, bar] = max(rows[_HIGHEST, bar], height)
            rows[_LOWEST, bar] = min(rows[_LOWEST, bar], height)
            tune[bar, place // 2 * 12 + pitch[last] % 12] += 1 + is_struck
    until = _LONGEST_GAP
    for slot in range(len(pitch) - 1, -1, -1):
        until = 0 if pitch[slot] else min(until + 1, _LONGEST_GAP)
        rows[_UNTIL, slot // _SLOTS] = until
    for span in range(len(_REGISTER_SPANS)):
        first, end = _REGISTER_SPANS[span]
        for bar in range(len(tune)):
            height, weight = 0.0, 4.0
            for other in range(max(bar + first, 0), min(bar + end, len(tune))):
                height += rows[_HEIGHT, other]
                weight += rows[_ALL_SOUNDING, other]
            rows[_REGISTER + span, bar] = height / weight

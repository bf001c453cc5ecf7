"""Whom each note or beat listens to."""

import numpy as np

from symseg.core.compiled import compiled
from symseg.phrases.learned.melody import SAME_TIME
from symseg.phrases.learned.repeats import Singles
from symseg.piece import Floats

RELATIONS = 4


def find_relations(elapsed: Floats, likeness: Singles) -> Singles:
    """Units in a like passage, at the same place in one bar and in two, and all units."""
    relations = np.empty((RELATIONS, *likeness.shape), np.float32)
    relations[0] = np.exp(12 * likeness - 6) - np.float32(np.exp(-6))
    _relate_in_time(elapsed[:-1].astype(np.float32), relations[1], relations[2], relations[3])
    relations *= 1 / (relations @ np.ones((len(likeness), 1), np.float32) + 0.5)
    return relations


@compiled
def _relate_in_time(bars: Singles, one_bar: Singles, two_bars: Singles, near: Singles) -> None:
    # Single precision throughout lets the compiler work on many pairs at once.
    zero, half, one, eight = np.float32(0), np.float32(0.5), np.float32(1), np.float32(8)
    sharpness = np.float32(1 / (2 * SAME_TIME))
    for unit in range(len(bars)):
        for other in range(len(bars)):
            apart = abs(bars[unit] - bars[other])
            weight = eight / (eight + apart) if apart > zero else zero
            off = (apart - np.rint(apart)) * sharpness
            in_step = weight * max(one - off * off, zero)
            near[unit, other], one_bar[unit, other] = weight, in_step
            is_even = abs(apart * half - np.rint(apart * half)) < half * half
            two_bars[unit, other] = in_step if is_even else zero

"""Whom each note or beat listens to."""

import math

import numpy as np

from symseg.core.compiled import compiled, compiled_in_any_order
from symseg.phrases.learned.melody import SAME_TIME
from symseg.piece import Floats, Singles

RELATIONS = 4


def find_relations(elapsed: Floats, likeness: Singles) -> Singles:
    """Units in a like passage, at the same place in one bar and in two, and all units."""
    relations = np.empty((RELATIONS, *likeness.shape), np.float32)
    _relate(elapsed[:-1].astype(np.float32), np.exp(12 * likeness), relations)
    return relations


@compiled
def _relate(bars: Singles, appeal: Singles, relations: Singles) -> None:
    like, one_bar, two_bars, near = relations[0], relations[1], relations[2], relations[3]
    # Single precision throughout lets the compiler work on many pairs at once.
    zero, half, one, eight = np.float32(0), np.float32(0.5), np.float32(1), np.float32(8)
    sharpness, scale = np.float32(1 / (2 * SAME_TIME)), np.float32(math.exp(-6))
    for unit in range(len(bars)):
        for other in range(len(bars)):
            like[unit, other] = scale * (appeal[unit, other] - one)
        for other in range(len(bars)):
            apart = abs(bars[unit] - bars[other])
            weight = eight / (eight + apart) if apart > zero else zero
            off = (apart - np.rint(apart)) * sharpness
            in_step = weight * max(one - off * off, zero)
            near[unit, other], one_bar[unit, other] = weight, in_step
            is_even = abs(apart * half - np.rint(apart * half)) < half * half
            two_bars[unit, other] = in_step if is_even else zero
        for relation in range(RELATIONS):
            _share_out(relations[relation, unit])


@compiled_in_any_order
def _share_out(weights: Singles) -> None:
    total = np.float32(0.5)
    for other in range(len(weights)):
        total += weights[other]
    share = np.float32(1) / total
    for other in range(len(weights)):
        weights[other] *= share

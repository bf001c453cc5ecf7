"""What the network is told about a stretch of music, and ways to write numbers for it."""

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from symseg.piece import Floats, Ints, Singles

TURN = 2 * np.pi
OUTLINE_CUES = 7


class Cues(NamedTuple):
    units: Singles  # a row for each note or beat
    elapsed: Floats  # the bars before each unit, and then before the end
    likeness: Singles  # of each two units' passages
    has_bars: bool  # if not, they are withheld
    bars_in_measure: int  # by which the duration of a phrase is measured

    @classmethod
    def of(
        cls,
        units: Singles,
        elapsed: Floats,
        likeness: Singles,
        without: Collection[str],
        bars_in_measure: int = 1,
    ) -> "Cues":
        """The groups in `without` are blank in `units` already."""
        likeness = np.zeros_like(likeness) if "repeats" in without else likeness
        return cls(units, elapsed, likeness, "bars" not in without, bars_in_measure)


def one_hot(values: Floats | Ints, low: int, high: int) -> Floats:
    """Rows for the whole numbers from low to high; a value between two is shared by them."""
    bounded = np.minimum(np.maximum(values, low), high)
    return np.asarray(np.maximum(1.0 - np.abs(bounded - np.arange(low, high + 1)[:, None]), 0))


def previous(values: Floats) -> Floats:
    return np.concatenate([[0.0], values[:-1]])


@lru_cache(512)
def outline(count: int) -> Singles:
    """For each unit, how near it is to either end, and how many there are."""
    nearness = np.exp(-np.arange(count)[:, None] / [0.2, 4, 16])
    size = np.full((count, 1), np.log(count / 48))
    return np.hstack([nearness, nearness[::-1], size], dtype=np.float32)

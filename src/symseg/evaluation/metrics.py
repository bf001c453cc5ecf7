"""Scores for boundaries, in percent.

A song's result is three counts: hits, predicted boundaries and reference boundaries, all of
them inner boundaries. An average turns an array of counts, shaped (songs, 3), into scores:

- `paper`: the first note counts as a hit; P, R and F are means over songs.
- `by_piece`: the same means, without that hit.
- `strict`: the counts are pooled over songs.

The R-value always comes from the overall P and R.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.piece import EPSILON, Ints

BOOTSTRAP_SAMPLES = 1000
_DRAWS_IN_MEMORY = 1 << 15


class Scores(NamedTuple):
    precision: float
    recall: float
    f_score: float
    r_value: float


@dataclass(frozen=True)
class Average:
    is_pooled: bool
    free_hits: int = 0  # in each song

    def __call__(self, counts: Ints) -> Scores:
        if not len(counts):
            return Scores(math.nan, math.nan, math.nan, math.nan)
        precision, recall, f_score = (float(_percent(*pair)) for pair in self.fractions(counts))
        return Scores(precision, recall, f_score, r_value(precision, recall))

    def fractions(self, counts: Ints) -> list[tuple[NDArray[Any], NDArray[Any]]]:
        """What each song adds above and below the line, for precision, recall and F."""
        hits, predicted, reference = (counts + self.free_hits).T
        pairs = [(hits, predicted), (hits, reference), (2 * hits, predicted + reference)]
        if self.is_pooled:
            return pairs
        return [(above / np.maximum(below, 1), np.ones(len(counts))) for above, below in pairs]


paper, by_piece, strict = Average(False, free_hits=1), Average(False), Average(True)


def _percent(above: NDArray[Any], below: NDArray[Any]) -> Any:
    return 100 * above.sum(axis=-1) / np.maximum(below.sum(axis=-1), 1)


def count_hits(predicted: NDArray[Any], reference: NDArray[Any], tolerance: float = 0.0) -> int:
    """The largest one-to-one matching of two sorted arrays; on a line, greedy is optimal."""
    targets = reference.tolist()
    reach = tolerance + EPSILON
    hits = next_target = 0
    for boundary in predicted.tolist():
        while next_target < len(targets) and targets[next_target] < boundary - reach:
            next_target += 1
        if next_target < len(targets) and targets[next_target] <= boundary + reach:
            hits += 1
            next_target += 1
    return hits


def count_hits_within(predicted: NDArray[Any], spans: NDArray[Any]) -> int:
    """The largest one-to-one matching of sorted points to spans, given as (first, last).

    Taken in order of their ends, each span gets the earliest point that is left.
    """
    points, taken = predicted.tolist(), set()
    for first, last in sorted(spans.tolist(), key=lambda span: span[1]):
        index = bisect_left(points, first)
        while index in taken:
            index += 1
        if index < len(points) and points[index] <= last:
            taken.add(index)
    return len(taken)


def count_songs(
    predicted: Iterable[NDArray[Any]], reference: Iterable[NDArray[Any]], tolerance: float = 0.0
) -> Ints:
    """Hits, predictions and references for each song, shaped (songs, 3).

    A song's reference is an array of points, or one of spans.
    """
    counts = []
    for found, wanted in zip(predicted, reference, strict=True):
        if wanted.ndim == 2:
            hits = count_hits_within(found, wanted + np.array([-tolerance, tolerance]))
        else:
            hits = count_hits(found, wanted, tolerance)
        counts.append((hits, len(found), len(wanted)))
    return np.array(counts, dtype=np.int64).reshape(-1, 3)


def r_value(precision: float, recall: float) -> float:
    """Räsänen's R-value, which punishes over-segmentation harder than F does."""
    if precision == 0:
        return math.nan
    over_segmentation = recall / precision - 1
    r1 = math.hypot(1 - recall / 100, over_segmentation)
    r2 = (recall / 100 - 1 - over_segmentation) / math.sqrt(2)
    return 100 * (1 - (r1 + abs(r2)) / 2)


def bootstrap_f(counts: Ints, average: Average) -> tuple[float, float]:
    """A seeded 95% percentile interval of F, from resampling the songs."""
    if not len(counts):
        return math.nan, math.nan
    generator = np.random.default_rng(0)
    above, below = average.fractions(counts)[-1]
    at_once = max(_DRAWS_IN_MEMORY // len(counts), 1)
    samples = []
    for done in range(0, BOOTSTRAP_SAMPLES, at_once):
        shape = min(at_once, BOOTSTRAP_SAMPLES - done), len(counts)
        drawn = generator.integers(len(counts), size=shape)
        samples.extend(_percent(above[drawn], below[drawn]))
    low, high = np.percentile(samples, [2.5, 97.5])
    return float(low), float(high)

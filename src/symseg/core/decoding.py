"""Semi-Markov decoding: the probability of each possible segment of a sequence.

A sequence has `n` units, such as notes or bars. `scores[start, length - 1]` is the log weight
of the segment of `length` units from `start`; -inf forbids it, and entries that run past the
end are ignored. A segmentation weighs the sum of its segments' scores. A score for a boundary
goes on its row: `scores + boundary[:, None]`. Time and memory are linear in `scores.size`.
"""

import math
from typing import NamedTuple

import numpy as np

from symseg.core.compiled import compiled
from symseg.piece import Floats, Ints

_NEGLIGIBLE = 36.0  # a log weight so far below the best is lost in rounding


class Links(NamedTuple):
    """A bonus for a segment that follows one particular other, such as one of equal duration."""

    previous: Ints  # shaped like the scores: the length of that other segment, or 0 for none
    bonus: Floats  # for each start; at least 0


class Marginals(NamedTuple):
    log_total: float  # the log of the summed weight of all segmentations
    segments: Floats  # shaped like the scores: the probability of each segment
    linked: Floats  # for each unit, the probability that a segment starts there and earns its bonus

    @property
    def starts(self) -> Floats:
        """For each unit, the probability that a segment starts there; 1 for the first."""
        return np.asarray(np.minimum(self.segments.sum(axis=1), 1.0))


def marginals(scores: Floats, links: Links | None = None) -> Marginals:
    """Probabilities over all segmentations. They are also the gradient of `log_total`."""
    result = Marginals(*_forward_backward(*_arguments(scores, links)))
    if not math.isfinite(result.log_total):
        raise ValueError("the scores allow no segmentation")
    return result


def loss_gradient(
    scores: Floats, labels: Floats, links: Links | None = None
) -> tuple[Floats, Floats]:
    """Of the labels' negative log likelihood, by the scores and by the links' bonus: what is
    expected over all paths, less what is expected over the paths that follow the labels.

    `labels` adds to the scores: -inf rules a segment out, and a finite value only pulls.
    """
    free, led = marginals(scores, links), marginals(scores + labels, links)
    by_score = free.segments - led.segments
    by_score[np.abs(by_score) < 1e-9] = 0  # subnormal floats would slow every later product
    return by_score, free.linked - led.linked


def _arguments(scores: Floats, links: Links | None) -> tuple[Floats, Ints, Floats]:
    """One layout and type for each array, so that the kernel compiles once."""
    previous, bonus = links or (np.zeros(scores.shape, np.int64), np.zeros(len(scores)))
    return (
        np.ascontiguousarray(scores, np.float64),
        np.ascontiguousarray(previous, np.int64),
        np.ascontiguousarray(bonus, np.float64),
    )


@compiled
def _forward_backward(
    scores: Floats, previous: Ints, bonus: Floats
) -> tuple[float, Floats, Floats]:
    count, longest = scores.shape
    through = np.empty((count, longest))  # log weight of the paths that end with this segment
    share = np.zeros((count, longest))  # its share among the paths that end where it does
    extra = np.zeros((count, longest))  # what its bonus adds, relative to the paths without it
    total = 0.0
    for start in range(count):
        gain = math.expm1(bonus[start])
        for column in range(min(longest, count - start)):
            through[start, column] = total + scores[start, column]
            link = previous[start, column]
            if link and share[start - link, link - 1]:
                extra[start, column] = gain * share[start - link, link - 1]
                through[start, column] += math.log1p(extra[start, column])
        total = -np.inf
        for column in range(min(longest, start + 1)):
            total = max(total, through[start - column, column])
        if total > -np.inf:
            weight = 0.0
            for column in range(min(longest, start + 1)):
                if through[start - column, column] > total - _NEGLIGIBLE:
                    own = math.exp(through[start - column, column] - total)
                    share[start - column, column] = own
                    weight += own
            for column in range(min(longest, start + 1)):
                share[start - column, column] /= weight
            total += math.log(weight)

    segments = np.zeros((count, longest))
    linked = np.zeros(count)
    unlinked = np.zeros(count + 1)  # probability that passes back through a boundary by share
    unlinked[count] = 1.0
    for start in range(count - 1, -1, -1):
        for column in range(min(longest, count - start)):
            if not share[start, column]:
                continue
            segments[start, column] += unlinked[start + column + 1] * share[start, column]
            plain = segments[start, column] / (1.0 + extra[start, column])
            unlinked[start] += plain
            link = previous[start, column]
            if link:
                segments[start - link, link - 1] += plain * extra[start, column]
                linked[start] += plain * (extra[start, column] + share[start - link, link - 1])
    return total, segments, linked

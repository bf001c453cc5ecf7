"""PELT and Binary Segmentation of a one-dimensional signal.

ruptures at `jump=1` defines the right answer. For the L2 cost, the kernels here make the same
choices from running sums, its pruning and its order among equal costs included.
"""

from typing import Literal

import numpy as np

from symseg.core.compiled import compiled
from symseg.core.errors import SymsegError
from symseg.piece import Floats, Ints

Search = Literal["pelt", "binseg"]
SEARCHES: tuple[Search, ...] = ("pelt", "binseg")
ENGINES = ("fast", "ruptures")
COSTS = ("l2", "l1", "normal", "rbf", "rank", "ar", "mahalanobis", "clinear")
_MIN_SIZE = 2
# ruptures holds a square matrix for this cost: 0.8 GB at this length, and copies of it.
_MAX_RBF_LENGTH = 10_000


def change_points(
    signal: Floats, search: Search, penalty: float, cost: str = "l2", engine: str = "fast"
) -> Ints:
    """The indices at which a new segment starts. A signal too short to split has none."""
    if len(signal) < 2 * _MIN_SIZE:
        return np.empty(0, np.int64)
    if engine == "ruptures" or cost != "l2":
        return _with_ruptures(signal, search, penalty, cost)
    sums = np.append(0.0, np.cumsum(signal - signal.mean()))
    kernel = _pelt if search == "pelt" else _binseg
    return np.flatnonzero(kernel(sums, float(penalty)))


def _with_ruptures(signal: Floats, search: Search, penalty: float, cost: str) -> Ints:
    try:
        import ruptures
    except ModuleNotFoundError:
        raise SymsegError(
            "this engine or cost needs ruptures, which has no build for Python 3.14; "
            "use Python 3.13, or compile it with: pip install 'ruptures>=1.1.11rc1'"
        ) from None

    if cost == "rbf" and len(signal) > _MAX_RBF_LENGTH:
        raise SymsegError(f"too large for the rbf cost: more than {_MAX_RBF_LENGTH:,} notes")
    kind = ruptures.Pelt if search == "pelt" else ruptures.Binseg
    detector = kind(cost, min_size=_MIN_SIZE, jump=1)
    if len(signal) < 2 * detector.min_size:  # some costs need longer segments
        return np.empty(0, np.int64)
    return np.array(detector.fit(signal[:, None]).predict(pen=penalty)[:-1], np.int64)


# A segment's L2 cost is its sum of squares less (sum ** 2 / length). The squares add up to the
# same under every segmentation, so both kernels leave them out.


@compiled
def _pelt(sums: Floats, penalty: float) -> Ints:
    count = len(sums) - 1
    best = np.zeros(count + 1)
    last_start = np.zeros(count + 1, np.int64)
    # The live candidates for the last segment's start, side by side so that the loop vectorizes.
    starts, start_sums, start_costs = np.empty(count), np.empty(count), np.empty(count)
    costs = np.empty(count)
    live = 0
    for end in range(_MIN_SIZE, count + 1):
        new = end - _MIN_SIZE
        if new == 0 or new >= _MIN_SIZE:
            starts[live], start_sums[live], start_costs[live] = new, sums[new], best[new]
            live += 1
        total = sums[end]
        for index in range(live):
            costs[index] = start_costs[index] - (total - start_sums[index]) ** 2 / (
                end - starts[index]
            )
        # The last winner nearly always wins again, so most steps need no search.
        winner = min(np.searchsorted(starts[:live], last_start[end - 1]), live - 1)
        lowest = costs[winner]
        rivals = doomed = 0
        for index in range(live):
            rivals += costs[index] <= lowest
            doomed += costs[index] > lowest + penalty
        if rivals > 1:
            winner = np.argmin(costs[:live])
        best[end], last_start[end] = costs[winner] + penalty, int(starts[winner])
        if doomed or rivals > 1:
            kept = 0
            for index in range(live):
                if costs[index] <= best[end]:
                    starts[kept] = starts[index]
                    start_sums[kept], start_costs[kept] = start_sums[index], start_costs[index]
                    kept += 1
            live = kept
    is_start = np.zeros(count, np.int64)
    start = last_start[count]
    while start:
        is_start[start] = 1
        start = last_start[start]
    return is_start


@compiled
def _binseg(sums: Floats, penalty: float) -> Ints:
    is_start = np.zeros(len(sums) - 1, np.int64)
    pending = [(0, len(is_start))]
    while pending:
        start, end = pending.pop()
        best, cut = -np.inf, 0
        for split in range(start + _MIN_SIZE, end - _MIN_SIZE + 1):
            left, right = sums[split] - sums[start], sums[end] - sums[split]
            fit = left**2 / (split - start) + right**2 / (end - split)
            if fit >= best:
                best, cut = fit, split
        if best - (sums[end] - sums[start]) ** 2 / (end - start) > penalty:
            is_start[cut] = 1
            pending.append((start, cut))
            pending.append((cut, end))
    return is_start

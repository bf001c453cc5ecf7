"""Cues from the music that is heard again elsewhere in a piece, with a row for each cue."""

import math

import numpy as np

from symseg.core.compiled import compiled
from symseg.piece import Floats, Singles
from symseg.sections.bars.similarity import MARGIN, runs

LONG_REPEAT_CUES = 15
_OPENING = 12  # bars
_LANES = 8  # a loop over a multiple of so many bars is done wholly by vector instructions
# The rows that `_compare_across_lines` fills. The first three are for runs of 2 bars, and come
# again for runs of 8. Each of the others has a row for either side of the line.
_RISE, _FALL, _SPREAD = 0, 1, 2
_EARLIER, _CARRIED, _WEIGHT, _BEST, _ROWS = 6, 7, 10, 12, 14
_ALIKE_ENOUGH = (0.5, 0.8)  # soft thresholds
_SHORTEST_LONG_REPEAT = 12  # bars
_LAGS = {1: [1], 2: [1, 2], 4: [1, 2, 4], 8: [2, 8], 16: [4]}  # with the runs compared, in bars
_BEYOND = 32  # bars that a run may reach past either end
# Each cue's lag, its run of bars, and where that starts: here, one lag back, or two.
_LAG, _RUN, _START = np.array(
    [
        (index, run, -back * lag)
        for index, lag in enumerate(_LAGS)
        for run in _LAGS[lag]
        for back in range(3 if lag in (4, 8) and run > 1 else 2)
    ]
).T[..., None]
LAG_CUES = len(_LAG)


def lag_cues(*views: Singles) -> Singles:
    """Whether the bars around each line are played again at once, as in a period's two halves."""
    count = len(views[0])
    so_far = np.zeros((len(views), len(_LAGS), count + 2 * _BEYOND), np.float32)
    for index, view in enumerate(views):
        for row, lag in enumerate(_LAGS):
            onward = view.diagonal(lag)
            so_far[index, row, _BEYOND + 1 : _BEYOND + 1 + len(onward)] = onward
    cells = so_far.cumsum(axis=2).reshape(len(views), -1)
    first = np.arange(count) + (_LAG * so_far.shape[2] + _BEYOND + _START)
    totals = cells.take(first + _RUN, axis=1) - cells.take(first, axis=1)
    return np.asarray(totals / _RUN.astype(np.float32)).reshape(-1, count)


def repetition_cues(stacks: list[Singles], content: Singles) -> Singles:
    """For each view in the `stacks`, how likeness to other bars changes across each line.

    Over 2 and over 8 bars: the largest rise and fall, and their mean size. Over 4, on each side:
    the best match with earlier music, and whether the best matches carry on across the line.
    The last row asks whether this is the music that the piece opens with.
    """
    count, first = len(content), 0
    width = count + -count % _LANES
    means = np.zeros((3, count + 2 * MARGIN, width + 2 * MARGIN), np.float32)
    sums = np.zeros((sum(map(len, stacks)), _ROWS, width), np.float32)
    for views in stacks:
        _compare_across_lines(views, means, sums[first:])
        first += len(views)
    spread = sums[:, _SPREAD:_EARLIER:3]
    np.sqrt(spread / count, out=spread)
    sums[:, _CARRIED:_WEIGHT:2] /= sums[:, _WEIGHT:_BEST]
    opening = runs(content[: _OPENING + 3] ** 2, 0)[:, :_OPENING].max(axis=1)
    return np.concatenate([*sums.swapaxes(0, 1)[:_WEIGHT, :, :count], opening])


@compiled
def _compare_across_lines(views: Singles, means: Singles, sums: Singles) -> None:
    """`means` is room for the means of 1, 2 and 4 bars along each diagonal, amid a margin of 0.

    Each `abs` spares a masked store, which some processors do slowly.
    """
    count, width = views.shape[1], sums.shape[2]
    half = np.float32(0.5)
    for view in range(len(views)):
        for row in range(count):
            for line in range(count):
                alike = views[view, row, line]
                means[0, MARGIN + row, MARGIN + line] = alike * alike
            at = MARGIN + row
            means[0, at, at - 1] = means[0, at, at] = means[0, at, at + 1] = 0
        for level in range(len(means) - 1):
            step = level + 1
            for row in range(count + MARGIN):
                for line in range(width + MARGIN):
                    both = means[level, row, line] + means[level, row + step, line + step]
                    means[level + 1, row, line] = both * half
        own, twos, fours = sums[view], means[1], means[2]
        for row in range(count):
            for line in range(width):
                down, along = MARGIN + row, MARGIN + line
                short = twos[down, along] - twos[down - 2, along - 2]
                long = fours[down, along] - fours[down - 4, along - 4]
                long = (long + (fours[down + 4, along + 4] - fours[row, line])) * half
                own[_RISE, line] = abs(max(own[_RISE, line], short))
                own[_FALL, line] = abs(max(own[_FALL, line], -short))
                own[_SPREAD, line] += short * short
                own[_RISE + 3, line] = abs(max(own[_RISE + 3, line], long))
                own[_FALL + 3, line] = abs(max(own[_FALL + 3, line], -long))
                own[_SPREAD + 3, line] += long * long
            for side in range(2):
                own[_EARLIER + 2 * side, row] = own[_BEST + side, row]  # of the rows so far
                near, far = (MARGIN - 4, MARGIN) if side else (MARGIN, MARGIN - 4)
                for line in range(width):
                    ahead, behind = fours[near + row, near + line], fours[far + row, far + line]
                    match = max(ahead, np.float32(1e-3))
                    weight = match * match * (match * match)
                    weight = weight * weight + np.float32(1e-9)
                    own[_BEST + side, line] = abs(max(own[_BEST + side, line], ahead))
                    own[_CARRIED + 2 * side, line] += weight * (ahead - behind)
                    own[_WEIGHT + side, line] += weight


def place_cues(place: Singles, *likenesses: Singles) -> Singles:
    """How often and how far off each bar's music is also heard, as (likenesses, cues, bars)."""
    sums = np.zeros((len(likenesses), 2, 2, 2, len(place)), np.float32)  # by threshold, side, kind
    for index, likeness in enumerate(likenesses):
        _sum_repeats(likeness, place, sums[index])
    weight, distance = sums[..., 0, :], sums[..., 1, :]
    distance /= weight + 0.2
    np.log1p(weight, out=weight)
    return sums.reshape(len(likenesses), -1, len(place))


@compiled
def _sum_repeats(likeness: Singles, place: Singles, sums: Singles) -> None:
    """Over the earlier bars and over the later: how many are alike enough, and the sum of their
    distances. The likeness is symmetric."""
    for index in range(len(_ALIKE_ENOUGH)):
        least = np.float32(_ALIKE_ENOUGH[index])
        for other in range(len(place)):
            there = place[other]
            for kind in range(2):  # what this bar has gathered so far is from the earlier ones
                sums[index, 0, kind, other] = sums[index, 1, kind, other]
                sums[index, 1, kind, other] = 0
            for bar in range(len(place)):
                share = (likeness[other, bar] - least) * np.float32(5) + np.float32(0.5)
                share = min(max(share, np.float32(0)), np.float32(1))
                sums[index, 1, 0, bar] += share
                sums[index, 1, 1, bar] += share * abs(place[bar] - there)


def long_repeat_cues(content: Singles) -> Floats:
    """Where a long stretch that is played twice in a row starts, starts again and ends.

    Three rows each for stretches from 12, 24 and 48 bars. Then the inner and outer line of those
    that open the piece, as an exposition does, and the outer and inner line of those that close
    it. The last two rows cover the first and the second playing of those from 24 bars.
    """
    count = len(content)
    rows = np.zeros((LONG_REPEAT_CUES, count + 1))
    chance = min(float(content.sum()) / content.size, 0.9)
    _mark_long_repeats(content, chance, np.zeros(count + 1), rows)
    return rows[:, :-1]


@compiled
def _mark_long_repeats(content: Singles, chance: float, so_far: Floats, rows: Floats) -> None:
    count = len(content)
    for length in range(_SHORTEST_LONG_REPEAT, count // 2 + 1):
        starts = count + 3 - 2 * length  # the second playing may be two bars short
        for bar in range(starts + length - 1):
            onward = content[bar, min(bar + length, count - 1)]
            so_far[bar + 1] = so_far[bar] + (onward - chance) / (1 - chance)
        best = 0.0
        for start in range(starts):
            best = max(best, so_far[start + length] - so_far[start])
        for start in range(starts):
            total = so_far[start + length] - so_far[start]
            if 4 * total <= length:
                continue
            peak = (2 * total / length - 0.5) * math.exp(2 * (total - best))
            if peak <= 0.05:
                continue
            size = (length >= 24) + (length >= 48)
            for playing in range(3):
                line = min(start + playing * length, count)
                rows[3 * size + playing, line] = max(rows[3 * size + playing, line], peak)
                if start < 2 and playing > 0:
                    rows[8 + playing, line] = max(rows[8 + playing, line], peak)
                if start + 2 * length > count - 3 and playing < 2:
                    rows[11 + playing, line] = max(rows[11 + playing, line], peak)
                if size and playing < 2:
                    for bar in range(line, min(line + length, count)):
                        rows[13 + playing, bar] = max(rows[13 + playing, bar], peak)

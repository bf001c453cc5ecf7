"""Cues from the music that is heard again elsewhere in a piece, with a row for each cue."""

import math

import numpy as np

from symseg.core.compiled import compiled
from symseg.piece import Floats
from symseg.sections.bars.similarity import Singles, runs

LONG_REPEAT_CUES = 15
_OPENING = 12  # bars
_MARGIN = 8  # the longest run of bars that is compared across a line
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


def lag_cues(view: Singles) -> Singles:
    """Whether the bars around each line are played again at once, as in a period's two halves."""
    count = len(view)
    so_far = np.zeros((len(_LAGS), count + 2 * _BEYOND), np.float32)
    for row, lag in zip(so_far, _LAGS, strict=True):
        row[_BEYOND + 1 :][: max(count - lag, 0)] = view.diagonal(lag)
    cells = so_far.cumsum(axis=1).ravel()
    first = np.arange(count) + (_LAG * so_far.shape[1] + _BEYOND + _START)
    return np.asarray((cells[first + _RUN] - cells[first]) / _RUN.astype(np.float32))


def repetition_cues(views: list[Singles], content: Singles) -> Singles:
    """For each view, how likeness to other bars changes across each line.

    Over 2 and over 8 bars: the largest rise and fall, and their mean size. Over 4, on each side:
    the best match with earlier music, and whether the best matches carry on across the line.
    The last row asks whether this is the music that the piece opens with.
    """
    count = len(content)
    means = np.zeros((4, count + 2 * _MARGIN, count + 2 * _MARGIN), np.float32)
    cells = means.reshape(4, -1)
    changes, matches = np.zeros((2, len(views), 2, 3, count), np.float32)
    for index, view in enumerate(views):
        _compare_across_lines(view, means, cells, changes[index], matches[index])
    changes[:, :, 2] = np.sqrt(changes[:, :, 2] / count)
    matches[:, :, 1] /= matches[:, :, 2]
    opening = runs(content[: _OPENING + 3] ** 2, 4)[0][:_OPENING].max(axis=0, keepdims=True)
    by_cue = (rows.transpose(1, 2, 0, 3) for rows in (changes, matches[:, :, :2]))
    return np.concatenate([*(rows.reshape(-1, count) for rows in by_cue), opening])


@compiled
def _compare_across_lines(
    view: Singles, means: Singles, cells: Singles, changes: Singles, matches: Singles
) -> None:
    """`means` is room for the means of 1, 2, 4 and 8 bars along each diagonal. `cells` is the same
    memory with each matrix as one row. The inner loops are over slices, so that they vectorise."""
    count = len(view)
    for row in range(count):
        source, target = view[row], means[0, _MARGIN + row, _MARGIN:]
        for line in range(count):
            target[line] = source[line] * source[line]
        for line in range(_MARGIN + row - 1, _MARGIN + row + 2):
            means[0, _MARGIN + row, line] = 0
    for level in range(3):
        one, other = cells[level], cells[level, (means.shape[2] + 1) << level :]
        target = cells[level + 1]
        for cell in range(len(other)):
            target[cell] = (one[cell] + other[cell]) * np.float32(0.5)
    for kind in range(2):
        level = 1 + 2 * kind
        back = _MARGIN - (1 << level)
        rise, fall, spread = changes[kind, 0], changes[kind, 1], changes[kind, 2]
        for row in range(count):
            after, before = means[level, _MARGIN + row, _MARGIN:], means[level, back + row, back:]
            for line in range(count):
                change = after[line] - before[line]
                rise[line] = max(rise[line], change)
                fall[line] = max(fall[line], -change)
                spread[line] += change * change
    for side in range(2):
        near, far = _MARGIN - 4 * side, _MARGIN - 4 * (1 - side)
        best, carried, total = matches[side, 0], matches[side, 1], matches[side, 2]
        for row in range(count):
            ahead, behind = means[2, near + row, near:], means[2, far + row, far:]
            for line in range(count):
                match = max(ahead[line], np.float32(1e-3))
                weight = match * match * (match * match)
                weight = weight * weight + np.float32(1e-9)
                best[line] = max(best[line], ahead[line] * np.float32(line > row))
                carried[line] += weight * (ahead[line] - behind[line])
                total[line] += weight


def place_cues(progress: Floats, likenesses: list[Singles]) -> Singles:
    """Where a bar lies in the piece, and how often and how far off its music is also heard."""
    count, place = len(progress), progress.astype(np.float32)
    sums = np.zeros((len(likenesses), 2, 2, 2, count), np.float32)  # by threshold, side and kind
    for likeness, own in zip(likenesses, sums, strict=True):
        _sum_repeats(likeness, place, np.float32(0.5), own[0])
        _sum_repeats(likeness, place, np.float32(0.8), own[1])
    weight, distance = sums[..., 0, :], sums[..., 1, :]
    distance /= weight + 0.2
    np.log1p(weight, out=weight)
    return np.concatenate([[place, np.abs(2 * place - 1)], sums.reshape(-1, count)])


@compiled
def _sum_repeats(likeness: Singles, place: Singles, least: np.float32, sums: Singles) -> None:
    """Over the earlier bars and over the later: how many are about `least` alike or more, and the
    sum of their distances. The likeness is symmetric."""
    for other in range(len(place)):
        for side in range(2):
            own = slice(0, other) if side else slice(other + 1, len(place))
            alike, at, there = likeness[other, own], place[own], place[other]
            weight, distance = sums[side, 0, own], sums[side, 1, own]
            for bar in range(len(alike)):
                share = (alike[bar] - least) * np.float32(5) + np.float32(0.5)
                share = min(max(share, np.float32(0)), np.float32(1))
                weight[bar] += share
                distance[bar] += share * abs(at[bar] - there)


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

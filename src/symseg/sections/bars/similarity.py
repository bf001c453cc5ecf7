"""How alike any two bars are, in several views, and where that pattern changes.

Similarities are cosines from 0 to 1, shaped (views, bars, bars). Transposing a piece only
reorders the columns of a view, so it changes none of them.
"""

import numpy as np
from numpy.typing import NDArray

from symseg.core.compiled import compiled
from symseg.piece import Floats, Ints
from symseg.sections.bars.grid import STEPS, Grid, shifted

Singles = NDArray[np.float32]
VIEWS = (
    *("tracks", "density", "rhythm", "track_rhythm", "drum_kit", "drum_pattern"),
    *("chroma", "bass", "notes", "register", "intervals", "top_line"),
)


def view_indices(*names: str) -> list[int]:
    return [VIEWS.index(name) for name in names]


CONTENT = view_indices("chroma", "bass", "notes", "intervals", "top_line")


def similarities(vectors: list[Singles]) -> Singles:
    return np.stack([view @ view.T for view in vectors])


def bar_vectors(grid: Grid) -> list[Singles]:
    """For each of VIEWS, a unit vector for each bar."""
    pitched, drums = grid.pitched, grid.drums
    step, track, pitch = pitched.step, pitched.track, pitched.pitch
    half = pitched.part_of_bar(2)
    density = _counts(grid, grid.track)
    top = pitched.with_notes(outer_notes(pitched, step // 2, highest=True))
    bass = pitched.with_notes(outer_notes(pitched, step // 4, highest=False))
    views: dict[str, Floats | NDArray[np.bool_]] = {
        "tracks": density > 0,
        "density": density,
        "rhythm": _counts(grid, grid.step),
        "track_rhythm": _counts(pitched, track * STEPS + step) > 0,
        "drum_kit": _counts(drums, drums.pitch),
        "drum_pattern": _counts(drums, drums.pitch * STEPS + drums.step) > 0,
        "chroma": _counts(pitched, half * 12 + pitch % 12, np.clip(pitched.duration, 0.1, 2)) ** 2,
        "bass": _counts(bass, bass.step // 8 * 12 + bass.pitch % 12),
        "notes": _counts(pitched, pitch * STEPS + step) > 0,
        "register": _counts(pitched, track * 128 + pitch),
        "intervals": _intervals(pitched),
        "top_line": _counts(top, top.pitch * STEPS + top.step // 2),
    }
    return [_unit_vectors(views[name]) for name in VIEWS]


def outer_notes(grid: Grid, slot: Ints, highest: bool) -> NDArray[np.bool_]:
    """The highest or lowest notes of each slot of each bar."""
    cell = grid.bar * STEPS + slot
    height = grid.pitch if highest else -grid.pitch
    extreme = np.full(len(grid) * STEPS, -1000)
    np.maximum.at(extreme, cell, height)
    return np.asarray(height == extreme[cell])


def _intervals(grid: Grid) -> Floats:
    """Each track's melodic steps by beat, which a repeat in another key keeps."""
    step = grid.step
    order = np.argsort(((grid.track * len(grid) + grid.bar) * STEPS + step) * 128 + grid.pitch)
    leap = np.zeros(len(order), np.int64)
    leap[order[1:]] = np.where(np.diff(grid.track[order]), 0, np.diff(grid.pitch[order]))
    # The order of doubled notes is arbitrary, but they share their cell.
    return _counts(grid, (grid.track * 25 + np.clip(leap, -12, 12) + 12) * 8 + step // 4)


def _counts(grid: Grid, keys: Ints, weights: Floats | None = None) -> Floats:
    """A column for each key that occurs."""
    column = np.cumsum(np.bincount(keys, minlength=1) > 0)
    return grid.table(column[keys] - 1, int(column[-1]), weights)


def _unit_vectors(counts: Floats | NDArray[np.bool_]) -> Singles:
    """Square roots keep a busy part from drowning the rest, and silence is like silence."""
    vectors = np.empty((len(counts), counts.shape[1] + 1), np.float32)
    vectors[:, :-1] = counts
    vectors[:, -1] = ~vectors[:, :-1].any(axis=1)
    vectors /= vectors.sum(axis=1, keepdims=True)
    return np.sqrt(vectors, out=vectors)


def block_novelty(similarity: Singles, widths: tuple[int, ...]) -> Floats:
    """The squared distance between the mean bar before each bar line and the mean bar after it.

    Shaped (views, widths, bars).
    """
    return _block_novelty(np.ascontiguousarray(similarity), np.array(widths))


@compiled
def _block_novelty(similarity: Singles, widths: Ints) -> Floats:
    views, count, _ = similarity.shape
    novelty = np.zeros((views, len(widths), count))
    area = np.zeros((count + 1, count + 1))  # sums from the top left corner, below the diagonal
    for view in range(views):
        for row in range(count):
            total = 0.0
            for column in range(row):
                total += similarity[view, row, column]
                area[row + 1, column + 1] = area[row, column + 1] + total
            area[row + 1, row + 1] = area[row, row] + 2 * total + similarity[view, row, row]
        for index, width in enumerate(widths):
            for line in range(1, count):
                low, high = max(line - width, 0), min(line + width, count)
                before = area[line, line] - 2 * area[line, low] + area[low, low]
                after = area[high, high] - 2 * area[high, line] + area[line, line]
                across = area[high, line] - area[high, low] - area[line, line] + area[line, low]
                back, on = line - low, high - line
                distance = before / back**2 + after / on**2 - 2 * across / (back * on)
                novelty[view, index, line] = max(distance, 0.0)
    return novelty


def harmonies(pitched: Grid) -> Singles:
    """Each half bar's pitch classes less their mean, as (bars, 2, 12), a unit vector to a bar."""
    columns = pitched.part_of_bar(2) * 12 + pitched.pitch % 12
    chroma = pitched.table(columns, 24, np.clip(pitched.duration, 0.1, 2)).reshape(-1, 2, 12)
    chroma = np.sqrt(chroma, dtype=np.float32)
    chroma -= chroma.mean(axis=2, keepdims=True)
    return np.asarray(chroma / np.sqrt(np.square(chroma).sum(axis=(1, 2), keepdims=True) + 1e-6))


def transposed_runs(harmony: Singles, length: int) -> Singles:
    """For each two bar lines, how alike the `length` bars after them are in the best other key."""
    count = len(harmony)
    ahead = np.concatenate([shifted(harmony, -bar) for bar in range(length)], axis=1)
    likeness = np.zeros((count, count), np.float32)
    for semitones in range(1, 7):
        moved = np.roll(ahead, semitones, axis=2).reshape(count, -1)
        np.maximum(likeness, ahead.reshape(count, -1) @ moved.T, out=likeness)
    return np.asarray(
        np.maximum(likeness, likeness.T) * (np.abs(lags(count)) > 1) / np.float32(length)
    )


def runs(similarity: Singles, length: int) -> tuple[Singles, Singles]:
    """For each two bar lines, how alike the `length` bars after them are, and those before them.

    `length` is a power of two. A bar line isn't compared with itself or its neighbours.
    """
    count = similarity.shape[-1]
    margins = [(0, 0)] * (similarity.ndim - 2) + [(length, length)] * 2
    total = np.pad(similarity * (np.abs(lags(count)) > 1) / np.float32(length), margins)
    span = 1
    while span < length:
        total = total[..., :-span, :-span] + total[..., span:, span:]
        span *= 2
    after = slice(length, length + count)
    return total[..., after, after], total[..., :count, :count]


def lags(count: int) -> Ints:
    """Row less column: above 0 where the column is an earlier bar."""
    return np.subtract.outer(np.arange(count), np.arange(count))


def repeat_weights(likeness: Singles, sharpness: float = 12.0) -> Singles:
    """Rows that average over the bar lines most like each one. A row's sum is below 1 where
    nothing is much like it."""
    weights = np.exp(sharpness * (likeness - 0.6)) * (likeness > 0)
    return np.asarray(weights / (1 + weights.sum(axis=-1, keepdims=True)))

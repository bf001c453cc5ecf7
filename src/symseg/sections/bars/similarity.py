"""How alike any two bars are, in several views, and where that pattern changes.

Similarities are cosines from 0 to 1, shaped (views, bars, bars). Transposing a piece only
reorders the columns of a view, so it changes none of them.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symseg.core.compiled import compiled
from symseg.piece import Floats, Ints
from symseg.sections.bars.grid import STEPS, Grid

Singles = NDArray[np.float32]
VIEWS = (
    *("tracks", "density", "rhythm", "track_rhythm", "drum_kit", "drum_pattern"),
    *("chroma", "bass", "notes", "register", "intervals", "top_line"),
)


def view_indices(*names: str) -> list[int]:
    return [VIEWS.index(name) for name in names]


CONTENT = view_indices("chroma", "bass", "notes", "intervals", "top_line")
# Matrices that move a row of pitch classes up by 0 to 6 semitones.
_TRANSPOSITIONS = np.array([np.roll(np.eye(12), up, axis=1) for up in range(7)], np.float32)


def similarities(vectors: list[Singles]) -> Singles:
    similarity = np.empty((len(vectors), len(vectors[0]), len(vectors[0])), np.float32)
    for view, own in zip(vectors, similarity, strict=True):
        np.matmul(view, view.T, out=own)
    return similarity


def bar_vectors(grid: Grid) -> list[Singles]:
    """For each of VIEWS, a unit vector for each bar. One column makes silence like silence."""
    pitched, drums, bass = grid.pitched, grid.drums, grid.bass
    step, track, pitch = pitched.step, pitched.track, pitched.pitch
    top = pitched.outline(2, pitch)
    views = {
        "tracks": _counted(grid, grid.track, once=True),
        "density": _counted(grid, grid.track),
        "rhythm": _counted(grid, grid.step),
        "track_rhythm": _counted(pitched, track * STEPS + step, once=True),
        "drum_kit": _counted(drums, drums.pitch),
        "drum_pattern": _counted(drums, drums.pitch * STEPS + drums.step, once=True),
        "chroma": _chroma_vectors(grid),
        "bass": _counted(bass, bass.step // 8 * 12 + bass.pitch_class),
        "notes": _counted(pitched, pitch * STEPS + step, once=True),
        "register": _counted(pitched, track * 128 + pitch),
        "intervals": _counted(pitched, _intervals(pitched)),
        "top_line": _counted(top, top.pitch * STEPS + top.step // 2),
    }
    return [views[name] for name in VIEWS]


def _intervals(pitched: Grid) -> Ints:
    """A key for each track's melodic steps by beat, which a repeat in another key keeps."""
    track, pitch = pitched.track, pitched.pitch
    leap = np.zeros(len(pitch), np.int64)
    leap[1:] = (pitch[1:] - pitch[:-1]) * (track[1:] == track[:-1])
    return (track * 25 + np.minimum(np.maximum(leap, -12), 12) + 12) * 8 + pitched.step // 4


def _chroma_vectors(grid: Grid) -> Singles:
    vectors = np.empty((len(grid), 25), np.float32)
    vectors[:, :-1] = grid.chroma.reshape(-1, 24)
    vectors[:, -1] = ~vectors[:, :-1].any(axis=1)
    return np.asarray(vectors / np.sqrt(np.vecdot(vectors, vectors))[:, None])


def _counted(grid: Grid, keys: Ints, once: bool = False) -> Singles:
    """A column for each key that occurs, which may count only `once` in a bar."""
    return _unit_vectors(len(grid), grid.bar, keys, 1 if once else len(keys))


@compiled
def _unit_vectors(count: int, bars: Ints, keys: Ints, most: int) -> Singles:
    """Square roots of the counts keep a busy part from drowning the rest."""
    lowest = highest = 0
    for note in range(len(keys)):
        lowest, highest = min(lowest, keys[note]), max(highest, keys[note])
    column, width = np.zeros(highest - lowest + 1, np.int32), 1
    for key in keys:
        if not column[key - lowest]:
            column[key - lowest] = width
            width += 1
    counts = np.zeros((count, width), np.int32)
    for note in range(len(keys)):
        counts[bars[note], column[keys[note] - lowest]] += 1
    vectors, limit = np.empty((count, width), np.float32), np.int32(most)
    for bar in range(count):
        total: Any = 0
        for own in range(width):
            total += min(counts[bar, own], limit)
        share = np.float32(1 / max(total, 1))
        for own in range(width):
            vectors[bar, own] = math.sqrt(np.float32(min(counts[bar, own], limit)) * share)
        vectors[bar, 0] = total == 0
    return vectors


def block_novelty(similarity: Singles, widths: tuple[int, ...]) -> Floats:
    """The squared distance between the mean bar before each bar line and the mean bar after it.

    Shaped (views, widths, bars).
    """
    views, count, _ = similarity.shape
    novelty, blocks = (
        np.zeros((views, len(widths), count)),
        np.zeros((count + 1, 2 * max(widths) + 1)),
    )
    _block_novelty(np.ascontiguousarray(similarity), np.array(widths), blocks, novelty)
    return novelty


@compiled
def _block_novelty(similarity: Singles, widths: Ints, blocks: Floats, novelty: Floats) -> None:
    """`blocks[line, bars]` gets the sum over all pairs of so many bars before the line."""
    views, count, _ = similarity.shape
    for view in range(views):
        for bar in range(count):
            border = -np.float64(similarity[view, bar, bar])
            for back in range(min(bar + 1, blocks.shape[1] - 1)):
                border += 2 * similarity[view, bar, bar - back]
                blocks[bar + 1, back + 1] = blocks[bar, back] + border
        for index in range(len(widths)):
            for line in range(1, count):
                back, on = min(widths[index], line), min(widths[index], count - line)
                before, after = blocks[line, back], blocks[line + on, on]
                across = blocks[line + on, back + on] - before - after
                distance = before * on * on + after * back * back - across * back * on
                novelty[view, index, line] = max(distance / (back * back * on * on), 0.0)


def likeness_by_key(harmony: Singles, semitones: slice = slice(None)) -> Singles:
    """The product of any two rows, with one moved up by 0 to 6 semitones: (keys, rows, rows).

    The other five keys are in the transposes.
    """
    moved = harmony.reshape(-1, 12) @ _TRANSPOSITIONS[semitones]
    products = moved.reshape(-1, harmony.shape[1]) @ harmony.T
    return np.asarray(products.reshape(-1, len(harmony), len(harmony)))


def transposed_runs(harmony: Singles, length: int) -> Singles:
    """For each two bar lines, how alike the `length` bars after them are in the best other key."""
    count = len(harmony)
    padded = np.concatenate([harmony, np.zeros((length, harmony.shape[1]), np.float32)])
    best = _diagonal_sums(likeness_by_key(padded, slice(1, None)), length).max(axis=0, initial=0)
    _clear_neighbours(best)
    best = best[:count, :count]
    return np.asarray(np.maximum(best, best.T) / np.float32(length))


def runs(similarity: Singles, length: int) -> tuple[Singles, Singles]:
    """For each two bar lines, how alike the `length` bars after them are, and those before them.

    `length` is a power of two. A bar line isn't compared with itself or its neighbours.
    `similarity` may lack its last rows.
    """
    rows, columns = similarity.shape
    padded = np.zeros((rows + 2 * length, columns + 2 * length), np.float32)
    padded[length:-length, length:-length] = similarity / np.float32(length)
    _clear_neighbours(padded)
    total = _diagonal_sums(padded, length)
    return total[length:-length, length:-length], total[:rows, :columns]


def _diagonal_sums(padded: Singles, length: int) -> Singles:
    """Each cell becomes the sum of `length`, a power of two, from there down its diagonal.

    A matrix is summed as one long row, which spoils its last `length` rows and columns.
    `padded` is overwritten.
    """
    cells, sums, span = padded.reshape(-1), np.empty(padded.size, np.float32), 1
    while span < length:
        step = span * (padded.shape[-1] + 1)
        np.add(cells[:-step], cells[step:], out=sums[:-step])
        sums[-step:] = 0
        cells, sums, span = sums, cells, 2 * span
    return cells.reshape(padded.shape)


def _clear_neighbours(likeness: Singles) -> None:
    """In place, so the matrix must be contiguous, and no higher than it is wide."""
    cells, width = likeness.reshape(-1), likeness.shape[1]
    for first in (0, 1, width):
        cells[first :: width + 1] = 0


def repeat_weights(likeness: Singles) -> Singles:
    """Rows that average over the bar lines most like each one. A row's sum is below 1 where
    nothing is much like it."""
    weights = likeness - np.float32(0.6)
    weights *= 12
    np.exp(weights, out=weights)
    weights *= likeness > 0
    weights *= 1 / (1 + np.einsum("...i->...", weights))[..., None]
    return weights

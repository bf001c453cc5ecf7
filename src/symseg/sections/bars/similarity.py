"""How alike any two bars are, in several views, and where that pattern changes.

Similarities are cosines from 0 to 1, shaped (views, bars, bars). Transposing a piece only
reorders the columns of a view, so it changes none of them.
"""

import math

import numpy as np

from symseg.core.compiled import compiled, compiled_in_any_order
from symseg.piece import Floats, Ints, Singles
from symseg.sections.bars.grid import STEPS, Grid, Strand, pitch_class

VIEWS = (
    *("tracks", "density", "rhythm", "track_rhythm", "drum_kit", "drum_pattern"),
    *("chroma", "bass", "notes", "register", "intervals", "top_line"),
)


def view_indices(*names: str) -> list[int]:
    return [VIEWS.index(name) for name in names]


CONTENT = view_indices("chroma", "bass", "notes", "intervals", "top_line")
MARGIN = 8  # bars: the farthest that a run reaches to either side of a line
_SERIES = np.array([1 / math.factorial(power) for power in range(7, -1, -1)], np.float32)  # of exp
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

    def counted(notes: Grid | Strand, keys: Ints, once: bool = False) -> Singles:
        """A column for each key that occurs, which may count only `once` in a bar."""
        return _unit_vectors(len(grid.starts), notes.bar, keys, 1 if once else len(keys))

    views = {
        "tracks": counted(grid, grid.track, once=True),
        "density": counted(grid, grid.track),
        "rhythm": counted(grid, grid.step),
        "track_rhythm": counted(pitched, track * STEPS + step, once=True),
        "drum_kit": counted(drums, drums.pitch),
        "drum_pattern": counted(drums, drums.pitch * STEPS + drums.step, once=True),
        "chroma": _chroma_vectors(grid),
        "bass": counted(bass, bass.step // 8 * 12 + pitch_class(bass.pitch)),
        "notes": counted(pitched, pitch * STEPS + step, once=True),
        "register": counted(pitched, track * 128 + pitch),
        "intervals": counted(pitched, _intervals(pitched)),
        "top_line": counted(top, top.pitch * STEPS + top.step // 2),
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
    chroma = grid.chroma.reshape(-1, 24)
    size = np.sqrt(np.vecdot(chroma, chroma))
    vectors[:, -1] = is_silent = size == 0
    vectors[:, :-1] = chroma / (size + is_silent)[:, None]
    return vectors


@compiled_in_any_order
def _unit_vectors(count: int, bars: Ints, keys: Ints, most: int) -> Singles:
    """Square roots of the counts keep a busy part from drowning the rest.

    The arrays are cleared by loops, which compile far sooner than `np.zeros`.
    """
    lowest = highest = 0
    for note in range(len(keys)):
        lowest, highest = min(lowest, keys[note]), max(highest, keys[note])
    column, width = np.empty(highest - lowest + 1, np.int32), 1
    for key in range(len(column)):
        column[key] = 0
    for note in range(len(keys)):
        if not column[keys[note] - lowest]:
            column[keys[note] - lowest] = width
            width += 1
    vectors, limit = np.empty((count, width), np.float32), np.float32(most)
    for bar in range(count):
        for own in range(width):
            vectors[bar, own] = 0
    for note in range(len(keys)):
        bar, own = bars[note], column[keys[note] - lowest]
        vectors[bar, own] = min(vectors[bar, own] + np.float32(1), limit)
    for bar in range(count):
        total = np.float32(0)
        for own in range(width):
            total += vectors[bar, own]
        share = np.float32(1 / total if total else 0.0)
        for own in range(width):
            vectors[bar, own] = math.sqrt(vectors[bar, own] * share)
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


def in_seven_keys(harmony: Singles) -> Singles:
    """Moved up by 0 to 6 semitones: (keys, bars, 24).

    For the other five keys, move the other of the two bars that are compared.
    """
    return (harmony.reshape(-1, 12) @ _TRANSPOSITIONS).reshape(-1, *harmony.shape)


def transposed_runs(harmony: Singles) -> Singles:
    """For each two bar lines, how alike the four bars after them are in the best other key."""
    count = len(harmony)
    padded = np.concatenate([harmony, np.zeros((3, harmony.shape[1]), np.float32)])
    best = np.zeros((count, count), np.float32)
    _best_runs(in_seven_keys(padded)[1:] @ padded.T, 0, best)
    return np.asarray(np.maximum(best, best.T))


def runs(similarity: Singles, *starts: int) -> Singles:
    """For each two bar lines, how alike the four bars are that start so many bars after them.

    Each of `starts`, from -8 to 4, gives a matrix. A bar line isn't compared with itself or its
    neighbours. `similarity` may lack its last rows.
    """
    rows, columns = similarity.shape
    padded = np.zeros((1, rows + 2 * MARGIN, columns + 2 * MARGIN), np.float32)
    padded[0, MARGIN:-MARGIN, MARGIN:-MARGIN] = similarity
    means = np.zeros((len(starts), rows, columns), np.float32)
    for index, start in enumerate(starts):
        _best_runs(padded, MARGIN + start, means[index])
    return means


@compiled
def _best_runs(padded: Singles, start: int, best: Singles) -> None:
    """The greatest, among several matrices, of the mean of four cells down a diagonal."""
    rows, columns = best.shape
    start = max(start, 0)  # an index that might be negative would keep the loop from vectorising
    for row in range(rows):
        for key in range(len(padded)):
            for line in range(columns):
                down, along = row + start, line + start
                total = padded[key, down, along] + padded[key, down + 1, along + 1]
                total += padded[key, down + 2, along + 2] + padded[key, down + 3, along + 3]
                # Without `abs`, the store would be a masked one, which some processors do slowly.
                best[row, line] = abs(max(best[row, line], total * np.float32(0.25)))
        best[row, max(row - 1, 0)] = best[row, row] = best[row, min(row + 1, columns - 1)] = 0


def repeat_weights(*likenesses: Singles) -> Singles:
    """For each likeness, rows that average over the bar lines most like each one. A row's sum is
    below 1 where nothing is much like it."""
    weights = np.empty((len(likenesses), *likenesses[0].shape), np.float32)
    for index, likeness in enumerate(likenesses):
        _weigh_repeats(likeness, weights[index])
    return weights


@compiled_in_any_order
def _weigh_repeats(likeness: Singles, weights: Singles) -> None:
    """Each weighs exp(12 * (likeness - 0.6)), against 1 for no repeat at all.

    That is taken as the 16th power of a short series, since `math.exp` doesn't vectorise.
    """
    for row in range(len(likeness)):
        total = np.float32(1)
        for line in range(len(likeness)):
            power, weight = (
                (likeness[row, line] - np.float32(0.6)) * np.float32(12 / 16),
                _SERIES[0],
            )
            for term in range(1, len(_SERIES)):
                weight = weight * power + _SERIES[term]
            for _ in range(4):
                weight *= weight
            weight *= np.float32(likeness[row, line] > 0)
            weights[row, line] = weight
            total += weight
        share = np.float32(1) / total
        for line in range(len(likeness)):
            weights[row, line] *= share

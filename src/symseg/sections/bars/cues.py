"""Numbers that describe each bar and the line before it, for the network to weigh.

None depends on the key, the order of the tracks, their names or the file's resolution.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.core.compiled import compiled
from symseg.piece import Floats
from symseg.sections.bars.grid import CRASHES, Grid, shifted, standard_scores
from symseg.sections.bars.parts import describe_parts
from symseg.sections.bars.similarity import (
    CONTENT,
    Singles,
    block_novelty,
    harmonies,
    lags,
    outer_notes,
    repeat_weights,
    runs,
    transposed_runs,
    view_indices,
)

# General MIDI percussion.
_DRUMS = {
    "kick": (35, 36),
    "snare": (38, 40),
    "stick": (37, 39),
    "toms": (41, 43, 45, 47, 48, 50),
    "closed_hat": (42, 44),
    "open_hat": (46,),
    "crash": CRASHES,
    "ride": (51, 53, 59),
}
_DRUM_FAMILY = np.full(128, len(_DRUMS))
for _family, _pitches in enumerate(_DRUMS.values()):
    _DRUM_FAMILY[list(_pitches)] = _family
_TEXTURE = view_indices("density", "track_rhythm", "register")
CUE_GROUPS = {
    "novelty": 252,
    "repetition": 282,
    "tracks": 46,
    "drums": 54,
    "pitch": 62,
    "meter": 14,
    "split bars": 2,
    "place": 52,
    "long repeats": 15,
}
CUE_COUNT = sum(CUE_GROUPS.values())
REPEAT_KINDS = 4


def cue_columns(group: str) -> NDArray[np.bool_]:
    return np.asarray(np.repeat(list(CUE_GROUPS), list(CUE_GROUPS.values())) == group)


class BarCues(NamedTuple):
    values: Singles  # (bars, CUE_COUNT)
    repeats: Singles  # (kinds, bars, bars): weights that average over the bar lines like each
    parts: Singles  # this and the next: as in `Parts`
    traits: Singles


def describe(grid: Grid, similarity: Singles) -> BarCues:
    blends = np.stack([similarity[CONTENT].mean(axis=0), similarity[_TEXTURE].mean(axis=0)])
    views = np.concatenate([similarity, blends])
    pitched = grid.pitched
    after, before = runs(blends[0], 4)
    both = runs(blends.mean(axis=0), 2)
    transposed = transposed_runs(harmonies(pitched), 4)
    around = np.stack([(after + before) / 2, (both[0] + both[1]) / 2, transposed])
    groups = {
        "novelty": _with_standard_scores(_novelty(views)),
        "repetition": _with_standard_scores(_repetition(views)),
        "tracks": _with_standard_scores(_tracks(grid)),
        "drums": _with_standard_scores(_drums(grid.drums)),
        "pitch": _with_standard_scores(_pitch(pitched)),
        "meter": _meter(grid),
        "split bars": np.array([grid.was_split, shifted(grid.was_split, 1)]),
        "place": _with_standard_scores(_place(grid.progress, around)),
        "long repeats": _long_repeats(blends[0]),
    }
    return BarCues(
        np.concatenate([groups[name] for name in CUE_GROUPS], dtype=np.float32).T,
        repeat_weights(np.stack([after, before, around[1], transposed])),
        *describe_parts(pitched),
    )


def _with_standard_scores(rows: Floats) -> Floats:
    """Each cue as it is, and against the rest of the piece."""
    return np.concatenate([rows, np.clip(standard_scores(rows), -4, 4)])


def _novelty(views: Singles) -> Floats:
    count = views.shape[-1]
    blocks = np.sqrt(block_novelty(views, (1, 2, 4, 8, 16)) + 1e-3)
    bar = np.arange(count)[:, None]
    reach = np.arange(1, 9)
    earlier = views[:, bar, np.maximum(bar - reach, 0)]
    later = views[:, bar, np.minimum(bar + reach, count - 1)]
    nearest = np.stack([earlier.max(axis=2), later.max(axis=2), earlier[..., 3], later[..., 3]], 1)
    return np.concatenate([blocks, 1 - nearest], axis=1).reshape(-1, count)


def _repetition(views: Singles) -> Floats:
    """The last row asks whether this is the music that the piece opens with."""
    opening = runs(views[-2] ** 2, 4)[0][:12].max(axis=0, keepdims=True)
    return np.concatenate([_repeat_edges(views).reshape(-1, views.shape[-1]), opening])


@compiled
def _repeat_edges(views: Singles) -> Singles:
    """For each bar line and view, how likeness to other bars changes across it: (10, views, bars).

    Over 2 and over 8 bars: the largest rise and fall, and their mean size. Over 4, on each side:
    the best match with earlier music, and whether the best matches carry on across the line.
    """
    count, margin = views.shape[1], 8
    size = count + 2 * margin
    edges = np.zeros((10, len(views), count), np.float32)
    sums = np.zeros((4, size, size), np.float32)  # of 1, 2, 4 and 8 bars along each diagonal
    for view in range(len(views)):
        for row in range(count):
            source, target = views[view, row], sums[0, margin + row, margin:]
            for line in range(count):
                target[line] = source[line] * source[line]
            target[max(row - 1, 0) : min(row + 2, count)] = 0
        for level in range(3):
            span = 1 << level
            for row in range(size - span):
                one, other = sums[level, row], sums[level, row + span, span:]
                target = sums[level + 1, row]
                for line in range(size - span):
                    target[line] = (one[line] + other[line]) * np.float32(0.5)
        for first, level in ((0, 1), (3, 3)):
            back = margin - (1 << level)
            rise, fall, spread = edges[first, view], edges[first + 1, view], edges[first + 2, view]
            for row in range(count):
                after, before = sums[level, margin + row, margin:], sums[level, back + row, back:]
                for line in range(count):
                    change = after[line] - before[line]
                    rise[line] = max(rise[line], change)
                    fall[line] = max(fall[line], -change)
                    spread[line] += change * change
            spread[:] = np.sqrt(spread / count)
        for first, near, far in ((6, margin, margin - 4), (8, margin - 4, margin)):
            best, carried = edges[first, view], edges[first + 1, view]
            weights = np.zeros(count, np.float32)
            for row in range(count):
                ahead, behind = sums[2, near + row, near:], sums[2, far + row, far:]
                for line in range(count):
                    match = max(ahead[line], np.float32(1e-3))
                    weight = match * match * (match * match)
                    weight = weight * weight + np.float32(1e-9)
                    best[line] = max(best[line], ahead[line] * np.float32(line > row))
                    carried[line] += weight * (ahead[line] - behind[line])
                    weights[line] += weight
            carried /= weights
    return edges


def _place(progress: Floats, likenesses: Singles) -> Floats:
    """Where a bar lies in the piece, and how often and where its music is also heard."""
    is_earlier = lags(len(progress)) > 0
    rows = [progress, np.abs(2 * progress - 1)]
    for likeness in likenesses:
        for least in (0.5, 0.8):
            is_like = np.clip((likeness - np.float32(least)) * 5 + 0.5, 0, 1)
            earlier = is_like * is_earlier
            for side in (earlier, is_like - earlier):
                weight = side.sum(axis=1)
                distance = np.abs(side @ progress.astype(np.float32) - weight * progress)
                rows += [np.log1p(weight), distance / (weight + 0.2)]
    return np.array(rows)


def _long_repeats(content: Singles) -> Floats:
    """Where a long stretch that is played twice in a row starts, starts again and ends."""
    count = len(content)
    rows = np.zeros((CUE_GROUPS["long repeats"], count + 1))
    lengths, bar = np.arange(12, count // 2 + 1)[:, None], np.arange(count)
    if not len(lengths):
        return rows[:, :-1]
    chance = min(float(content.mean()), 0.9)
    onward = (content[bar, np.minimum(bar + lengths, count - 1)] - chance) / (1 - chance)
    so_far = np.pad(np.cumsum(onward, axis=1), ((0, 0), (1, 0)))
    total = np.take_along_axis(so_far, np.minimum(bar + lengths, count), 1) - so_far[:, :-1]
    total *= bar + 2 * lengths <= count + 2
    strength = np.clip(2 * total / lengths - 0.5, 0, None)
    peaks = strength * np.exp(np.maximum(2 * (total - total.max(axis=1, keepdims=True)), -20))
    for row, start in np.argwhere(peaks > 0.05).tolist():
        length = int(lengths[row, 0])
        lines = np.minimum(start + length * np.arange(3), count)
        own = 3 * min((length // 12).bit_length() - 1, 2) + np.arange(3), lines
        rows[own] = np.maximum(rows[own], peaks[row, start])
        if start < 2:  # from the start of the piece, as an exposition is
            rows[(9, 10), lines[1:]] = np.maximum(rows[(9, 10), lines[1:]], peaks[row, start])
        if lines[2] > count - 3:
            rows[(11, 12), lines[:2]] = np.maximum(rows[(11, 12), lines[:2]], peaks[row, start])
        for half in range(2 * (length >= 24)):
            inside = rows[13 + half, lines[half] : lines[half + 1]]
            np.maximum(inside, peaks[row, start], out=inside)
    return rows[:, :-1]


def _tracks(grid: Grid) -> Floats:
    """Parts that enter, leave or breathe, and how loud and busy the whole is."""
    counts = grid.notes_by_track()
    width = counts.shape[1]
    active = np.minimum(counts, 1)
    so_far = np.cumsum(active, axis=0)
    rows = [active.sum(axis=1) / 4, (active * (so_far == 1)).sum(axis=1)]
    for bars in (1, 2, 4, 8):
        before = shifted(so_far, 1) - shifted(so_far, bars + 1)
        after = so_far[np.minimum(np.arange(len(grid)) + bars - 1, len(grid) - 1)] - shifted(
            so_far, 1
        )
        for one, other in ((after, before), (before, after)):
            rows.append(np.sqrt((one * (other == 0)).sum(axis=1) / bars))
    place = grid.part_of_bar(4)
    by_place = grid.table(place, 4)
    total = by_place.sum(axis=1)
    rows += [np.log1p(total / grid.lengths), *(by_place.T / (total + 1))]
    rows.append(np.bincount(grid.bar, grid.velocity, len(grid)) / (total + 0.1) / 64)
    # Parts that enter late in a bar lead into the next; those that stop early have just closed.
    by_half = grid.table(grid.track * 4 + place, width * 4).reshape(len(grid), width, 4) > 0
    is_late, is_early = ~by_half[..., :2].any(axis=2), ~by_half[..., 1:].any(axis=2)
    for edge, neighbour in ((is_late, shifted(active, 1)), (is_early, shifted(active, -1))):
        rows += [
            np.sqrt((active * edge).sum(axis=1)),
            (active * edge * (1 - neighbour)).sum(axis=1),
        ]
    # How far each part strays from its own habits, which is what a fill or a held note does.
    level = np.log1p(counts)
    stray = active * (level - level.sum(axis=0) / np.maximum(active.sum(axis=0), 1))
    rows += [stray.max(axis=1), stray.min(axis=1), stray.sum(axis=1) / (active.sum(axis=1) + 1)]
    return np.array(rows)


def _drums(drums: Grid) -> Floats:
    """Each family of drums on the downbeat, in the rest of the first half and in the second."""
    part = (drums.step > 0) + drums.part_of_bar(2)
    families = len(_DRUMS) + 1
    return np.log1p(drums.table(_DRUM_FAMILY[drums.pitch] * 3 + part, families * 3)).T


def _pitch(grid: Grid) -> Floats:
    """Harmony against the piece's own, register, and held notes."""
    weight = np.clip(grid.duration, 0.1, 2)
    chroma = grid.table(grid.pitch % 12, 12, weight)
    bass = grid.with_notes(outer_notes(grid, grid.step // 4, highest=False))
    roots = bass.table(bass.pitch % 12, 12, 1.0 + (bass.step == 0))
    rows = []
    # A soft guess at the tonic, where a hard one could fall differently after transposing.
    tonic = (roots.sum(axis=0) * chroma.sum(axis=0) / (len(grid) ** 2)) ** 2
    tonic /= tonic.sum() + 1e-9
    degrees = tonic[np.subtract.outer(np.arange(12), np.arange(12)) % 12]
    for table in (chroma, roots):
        rows += list((table / (table.sum(axis=1, keepdims=True) + 0.1) @ degrees).T * 2)
    notes = np.bincount(grid.bar, minlength=len(grid)) + 0.1
    height = grid.pitch - grid.pitch.sum() / max(len(grid.pitch), 1)
    held = np.minimum(grid.duration / grid.lengths[grid.bar], 2)
    crosses = grid.offset + grid.duration > grid.lengths[grid.bar] + 0.25
    rows += [np.bincount(grid.bar, x, len(grid)) / notes for x in (height / 12, held, crosses)]
    ending = (grid.offset + grid.duration) / grid.lengths[grid.bar]
    for values in (height / 12, -height / 12, held, np.minimum(ending, 2)):
        most = np.zeros(len(grid))
        np.maximum.at(most, grid.bar, values)
        rows.append(most)
    return np.array(rows)


def _meter(grid: Grid) -> Floats:
    """Odd bars, changes of meter and tempo, and the distance from either end."""
    usual = grid.usual_lengths
    share = np.minimum(grid.lengths / usual, 2)
    tempo = np.log2(np.clip(grid.tempos, 20, 400) / 120)
    change = np.clip(4 * np.diff(tempo, prepend=tempo[0]), -1, 1)
    bar = np.arange(len(grid))
    rows = [
        *(share - 1, share < 0.99, share > 1.01),
        *(np.diff(x, prepend=x[0]).round(6) != 0 for x in (grid.lengths, usual)),
        *(tempo, np.log2(usual / 4), change, np.abs(change) > 0.02),
        *(np.exp(-distance / scale) for distance in (bar, bar[::-1]) for scale in (2, 8)),
        np.full(len(grid), np.log(len(grid) / 100)),
    ]
    return np.array(rows, np.float64)

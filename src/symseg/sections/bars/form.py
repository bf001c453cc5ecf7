"""Letters for sections: those that repeat each other share one, and a variant gets a prime."""

import math
from collections.abc import Iterable
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.core.arrays import steps
from symseg.core.compiled import compiled, compiled_in_any_order
from symseg.piece import Floats, Ints, Singles
from symseg.sections.bars.grid import Grid, section_edges
from symseg.sections.bars.similarity import CONTENT, in_seven_keys, view_indices

# Logistic models over `pair_cues`; benchmarks/choose_form_settings.py fits and prints both.
_BY_NOTES = np.array([-1.87, 0.57, 2.21, -1.1, 1.49, 0.06, 1.2, -1.57, 0.49])
_WITH_NAMES = np.array([-2.8, 0.22, 1.19, -0.79, 1.39, 0.13, 0.48, -0.82, 0.33, 3.31])
# Trusted alone, the names would give two different verses one letter.
_BY_BOTH = (np.append(_BY_NOTES, 0) + _WITH_NAMES) / 2
_SAME_ABOVE = 0.5

_SOUND = view_indices("tracks", "density", "rhythm", "track_rhythm", "drum_kit")
_BARS_COMPARED = 8
_SAME_MUSIC = 0.85  # notes or harmony so alike that nothing else counts
# A variant is in another key, or is this much shorter, or has less than this much in common.
_KEY_MARGIN, _VARIANT_LENGTH, _VARIANT_LIKENESS = 0.2, 0.75, 0.3
_COPY_OF_MORE_THAN = 0.49  # of a variant's sections
_MOST_PRIMES = 2


class BarMusic(NamedTuple):
    """Unit vectors for each bar."""

    sound: Singles  # who plays, and in what rhythm
    notes: Singles
    harmony: Singles  # `Grid.harmony` in seven keys

    @classmethod
    def of(cls, grid: Grid, vectors: list[Singles], first: int = 0) -> "BarMusic":
        def joined(views: list[int]) -> Singles:
            bars = np.concatenate([vectors[view][first:] for view in views], axis=1)
            bars *= np.float32(len(views) ** -0.5)
            return bars

        return cls(joined(_SOUND), joined(CONTENT), in_seven_keys(grid.harmony[first:]))


class PairCues(NamedTuple):
    """Each is (sections, sections). A likeness is 1 for a copy, and 0 for any two bars."""

    constant: Floats
    sound: Floats  # this and the next three: bar by bar from the starts
    notes: Floats
    harmony: Floats
    in_any_key: Floats
    mean_sound: Floats  # this and the next: of the whole sections, in whatever order
    mean_notes: Floats
    shortfall: Floats  # the share of the longer section that the other lacks
    are_neighbours: Floats


def pair_cues(music: BarMusic, lines: Ints) -> PairCues:
    edges = section_edges(lines, len(music.sound))
    if min(steps(edges).tolist()) < 1:
        raise ValueError("the lines must rise, and lie between the first bar and the last")
    count = len(edges) - 1
    cues = PairCues(*np.ones((len(PairCues._fields), count, count)))
    for bars, aligned, whole in (
        (music.sound, cues.sound, cues.mean_sound),
        (music.notes, cues.notes, cues.mean_notes),
    ):
        means = np.zeros((count + 1, bars.shape[1]), np.float32)
        _compare_music(bars.ravel(), edges, means, aligned, whole)
    _compare_harmony_and_place(
        music.harmony.reshape(len(music.harmony), -1),
        edges,
        *(cues.harmony, cues.in_any_key, cues.shortfall, cues.are_neighbours),
    )
    return cues


@compiled_in_any_order
def _dot(one: Singles, other: Singles, count: int) -> float:
    """Of their first values."""
    total = np.float32(0)
    for index in range(count):
        total += one[index] * other[index]
    return np.float64(total)


@compiled
def _compare_music(
    cells: Singles, edges: Ints, means: Singles, aligned: Floats, whole: Floats
) -> None:
    """`cells` has the bars end to end. `means` gets each section's mean bar less the piece's, and
    last the piece's."""
    count, width = len(edges) - 1, means.shape[1]
    for section in range(count):
        for bar in range(edges[section], edges[section + 1]):
            own = cells[bar * width :]
            for column in range(width):
                means[section, column] += own[column]
        for column in range(width):
            means[count, column] += means[section, column] / np.float32(edges[count])
    chance = min(_dot(means[count], means[count], width), 0.95)
    for one in range(count):
        opening, length = cells[edges[one] * width :], edges[one + 1] - edges[one]
        for column in range(width):
            means[one, column] = means[one, column] / np.float32(length) - means[count, column]
        for other in range(one + 1):
            compared = min(min(length, edges[other + 1] - edges[other]), _BARS_COMPARED)
            alike = _dot(opening, cells[edges[other] * width :], compared * width)
            aligned[one, other] = aligned[other, one] = (alike / compared - chance) / (1 - chance)
            whole[one, other] = _dot(means[one], means[other], width)
    for one in range(count - 1, -1, -1):  # backwards, so that each size is read before it changes
        for other in range(one + 1):
            size = math.sqrt((whole[one, one] + 1e-3) * (whole[other, other] + 1e-3))
            whole[one, other] = whole[other, one] = whole[one, other] / size


@compiled
def _compare_harmony_and_place(
    keys: Singles,
    edges: Ints,
    harmony: Floats,
    in_any_key: Floats,
    shortfall: Floats,
    are_neighbours: Floats,
) -> None:
    """`keys` has the harmony of all bars end to end, in each key."""
    count, width = len(edges) - 1, keys.shape[1] // edges[-1]
    for one in range(count):
        for other in range(count):
            length, theirs = edges[one + 1] - edges[one], edges[other + 1] - edges[other]
            compared, best = min(min(length, theirs), _BARS_COMPARED), -np.inf
            for key in range(len(keys) - 1, -1, -1):  # the written key comes last, and stays
                moved, written = keys[key, edges[one] * width :], keys[0, edges[other] * width :]
                harmony[one, other] = _dot(moved, written, compared * width) / compared
                best = max(best, harmony[one, other])
            in_any_key[one, other] = best
            if other < one:  # moving the other section gives the other five keys
                in_any_key[one, other] = in_any_key[other, one] = max(best, in_any_key[other, one])
            shortfall[one, other] = 1 - min(length, theirs) / max(length, theirs)
            are_neighbours[one, other] = abs(one - other) == 1


def stacked(cues: PairCues, names: Floats | None) -> Floats:
    """`names` has the probability of each name for each section."""
    return np.array([*cues, *([] if names is None else [names @ names.T])]).transpose(1, 2, 0)


def form_letters(music: BarMusic, lines: Ints, names: Floats | None = None) -> tuple[str, ...]:
    cues = pair_cues(music, lines)
    odds = stacked(cues, names) @ (_BY_NOTES if names is None else _BY_BOTH)
    likeness = (1 + np.tanh(odds / 2)) / 2
    is_transposed = cues.in_any_key > cues.harmony + _KEY_MARGIN
    is_as_long = cues.shortfall < 1 - _VARIANT_LENGTH
    # Harmony alone would join a verse and a chorus on one loop of chords, so it only speaks for
    # a section that is in a new key, or that is like no other.
    is_lone = (likeness > _SAME_ABOVE).sum(axis=1, keepdims=True) <= 1
    music_alone = np.where(is_transposed | is_lone, cues.in_any_key, cues.notes)
    likeness = np.where(is_as_long & (music_alone > _SAME_MUSIC), music_alone, likeness)
    is_copy = is_as_long & ~is_transposed & (cues.sound + cues.notes > 2 * _VARIANT_LIKENESS)
    labels = [""] * len(likeness)
    for number, kind in enumerate(_deal(likeness, range(len(labels)), _SAME_ABOVE)):
        letter = _letter(number)
        for primes, variant in enumerate(_deal(is_copy, kind, _COPY_OF_MORE_THAN)):
            for section in variant:
                labels[section] = letter + "'" * min(primes, _MOST_PRIMES)
    return tuple(labels)


def deal_letters(likeness: Floats, same_above: float) -> tuple[str, ...]:
    kinds = _deal(likeness, range(len(likeness)), same_above)
    letters = {section: _letter(number) for number, kind in enumerate(kinds) for section in kind}
    return tuple(letters[section] for section in range(len(likeness)))


def _deal(likeness: NDArray[Any], sections: Iterable[int], same_above: float) -> list[list[int]]:
    """In order of playing, each section joins the kind whose sections are most like it."""
    kinds: list[list[int]] = []
    for section in sections:
        row, best, closest = likeness[section].tolist(), same_above, None
        for kind in kinds:
            total = 0.0
            for other in kind:
                total += row[other]
            if total / len(kind) > best:
                best, closest = total / len(kind), kind
        if closest is None:
            kinds.append([section])
        else:
            closest.append(section)
    return kinds


def _letter(number: int) -> str:
    """A to Z, then AA, AB and so on."""
    higher, last = divmod(number, len(ascii_uppercase))
    return (_letter(higher - 1) if higher else "") + ascii_uppercase[last]

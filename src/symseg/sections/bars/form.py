"""Letters for sections: those that repeat each other share one, and a variant gets a prime."""

from collections.abc import Iterable
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.core.compiled import compiled
from symseg.piece import Floats, Ints
from symseg.sections.bars.grid import Grid
from symseg.sections.bars.similarity import (
    CONTENT,
    Singles,
    likeness_by_key,
    view_indices,
)

# Logistic models over `pair_cues`; benchmarks/choose_form_settings.py fits and prints both.
_BY_NOTES = np.array([-1.87, 0.57, 2.21, -1.1, 1.49, 0.06, 1.2, -1.57, 0.49])
_WITH_NAMES = np.array([-2.8, 0.22, 1.19, -0.79, 1.39, 0.13, 0.48, -0.82, 0.33, 3.31])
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
    harmony: Singles  # as in `Grid.harmony`

    @classmethod
    def of(cls, grid: Grid, vectors: list[Singles], first: int = 0) -> "BarMusic":
        def joined(views: list[int]) -> Singles:
            bars = np.concatenate([vectors[view][first:] for view in views], axis=1)
            bars *= np.float32(len(views) ** -0.5)
            return bars

        return cls(joined(_SOUND), joined(CONTENT), grid.harmony[first:])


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
    edges = np.concatenate([[0], lines, [len(music.sound)]]).astype(np.int64)
    lengths, section = edges[1:] - edges[:-1], np.arange(len(edges) - 1)
    if lengths.min() < 1:
        raise ValueError("the lines must rise, and lie between the first bar and the last")
    shorter, longer = np.minimum(lengths[:, None], lengths), np.maximum(lengths[:, None], lengths)
    compared = np.minimum(shorter, _BARS_COMPARED)
    aligned, whole = [], []
    for bars in (music.sound, music.notes):
        openings, own, mean = _by_section(bars, edges)
        chance = min(float(mean @ mean), 0.95)
        aligned.append((openings @ openings.T / compared - chance) / (1 - chance))
        products = own @ own.T
        size = np.sqrt(products.diagonal() + 1e-3)
        whole.append(products / (size[:, None] * size))
    by_key = likeness_by_key(_by_section(music.harmony, edges)[0])
    best = by_key.max(axis=0) / compared
    return PairCues(
        np.ones(best.shape),
        aligned[0],
        aligned[1],
        by_key[0] / compared,
        np.maximum(best, best.T),
        whole[0],
        whole[1],
        1 - shorter / longer,
        1.0 * (np.abs(section[:, None] - section) == 1),
    )


def _by_section(bars: Singles, edges: Ints) -> tuple[Singles, Singles, Singles]:
    """A row for each section with its opening bars end to end, a row with its mean bar less the
    piece's, and the piece's mean bar."""
    count, width = len(edges) - 1, bars.shape[1]
    openings = np.zeros((count, _BARS_COMPARED, width), np.float32)
    means = np.zeros((count + 1, width), np.float32)
    _gather(bars, edges, openings, means[:-1], means[-1])
    return openings.reshape(count, -1), means[:-1], means[-1]


@compiled
def _gather(bars: Singles, edges: Ints, openings: Singles, own: Singles, mean: Singles) -> None:
    width = bars.shape[1]
    for section in range(len(own)):
        for step in range(edges[section + 1] - edges[section]):
            bar = edges[section] + step
            for column in range(width):
                own[section, column] += bars[bar, column]
            if step < _BARS_COMPARED:
                for column in range(width):
                    openings[section, step, column] = bars[bar, column]
        for column in range(width):
            mean[column] += own[section, column] / np.float32(len(bars))
    for section in range(len(own)):
        length = np.float32(edges[section + 1] - edges[section])
        for column in range(width):
            own[section, column] = own[section, column] / length - mean[column]


def stacked(cues: PairCues, names: Floats | None) -> Floats:
    """`names` has the probability of each name for each section."""
    return np.array([*cues, *([] if names is None else [names @ names.T])]).transpose(1, 2, 0)


def form_letters(music: BarMusic, lines: Ints, names: Floats | None = None) -> tuple[str, ...]:
    cues = pair_cues(music, lines)
    odds = stacked(cues, None) @ _BY_NOTES
    if names is not None:  # alone, they would give two different verses one letter
        odds = (odds + stacked(cues, names) @ _WITH_NAMES) / 2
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
        for primes, variant in enumerate(_deal(is_copy, kind, _COPY_OF_MORE_THAN)):
            for section in variant:
                labels[section] = _letter(number) + "'" * min(primes, _MOST_PRIMES)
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

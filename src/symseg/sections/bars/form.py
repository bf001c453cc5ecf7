"""Letters for sections: those that repeat each other share one, and a variant gets a prime."""

from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from symseg.piece import Floats, Ints
from symseg.sections.bars.grid import Grid
from symseg.sections.bars.naming import section_means
from symseg.sections.bars.similarity import CONTENT, Singles, harmonies, view_indices

# Logistic models over `pair_cues`; benchmarks/choose_form_settings.py fits and prints both.
_BY_NOTES = np.array([-1.9, 0.4, 1.94, -0.76, 1.44, 0.14, 0.96, -1.74, 0.33])
_WITH_NAMES = np.array([-2.93, 0.29, 0.75, -0.53, 1.42, 0.1, 0.21, -1.04, 0.21, 3.8])
_SAME_ABOVE = 0.5

_SOUND = view_indices("tracks", "density", "rhythm", "track_rhythm", "drum_kit")
_BARS_COMPARED = 8
_SAME_MUSIC = 0.85  # notes or harmony so alike that nothing else counts
# A variant is in another key, or is this much shorter, or has less than this much in common.
_KEY_MARGIN, _VARIANT_LENGTH, _VARIANT_LIKENESS = 0.2, 0.75, 0.3
_MOST_PRIMES = 2


class BarMusic(NamedTuple):
    """Unit vectors for each bar."""

    sound: Singles  # who plays, and in what rhythm
    notes: Singles
    harmony: Singles  # as from `harmonies`

    @classmethod
    def of(cls, grid: Grid, vectors: list[Singles], first: int = 0) -> "BarMusic":
        sound, notes = (
            np.hstack([vectors[view][first:] for view in views]) / np.float32(len(views) ** 0.5)
            for views in (_SOUND, CONTENT)
        )
        return cls(sound, notes, harmonies(grid.pitched)[first:])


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
    starts = np.append(0, lines)
    lengths = np.diff(starts, append=len(music.sound))
    shorter, longer = np.minimum.outer(lengths, lengths), np.maximum.outer(lengths, lengths)
    steps = np.arange(_BARS_COMPARED)
    opening = np.minimum(starts[:, None] + steps, len(music.sound) - 1)
    is_inside, compared = steps < lengths[:, None], np.minimum(shorter, _BARS_COMPARED)

    def openings(bars: Singles) -> Singles:
        rows = bars[opening]
        rows[~is_inside] = 0
        return np.asarray(rows.reshape(len(starts), -1))

    aligned, whole = [], []
    for bars in (music.sound, music.notes):
        rows, mean = openings(bars), bars.mean(axis=0)
        chance = min(float(mean @ mean), 0.95)
        aligned.append((rows @ rows.T / compared - chance) / (1 - chance))
        own = section_means(bars, lines) - mean
        own /= np.sqrt(np.square(own).sum(axis=1, keepdims=True) + 1e-3)
        whole.append(own @ own.T)
    chords = openings(music.harmony)
    best = same_key = chords @ chords.T / compared
    for semitones in range(1, 7):
        moved = chords.reshape(-1, 12)[:, np.arange(12) - semitones].reshape(chords.shape)
        best = np.maximum(best, chords @ moved.T / compared)
    return PairCues(
        np.ones_like(best),
        aligned[0],
        aligned[1],
        same_key,
        np.maximum(best, best.T),
        whole[0],
        whole[1],
        1 - shorter / longer,
        np.eye(len(starts), k=1) + np.eye(len(starts), k=-1),
    )


def stacked(cues: PairCues, names: Floats | None) -> Floats:
    """`names` has the probability of each name for each section."""
    return np.stack([*cues, *([] if names is None else [names @ names.T])], axis=-1)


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
    letters = np.array(deal_letters(likeness, _SAME_ABOVE))
    primes = np.zeros(len(letters), np.int64)
    for letter in set(letters):
        own = np.flatnonzero(letters == letter)
        primes[own] = np.minimum(_deal(is_copy[own][:, own].astype(np.float64), 0.49), _MOST_PRIMES)
    return tuple(str(letter + "'" * n) for letter, n in zip(letters, primes.tolist(), strict=True))


def deal_letters(likeness: Floats, same_above: float) -> tuple[str, ...]:
    return tuple(map(_letter, _deal(likeness, same_above).tolist()))


def _deal(likeness: Floats, same_above: float) -> Ints:
    """In order of playing, each section joins the kind whose sections are most like it."""
    kinds = np.zeros(len(likeness), np.int64)
    for section in range(1, len(kinds)):
        earlier = kinds[:section]
        means = np.bincount(earlier, likeness[section, :section]) / np.bincount(earlier)
        kinds[section] = means.argmax() if means.max() > same_above else len(means)
    return kinds


def _letter(number: int) -> str:
    """A to Z, then AA, AB and so on."""
    higher, last = divmod(number, len(ascii_uppercase))
    return (_letter(higher - 1) if higher else "") + ascii_uppercase[last]

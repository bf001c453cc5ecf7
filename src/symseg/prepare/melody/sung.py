"""How well a line of notes fits the times of a song's syllables."""

import numpy as np
from numpy.typing import NDArray

from symseg.piece import EPSILON, Floats, Ints

TOLERANCE = 1 / 8 + EPSILON  # quarter notes between a syllable and its note
_LAGS = np.arange(-8, 17) / 16  # karaoke files often show a syllable ahead of its note
_LEAST_GAIN = 0.15


def nearest(times: Floats, others: Floats) -> Ints:
    """For each time, the index of the closest of the others, which are sorted."""
    return ((others[:-1] + others[1:]) / 2).searchsorted(times)


def is_near(times: Floats, others: Floats) -> NDArray[np.bool_]:
    if not len(others):
        return np.zeros(times.shape, bool)
    return np.asarray(np.abs(others[nearest(times, others)] - times) <= TOLERANCE)


def notes_of(syllables: Floats, onsets: Floats) -> Ints:
    """Each syllable's note: the one at its time or, without one, the next."""
    following = np.searchsorted(onsets, syllables)
    return np.where(is_near(syllables, onsets), nearest(syllables, onsets), following)


def fit(onsets: Floats, syllables: Floats) -> float:
    """From 0 to 1, where each note has a syllable and each syllable a note."""
    hits = min(map(np.count_nonzero, (is_near(onsets, syllables), is_near(syllables, onsets))))
    return float(2 * hits / (len(onsets) + len(syllables)))


def lag(onsets: Floats, syllables: Floats) -> float:
    """The time from the syllables to their notes, if it is clearly not 0."""
    times = syllables + _LAGS[:, None]
    distances = np.abs(onsets[nearest(times, onsets)] - times)
    closeness = np.maximum(1 - distances / (2 * TOLERANCE), 0).mean(axis=1)
    best = closeness.argmax()
    return float(_LAGS[best]) if closeness[best] > closeness[_LAGS == 0][0] + _LEAST_GAIN else 0.0

"""Methods that give known levels, for the waltz of `tunes` and the song of `band`."""

import numpy as np
from band import BARS, FORM

from symseg.segmentation import Segmentation

NAMES = {"A": "verse", "B": "chorus", "C": None}


def sections_at(quarters, names=None, labels=None, fine=()):
    """A method with these boundaries, and with subsections that start there or at `fine`."""
    labels = labels or tuple("ABCDEFGHIJKLMNOPQRSTUVWXYZ"[: len(quarters) + 1])
    below = np.union1d(quarters, fine).astype(float)
    finer = Segmentation(below, labels=tuple("ab"[index % 2] for index in range(len(below) + 1)))
    sure = names and np.full(len(names), 0.75)
    found = Segmentation(np.array(quarters, float), None, labels, names, sure, finer)
    return lambda _: found


def phrases_at(notes):
    return lambda line: Segmentation(line.onset[list(notes)], np.full(len(notes), 0.9))


def waltz(names=("verse", "chorus"), labels=None):
    """Two sections of two subsections. Each phrase of the four has an upbeat of one beat."""
    return {
        "section_method": sections_at([25], names, labels, fine=[13, 37]),
        "phrase_method": phrases_at([12, 23, 35]),
    }


def song():
    starts = 4 * BARS * np.arange(1, len(FORM))
    names = tuple(NAMES[letter] for letter in FORM)
    return {"section_method": sections_at(starts, names, tuple(FORM), fine=starts - 2 * BARS)}

"""From each bar's probable names to one name for each section."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.piece import Floats, Ints

NO_NAME = ""
_LEAST_CONFIDENCE = 0.4


class Vocabulary(NamedTuple):
    """A piece takes all its names from one family, so that no sonata gets a chorus."""

    families: tuple[tuple[str, ...], ...] = ()

    @property
    def classes(self) -> tuple[str, ...]:
        return (NO_NAME, *(name for family in self.families for name in family))

    def likeliest_family(self, probability: Floats) -> tuple[str, ...]:
        """From each bar's probability of each class. It is empty if no names apply."""
        families = ((), *self.families)
        family = np.repeat(np.arange(len(families)), [1, *map(len, self.families)])
        return families[np.bincount(family, probability.sum(axis=0)).argmax()]


def section_means(by_bar: NDArray[Any], lines: Ints) -> Floats:
    starts = np.append(0, lines)
    return np.asarray(
        np.add.reduceat(by_bar, starts) / np.diff(starts, append=len(by_bar))[:, None]
    )


def name_sections(
    probability: Floats, lines: Ints, vocabulary: Vocabulary
) -> tuple[tuple[str | None, ...], Floats]:
    """A name's confidence is its mean probability over the section's bars."""
    classes, allowed = vocabulary.classes, (NO_NAME, *vocabulary.likeliest_family(probability))
    means = section_means(probability, lines) * [name in allowed for name in classes]
    best, confidence = means.argmax(axis=1), means.max(axis=1)
    best[confidence < _LEAST_CONFIDENCE] = 0
    return tuple(classes[index] or None for index in best), confidence * (best > 0)

"""From each bar's probable names to one name for each section."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.core.arrays import steps
from symseg.piece import Floats, Ints, Singles
from symseg.sections.bars.grid import section_edges

NO_NAME = ""
THEME_BARS, RETURN_LIKENESS = 4, 0.7  # a theme comes back where so many bars are so like it
_LEAST_CONFIDENCE = 0.4
_LEAST_SHARE = 0.85  # a piece that is only rather like a song or a sonata is mostly neither
_TRUST_IN_ORDER = 0.5  # less than 1, since the networks have seen a section's neighbours too
_PRIOR_SECTIONS = 2
_LONGEST_PRE_CHORUS = 10  # bars
_SURE_CHORUS = 0.6
_TRUST_IN_PLACE = 0.5  # nominal: references more often call such a section a bridge or a verse

Succession = tuple[tuple[float, ...], ...]


class Vocabulary(NamedTuple):
    """A piece takes all its names from one family, so that no sonata gets a chorus."""

    families: tuple[tuple[str, ...], ...] = ()
    succession: Succession = ()  # after each class, how many times likelier than usual each is

    @property
    def classes(self) -> tuple[str, ...]:
        return (NO_NAME, *(name for family in self.families for name in family))

    def likeliest_family(self, probability: Floats) -> tuple[str, ...]:
        """From each bar's probability of each class. It is empty if no names apply."""
        totals = iter(probability.sum(axis=0).tolist())
        likeliest: tuple[str, ...] = ()
        most = next(totals)
        for family in self.families:
            if (total := sum(islice(totals, len(family)))) > most:
                likeliest, most = family, total
        return likeliest


def section_means(by_bar: NDArray[Any], lines: Ints) -> Floats:
    edges = section_edges(lines, len(by_bar))
    return np.asarray(np.add.reduceat(by_bar, edges[:-1]) / steps(edges)[:, None])


def name_sections(
    means: Floats, bars: Ints, letters: Sequence[str], vocabulary: Vocabulary
) -> tuple[tuple[str | None, ...], Floats]:
    """From each section's mean probability of each class, its length and its letter."""
    classes, family = vocabulary.classes, vocabulary.likeliest_family(means * bars[:, None])
    share = bars @ means @ np.array([name in family for name in classes]) / bars.sum()
    if len(vocabulary.families) > 1 and share < _LEAST_SHARE:
        family = ()
    probability = means * np.array([name in (NO_NAME, *family) for name in classes])
    if family and vocabulary.succession:
        own = slice(classes.index(family[0]), classes.index(family[-1]) + 1)
        lift = np.array([row[own] for row in vocabulary.succession[own]]) ** _TRUST_IN_ORDER
        probability[:, own] = _in_order(probability[:, own], lift)
    best, confidence = probability.argmax(axis=1), probability.max(axis=1)
    names = [classes[index] for index in best.tolist()]
    if "pre-chorus" in family:
        for section in _pre_choruses(names, confidence, bars, letters):
            names[section], confidence[section] = "pre-chorus", _TRUST_IN_PLACE
    is_named = (best > 0) & (confidence >= _LEAST_CONFIDENCE)
    called = (name if is_so else None for name, is_so in zip(names, is_named.tolist(), strict=True))
    return tuple(called), confidence * is_named


def lacks_reprise(names: Sequence[str | None], edges: Ints, notes: Singles) -> bool:
    """Whether none of the exposition comes back at its own pitch, as in a baroque dance.

    `notes` has a unit vector for each bar, and `edges` each section's first bar and then the end.
    """
    if "exposition" not in names:
        return False
    end = edges[len(names) - names[::-1].index("exposition")]
    likeness = notes[:end] @ notes[end:].T
    rows, columns = (max(size - THEME_BARS + 1, 0) for size in likeness.shape)
    themes = sum(likeness[bar : bar + rows, bar : bar + columns] for bar in range(THEME_BARS))
    return bool(np.max(themes, initial=0) < RETURN_LIKENESS * THEME_BARS)


def succession(counts: Floats) -> Succession:
    """From how often each class is followed by each."""
    by_chance = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    lift = (counts + _PRIOR_SECTIONS) / (by_chance + _PRIOR_SECTIONS)
    return tuple(map(tuple, lift.round(3).clip(min=0.001).tolist()))


def _in_order(probability: Floats, lift: Floats) -> Floats:
    """Each section shares its probability out anew, given all sections before and after it."""
    evidence = probability + 1e-9
    # Both ways at once: onward from the first section, and back from the last.
    heard = np.array([evidence, evidence[::-1]]).swapaxes(0, 1)[:, :, None]
    expected, lifts = np.ones(heard.shape), np.array([lift, lift.T])
    for section in range(1, len(heard)):
        odds = (expected[section - 1] * heard[section - 1]) @ lifts
        expected[section] = odds / odds.sum(axis=2, keepdims=True)
    both = expected[:, 0, 0] * evidence * expected[::-1, 1, 0]
    return np.asarray(both * (probability.sum(axis=1) / both.sum(axis=1))[:, None])


def _pre_choruses(
    names: list[str], confidence: Floats, bars: Ints, letters: Sequence[str]
) -> list[int]:
    """Short sections of their own music that lead from a verse to a chorus, more than once.

    Sequencers seldom mark one, so the networks take it for part of either neighbour.
    """
    kinds = [letter.rstrip("'") for letter in letters]
    leading = [
        section
        for section in range(1, len(names) - 1)
        if (names[section - 1], names[section + 1]) == ("verse", "chorus")
        and names[section] in ("verse", "bridge", "pre-chorus", "chorus")
        and (names[section] != "chorus" or confidence[section] < _SURE_CHORUS)
        and bars[section] <= _LONGEST_PRE_CHORUS
        and kinds[section] not in (kinds[section - 1], kinds[section + 1])
    ]
    times = Counter(kinds[section] for section in leading)
    return [section for section in leading if times[kinds[section]] > 1]

"""From each bar's probable names to one name for each section."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.piece import Floats, Ints

NO_NAME = ""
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
        families = ((), *self.families)
        family = np.repeat(np.arange(len(families)), [1, *map(len, self.families)])
        return families[np.bincount(family, probability.sum(axis=0)).argmax()]


def section_means(by_bar: NDArray[Any], lines: Ints) -> Floats:
    starts = np.append(0, lines)
    return np.asarray(
        np.add.reduceat(by_bar, starts) / np.diff(starts, append=len(by_bar))[:, None]
    )


def name_sections(
    means: Floats, bars: Ints, letters: Sequence[str], vocabulary: Vocabulary
) -> tuple[tuple[str | None, ...], Floats]:
    """From each section's mean probability of each class, its length and its letter."""
    classes, family = vocabulary.classes, vocabulary.likeliest_family(means * bars[:, None])
    share = np.average(means @ np.isin(classes, family), weights=bars)
    if len(vocabulary.families) > 1 and share < _LEAST_SHARE:
        family = ()
    probability = means * np.isin(classes, (NO_NAME, *family))
    if family and vocabulary.succession:
        own = slice(classes.index(family[0]), classes.index(family[-1]) + 1)
        lift = np.array(vocabulary.succession)[own, own] ** _TRUST_IN_ORDER
        probability[:, own] = _in_order(probability[:, own], lift)
    best, confidence = probability.argmax(axis=1), probability.max(axis=1)
    names = np.array(classes, object)[best]
    if "pre-chorus" in family:
        is_open = np.isin(names, ("verse", "bridge", "pre-chorus"))
        is_open |= (names == "chorus") & (confidence < _SURE_CHORUS)
        leading = _pre_choruses(names.tolist(), is_open & (bars <= _LONGEST_PRE_CHORUS), letters)
        names[leading], confidence[leading] = "pre-chorus", _TRUST_IN_PLACE
    is_named = (best > 0) & (confidence >= _LEAST_CONFIDENCE)
    return tuple(np.where(is_named, names, np.array(None))), confidence * is_named


def succession(counts: Floats) -> Succession:
    """From how often each class is followed by each."""
    by_chance = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    lift = (counts + _PRIOR_SECTIONS) / (by_chance + _PRIOR_SECTIONS)
    return tuple(map(tuple, lift.round(3).clip(min=0.001).tolist()))


def _in_order(probability: Floats, lift: Floats) -> Floats:
    """Each section shares its probability out anew, given all sections before and after it."""
    evidence = probability + 1e-9
    so_far, to_come = evidence.copy(), np.ones_like(evidence)
    for section in range(1, len(evidence)):
        before = so_far[section - 1] @ lift
        so_far[section] *= before / before.sum()
        after = lift @ (to_come[-section] * evidence[-section])
        to_come[-section - 1] = after / after.sum()
    both = so_far * to_come
    return np.asarray(both * (probability.sum(axis=1) / both.sum(axis=1))[:, None])


def _pre_choruses(names: list[str], may_be: NDArray[np.bool_], letters: Sequence[str]) -> list[int]:
    """Short sections of their own music that lead from a verse to a chorus, more than once.

    Sequencers seldom mark one, so the networks take it for part of either neighbour.
    """
    kinds = [letter.rstrip("'") for letter in letters]
    leading = [
        section
        for section in range(1, len(names) - 1)
        if may_be[section]
        and (names[section - 1], names[section + 1]) == ("verse", "chorus")
        and kinds[section] not in (kinds[section - 1], kinds[section + 1])
    ]
    times = Counter(kinds[section] for section in leading)
    return [section for section in leading if times[kinds[section]] > 1]

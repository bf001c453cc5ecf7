"""Lyrics on their way into a conversion: each syllable under a note, with its hyphen."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from symseg.formats.lyrics import Syllable, as_text, words_go_on
from symseg.piece import EPSILON, Floats


class Sung(NamedTuple):
    """What one verse has under one note."""

    verse: int
    text: str
    starts_word: bool
    goes_on: bool  # the word does


def underlay(syllables: Iterable[Syllable], onsets: Floats) -> dict[int, list[Sung]]:
    """One part's verses, by the index of the onset at which they are sung.

    A syllable without a note of its own joins the note before it, so that none is lost.
    """
    shared: dict[tuple[int, int], list[Syllable]] = defaultdict(list)
    for syllable in syllables:
        note = max(int(onsets.searchsorted(syllable.quarter + EPSILON)) - 1, 0)
        shared[note, syllable.verse].append(syllable)
    groups = sorted(shared.items())
    firsts = [own[0] for _, own in groups]
    sung: dict[int, list[Sung]] = defaultdict(list)
    for ((note, verse), own), goes_on in zip(groups, words_go_on(firsts), strict=True):
        sung[note].append(Sung(verse, as_text(own), own[0].starts_word, goes_on))
    return sung


def within(syllables: Sequence[Syllable], start: float, end: float) -> list[Syllable]:
    """Those of a span, with its start as time 0."""
    first, last = (
        bisect_left(syllables, t - EPSILON, key=lambda s: s.quarter) for t in (start, end)
    )
    return [s._replace(quarter=max(s.quarter - start, 0.0)) for s in syllables[first:last]]

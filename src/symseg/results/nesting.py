"""Fit phrases into sections. The sections stay as they were found.

A phrase may start in the bar before its section, as an upbeat, and its closing notes may fall into
the first half bar of the next. One that reaches further across a section's start is cut there.
`benchmarks/nesting.py` measures what that costs.
"""

from bisect import bisect_right, insort
from typing import NamedTuple

import numpy as np

from symseg.core.choices import LINE
from symseg.piece import EPSILON, Floats, Ints
from symseg.prepare.hearing import bar_lengths
from symseg.prepare.view import View
from symseg.prepare.words import SungText
from symseg.segmentation import Segmentation

UPBEAT, CLOSE = 1 + EPSILON, 0.5 - EPSILON  # in bars


class Reach(NamedTuple):
    """For each line, the last phrase that starts before it, and how far it reaches, in bars."""

    phrase: Ints  # the first, if none does
    before: Floats  # to its first note
    after: Floats  # to its last note
    sounds_after: Floats  # to that note's end


class SectionLines:
    """The starts of all sections but the first, in the time of a melody."""

    def __init__(self, melody: View, quarters_in_file: Floats) -> None:
        self._melody, self._onset = melody, melody.piece.onset
        self._lines = melody.grid_from_file(quarters_in_file)
        self._bars = bar_lengths(melody.barred.piece, melody.to_barred(self._lines))

    def reach(self, found: Segmentation) -> Reach:
        edges, lines, bars = self._edges(found), self._lines, self._bars
        starts = self._onset[edges[:-1]]
        phrase = starts[1:].searchsorted(lines - EPSILON * bars, "right")
        last = edges[phrase + 1] - 1
        struck, held = self._onset[last], self._melody.piece.duration[last]
        before, after = (lines - starts[phrase]) / bars, (struck - lines) / bars
        return Reach(phrase, before, after, after + held / bars)

    def cut(self, found: Segmentation, text: SungText) -> Segmentation:
        """With the boundaries that the sections call for, whose confidence is NaN."""
        edges, onset = self._edges(found).tolist(), self._onset
        reaches = self._lines[:, None] + self._bars[:, None] * (-UPBEAT, -EPSILON, CLOSE)
        for earliest, at_line, latest in onset.searchsorted(reaches).tolist():
            place = bisect_right(edges, at_line)
            if place < len(edges) and edges[place - 1] < earliest and edges[place] > latest:
                # In a texture, the bar line proved a better guess than the longest pause around it.
                if self._melody.style == LINE:
                    insort(edges, earliest + int(text.clarity[earliest : latest + 1].argmax()))
                else:
                    insort(edges, at_line)
        if len(edges) == len(found.quarters) + 2:
            return found
        quarters = onset[edges[1:-1]]
        held_by = np.searchsorted(found.quarters, np.append(0.0, quarters) + EPSILON)
        confidence = found.confidence
        if confidence is not None:
            given = np.append(np.nan, confidence)[held_by[1:]]
            confidence = np.where(np.diff(held_by) > 0, given, np.nan)
        return found.moved(quarters, confidence, held_by)

    def sections_of(self, found: Segmentation) -> Ints:
        """For each phrase, the index of its section.

        A short one across a line may be an upbeat or a close, and goes where it sounds longer.
        """
        phrase, before, after, sounds_after = self.reach(found)
        leads_in = (after >= CLOSE) | (sounds_after > before - EPSILON)
        is_past = (before < EPSILON) | ((before <= UPBEAT) & (after > -EPSILON) & leads_in)
        count = len(found.quarters) + 1
        return np.bincount(phrase + ~is_past, minlength=count)[:count].cumsum()

    def _edges(self, found: Segmentation) -> Ints:
        return np.concatenate([[0], self._melody.piece.note_at(found.quarters), [len(self._onset)]])

"""Which section, subsection and phrase holds each note of a piece, or each moment."""

from collections.abc import Mapping

import numpy as np

from symseg.piece import EPSILON, Floats, Ints
from symseg.results.lead_ins import lead_ins, segment_starts
from symseg.results.outline import Segmented

NONE = -1
_ROUNDING = 2 * EPSILON  # of the times in a result


def phrase_of_notes(phrases: Segmented) -> Ints:
    """For each note of the file, the index of the phrase that it is part of, or NONE.

    A phrase has its melody's notes, and any that the same part strikes beneath them.
    """
    view, starts = phrases.music.view, segment_starts(phrases)
    file, firsts = view.file, [segment.start.note for segment in phrases.segments]
    index = np.maximum(starts.searchsorted(file.onset + _ROUNDING) - 1, 0)
    ends = np.array([segment.last_note_end_quarter for segment in phrases.segments])
    in_turn = np.maximum(view.struck.searchsorted(file.onset + EPSILON) - 1, 0)
    is_part = (file.track == file.track[view.notes[in_turn]]) & (file.onset > starts[0] - _ROUNDING)
    is_part &= file.onset < ends[index] - _ROUNDING
    is_part[view.members] = True
    index[view.notes] = np.searchsorted(firsts, np.arange(len(view.notes)), "right") - 1
    return np.where(is_part, index, NONE)


def segments_at(
    levels: Mapping[str, Segmented], quarters: Floats, phrase: Ints | None = None
) -> dict[str, Ints]:
    """By level, the index of the segment that holds each time in the file, or NONE.

    Where a time is that of a note in a `phrase`, it goes with that phrase to its section.
    """
    own = np.full(len(quarters), NONE) if phrase is None else phrase
    found = {
        level: np.searchsorted(lead_ins(result)[1:], quarters + _ROUNDING)
        for level, result in levels.items()
    }
    if "phrases" in levels:
        spans = [(s.start.quarter, s.end_quarter) for s in levels["phrases"].segments]
        start, end = np.array(spans)[found["phrases"]].T - _ROUNDING
        is_under_way = (start < quarters) & (quarters < end)
        if "sections" in levels:
            parents = _parents(levels["phrases"])
            found["sections"] = np.where(own == NONE, found["sections"], parents[own])
            is_under_way &= parents[found["phrases"]] == found["sections"]
        found["phrases"] = np.where((own == NONE) & is_under_way, found["phrases"], own)
    if "subsections" in levels:
        parents, section = _parents(levels["subsections"]), found["sections"]
        first, end = parents.searchsorted(section), parents.searchsorted(section, "right")
        found["subsections"] = found["subsections"].clip(first, end - 1)
    return found


def _parents(result: Segmented) -> Ints:
    return np.array([(segment.parent or 1) - 1 for segment in result.segments])

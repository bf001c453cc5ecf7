"""Where each segment's notes begin, which for a section may be before its bar line."""

import numpy as np

from symseg.piece import EPSILON, Floats
from symseg.prepare.bars import meter_lengths
from symseg.prepare.view import View
from symseg.results.outline import Segmented

# In quarter notes: just short of a sixteenth, and of a thirty-second.
_EARLY_CHORD, _EARLY_DRUM = 0.24, 0.12


def segment_starts(result: Segmented) -> Floats:
    return np.array([segment.start.quarter for segment in result.segments])


def entries(result: Segmented) -> Floats:
    """As `segment_starts`, but at the upbeats of the phrases that lead into sections."""
    return np.array([result.upbeats.get(at, at) for at in segment_starts(result).tolist()])


def lead_ins(result: Segmented) -> Floats:
    """A section opens with a chord that was played early, or with an upbeat that is known."""
    music, starts = result.music, segment_starts(result)
    if music.view.is_melody:
        return starts
    lines = starts[1:]
    if music.view.played:
        early = _early_chords(music.view, lines)
    else:
        signs = np.array([-np.inf, *(sign.quarter for sign in music.reading.signs)])
        last_sign = signs[np.searchsorted(signs, lines + EPSILON) - 1]
        bar = meter_lengths(music.piece, last_sign)[0]
        early = np.where(lines - last_sign < bar - EPSILON, last_sign, lines)
    early = np.minimum(early, entries(result)[1:])
    return np.append(starts[0], np.where(early > starts[:-1] + EPSILON, early, lines))


def _early_chords(view: View, lines: Floats) -> Floats:
    """The first note just before each line that sounds mostly after it, or else the line."""
    file = view.file
    ahead = np.searchsorted(lines, file.onset + EPSILON)
    notes = np.flatnonzero(ahead < len(lines))
    onset, line = file.onset[notes], lines[ahead[notes]]
    early_by = view.from_file(line) - view.from_file(onset)
    is_drum = file.is_drum[notes]
    is_held = onset + file.duration[notes] / 2 > line
    is_early = np.where(is_drum, early_by < _EARLY_DRUM, is_held & (early_by < _EARLY_CHORD))
    firsts = lines.copy()
    np.minimum.at(firsts, ahead[notes[is_early]], onset[is_early])
    return firsts

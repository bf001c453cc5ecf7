"""Compiled loops that pick the highest of notes in order of time.

Notes that start within `spread` of each other are a chord.
"""

from symseg.core.compiled import compiled
from symseg.piece import Floats, Ints

_LEGATO_OVERLAP = 0.2
_OTHER_REGISTER = 12  # semitones


@compiled
def keep_uncovered(onset: Floats, duration: Floats, pitch: Ints, spread: float, kept: Ints) -> int:
    """Fill `kept` with the top notes that no higher note is held over, and count them."""
    count, kept[0] = 1, 0
    for note in range(1, len(onset)):
        held = kept[count - 1]
        since, fall = onset[note] - onset[held], pitch[held] - pitch[note]
        if since < spread and since < duration[held] / 2:
            if fall < 0:
                kept[count - 1] = note
            continue
        overlap = onset[held] + duration[held] - onset[note]
        if fall > _OTHER_REGISTER:
            is_covered = overlap > spread
        else:
            is_covered = fall > 0 and overlap > _LEGATO_OVERLAP and overlap > duration[note] / 2
        if not is_covered:
            kept[count] = note
            count += 1
    return count


@compiled
def keep_chord_tops(
    notes: Ints, onset: Floats, pitch: Ints, track: Ints, spread: float, voices: Ints
) -> int:
    """Overwrite `notes`, which go track by track, with each chord's highest, and count those.

    `voices` gets the size of each chord.
    """
    count, before = 0, -1
    for note in notes:
        if before < 0 or track[note] != track[before] or onset[note] - onset[before] > spread:
            notes[count], voices[count] = note, 0
            count += 1
        elif pitch[note] >= pitch[notes[count - 1]]:
            notes[count - 1] = note
        voices[count - 1] += 1
        before = note
    return count

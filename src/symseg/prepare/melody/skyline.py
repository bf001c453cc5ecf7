"""The top line of a track."""

import numpy as np

from symseg.piece import EPSILON, Ints, Piece

_CHORD_SPREAD = 0.06  # quarter notes between the notes of a chord that is played by hand
_LEGATO_OVERLAP = 0.2
_OTHER_REGISTER = 12  # semitones


def skyline(piece: Piece, track: int) -> Ints:
    """The notes that are the highest in their chord, and that no higher note is held over."""
    members = np.flatnonzero(piece.track == track)
    members = members[piece.duration[members] > EPSILON]
    onset, duration = piece.onset[members], piece.duration[members]
    if np.all(onset[1:] >= (onset + duration)[:-1] - EPSILON):
        return members
    starts, lengths, pitches = onset.tolist(), duration.tolist(), piece.pitch[members].tolist()
    kept = [0]
    for note in range(1, len(members)):
        held = kept[-1]
        overlap = starts[held] + lengths[held] - starts[note]
        fall = pitches[held] - pitches[note]
        if starts[note] - starts[held] < min(_CHORD_SPREAD, lengths[held] / 2):
            if fall < 0:
                kept[-1] = note
            continue
        legato = max(_LEGATO_OVERLAP, lengths[note] / 2)
        tolerated = _CHORD_SPREAD if fall > _OTHER_REGISTER else legato
        if fall <= 0 or overlap <= tolerated:
            kept.append(note)
    return members[kept]

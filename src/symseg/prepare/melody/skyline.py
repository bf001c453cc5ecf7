"""The top line of a track."""

import numpy as np

from symseg.piece import EPSILON, Ints, Piece

CHORD_SPREAD = 0.06  # quarter notes between the notes of a chord that is played by hand
_LEGATO_OVERLAP = 0.2
_OTHER_REGISTER = 12  # semitones


def skyline(piece: Piece, track: int) -> Ints:
    """The notes that are the highest in their chord, and that no higher note is held over."""
    return top_line(piece, np.flatnonzero(piece.track == track))


def top_line(piece: Piece, members: Ints) -> Ints:
    """The same among any notes."""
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
        if starts[note] - starts[held] < min(CHORD_SPREAD, lengths[held] / 2):
            if fall < 0:
                kept[-1] = note
            continue
        legato = max(_LEGATO_OVERLAP, lengths[note] / 2)
        tolerated = CHORD_SPREAD if fall > _OTHER_REGISTER else legato
        if fall <= 0 or overlap <= tolerated:
            kept.append(note)
    return members[kept]

"""The top line of a track."""

import numpy as np

from symseg.piece import EPSILON, Ints, Piece

CHORD_SPREAD = 0.06  # quarter notes between the notes of a chord that is played by hand


def skyline(piece: Piece, track: int) -> Ints:
    """The notes that are the highest in their chord, and that no higher note is held over."""
    return top_line(piece, np.flatnonzero(piece.track == track))


def top_line(piece: Piece, members: Ints) -> Ints:
    """The same among any notes."""
    members = members[piece.duration[members] > EPSILON]
    onset, duration = piece.onset[members], piece.duration[members]
    if not np.count_nonzero(onset[1:] < (onset + duration)[:-1] - EPSILON):
        return members
    from symseg.prepare.melody.top_notes import keep_uncovered  # imports numba

    kept = np.empty(len(members), np.int64)
    return members[
        kept[: keep_uncovered(onset, duration, piece.pitch[members], CHORD_SPREAD, kept)]
    ]

"""Know a keyboard that was played freely, and give its notes to two hands, as a score does."""

from dataclasses import replace

import numpy as np

from symseg.piece import Piece, Track

_TOGETHER = 0.08  # quarter notes between the notes of a chord
_FEWEST_IN_CHORDS = 0.15  # as a share of the notes
_MOST_QUANTIZED = 0.7  # likewise; a tracked beat lies on a note, so some are on the grid
_STEPS, _EXACT = 24, 0.002  # of a quarter note
_HAND_SPAN = 2.0  # quarter notes on either side, whose mean pitch parts the hands


def is_free_solo(piece: Piece) -> bool:
    """One part with chords, off the grid, and under bars that follow its rubato."""
    if len(piece) < 2 or not 0 < len(piece.bar_starts) < len(piece.tempos):
        return False
    if piece.is_drum[0] or np.any(piece.track != piece.track[0]):
        return False
    steps = _STEPS * piece.onset
    quantized = np.mean(np.abs(steps - steps.round()) < _STEPS * _EXACT)
    in_chords = np.mean(np.diff(piece.onset) < _TOGETHER)
    return bool(quantized < _MOST_QUANTIZED and in_chords > _FEWEST_IN_CHORDS)


def in_two_hands(piece: Piece) -> Piece:
    first, end = np.searchsorted(piece.onset, [piece.onset - _HAND_SPAN, piece.onset + _HAND_SPAN])
    total = np.append(0, piece.pitch.cumsum())
    is_left = piece.pitch < (total[end] - total[first]) / (end - first) - 0.5
    return replace(piece, track=is_left.astype(np.int64), tracks=(Track(), Track()))

"""What the network is told about each note of a melody."""

from collections.abc import Collection
from itertools import accumulate

import numpy as np

from symseg.phrases.learned import note_cues
from symseg.phrases.learned.accompaniment import ACCOMPANIMENT_CUES, accompaniment_cues
from symseg.phrases.learned.cue_rows import Cues, gather_cues, outline, previous
from symseg.phrases.learned.echoes import find_echoes
from symseg.phrases.learned.melody import HeardMelody
from symseg.phrases.learned.repeats import Singles, find_repeats
from symseg.piece import EPSILON, Piece

CUE_GROUPS = ("rhythm", "rests", "pitch", "bars", "repeats")
MELODY_CUES = 227
_, _RHYTHM_END, _RESTS_END, _PITCH_END, _BARS_END, _LONG_RESTS_END, _NOTE_CUES = accumulate(
    note_cues.WIDTHS, initial=0
)
_BREATHS = slice(-note_cues.BREATH_CUES - ACCOMPANIMENT_CUES, -ACCOMPANIMENT_CUES)


def song_context(piece: Piece, melody: HeardMelody) -> Singles:
    """For each note, the cues for which the whole song is needed."""
    pitch, interval, rhythm = melody.views
    pauses = previous(np.minimum(np.maximum(melody.log_gap, -3), 3))
    echoes = find_echoes(np.array([pitch, 64 * np.sign(interval) + rhythm]), pauses)
    kinds = [echoes, _breaths(piece), accompaniment_cues(piece)]
    return np.concatenate(kinds, axis=1, dtype=np.float32)


def melody_cues(melody: HeardMelody, context: Singles, without: Collection[str] = ()) -> Cues:
    """Models of format 1 weigh the first six kinds, so new cues go at the end."""
    repeats, own = find_repeats(melody.views), np.zeros((len(melody), _NOTE_CUES), np.float32)
    note_cues.describe(melody, own)
    kinds = [
        ("outline", outline(len(melody))),
        ("rhythm", own[:, :_RHYTHM_END]),
        ("rests", own[:, _RHYTHM_END:_RESTS_END]),
        ("pitch", own[:, _RESTS_END:_PITCH_END]),
        ("bars", own[:, _PITCH_END:_BARS_END]),
        ("repeats", repeats.cues),
        ("repeats", context[:, : _BREATHS.start]),
        ("rests" if "rests" in without else "breaths", context[:, _BREATHS]),
        ("accompaniment", context[:, _BREATHS.stop :]),
        ("rests", own[:, _BARS_END:_LONG_RESTS_END]),
        ("bars", own[:, _LONG_RESTS_END:]),
    ]
    return gather_cues(kinds, melody.elapsed, repeats.pairs, without)


def _breaths(piece: Piece) -> Singles:
    """The silence after each note beyond the player's usual touch, even where it is no rest."""
    gap = np.concatenate([piece.onset[1:] - piece.onset[:-1], piece.duration[-1:]])
    gap = np.maximum(gap, EPSILON)
    held = np.minimum((piece.held if len(piece.held) else piece.duration) / gap, 1)
    cues = np.zeros((len(piece), note_cues.BREATH_CUES), np.float32)
    note_cues.describe_breaths(np.log2(gap), held, np.sort(held[:-1]), cues)
    return cues

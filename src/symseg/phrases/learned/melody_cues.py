"""What the network is told about each note of a melody."""

from collections.abc import Collection
from itertools import accumulate, pairwise

import numpy as np

from symseg.phrases.learned import note_cues
from symseg.phrases.learned.accompaniment import ACCOMPANIMENT_CUES, accompaniment_cues
from symseg.phrases.learned.cue_rows import OUTLINE_CUES, Cues, outline, previous
from symseg.phrases.learned.echoes import find_echoes
from symseg.phrases.learned.melody import HeardMelody
from symseg.phrases.learned.repeats import REPEAT_CUES, find_repeats
from symseg.piece import EPSILON, Piece, Singles

CUE_GROUPS = ("rhythm", "rests", "pitch", "bars", "repeats")
# Each kind of cue, with its columns and the groups with which it is withheld. Older models weigh
# only the first kinds, so new ones go at the end.
_KINDS = {
    "outline": (OUTLINE_CUES, ()),
    "rhythm": (17, ("rhythm",)),
    "rests": (4, ("rests",)),
    "pitch": (31, ("pitch",)),
    "bars": (31, ("bars",)),
    "repeats": (REPEAT_CUES, ("repeats",)),
    "echoes": (48, ("repeats",)),
    "breaths": (note_cues.BREATH_CUES, ("rests", "breaths")),
    "accompaniment": (ACCOMPANIMENT_CUES, ("accompaniment",)),
    "long rests": (10, ("rests",)),
    "interludes": (11, ("bars",)),
    "silence before": (note_cues.SILENCE_CUES, ("rests", "breaths")),
}
_EDGES = list(accumulate((width for width, _ in _KINDS.values()), initial=0))
_AT = {kind: slice(*span) for kind, span in zip(_KINDS, pairwise(_EDGES), strict=True)}
_CONTEXT = slice(_AT["echoes"].start, _AT["accompaniment"].stop)
MELODY_CUES = _EDGES[-1]


def song_context(piece: Piece, melody: HeardMelody) -> Singles:
    """For each note, the cues for which the whole song is needed, and the silence after it."""
    pauses = previous(np.minimum(np.maximum(melody.log_gap, -3), 3))
    breaths = _breaths(piece)
    kinds = [
        find_echoes(melody.figure_views, pauses),
        breaths[:, : note_cues.BREATH_CUES],
        accompaniment_cues(piece),
        breaths[:, note_cues.BREATH_CUES :],
    ]
    return np.concatenate(kinds, axis=1)


def melody_cues(melody: HeardMelody, context: Singles, without: Collection[str] = ()) -> Cues:
    repeats, units = find_repeats(melody.views), np.zeros((len(melody), MELODY_CUES), np.float32)
    note_cues.describe(melody, units, _AT["rhythm"].start, _AT["long rests"].start)
    units[:, _AT["outline"]] = outline(len(units))
    units[:, _AT["repeats"]] = repeats.cues
    units[:, _CONTEXT] = context[:, : -note_cues.SILENCE_CUES]
    units[1:, _AT["silence before"]] = context[:-1, -note_cues.SILENCE_CUES :]
    for group in without:
        for kind, (_, groups) in _KINDS.items():
            if group in groups:
                units[:, _AT[kind]] = 0
    return Cues.of(units, melody.elapsed, repeats.pairs, without)


def _breaths(piece: Piece) -> Singles:
    """The silence after each note, even where it is no rest."""
    gap = np.concatenate([piece.onset[1:] - piece.onset[:-1], piece.duration[-1:]])
    gap = np.maximum(gap, EPSILON)
    held = np.minimum((piece.held if len(piece.held) else piece.duration) / gap, 1)
    cues = np.zeros((len(gap), note_cues.BREATH_CUES + note_cues.SILENCE_CUES), np.float32)
    note_cues.describe_breaths(np.log2(gap), held, np.sort(held[:-1]), cues)
    return cues

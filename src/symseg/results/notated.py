"""What of a piece goes into notation, and where its times, words and notes then lie."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from symseg.core.choices import LINE
from symseg.formats.lyrics import Syllable
from symseg.formats.notation import notated_tracks
from symseg.piece import EPSILON, Floats, Ints, Piece
from symseg.prepare.melody.extract import changes_within, extract_melody
from symseg.prepare.music import Music
from symseg.prepare.view import View
from symseg.prepare.words import SungText
from symseg.results.outline import Segmented

_ROUNDING = 2e-4  # quarter notes by which notation may move a note


def notated_view(view: View) -> View:
    """What goes into notation: a score whole, and of MIDI only the melody, in written rhythm."""
    if not view.played:
        return View.whole(view.file)
    melody = view if view.style == LINE else extract_melody(view.barred)
    span = melody.to_barred(np.array([0.0, melody.piece.end])).tolist()
    tempos = changes_within(view.barred.piece.tempos, *span)
    return replace(melody, piece=replace(melody.piece, tempos=tempos))


def notated_lyrics(music: Music, notated: View) -> Sequence[Syllable]:
    """MIDI's syllables move with the melody's notes into written rhythm."""
    if not notated.played:
        return music.reading.lyrics()
    syllables = SungText(notated).syllables
    sounding = notated.struck.searchsorted([s.quarter + EPSILON for s in syllables]) - 1
    times = notated.piece.onset[sounding.clip(min=0)].tolist()
    return [s._replace(quarter=time, track=0) for s, time in zip(syllables, times, strict=True)]


def notated_starts(result: Segmented, notated: View, starts: Floats) -> Floats:
    """A phrase starts at its note, and a section on the grid."""
    if result.music.view.is_melody:
        return notated.from_file(starts)
    return np.maximum(notated.grid_from_file(starts), 0)


def counterparts(piece: Piece, notated: Piece) -> Ints:
    """For each note that was put into notation, its index in what is read back from that."""

    def keys(own: Piece, notes: Ints) -> Floats:
        return own.pitch[notes] * (piece.end + 1) + own.onset[notes]

    indices = np.zeros(len(piece), dtype=np.int64)
    for old, new in zip(notated_tracks(piece), notated_tracks(notated), strict=True):
        new = new[np.argsort(keys(notated, new))]
        indices[old] = new[keys(notated, new).searchsorted(keys(piece, old) + _ROUNDING) - 1]
    return indices

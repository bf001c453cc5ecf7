"""A piece written as a MIDI file."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import symusic

from symseg.core.limits import check_limit
from symseg.core.markup import printable
from symseg.formats.lyrics import Syllable, words_go_on
from symseg.formats.midi.timeline import signatures
from symseg.formats.notation import key_sharps
from symseg.piece import Piece

_RESOLUTION = 3360  # divisible by 3, 5, 7 and 32, so that tuplets stay exact
_LONGEST_WAIT = 2**28 - 1  # ticks between two events


def to_midi(piece: Piece, lyrics: Sequence[Syllable] = ()) -> bytes:
    """A piece that didn't come from MIDI. A pickup gets a time signature of its own length."""
    check_limit(piece.end, _LONGEST_WAIT // _RESOLUTION, "quarter notes in a MIDI file")

    def tick(quarter: float) -> int:
        return round(quarter * _RESOLUTION)

    score: Any = symusic.Score(_RESOLUTION)
    for index, (name, program, is_drum, _) in enumerate(piece.tracks):
        track: Any = symusic.Track(printable(name), program, is_drum)
        own = piece.track == index
        start, end = (
            np.rint(t[own] * _RESOLUTION) for t in (piece.onset, piece.onset + piece.duration)
        )
        track.notes = symusic.Note.from_numpy(
            start, end - start, piece.pitch[own], piece.velocity[own]
        )
        score.tracks.append(track)
    sung = _one_verse(lyrics)
    for syllable, goes_on in zip(sung, words_go_on(sung), strict=True):
        text = printable(syllable.text) + ("-" if goes_on else " ")
        score.tracks[syllable.track or 0].lyrics.append(
            symusic.TextMeta(tick(syllable.quarter), text)
        )
    for quarter, *signature in signatures(piece):
        score.time_signatures.append(symusic.TimeSignature(tick(quarter), *signature))
    for quarter, speed in piece.tempos:
        score.tempos.append(symusic.Tempo(tick(quarter), max(speed, 4)))  # MIDI's slowest
    if piece.key:
        score.key_signatures.append(symusic.KeySignature(0, key_sharps(piece.key), piece.key.minor))
    return bytes(score.dumps_midi())


def _one_verse(lyrics: Sequence[Syllable]) -> list[Syllable]:
    """MIDI has one line of words. It gets the first verse of the part that has most."""
    counts = Counter(syllable.track for syllable in lyrics)
    singer = max(counts, key=counts.__getitem__, default=None)
    own = [syllable for syllable in lyrics if syllable.track == singer]
    first = min((syllable.verse for syllable in own), default=1)
    return [syllable for syllable in own if syllable.verse == first]
